//! A game's stones and header as they wait on disk, so that memory holds only keys.

use std::io;

use crate::collection::spool::{self, Spool};
use crate::go::Size;
use crate::record::stones::{Stone, Stones};

/// The facts on which copies may disagree.
pub const FACTS: [&str; 5] = ["black", "white", "date", "komi", "result"];

/// A game that has waited in a temporary file.
pub struct Spooled {
    pub(crate) stones: Stones,
    pub(crate) path: String,
    pub(crate) game: u64,
    pub(crate) is_only_game: bool,
    /// Empty where unknown.
    pub(crate) facts: [String; FACTS.len()],
    /// The whole record, if copies are to be written.
    pub text: Vec<u8>,
}

impl Spooled {
    pub(super) fn encode(&self) -> Vec<u8> {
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
        spool::join(parts, &mut bytes);
        bytes
    }

    pub(crate) fn load(spool: &mut Spool, address: u64) -> io::Result<Spooled> {
        Spooled::decode(&spool.load(address)?)
            .ok_or_else(|| io::Error::other("it was changed by something else"))
    }

    fn decode(bytes: &[u8]) -> Option<Spooled> {
        let mut parts = spool::parts(bytes);
        let mut part = || parts.next();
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
