//! A main line as an engine takes it: starting stones, then legal moves.

use std::ops::ControlFlow;

use super::{Loss, Losses};
use crate::board::{Color, Point};
use crate::record::Record;
use crate::replay::{self, Observer, Step};
use crate::rules::{Referee, Rules, Ruling, Violation};
use crate::sgf::{Id, NodeIndex};

#[derive(Default)]
pub(super) struct Script {
    pub stones: Vec<(Color, Point)>,
    /// `None` is a pass.
    pub moves: Vec<(Color, Option<Point>)>,
    cut: Option<Loss>,
}

impl Observer for Script {
    fn after_setup(&mut self, _node: NodeIndex, referee: &Referee) {
        if referee.moves() > 0 {
            self.cut.get_or_insert(Loss::LateSetup(referee.moves()));
        }
    }

    fn after_move(&mut self, step: &Step, referee: &Referee) -> ControlFlow<()> {
        // Engines let a record repeat a position, but not break the simpler rules.
        if matches!(step.ruling, Ruling::Illegal(violation) if !matches!(violation, Violation::Superko { .. }))
        {
            self.cut.get_or_insert(Loss::IllegalMove(referee.moves()));
        }
        if self.cut.is_some() {
            return ControlFlow::Break(());
        }
        self.moves.push((step.color, step.action.point()));
        ControlFlow::Continue(())
    }
}

impl Script {
    pub fn of(
        record: &Record<'_>,
        rules: &Rules,
        referee: &mut Referee,
        losses: &mut Losses,
    ) -> Script {
        replay::play_until(record, rules, referee, record.tree.main_line(), 0);
        let board = referee.board();
        let stones =
            record.size.points().filter_map(|point| Some((board.get(point)?, point))).collect();
        let mut script = Script { stones, ..Script::default() };
        let _ = replay::play(record, rules, referee, record.tree.main_line(), &mut script);
        losses.extend(script.cut);
        note_all_but_moves(record, losses);
        script
    }
}

/// For a form that holds only the stones of one line.
pub(super) fn note_all_but_moves(record: &Record<'_>, losses: &mut Losses) {
    const CARRIED: [Id; 14] = [
        Id::B,
        Id::W,
        Id::AB,
        Id::AW,
        Id::AE,
        Id::PL,
        Id::HA,
        Id::KM,
        Id::SZ,
        Id::GM,
        Id::FF,
        Id::CA,
        Id::AP,
        Id::ST,
    ];
    let tree = record.tree;
    let mut properties = tree.detailed_nodes().iter().flat_map(|&node| tree.properties(node));
    losses.extend(
        properties.any(|property| !CARRIED.contains(&property.id())).then_some(Loss::Annotations),
    );
    losses.extend((tree.main_line() != tree.all_nodes()).then_some(Loss::Variations));
}
