//! Keeps every game's stones and header in a temporary file, so that memory holds only keys.

use std::fs::File;
use std::io::{self, BufWriter, Read, Seek, SeekFrom, Write};

use crate::board::Size;
use crate::query::stones::{Stone, Stones};

/// The facts on which copies may disagree.
pub const FACTS: [&str; 5] = ["black", "white", "date", "komi", "result"];

pub struct Spooled {
    pub stones: Stones,
    pub path: String,
    pub game: u64,
    pub is_only_game: bool,
    /// Empty where unknown.
    pub facts: [String; FACTS.len()],
    /// The whole record, if copies are to be written.
    pub text: Vec<u8>,
}

impl Spooled {
    /// Parts, each after its length.
    pub fn encode(&self) -> Vec<u8> {
        let stones = |stones: &[Stone]| {
            stones.iter().map(|stone| stone.0.to_le_bytes()).collect::<Vec<_>>().into_flattened()
        };
        let size = self.stones.size();
        let head = [
            &self.game.to_le_bytes()[..],
            &[size.width(), size.height(), self.is_only_game.into()],
        ]
        .concat();
        let (start, moves) = (stones(&self.stones.start), stones(&self.stones.moves));
        let parts = [&head[..], &start, &moves, self.path.as_bytes(), &self.text]
            .into_iter()
            .chain(self.facts.iter().map(String::as_bytes));
        let mut bytes = Vec::with_capacity(parts.clone().map(|part| 4 + part.len()).sum());
        for part in parts {
            bytes.extend((part.len() as u32).to_le_bytes());
            bytes.extend_from_slice(part);
        }
        bytes
    }

    fn decode(mut bytes: &[u8]) -> Option<Spooled> {
        let mut part = || {
            let length = u32::from_le_bytes(bytes.split_off(..4)?.try_into().ok()?);
            bytes.split_off(..length as usize)
        };
        let (game, &[width, height, is_only_game]) = part()?.split_first_chunk()? else {
            return None;
        };
        let stones = |bytes: &[u8]| {
            bytes.as_chunks().0.iter().map(|&pair| Stone(u16::from_le_bytes(pair))).collect()
        };
        let text =
            |bytes: Option<&[u8]>| String::from_utf8_lossy(bytes.unwrap_or_default()).into_owned();
        Some(Spooled {
            stones: Stones::new(
                Size::new(width.into(), height.into())?,
                stones(part()?),
                stones(part()?),
            ),
            path: text(part()),
            game: u64::from_le_bytes(*game),
            is_only_game: is_only_game == 1,
            text: part()?.to_vec(),
            facts: std::array::from_fn(|_| text(part())),
        })
    }
}

pub struct Spool {
    file: BufWriter<File>,
    length: u64,
}

impl Spool {
    pub fn new() -> io::Result<Spool> {
        Ok(Spool { file: BufWriter::with_capacity(1 << 16, tempfile::tempfile()?), length: 0 })
    }

    /// Returns the address. Nothing may be added once loading has begun.
    pub fn add(&mut self, encoded: &[u8]) -> io::Result<u64> {
        self.file.write_all(&(encoded.len() as u32).to_le_bytes())?;
        self.file.write_all(encoded)?;
        let end = self.length + 4 + encoded.len() as u64;
        Ok(std::mem::replace(&mut self.length, end))
    }

    pub fn load(&mut self, address: u64) -> io::Result<Spooled> {
        self.file.seek(SeekFrom::Start(address))?;
        let mut length = [0; 4];
        self.file.get_mut().read_exact(&mut length)?;
        let mut bytes = vec![0; u32::from_le_bytes(length) as usize];
        self.file.get_mut().read_exact(&mut bytes)?;
        Spooled::decode(&bytes).ok_or_else(|| io::Error::other("it was changed by something else"))
    }
}
