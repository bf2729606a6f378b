//! A main line as an engine takes it: starting stones, then legal moves.

use std::ops::ControlFlow;

use super::{Loss, Losses};
use crate::go::{Color, Move, Point, Referee, Rules, Ruling, Violation};
use crate::record::Record;
use crate::record::walk::{self, Observer, Step};
use crate::sgf::{Id, NodeIndex};

#[derive(Default)]
pub(super) struct Script {
    pub stones: Vec<(Color, Point)>,
    /// `None` is a pass.
    pub moves: Vec<Move>,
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
        let mut script = Script::default();
        let _ = walk::play(record, rules, referee, record.tree.main_line(), &mut script);
        // An engine must be given a handicap as stones, however the record has it.
        let placing = script.moves.len().min(record.handicap_turns() as usize);
        walk::play_until(record, rules, referee, record.tree.main_line(), 0);
        let board = referee.board();
        script.stones =
            record.size.points().filter_map(|point| Some((board.get(point)?, point))).collect();
        let placed =
            script.moves.drain(..placing).filter_map(|(color, point)| Some((color, point?)));
        script.stones.extend(placed);
        script.stones.sort_by_key(|stone| (stone.1.y(), stone.1.x()));
        losses.extend(script.cut);
        note_all_but_moves(record, losses);
        script
    }

    /// Whether the starting stones are the record's handicap, and nothing else.
    pub fn starts_with_handicap(&self, record: &Record<'_>) -> bool {
        record.handicap > 0
            && self.stones.len() == record.handicap as usize
            && self.stones.iter().all(|stone| stone.0 == Color::Black)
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
