//! Can one chain be captured, or saved, by force?
//!
//! The attacker gives atari freely, so ladders are read to their end, but has only a few quiet
//! moves for nets, approach moves and races. A capture that needs a ko is no capture by force.

use std::collections::HashMap;

use super::bits::Bits;
use super::goban::Goban;
use super::prover::Line;
use crate::go::Color;

/// So a chain with more than five liberties is safe.
const MOST_QUIET_MOVES: u16 = 3;
/// Quiet moves are tried within so many moves, and then so many. Else a long ladder that fails would use
/// up the budget on nets far down its path, before the net at its start is tried.
const HORIZONS: [usize; 3] = [4, 12, DEEPEST];
/// Enough for a ladder across the largest board.
const DEEPEST: usize = 220;

/// Last move first.
type Moves = Vec<usize>;

pub(super) struct Tactics<'g, const N: usize> {
    goban: &'g mut Goban<N>,
    prey: usize,
    attacker: Color,
    /// Positions left to read. Once they are spent, every attack fails.
    budget: i64,
    start: usize,
    horizon: usize,
    attacks: HashMap<(u64, u16), Option<Moves>>,
}

impl<'g, const N: usize> Tactics<'g, N> {
    /// `None` if there is no stone on `prey`.
    pub fn new(goban: &'g mut Goban<N>, prey: usize, budget: i64) -> Option<Self> {
        let (attacker, start) = (goban.color(prey)?.opponent(), goban.depth());
        Some(Tactics { goban, prey, attacker, budget, start, horizon: 0, attacks: HashMap::new() })
    }

    /// The plainest capture, if the attacker plays first.
    pub fn capture(&mut self) -> Option<Line> {
        let moves =
            self.allowances().find_map(|(horizon, quiet)| self.within(horizon).attack(quiet))?;
        Some(self.line(self.attacker, moves))
    }

    /// A move that saves a chain which can be captured.
    pub fn escape(&mut self) -> Option<Line> {
        let mut saving = None;
        // The plain readings dispose of most chains cheaply.
        for (horizon, quiet) in self.allowances() {
            saving = self.within(horizon).defend(quiet).ok()?.or(saving);
        }
        let saving = saving.or(self.defending_moves(&[]).first().copied())?;
        Some(self.line(self.attacker.opponent(), vec![saving]))
    }

    fn allowances(&self) -> impl Iterator<Item = (usize, u16)> + use<N> {
        let most = self.goban.chain(self.prey).liberty_count.clamp(2, MOST_QUIET_MOVES);
        HORIZONS.into_iter().flat_map(move |horizon| (0..=most).map(move |quiet| (horizon, quiet)))
    }

    fn within(&mut self, horizon: usize) -> &mut Self {
        if std::mem::replace(&mut self.horizon, horizon) != horizon {
            self.attacks.retain(|key, found| key.1 == 0 || found.is_some());
        }
        self
    }

    fn line(&self, first: Color, moves: Moves) -> Line {
        let points = moves.into_iter().rev().map(|at| Some(self.goban.point(at)));
        [first, first.opponent()].into_iter().cycle().zip(points).collect()
    }

    fn attack(&mut self, quiet: u16) -> Option<Moves> {
        self.budget -= 1;
        let quiet = if self.goban.depth() < self.start + self.horizon { quiet } else { 0 };
        let liberty_count = self.goban.chain(self.prey).liberty_count;
        if liberty_count > 2 + quiet || self.budget < 0 || self.goban.depth() > self.start + DEEPEST
        {
            return None;
        }
        let gains = |&at: &usize| {
            self.goban.liberties_after(at, self.attacker.opponent()).len()
                > usize::from(liberty_count) + 1
        };
        // With three liberties and two ways to many more, it is out.
        if liberty_count > 2
            && self.goban.chain(self.prey).liberties.iter().filter(gains).nth(1).is_some()
        {
            return None;
        }
        let key = (self.goban.hash() ^ self.goban.ko.map_or(0, |ko| ko.0 as u64), quiet);
        if let Some(known) = self.attacks.get(&key) {
            return known.clone();
        }
        // A position that comes round again is no progress.
        self.attacks.insert(key, None);
        let rescues = self.rescues();
        let found = self.attacking_moves(quiet, rescues).into_iter().find_map(|at| {
            let captured = self.goban.play(at, self.attacker);
            let own = self.goban.chain(at);
            let is_snapback = own.liberty_count == 1 && own.size > 1 && !captured.has_several();
            let moves = match captured.has(self.prey) {
                true => (!is_snapback).then(Moves::new),
                false => {
                    let is_forcing = self.goban.chain(self.prey).liberty_count == 1
                        || (rescues.has(at) && self.goban.depth() > self.start + 1);
                    quiet
                        .checked_sub(u16::from(!is_forcing))
                        .and_then(|quiet| self.defend(quiet).err())
                }
            };
            self.goban.undo();
            moves.map(|moves| [moves, vec![at]].concat())
        });
        self.attacks.insert(key, found.clone());
        found
    }

    /// The move that saves the chain, if it needs one; or else its longest struggle.
    fn defend(&mut self, quiet: u16) -> Result<Option<usize>, Moves> {
        let defender = self.attacker.opponent();
        let mut threat = Moves::new();
        if self.goban.chain(self.prey).liberty_count > 1 {
            let ko = self.goban.ko.take();
            let found = self.attack(quiet);
            self.goban.ko = ko;
            let Some(found) = found else { return Ok(None) };
            threat = found;
        }
        let mut longest = Moves::new();
        for at in self.defending_moves(&threat) {
            self.goban.play(at, defender);
            let refutation = self.attack(quiet);
            self.goban.undo();
            let Some(moves) = refutation else { return Ok(Some(at)) };
            if moves.len() >= longest.len() {
                longest = [moves, vec![at]].concat();
            }
        }
        Err(longest)
    }

    /// The moves that save the attacker's stones round the prey from atari.
    fn rescues(&self) -> Bits<N> {
        let prey = self.goban.chain(self.prey);
        let around =
            if prey.liberty_count > 2 { prey.stones } else { prey.stones | prey.liberties };
        let in_atari =
            self.goban.chains_near(&around, self.attacker).filter(|own| own.liberty_count == 1);
        in_atari.fold(Bits::EMPTY, |all, own| {
            all | own.liberties | self.goban.liberties_near(own.stones, self.attacker.opponent(), 1)
        })
    }

    fn attacking_moves(&self, quiet: u16, rescues: Bits<N>) -> Moves {
        let (goban, attacker, defender) = (&*self.goban, self.attacker, self.attacker.opponent());
        let prey = goban.chain(self.prey);
        let mut liberties: Moves = prey.liberties.iter().collect();
        // The side to which it would run comes first.
        liberties.sort_by_key(|&at| std::cmp::Reverse(goban.liberties_after(at, defender).len()));
        let mut others = Bits::EMPTY;
        if prey.liberty_count < 2 + quiet {
            for at in prey.liberties.iter() {
                let point = Bits::single(at);
                others |= match goban.is_self_atari(at, attacker) {
                    true => {
                        goban.liberties_after(at, attacker)
                            | self.goban.liberties_near(point, defender, 2)
                    }
                    false
                        if prey.liberty_count == 2
                            || (prey.liberty_count == 3 && goban.depth() == self.start) =>
                    {
                        goban.near(&point) | self.goban.liberties_near(point, defender, 2)
                    }
                    false => Bits::EMPTY,
                };
            }
            others |= self.goban.liberties_near(prey.stones, attacker, 2);
        }
        liberties.extend(
            (rescues - prey.liberties).iter().chain((others - rescues - prey.liberties).iter()),
        );
        liberties.retain(|&at| goban.is_legal(at, attacker));
        liberties
    }

    fn defending_moves(&self, threat: &[usize]) -> Moves {
        let (goban, attacker, defender) = (&*self.goban, self.attacker, self.attacker.opponent());
        let prey = goban.chain(self.prey);
        let mut kinds = vec![self.goban.liberties_near(prey.stones, attacker, 1), prey.liberties];
        if prey.liberty_count > 1 {
            let friends = goban.whole_chains(goban.near(&prey.liberties) & goban.stones[defender]);
            kinds.extend([
                self.goban.liberties_near(prey.stones, attacker, prey.liberty_count + 1),
                threat.iter().rev().take(6).copied().collect(),
                self.goban.liberties_near(prey.liberties, attacker, 2)
                    | self.goban.liberties_near(friends, attacker, 1),
                goban.near(&prey.liberties),
            ]);
        }
        let mut tried = Bits::EMPTY;
        let new = kinds.into_iter().flat_map(|points| {
            let new = points - tried;
            tried |= points;
            new.iter()
        });
        new.filter(|&at| goban.is_legal(at, defender)).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::go::Position;

    /// The first move that captures the chain with a small letter, and the one that saves it.
    fn read(diagram: &str) -> [Option<String>; 2] {
        let (position, marked) = Position::from_diagram(diagram);
        let mut goban = Goban::<7>::new(&position);
        let prey = goban.index(marked[0]);
        let mut tactics = Tactics::new(&mut goban, prey, 50_000).unwrap();
        let lines = [tactics.capture(), tactics.escape()];
        lines.map(|line| Some(position.size().vertex(line?[0].1?)))
    }

    #[test]
    fn a_ladder_fails_against_a_breaker() {
        let ladder = "......... ..X...... .Xo...... .X....... ......... ......... ......... ......... .........";
        assert_eq!(read(ladder)[0].as_deref(), Some("D7"));
        let broken = "......... ..X...... .Xo...... .X....... ......... ......... .....OO.. ......O.. .........";
        assert_eq!(read(broken)[0], None);
    }

    #[test]
    fn a_net_holds_where_the_ladders_do_not() {
        let net = "......... ..XX..... .Xo...... .X....... ......... ......O.. .....OO.. ....O.... .........";
        assert_eq!(read(net)[0].as_deref(), Some("D6"));
    }

    #[test]
    fn a_net_is_found_at_the_start_of_a_long_ladder_that_fails() {
        let mut rows = vec![".".repeat(19); 19];
        for (row, stones) in [(2, "...XX"), (3, "..Xo"), (4, "..X"), (15, "...............O")] {
            rows[row] = format!("{stones:.<19}");
        }
        assert_eq!(read(&rows.join(" "))[0].as_deref(), Some("E15"));
    }

    #[test]
    fn a_stone_in_a_snapback_cannot_be_taken() {
        assert_eq!(read("X.xOX.. XOOOX.. XXXXX.. .......")[0], None);
    }

    #[test]
    fn stones_that_are_short_of_liberties_cannot_connect() {
        let diagram = "X.oO.O.XOO. XXXXOOXXXO. ...XXXX..O. ...........";
        assert_eq!(read(diagram)[0].as_deref(), Some("B4"));
    }

    #[test]
    fn a_race_goes_to_whoever_starts_if_liberties_are_even() {
        let race = ".X.oX.O. .X.OX.O. .XXOXOO. ..XXOO.. ........";
        assert!(matches!(read(race), [Some(_), Some(_)]));
        let behind = ".X.oX.O. .X.OX.O. .XXOX.O. ..XXOOO. ........";
        assert!(matches!(read(behind), [Some(_), None]));
    }
}
