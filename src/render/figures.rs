//! Cuts a record into numbered figures, by the conventions of Go books.
//!
//! A stone that is captured within a figure stays drawn, so a later move on its point goes into
//! the notes.

use std::collections::HashMap;
use std::ops::{ControlFlow, RangeInclusive};

use super::family::{self, Fork, Member};
use super::figure::Played;
use super::meanings::{self, Meanings};
use super::{Figure, Inherited, Mark, region};
use crate::Error;
use crate::go::{ANY_RULES, Referee};
use crate::record::walk::{Step, Walk};
use crate::record::{Action, Record};
use crate::sgf::value::{self, Rectangle};
use crate::sgf::{Id, NodeIndex, Tree};

const MOST_FIGURES: usize = 5000;

/// The flags of `FG`.
const NO_COORDINATES: i64 = 1;
const NO_TITLE: i64 = 2;
const NO_NOTES: i64 = 4;
const NO_STAR_POINTS: i64 = 512;
const USE_DEFAULTS: i64 = 32768;

#[derive(Clone, Copy)]
pub(crate) struct Look {
    /// `None` crops each figure to its stones.
    pub view: Option<Rectangle>,
    /// Whether `VW` goes before `view`.
    pub heeds_view: bool,
    pub with_markup: bool,
    pub with_comments: bool,
}

pub(crate) struct Cuts {
    /// Of the first line, whatever `MN` says. A variation that starts among them is drawn whole.
    pub moves: RangeInclusive<u32>,
    pub per_figure: usize,
    pub at_marked_figures: bool,
    /// For a notation in which the colours must alternate.
    pub at_repeated_color: bool,
    /// The last node whose comment and markup are left out, unless it has a move.
    pub after: Option<NodeIndex>,
}

impl Cuts {
    /// As few figures as there can be.
    pub fn whole(moves: RangeInclusive<u32>) -> Cuts {
        Cuts {
            moves,
            per_figure: usize::MAX,
            at_marked_figures: false,
            at_repeated_color: false,
            after: None,
        }
    }
}

impl Look {
    fn comment(&self, record: &Record<'_>, node: NodeIndex) -> Option<String> {
        self.with_comments.then(|| record.comment(node)).flatten()
    }

    fn frame(&self, record: &Record<'_>, inherited: Inherited, figure: &mut Figure) {
        figure.view = inherited
            .view
            .filter(|_| self.heeds_view)
            .or(self.view)
            .unwrap_or_else(|| region::around_stones(figure));
        if self.with_markup {
            inherited.dim(record, figure);
        }
    }

    /// The position in `referee`, with what its node says about it.
    pub fn position(
        &self,
        record: &Record<'_>,
        node: NodeIndex,
        inherited: Inherited,
        referee: &Referee,
    ) -> Figure {
        let mut figure = Figure::of(referee.board().position());
        figure.last_move = referee
            .stone_of_move(referee.moves())
            .map(|stone| stone.1)
            .filter(|&point| figure.stones[point].is_some());
        if self.with_markup {
            figure.add_markup(record, node);
        }
        figure.comments.extend(self.comment(record, node).map(|text| (None, text)));
        self.frame(record, inherited, &mut figure);
        figure
    }
}

/// A node on the way from the root.
#[derive(Clone, Copy, Default)]
struct Above {
    node: NodeIndex,
    inherited: Inherited,
    moves: u32,
    /// The number shown for the last move.
    number: u32,
    /// In a variation, whether it is drawn. That goes by the move at which it starts.
    is_drawn: Option<bool>,
}

/// The figure in hand.
#[derive(Default)]
struct Open {
    figure: Option<Figure>,
    nodes: Vec<(NodeIndex, Option<u32>)>,
    /// The move of its parent line that a variation replaces.
    instead_of: Option<u32>,
    /// Of the comments so far.
    meanings: Meanings,
}

struct Cutter<'c> {
    record: &'c Record<'c>,
    look: &'c Look,
    open: Open,
    done: Vec<Member>,
    /// The figure of each node that has been drawn.
    homes: HashMap<NodeIndex, usize>,
    /// Of the variation in hand, and its last figure so far.
    fork: Option<Fork>,
    last: Option<usize>,
}

/// `nodes` is a line or the whole tree. Variations become diagrams, numbered from 1 or as
/// their labels have it.
pub(crate) fn cut(
    record: &Record<'_>,
    nodes: &[NodeIndex],
    cuts: &Cuts,
    look: &Look,
    referee: &mut Referee,
) -> Result<Vec<Figure>, Error> {
    let tree = record.tree;
    let mut walk = Walk::start(record, ANY_RULES, referee);
    let (open, done, homes, fork, last) = Default::default();
    let mut cutter = Cutter { record, look, open, done, homes, fork, last };
    let mut path: Vec<Above> = Vec::new();
    let mut branch_pending = false;
    for &node in nodes {
        let mut above = path.last().copied().unwrap_or_default();
        if let Some(parent) = tree.parent(node).filter(|&parent| parent != above.node) {
            cutter.close(above.inherited, walk.referee);
            while path.pop_if(|above| above.node != parent).is_some() {}
            above = path.last().copied().unwrap_or_default();
            // The move that it replaces is that of the first child.
            let home = cutter.homes.get(&(parent + 1)).or(cutter.homes.get(&parent)).copied();
            (cutter.fork, cutter.last) = (Some(Fork { node: parent, parent: home }), None);
            (cutter.open.instead_of, branch_pending) = (Some(above.number.saturating_add(1)), true);
            above.is_drawn.get_or_insert(cuts.moves.contains(&(above.moves + 1)));
        }
        let (start, end) = match above.is_drawn {
            None => (*cuts.moves.start(), *cuts.moves.end()),
            Some(true) => (0, u32::MAX),
            Some(false) => (u32::MAX, 0),
        };
        let first_move = record.moves_in(node).next();
        let moves = above.moves + record.moves_in(node).count() as u32;
        let shown = cutter.open.figure.as_ref().map_or(&[][..], |figure| &figure.moves);
        let renumbered = tree
            .property(node, Id::MN)
            .and_then(|number| u32::try_from(value::number(number.raw())?).ok());
        let starts_anew = moves > end
            || record.setup_in(node).next().is_some()
            || (cuts.at_marked_figures && tree.property(node, Id::FG).is_some())
            || (first_move.is_some() && shown.len() >= cuts.per_figure)
            || (cuts.at_repeated_color
                && (renumbered.is_some()
                    || first_move.map(|played| played.0)
                        == shown.last().map(|played| played.color)));
        let is_shown = moves >= start || (moves == 0 && start <= 1);
        let is_shown = is_shown && (Some(node) > cuts.after || first_move.is_some());
        let is_spoken_of = is_shown && look.with_markup && look.comment(record, node).is_some();
        let meanings = if is_spoken_of { Meanings::of(record, node) } else { Meanings::default() };
        if (starts_anew && !shown.is_empty()) || cutter.open.meanings.clash_with(&meanings) {
            cutter.close(above.inherited, walk.referee);
        }
        let mut number = match renumbered {
            Some(first) => first.saturating_sub(1),
            None if branch_pending && look.with_markup => meanings::number_before(record, node),
            None if branch_pending => 0,
            None => above.number,
        };
        let inherited = above.inherited.entering(record, node);
        if moves <= end {
            if branch_pending {
                walk.return_to(above.node);
            }
            let _ = walk.enter(node, &mut |step: &Step, referee: &Referee| {
                number = number.saturating_add(1);
                if is_shown {
                    cutter.add_move(step, number, referee);
                }
                ControlFlow::Continue(())
            });
            if is_shown {
                cutter.open.nodes.push((node, first_move.map(|_| number)));
                cutter.open.meanings.extend(meanings);
            }
        }
        branch_pending = false;
        path.push(Above {
            node,
            inherited: if moves <= end { inherited } else { above.inherited },
            moves,
            number,
            is_drawn: above.is_drawn,
        });
        if cutter.done.len() >= MOST_FIGURES {
            return Err(Error::TooManyFigures(MOST_FIGURES));
        }
    }
    cutter.close(path.last().copied().unwrap_or_default().inherited, walk.referee);
    Ok(family::arranged(cutter.done))
}

impl Cutter<'_> {
    fn add_move(&mut self, step: &Step, number: u32, referee: &Referee) {
        let figure =
            self.open.figure.get_or_insert_with(|| Figure::of(referee.position_before_last_turn()));
        let point = match step.action {
            Action::Play(point) if self.record.size.contains(point) => Some(point),
            _ => None,
        };
        let free = point.filter(|&point| figure.stones[point].is_none());
        if let Some(point) = free {
            figure.stones[point] = Some(step.color);
        }
        figure.moves.push(Played { number, color: step.color, point, is_drawn: free.is_some() });
    }

    fn close(&mut self, inherited: Inherited, referee: &Referee) {
        let Open { figure, nodes, instead_of, .. } = std::mem::take(&mut self.open);
        if nodes.is_empty() {
            return;
        }
        let (record, look) = (self.record, self.look);
        let mut figure = figure.unwrap_or_else(|| Figure::of(referee.board().position()));
        let first = figure.moves.first().filter(|_| inherited.numbering == Some(2));
        let hundreds = first.map_or(0, |first| first.number.saturating_sub(1) / 100 * 100);
        figure.pass_name = record.pass_name();
        figure.has_notes = inherited.numbering != Some(0);
        for played in &mut figure.moves {
            played.number = played.number.checked_sub(hundreds).unwrap_or(played.number);
            if let Some(point) = played.point.filter(|_| played.is_drawn && figure.has_notes) {
                figure.marks[point] = Some(Mark::Number(played.number));
            }
        }
        let mut commented = Vec::new();
        for &(node, number) in &nodes {
            let (text, number) = (
                look.comment(record, node),
                number.map(|number| number.checked_sub(hundreds).unwrap_or(number)),
            );
            commented.push((node, text.is_some()));
            figure.comments.extend(text.map(|text| (number, text)));
            self.homes.insert(node, self.done.len());
        }
        if look.with_markup {
            figure.add_markup_of(record, &commented);
        }
        look.frame(record, inherited, &mut figure);
        let (flags, title) = nodes
            .iter()
            .find_map(|&(node, _)| marked_figure(record.tree, node))
            .unwrap_or_default();
        figure.has_coordinates = flags & NO_COORDINATES == 0;
        figure.has_star_points = flags & NO_STAR_POINTS == 0;
        figure.has_notes &= flags & NO_NOTES == 0;
        figure.letter_covered_stones();
        figure.caption = if flags & NO_TITLE == 0 { title } else { String::new() };
        let sets_up = nodes.iter().any(|&(node, _)| record.setup_in(node).next().is_some());
        let instead_of = instead_of.filter(|_| !sets_up && !figure.moves.is_empty());
        let after = self.last.replace(self.done.len());
        self.done.push(Member { figure, fork: self.fork, instead_of, after, hundreds });
    }
}

fn marked_figure(tree: Tree<'_>, node: NodeIndex) -> Option<(i64, String)> {
    let (flags, title) = tree.charset().halves(tree.property(node, Id::FG)?.raw())?;
    let flags = value::number(flags).filter(|flags| flags & USE_DEFAULTS == 0).unwrap_or(0);
    Some((flags, tree.charset().simple_text(title).trim().to_owned()))
}
