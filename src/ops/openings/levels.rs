//! Keeps the steps of all lines in a temporary file, to be read back a depth at a time.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};

use super::lines::Step;
use crate::board::{Color, Point};

const BYTES: usize = 20;
const BLOCK: usize = 1024;
const NO_POINT: u16 = u16::MAX;

/// One line's step at some depth.
#[derive(Clone, Copy)]
pub(super) struct Passage {
    pub from: u64,
    pub step: Step,
    pub winner: Option<Color>,
}

impl Passage {
    fn encode(self) -> [u8; BYTES] {
        let Step { to, color, point } = self.step;
        let mut bytes = [0; BYTES];
        bytes[..16].copy_from_slice(&(u128::from(self.from) << 64 | u128::from(to)).to_le_bytes());
        let [low, high] = point.map_or(NO_POINT, |point| point.packed() as u16).to_le_bytes();
        bytes[16..].copy_from_slice(&[
            low,
            high,
            color as u8,
            self.winner.map_or(2, |color| color as u8),
        ]);
        bytes
    }

    fn decode(&[keys @ .., low, high, color, winner]: &[u8; BYTES]) -> Passage {
        let (keys, point) = (u128::from_le_bytes(keys), u16::from_le_bytes([low, high]));
        let point = (point != NO_POINT).then(|| Point::unpack(point.into()));
        let step = Step { to: keys as u64, color: Color::BOTH[usize::from(color & 1)], point };
        Passage {
            from: (keys >> 64) as u64,
            step,
            winner: Color::BOTH.get(usize::from(winner)).copied(),
        }
    }
}

#[derive(Default)]
struct Level {
    /// The numbers of its blocks in the file.
    written: Vec<u32>,
    waiting: Vec<[u8; BYTES]>,
}

#[derive(Default)]
pub(super) struct Levels {
    levels: Vec<Level>,
    file: Option<File>,
    blocks: u32,
}

impl Levels {
    pub fn depth(&self) -> usize {
        self.levels.len()
    }

    /// Nothing may be added once reading has begun.
    pub fn add(&mut self, index: usize, passage: Passage) -> io::Result<()> {
        if self.levels.len() <= index {
            self.levels.resize_with(index + 1, Level::default);
        }
        let level = &mut self.levels[index];
        level.waiting.push(passage.encode());
        if level.waiting.len() == BLOCK {
            let file = match &mut self.file {
                Some(file) => file,
                none => none.insert(tempfile::tempfile()?),
            };
            file.write_all(level.waiting.as_flattened())?;
            level.waiting.clear();
            level.written.push(self.blocks);
            self.blocks += 1;
        }
        Ok(())
    }

    pub fn read(&mut self, index: usize, mut each: impl FnMut(Passage)) -> io::Result<()> {
        let (level, mut block) = (&self.levels[index], vec![[0; BYTES]; BLOCK]);
        if let Some(file) = &mut self.file {
            for &number in &level.written {
                file.seek(SeekFrom::Start(u64::from(number) * (BLOCK * BYTES) as u64))?;
                file.read_exact(block.as_flattened_mut())?;
                block.iter().map(Passage::decode).for_each(&mut each);
            }
        }
        level.waiting.iter().map(Passage::decode).for_each(each);
        Ok(())
    }
}
