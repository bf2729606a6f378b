//! Keeps the steps of all lines in a temporary file, to be read back a depth at a time.

use std::io;

use super::lines::Step;
use crate::collection::spool::Spool;
use crate::go::{Color, Point};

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
    /// The addresses of its blocks.
    written: Vec<u64>,
    waiting: Vec<[u8; BYTES]>,
}

#[derive(Default)]
pub(super) struct Levels {
    levels: Vec<Level>,
    spool: Spool,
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
            level.written.push(self.spool.add(level.waiting.as_flattened())?);
            level.waiting.clear();
        }
        Ok(())
    }

    pub fn read(&mut self, index: usize, mut each: impl FnMut(Passage)) -> io::Result<()> {
        let level = &self.levels[index];
        for &address in &level.written {
            self.spool.load(address)?.as_chunks().0.iter().map(Passage::decode).for_each(&mut each);
        }
        level.waiting.iter().map(Passage::decode).for_each(each);
        Ok(())
    }
}
