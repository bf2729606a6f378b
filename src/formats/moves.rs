//! A main line as a table, with a row for each move and each setup stone.

use std::ops::ControlFlow;

use super::{Losses, script};
use crate::go::{Color, Point, Referee, Rules, Ruling};
use crate::record::walk::{self, Observer, Step};
use crate::record::{Action, Record};
use crate::sgf::NodeIndex;

#[derive(Clone, Copy)]
pub(crate) enum RowKind {
    Play,
    Pass,
    Setup,
    Remove,
    Unreadable,
}

impl RowKind {
    pub const ALL: [RowKind; 5] =
        [RowKind::Play, RowKind::Pass, RowKind::Setup, RowKind::Remove, RowKind::Unreadable];

    pub fn key(self) -> &'static str {
        ["play", "pass", "setup", "remove", "unreadable"][self as usize]
    }
}

pub(crate) struct Row<'a> {
    /// For setup, the number of the move before it.
    pub number: u32,
    pub kind: RowKind,
    pub color: Option<Color>,
    pub point: Option<Point>,
    pub captured: &'a [Point],
    pub legal: bool,
}

struct Lister<'l, F> {
    record: &'l Record<'l>,
    captured: Vec<Point>,
    each: F,
}

impl<F: FnMut(&Row<'_>)> Lister<'_, F> {
    fn setup(&mut self, number: u32, point: Point, color: Option<Color>) {
        let kind = if color.is_some() { RowKind::Setup } else { RowKind::Remove };
        (self.each)(&Row { number, kind, color, point: Some(point), captured: &[], legal: true });
    }
}

impl<F: FnMut(&Row<'_>)> Observer for Lister<'_, F> {
    fn after_setup(&mut self, node: NodeIndex, referee: &Referee) {
        self.record
            .setup_in(node)
            .for_each(|(point, color)| self.setup(referee.moves(), point, color));
    }

    fn after_move(&mut self, step: &Step, referee: &Referee) -> ControlFlow<()> {
        let (kind, point) = match step.action {
            Action::Play(point) if self.record.size.contains(point) => (RowKind::Play, Some(point)),
            Action::Pass => (RowKind::Pass, None),
            Action::Play(_) | Action::Unreadable => (RowKind::Unreadable, None),
        };
        self.captured.clear();
        self.captured.extend(referee.last_captures());
        self.captured.sort_unstable();
        let legal = !matches!(step.ruling, Ruling::Illegal(_));
        (self.each)(&Row {
            number: referee.moves(),
            kind,
            color: Some(step.color),
            point,
            captured: &self.captured,
            legal,
        });
        ControlFlow::Continue(())
    }
}

pub(crate) fn list(
    record: &Record<'_>,
    rules: &Rules,
    referee: &mut Referee,
    losses: &mut Losses,
    each: impl FnMut(&Row<'_>),
) {
    script::note_all_but_moves(record, losses);
    let mut lister = Lister { record, captured: Vec::new(), each };
    record.implied_stones.iter().for_each(|&point| lister.setup(0, point, Some(Color::Black)));
    let _ = walk::play(record, rules, referee, record.tree.main_line(), &mut lister);
}
