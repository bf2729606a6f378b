//! What the guide is shown of a problem as it is read.

use super::guide::{FACTS, Lesson, View};
use super::picture::{ATTACKER, DEFENDER, EMPTY, FRINGE, HOPE, Picture, WALL};
use super::problem::{Problem, Sight, Terms, Turn};
use crate::analysis::bits::Bits;

impl<const M: usize> Problem<M> {
    /// Brings the picture up to date.
    #[inline(always)]
    pub fn paint(&mut self, hopes: Bits<M>) {
        let (goban, Picture { cells, width, corners }) = (&self.goban, &mut self.picture);
        for at in (self.inside | self.fringe).iter() {
            cells[usize::from(corners[at]) + 2 * *width + 2] =
                match goban.color(at).map(|color| (color, goban.chain(at))) {
                    None if hopes.has(at) => HOPE,
                    None if self.fringe.has(at) => FRINGE,
                    None => EMPTY,
                    Some((color, chain)) if color == self.defender => {
                        DEFENDER + chain.liberty_count.min(4) as u8 - 1
                    }
                    Some((_, chain)) if chain.is_safe() => WALL,
                    Some((_, chain)) => ATTACKER + chain.liberty_count.min(3) as u8 - 1,
                };
        }
    }

    /// What the guide sees of a move, after [`Problem::paint`].
    #[inline(always)]
    pub fn view(&self, at: usize, last: usize) -> View {
        let (goban, Picture { cells, width, corners }, mut view) =
            (&self.goban, &self.picture, [0; FACTS]);
        for (row, five) in view.as_chunks_mut::<5>().0.iter_mut().enumerate() {
            five.copy_from_slice(&cells[usize::from(corners[at]) + row * width..][..5]);
        }
        let players = [self.defender, self.defender.opponent()];
        let [own_room, enemy_room] =
            players.map(|color| goban.liberties_after(at, color).len().min(4) as u8);
        // The largest chain of each player that the move touches tells a sacrifice from a loss.
        let mut sizes = [0; 2];
        for (color, chain) in goban
            .around(at)
            .into_iter()
            .filter_map(|next| Some((goban.color(next)?, goban.chain(next))))
        {
            let size = if chain.is_safe() {
                0
            } else if chain.stones.meets(&self.key) {
                3
            } else {
                1 + u8::from(chain.size > 2)
            };
            sizes[usize::from(color != self.defender)] =
                size.max(sizes[usize::from(color != self.defender)]);
        }
        let is_ko = goban.ko.is_some_and(|ko| ko.0 == at);
        let news = u8::from(goban.around(at).contains(&last))
            + 2 * u8::from(goban.corners(at).contains(&last))
            + 3 * u8::from(is_ko);
        view[25..].copy_from_slice(&[own_room, enemy_room, news, 3 * sizes[0] + sizes[1]]);
        view
    }

    /// What a decided position teaches. `best` is the move that wins, if one does.
    pub fn lesson(&mut self, terms: Terms, turn: Turn, best: Option<usize>) -> Option<Lesson> {
        let Sight::Open { field, hopes } = self.look(terms) else { return None };
        self.paint(hopes);
        let points = self.points(turn.player, field);
        Some(Lesson {
            views: points.iter().map(|at| self.view(at, turn.last)).collect(),
            is_defence: turn.player == self.defender,
            threats: terms.threats_for(turn),
            wins: best.is_some(),
            best: points.iter().position(|at| Some(at) == best),
        })
    }
}
