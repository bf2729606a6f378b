//! A problem as `problems.js` reads it: a tree of moves, each with what is to be said of it.

use std::collections::{HashMap, VecDeque};
use std::ops::ControlFlow;

use serde::Serialize;

use super::Posed;
use super::answers::{self, MOVES_FROM_A_GAME, Verdict};
use crate::Error;
use crate::analysis::{self, Depth, Line, Scene, Try};
use crate::go::{ANY_RULES, Color, Move, Referee};
use crate::record::stones::hash_of;
use crate::record::walk::{Step, Walk};
use crate::render::player::{self, Canvas, Item};
use crate::render::svg::Theme;
use crate::render::{Figure, Inherited};
use crate::score::inspection::Inspection;
use crate::sgf::value::Rectangle;

/// The turns of one problem at which the solver tries other moves, and the moves that it names after each.
const MOST_TURNS: usize = 12;
const LONGEST_REPLY: usize = 7;

/// What the student is told on reaching a position.
#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Said {
    Right,
    /// The record's line, which it does not mark as right.
    Answer,
    /// The solver's line, where the record has none.
    Solved,
    Wrong,
    Open,
    /// By the solver, of a move that the record lacks.
    Refuted,
    Works,
}

#[derive(Default, Serialize)]
struct Branch {
    #[serde(rename = "move", serialize_with = "as_move")]
    played: Option<Move>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    next: Vec<usize>,
    /// Whether the answer goes through it.
    leads: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    verdict: Option<Said>,
    #[serde(skip_serializing_if = "String::is_empty")]
    marks: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    comment: Option<String>,
    #[serde(skip)]
    parent: usize,
    /// The best of the lines through it.
    #[serde(skip)]
    best: Option<Verdict>,
}

fn as_move<S: serde::Serializer>(played: &Option<Move>, to: S) -> Result<S::Ok, S::Error> {
    played.map(player::played).serialize(to)
}

#[derive(Serialize)]
pub(crate) struct Exercise {
    number: u32,
    key: String,
    player: u8,
    stones: Vec<[u8; 3]>,
    ko: Option<[u8; 2]>,
    tree: Vec<Branch>,
    #[serde(skip)]
    canvas: Canvas,
}

impl Exercise {
    pub fn numbered(self, number: u32) -> Item {
        let exercise = Exercise { number, ..self };
        exercise.canvas.item(&exercise)
    }

    /// Ends the exercise at the student's first move, where the rest is only an illustration.
    pub(super) fn decide_at_once(&mut self) {
        for index in self.tree[0].next.clone() {
            let branch = &mut self.tree[index];
            branch.verdict = branch.verdict.or(branch.leads.then_some(Said::Right));
        }
    }

    pub(super) fn has_answer(&self) -> bool {
        self.tree[0].leads
    }

    /// The branch for a move, which is made if it is new. Two variations may begin alike.
    fn after(&mut self, parent: usize, played: Move) -> usize {
        let known =
            self.tree[parent].next.iter().find(|&&next| self.tree[next].played == Some(played));
        known.copied().unwrap_or_else(|| {
            let index = self.tree.len();
            self.tree.push(Branch { played: Some(played), parent, ..Branch::default() });
            self.tree[parent].next.push(index);
            index
        })
    }

    /// Lets the solver answer the moves that the record lacks, and the problem if the record does not.
    pub(super) fn solve(&mut self, scene: &Scene, depth: Depth, view: Rectangle) {
        if !self.has_answer() {
            let Some(answer) = Inspection::of(scene, depth).answer else { return };
            let mut here = 0;
            for &played in &answer.line {
                here = self.after(here, played);
                self.tree[here].leads = true;
            }
            let first = self.after(0, answer.line[0]);
            self.tree[0].leads = true;
            self.tree[first].verdict.get_or_insert(Said::Solved);
            self.tree[first].comment.get_or_insert(answer.caption());
        }
        let (turns, lines): (Vec<_>, Vec<_>) = self.turns(scene.to_play).into_iter().unzip();
        for (turn, tries) in turns.into_iter().zip(analysis::tries(scene, depth, &lines)) {
            for found in tries.into_iter().filter(|found| view.contains(found.point)) {
                self.add_try(turn, found, scene);
            }
        }
    }

    /// The student's turns on the way to the answer, the earliest first, each with the line to its answer.
    fn turns(&self, student: Color) -> Vec<(usize, Line)> {
        let (mut turns, mut waiting) = (Vec::new(), VecDeque::from([(0, Line::new())]));
        while let Some((index, line)) = waiting.pop_front().filter(|_| turns.len() < MOST_TURNS) {
            for &next in self.tree[index].next.iter().filter(|&&next| self.tree[next].leads) {
                let line = Line::from_iter(line.iter().copied().chain(self.tree[next].played));
                let is_own = line.last().is_some_and(|played| played.0 == student);
                if is_own && turns.iter().all(|turn: &(usize, _)| turn.0 != index) {
                    turns.push((index, line.clone()));
                }
                waiting.extend(self.tree[next].verdict.is_none().then_some((next, line)));
            }
        }
        turns
    }

    fn add_try(&mut self, turn: usize, Try { point, works, outcome, reply }: Try, scene: &Scene) {
        let (known, size) = (self.tree.len(), scene.position.size());
        let index = self.after(turn, (scene.to_play, Some(point)));
        if index < known {
            return;
        }
        let names =
            Vec::from_iter(reply.iter().take(LONGEST_REPLY).map(|&played| size.move_name(played)));
        let line =
            if names.len() > 1 { format!(" after {}", names.join(", ")) } else { String::new() };
        self.tree[index].verdict = Some(if works { Said::Works } else { Said::Refuted });
        self.tree[index].comment = Some(format!("{}{line}.", outcome.1.in_words(outcome.0)));
        if let Some(&first @ (_, Some(_))) = reply.first() {
            self.after(index, first);
        }
    }

    /// Hands each line's verdict up the tree, and says where the student is told it.
    fn judge(&mut self, student: Color) {
        let tree = &mut self.tree;
        for index in (1..tree.len()).rev() {
            let (parent, best) = (tree[index].parent, tree[index].best);
            tree[parent].best = tree[parent].best.into_iter().chain(best).min();
        }
        let aim = tree[0].best.filter(|&best| best <= Verdict::Answer);
        tree.iter_mut().for_each(|branch| branch.leads = aim.is_some() && branch.best == aim);
        for index in 1..tree.len() {
            let goes_on = tree[index].next.iter().any(|&next| tree[next].leads);
            let has_strayed = tree[tree[index].parent].leads && !tree[index].leads;
            let branch = &mut tree[index];
            let is_own = branch.played.is_some_and(|played| played.0 == student);
            branch.verdict = branch.verdict.or(match (branch.leads, aim) {
                (true, _) if goes_on => None,
                (true, Some(Verdict::Correct)) => Some(Said::Right),
                (true, _) => Some(Said::Answer),
                // Where the right lines are marked, to leave them is wrong.
                (_, Some(Verdict::Correct)) if is_own && has_strayed => Some(Said::Wrong),
                _ if branch.best == Some(Verdict::Wrong) => Some(Said::Wrong),
                _ => branch.next.is_empty().then_some(Said::Open),
            });
        }
    }
}

impl Posed<'_> {
    /// `question` is the position, which `referee` holds too.
    pub(super) fn exercise(
        &self,
        (question, student): (&Figure, Color),
        theme: Theme,
        referee: &mut Referee,
    ) -> Result<Exercise, Error> {
        let (record, stones) = (self.record, player::stones(&question.stones));
        let canvas = Canvas::like(question, theme);
        let start = Branch {
            marks: canvas.marks(question.clone()),
            comment: question.comments.first().map(|comment| answers::without_signs(&comment.1)),
            ..Branch::default()
        };
        let player = player::code(student);
        let mut exercise = Exercise {
            number: 0,
            key: format!("{:x}", hash_of(stones.iter().flatten().copied().chain([player]))),
            player,
            stones,
            ko: referee.ko_point().map(|point| [point.x(), point.y()]),
            tree: vec![start],
            canvas,
        };
        let mut walk = Walk::start(record, ANY_RULES, referee);
        let enter = |walk: &mut Walk<'_>, node| {
            let _ = walk.enter(node, &mut |_: &Step, _: &Referee| ControlFlow::Continue(()));
        };
        self.line.iter().for_each(|&node| enter(&mut walk, node));
        let inherited = Inherited::along(record, &self.line);
        let mut branches = HashMap::from([(self.node(), 0)]);
        for (verdict, _, end) in self.verdicts()? {
            let is_rest_of_game = self.moves > 0 && verdict == Verdict::Answer;
            let last = if is_rest_of_game { self.moves + MOVES_FROM_A_GAME } else { u32::MAX };
            let line = record.up_to_move(record.tree.line_to(end), last);
            let fork = line.iter().rposition(|node| branches.contains_key(node)).unwrap_or(0);
            walk.return_to(line[fork]);
            let mut here = branches[&line[fork]];
            // Stones that are set up later make a diagram, which no student can reach.
            for &node in
                line[fork + 1..].iter().take_while(|&&node| record.setup_in(node).next().is_none())
            {
                enter(&mut walk, node);
                for (color, action) in record.moves_in(node) {
                    here = exercise.after(
                        here,
                        (color, action.point().filter(|&at| record.size.contains(at))),
                    );
                }
                branches.insert(node, here);
                let figure = self.look.position(record, node, inherited, walk.referee);
                let marks = exercise.canvas.marks(Figure { last_move: None, ..figure });
                let Some(branch) = exercise.tree.get_mut(here).filter(|_| here > 0) else {
                    continue;
                };
                let comment = record.comment(node).map(|comment| answers::without_signs(&comment));
                let comments =
                    branch.comment.take().into_iter().chain(comment.filter(|it| !it.is_empty()));
                branch.comment = comments.reduce(|earlier, later| earlier + "\n" + &later);
                branch.marks += &marks;
                if verdict == Verdict::Correct && answers::ends_rightly(record, node) {
                    branch.verdict = Some(Said::Right);
                }
            }
            let branch = &mut exercise.tree[here];
            branch.best = branch.best.into_iter().chain((here > 0).then_some(verdict)).min();
        }
        exercise.judge(student);
        Ok(exercise)
    }
}
