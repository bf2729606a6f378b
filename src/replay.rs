//! Walks a record's tree over the referee. Every command that needs a position comes through here.

use std::ops::ControlFlow;

use crate::board::{Color, Point};
use crate::record::{Action, Record};
use crate::rules::{Referee, Rules, Ruling};
use crate::sgf::{NodeId, Span, Tree};

/// A move that has just been carried out.
#[derive(Clone, Copy)]
pub(crate) struct Step {
    pub span: Span,
    pub color: Color,
    pub action: Action,
    pub ruling: Ruling,
    /// Whether it was the other player's turn, by the last move or by `PL`.
    pub out_of_turn: bool,
    /// The first line that passes through this node; 0 is the main line.
    pub variation: u32,
}

pub(crate) trait Observer {
    /// Called before a node's `AB`, `AW` and `AE` take effect.
    fn before_setup(&mut self, _node: NodeId, _referee: &Referee) {}

    fn after_setup(&mut self, _node: NodeId, _referee: &Referee) {}

    /// Breaking ends the replay with the move still on the board.
    fn after_move(&mut self, step: &Step, referee: &Referee) -> ControlFlow<()>;
}

impl<F: FnMut(&Step, &Referee) -> ControlFlow<()>> Observer for F {
    #[inline(always)]
    fn after_move(&mut self, step: &Step, referee: &Referee) -> ControlFlow<()> {
        self(step, referee)
    }
}

/// Plays `nodes` from an empty board. They must be in written order, each after its parent, as are
/// a line and the whole tree. At a fork, moves are taken back rather than played again.
pub(crate) fn play(
    record: &Record<'_>,
    rules: &Rules,
    referee: &mut Referee,
    nodes: impl IntoIterator<Item = NodeId>,
    observer: &mut impl Observer,
) -> ControlFlow<()> {
    let mut walk = Walk::start(record, rules, referee);
    let (tree, size) = (record.tree, record.size);
    let all = tree.nodes();
    let mut detailed = tree.detailed_nodes().iter().copied();
    let mut next_detailed = detailed.next().unwrap_or(NodeId::MAX);
    let mut previous = Tree::ROOT;
    for id in nodes {
        let node = &all[id as usize];
        if node.parent != previous {
            walk.return_to(node.parent);
        }
        previous = id;
        match node.plain_move {
            Some((color, point)) if id < next_detailed && size.contains(point) => {
                walk.play_point(id, node.plain_move_span(), color, point, observer)?;
            }
            _ => {
                while next_detailed <= id {
                    next_detailed = detailed.next().unwrap_or(NodeId::MAX);
                }
                walk.enter(id, observer)?;
            }
        }
    }
    ControlFlow::Continue(())
}

/// Plays `nodes` up to the moment before move `moves + 1`, or to their end.
pub(crate) fn play_until(
    record: &Record<'_>,
    rules: &Rules,
    referee: &mut Referee,
    nodes: impl IntoIterator<Item = NodeId>,
    moves: u32,
) {
    let mut stop = |_: &Step, referee: &Referee| match referee.moves() > moves {
        true => ControlFlow::Break(()),
        false => ControlFlow::Continue(()),
    };
    if play(record, rules, referee, nodes, &mut stop).is_break() {
        referee.undo();
    }
}

pub(crate) fn play_main_line(record: &Record<'_>, rules: &Rules, referee: &mut Referee) {
    play_until(record, rules, referee, record.tree.main_line(), u32::MAX);
}

/// For going through a tree a node at a time.
pub(crate) struct Walk<'w> {
    record: &'w Record<'w>,
    pub referee: &'w mut Referee,
    /// Each `PL` on the way from the root: its node, its player, and the moves made before it.
    players_named: Vec<(NodeId, Color, u32)>,
    /// The player whose turn it is not.
    waiting: Option<Color>,
    variation: u32,
}

impl<'w> Walk<'w> {
    /// Stands before the root.
    pub fn start(record: &'w Record<'w>, rules: &Rules, referee: &'w mut Referee) -> Walk<'w> {
        referee.start(record.size, rules);
        if !record.implied_stones.is_empty() {
            referee
                .set_up(record.implied_stones.iter().map(|&point| (point, Some(Color::Black))), 0);
        }
        Walk { record, referee, players_named: Vec::new(), waiting: None, variation: 0 }
    }

    /// Takes back everything after a node that has been entered.
    #[cold]
    pub fn return_to(&mut self, fork: NodeId) {
        self.variation += 1;
        self.referee.rewind(fork);
        while self.players_named.pop_if(|named| named.0 > fork).is_some() {}
        self.waiting = match self.players_named.last() {
            Some(&(_, player, moves)) if moves == self.referee.moves() => Some(player.opponent()),
            _ => self.referee.last_mover(),
        };
    }

    /// The node must be a child of the one in hand.
    #[inline(never)]
    pub fn enter(&mut self, node: NodeId, observer: &mut impl Observer) -> ControlFlow<()> {
        let record = self.record;
        let (mut sets_up, mut moves) = (false, false);
        for property in record.tree.properties(node) {
            sets_up |= Record::is_setup(property.id());
            moves |= record.move_in(&property).is_some();
        }
        if sets_up {
            observer.before_setup(node, self.referee);
            self.referee.set_up(record.setup_in(node), node);
            self.waiting = None;
            observer.after_setup(node, self.referee);
        }
        if let Some(player) = record.player_in(node).filter(|_| !moves) {
            self.players_named.push((node, player, self.referee.moves()));
            self.waiting = Some(player.opponent());
        }
        for property in record.tree.properties(node).take_while(|_| moves) {
            let Some((color, action)) = record.move_in(&property) else { continue };
            let ruling = match action {
                Action::Play(point) => self.referee.play(color, point, node),
                Action::Pass => self.referee.pass(color, node),
                Action::Unreadable => self.referee.miss(color, node),
            };
            self.report(property.span(), (color, action), ruling, observer)?;
        }
        ControlFlow::Continue(())
    }

    #[inline(always)]
    fn play_point(
        &mut self,
        node: NodeId,
        span: Span,
        color: Color,
        point: Point,
        observer: &mut impl Observer,
    ) -> ControlFlow<()> {
        let ruling = self.referee.play(color, point, node);
        self.report(span, (color, Action::Play(point)), ruling, observer)
    }

    #[inline(always)]
    fn report(
        &mut self,
        span: Span,
        (color, action): (Color, Action),
        ruling: Ruling,
        observer: &mut impl Observer,
    ) -> ControlFlow<()> {
        let out_of_turn = self.waiting.replace(color) == Some(color);
        let variation = self.variation;
        let step = Step { span, color, action, ruling, out_of_turn, variation };
        observer.after_move(&step, self.referee)
    }
}
