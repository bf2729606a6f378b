//! A problem as the guide sees it.

use super::arena::Arena;
use crate::analysis::goban::Goban;
use crate::go::Point;

// What a point shows. Stones are told apart by their liberties too.
const EDGE: u8 = 0;
pub(super) const WALL: u8 = 1;
pub(super) const FRINGE: u8 = 2;
pub(super) const EMPTY: u8 = 3;
pub(super) const HOPE: u8 = 4;
pub(super) const ATTACKER: u8 = 5;
pub(super) const DEFENDER: u8 = 8;

/// The problem's board with two more lines on each side.
pub(super) struct Picture {
    pub cells: Vec<u8>,
    pub width: usize,
    /// For each point, the cell at the top left of its view.
    pub corners: Vec<u16>,
}

impl Picture {
    /// With all that lies outside the arena, and never changes.
    pub fn of<const N: usize, const M: usize>(
        whole: &Goban<N>,
        arena: &Arena<N>,
        part: &Goban<M>,
        top_left: Point,
    ) -> Picture {
        let (width, mut corners) = (usize::from(part.size.width()) + 4, vec![0; 64 * M]);
        part.size.points().for_each(|point| {
            corners[part.index(point)] = u16::from(point.y()) * width as u16 + u16::from(point.x())
        });
        let cells = (0..(usize::from(part.size.height()) + 4) * width).map(|cell| {
            let [x, y] = [top_left.x() + (cell % width) as u8, top_left.y() + (cell / width) as u8]
                .map(|line| line.wrapping_sub(2));
            whole.size.at(x, y).map_or(EDGE, |point| {
                if arena.friends.has(whole.index(point)) { DEFENDER + 3 } else { WALL }
            })
        });
        Picture { cells: cells.collect(), width, corners }
    }
}
