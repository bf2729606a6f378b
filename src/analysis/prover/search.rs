//! Depth-first proof-number search, in which each proof finds the zone that it depends on.
//!
//! A move outside the zone of a proof cannot answer it. So once a pass, or a move that is as good as
//! one, has been refuted, only the moves in that zone are left to read. And a proof serves again for
//! every position that is the same in its zone. The idea is from Shih and others, arXiv 2112.02563.

use std::collections::{HashMap, VecDeque};
use std::ops::Range;

use super::guide::{self, Guide, Lesson, UNITS};
use super::problem::{PASS, Problem, Sight, Terms, Turn};
use crate::analysis::bits::Bits;
use crate::go::board::zobrist::Unmixed;
use crate::go::{ByColor, Color};

const NEVER: f32 = f32::INFINITY;
/// So many of the latest proofs after each move are held against a new position.
const PRECEDENTS: usize = 64;
/// The guide is not trusted before so many moves have been played.
const FIRST_MOVES: usize = 3;
/// The doubt about a pass by the side that needs progress, and by the other.
const DOUBT_OF_PASS: [u8; 2] = [120, 40];

#[derive(Clone, Copy)]
struct Edge {
    at: u8,
    captures: bool,
    /// Whether its refutation has narrowed the moves that are left.
    has_narrowed: bool,
    /// How much less promising it is than the best, in sixteenths of a doubling.
    doubt: u8,
    /// 0 until it is read.
    node: u32,
}

/// A position, from the side of the player to play.
#[derive(Clone, Copy)]
struct Node<const M: usize> {
    /// The work that is thought to be left to prove a win, and a loss.
    win: f32,
    loss: f32,
    /// The guide's odds of a win, in doublings.
    odds: f32,
    first_edge: u32,
    edges: u8,
    best: u8,
    /// Once it is decided, the points that its proof depends on. Before, those still worth playing.
    zone: Bits<M>,
}

#[derive(Clone, Copy)]
struct Precedent<const M: usize> {
    zone: Bits<M>,
    stones: ByColor<Bits<M>>,
    turn: Turn,
    node: u32,
}

/// Near enough to two to this power, and the same on every machine.
fn doubled(times: f32) -> f32 {
    f32::from_bits(((times.clamp(-30.0, 30.0) + 127.0) * (1 << 23) as f32) as u32)
}

fn first_guess(odds: f32) -> (f32, f32) {
    let odds = odds.clamp(-8.0, 8.0);
    (1.0 + doubled(-odds), 1.0 + doubled(odds))
}

impl Edge {
    /// How many times its work counts when a move is chosen.
    fn handicap(self) -> f32 {
        doubled(f32::from(self.doubt) * 0.047)
    }
}

pub(super) struct Search<'p, const M: usize> {
    problem: &'p mut Problem<M>,
    terms: Terms,
    guides: &'p [Guide; 2],
    /// The guide's odds beyond which a position counts as decided. Without a limit, a result is a proof.
    trust: f32,
    nodes: Vec<Node<M>>,
    edges: Vec<Edge>,
    known: HashMap<u64, u32, Unmixed>,
    /// By the player to play and the move before.
    precedents: ByColor<Vec<VecDeque<Precedent<M>>>>,
    /// The positions that may still be read.
    pub budget: i64,
    /// Some of the decided positions, if the guide is being trained.
    pub lessons: Option<Vec<Lesson>>,
}

impl<'p, const M: usize> Search<'p, M> {
    pub fn new(
        problem: &'p mut Problem<M>,
        terms: Terms,
        (guides, trust): (&'p [Guide; 2], f32),
        budget: i64,
    ) -> Self {
        let unread = Node {
            win: 1.0,
            loss: 1.0,
            odds: 0.0,
            first_edge: 0,
            edges: 0,
            best: 0,
            zone: Bits::EMPTY,
        };
        let (precedents, (edges, known, lessons)) =
            (ByColor::from_fn(|_| vec![VecDeque::new(); 64 * M]), Default::default());
        Search {
            problem,
            terms,
            guides,
            trust,
            nodes: vec![unread],
            edges,
            known,
            precedents,
            budget,
            lessons,
        }
    }

    /// Whether `player` wins by playing first; `None` if the budget runs out. `hint` is tried before other moves.
    pub fn solve(&mut self, player: Color, hint: Option<usize>) -> Option<bool> {
        let turn = self.terms.start(player);
        let root = self.node(turn);
        let edges = self.edges_of(root);
        for edge in &mut self.edges[edges] {
            edge.doubt = match hint {
                Some(at) if at == usize::from(edge.at) => 0,
                _ => edge.doubt.saturating_add(if hint.is_some() { 100 } else { 0 }),
            };
        }
        self.explore(root, turn, (NEVER, NEVER));
        let Node { win, loss, .. } = self.nodes[root as usize];
        (win == 0.0 || loss == 0.0).then_some(win == 0.0)
    }

    /// The play that was found, in which the loser tries his most promising moves.
    pub fn line(&mut self, player: Color) -> Vec<usize> {
        let (mut node, mut line) = (self.node(self.terms.start(player)), Vec::new());
        loop {
            let Node { win, best, .. } = self.nodes[node as usize];
            let read = self.edges[self.edges_of(node)]
                .iter()
                .filter(|edge| edge.node != 0 && (win != 0.0 || edge.at == best));
            let Some(edge) = read.min_by_key(|edge| edge.doubt) else { return line };
            line.push(edge.at.into());
            node = edge.node;
        }
    }

    fn edges_of(&self, node: u32) -> Range<usize> {
        let Node { first_edge, edges, .. } = self.nodes[node as usize];
        first_edge as usize..first_edge as usize + usize::from(edges)
    }

    /// The node of the position on the board: an old one, one that is the same in its zone, or a new one.
    fn node(&mut self, turn: Turn) -> u32 {
        let (goban, fresh) = (&self.problem.goban, self.nodes.len() as u32);
        let fits = |proof: &&Precedent<M>| {
            Color::BOTH
                .into_iter()
                .all(|color| goban.stones[color] & proof.zone == proof.stones[color])
                && goban.ko.is_none()
                && turn.is_no_worse_than(
                    proof.turn,
                    (self.nodes[proof.node as usize].win == 0.0)
                        == (turn.player == self.terms.holder),
                )
        };
        let precedent = || {
            self.precedents[turn.player][turn.last]
                .iter()
                .find(fits)
                .map_or(fresh, |proof| proof.node)
        };
        let node = *self.known.entry(self.problem.hash(turn)).or_insert_with(precedent);
        if node == fresh {
            self.budget -= 1;
            let made = pulp::Arch::new().dispatch(
                #[inline(always)]
                || self.expand(turn),
            );
            self.nodes.push(made);
        }
        node
    }

    fn decided(&self, turn: Turn, winner: Color, zone: Bits<M>) -> Node<M> {
        match winner == turn.player {
            true => Node { win: 0.0, loss: NEVER, zone, ..self.nodes[0] },
            false => Node {
                win: NEVER,
                loss: 0.0,
                zone: self.problem.secured(zone, winner),
                ..self.nodes[0]
            },
        }
    }

    #[inline(always)]
    fn expand(&mut self, turn: Turn) -> Node<M> {
        let (field, hopes) = match self.problem.look(self.terms) {
            Sight::Won(winner, zone) => return self.decided(turn, winner, zone),
            Sight::Open { field, hopes } => (field, hopes),
        };
        self.problem.paint(hopes);
        let (problem, player, first_edge) = (&*self.problem, turn.player, self.edges.len());
        let (guide, points) =
            (&self.guides[usize::from(player == problem.defender)], problem.points(player, field));
        let (mut promises, mut most, mut all) = ([0.0; 256], f32::MIN, [0.0; UNITS]);
        for at in points.iter() {
            let seen = guide.see(&problem.view(at, turn.last));
            guide::add(&mut all, &seen, 1.0);
            if problem.allows(self.terms, turn, at) {
                promises[at] = guide::dot(&seen, &guide.0[guide::PROMISE]);
                most = most.max(promises[at]);
                self.edges.push(Edge {
                    at: at as u8,
                    captures: problem.goban.captures(at, player),
                    has_narrowed: false,
                    doubt: 0,
                    node: 0,
                });
            }
        }
        let odds = std::f32::consts::LOG2_E
            * guide::dot(&guide.judge(&all, self.terms.threats_for(turn)), &guide.0[guide::CHANCE]);
        if odds.abs() > self.trust && problem.goban.depth() >= FIRST_MOVES {
            self.edges.truncate(first_edge);
            let zone =
                (problem.goban.near(&field) - problem.goban.empty) | problem.goban.near(&hopes);
            return self.decided(turn, if odds > 0.0 { player } else { player.opponent() }, zone);
        }
        self.edges[first_edge..]
            .iter_mut()
            .for_each(|edge| edge.doubt = ((most - promises[usize::from(edge.at)]) * 23.0) as u8);
        if problem.allows(self.terms, turn, PASS) {
            let doubt = DOUBT_OF_PASS[usize::from(player == self.terms.holder)];
            self.edges.push(Edge {
                at: PASS as u8,
                captures: false,
                has_narrowed: false,
                doubt,
                node: 0,
            });
        }
        let ((win, loss), edges) = (first_guess(odds), (self.edges.len() - first_edge) as u8);
        Node { win, loss, odds, first_edge: first_edge as u32, edges, best: 0, zone: points }
    }

    /// Reads on below a node until it is decided, or one of its numbers reaches its limit.
    fn explore(&mut self, node: u32, turn: Turn, (most_win, most_loss): (f32, f32)) {
        if self.nodes[node as usize].win.min(self.nodes[node as usize].loss) == 0.0 {
            return;
        }
        let before = self.budget;
        for round in 0.. {
            let Some((chosen, second)) = self.review(node, turn) else { break };
            let (Node { win, loss, .. }, edge) = (self.nodes[node as usize], self.edges[chosen]);
            if (round > 0 && (win >= most_win || loss >= most_loss)) || self.budget <= 0 {
                return;
            }
            let (depth, ko) = (self.problem.goban.depth(), self.problem.goban.ko);
            let next = self.problem.play(self.terms, turn, edge.at.into());
            let child = if edge.node == 0 { self.node(next) } else { edge.node };
            self.edges[chosen].node = child;
            let Node { win: their_win, loss: their_loss, .. } = self.nodes[child as usize];
            // A little more than is due, so that the search does not swing between two moves.
            let limits =
                (most_loss - loss + their_win, most_win.min(second * 1.3) / edge.handicap());
            if edge.node != 0 || (their_win < limits.0 && their_loss < limits.1) {
                self.explore(child, next, limits);
            }
            let goban = &mut self.problem.goban;
            let left = goban.stones[next.player];
            goban.rewind(depth);
            goban.ko = ko;
            if let Node { loss: 0.0, zone, .. } = self.nodes[child as usize] {
                // A capture that matters depends on all the stones round it.
                let zone = zone
                    | goban.near(&goban.whole_chains((goban.stones[next.player] - left) & zone));
                let won = &mut self.nodes[node as usize];
                (won.win, won.loss, won.best, won.zone) = (0.0, NEVER, edge.at, zone);
                break;
            }
        }
        self.remember(node, turn, before - self.budget);
    }

    fn remember(&mut self, node: u32, turn: Turn, work: i64) {
        let (goban, Node { zone, win, best, .. }) =
            (&self.problem.goban, self.nodes[node as usize]);
        if goban.ko.is_none() {
            let latest = &mut self.precedents[turn.player][turn.last];
            latest.truncate(PRECEDENTS - 1);
            latest.push_front(Precedent {
                zone,
                stones: goban.stones.map(|stones| stones & zone),
                turn,
                node,
            });
        }
        // Most positions are easy, and teach little.
        if let Some(lessons) = self.lessons.as_mut().filter(|_| i64::from(node % 16) <= work) {
            lessons.extend(self.problem.lesson(
                self.terms,
                turn,
                (win == 0.0).then_some(best.into()),
            ));
        }
    }

    /// Brings a node's numbers up to date. Gives the move to read and the next best's number, or
    /// nothing if the node is lost.
    fn review(&mut self, node: u32, turn: Turn) -> Option<(usize, f32)> {
        let (Node { zone: mut worth, odds, .. }, edges) =
            (self.nodes[node as usize], self.edges_of(node));
        for edge in &mut self.edges[edges.clone()] {
            let (child, at) = (&self.nodes[edge.node as usize], usize::from(edge.at));
            if child.win == 0.0
                && !edge.has_narrowed
                && !edge.captures
                && (at == PASS || !child.zone.has(at))
            {
                worth = worth & self.problem.secured(child.zone, turn.player.opponent());
                edge.has_narrowed = true;
            }
        }
        let ((guessed_win, guessed_loss), mut needed) = (first_guess(odds), worth);
        let (mut chosen, mut least, mut second, mut sum, mut most) =
            (None, NEVER, NEVER, 0.0, 0.0_f32);
        for index in edges {
            let edge = self.edges[index];
            let (child, is_open) = (
                &self.nodes[edge.node as usize],
                usize::from(edge.at) == PASS || worth.has(edge.at.into()),
            );
            if child.win == 0.0 && (is_open || edge.has_narrowed) {
                needed |= child.zone;
            } else if child.win > 0.0 && (is_open || child.loss == 0.0) {
                let handicap = edge.handicap();
                let (loss, win) = if edge.node == 0 {
                    (1.75 * guessed_win, 0.06 + guessed_loss / handicap)
                } else {
                    (child.loss, child.win)
                };
                let work = loss * handicap;
                if work < least {
                    (chosen, second, least) = (Some(index), least, work);
                } else {
                    second = second.min(work);
                }
                (sum, most) = (sum + win, most.max(win));
            }
        }
        let Some(chosen) = chosen else {
            let ko = self
                .problem
                .goban
                .ko
                .map_or(Bits::EMPTY, |ko| self.problem.goban.near(&Bits::single(ko.0)));
            let (zone, lost) = (
                self.problem.secured(needed | ko, turn.player.opponent()),
                &mut self.nodes[node as usize],
            );
            (lost.win, lost.loss, lost.zone) = (NEVER, 0.0, zone);
            return None;
        };
        // The refutations share much of their work, so the hardest counts most.
        let own = &mut self.nodes[node as usize];
        (own.win, own.loss, own.zone) =
            (least.clamp(0.01, 1e25), (0.8 * most + 0.2 * sum).min(1e25), worth);
        Some((chosen, second))
    }
}
