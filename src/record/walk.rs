//! Walks a record's tree over the referee. Every command that needs a position comes through here.

use std::ops::{ControlFlow, Range};

use super::{Action, Record};
use crate::go::{Color, Point, Referee, Rules, Ruling};
use crate::sgf::{Id, Node, NodeIndex, Span};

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
    /// Whether it must hear of every legal stone played in turn. Without that, replay is faster.
    const HEARS_EVERY_MOVE: bool = true;

    /// Called at the first node of each line after the main one, with the referee at its fork.
    fn before_variation(&mut self, _first: NodeIndex, _referee: &mut Referee) {}

    /// Called before a node's `AB`, `AW` and `AE` take effect.
    fn before_setup(&mut self, _node: NodeIndex, _referee: &Referee) {}

    fn after_setup(&mut self, _node: NodeIndex, _referee: &Referee) {}

    /// Breaking ends the replay with the move still on the board.
    fn after_move(&mut self, step: &Step, referee: &Referee) -> ControlFlow<()>;
}

impl<F: FnMut(&Step, &Referee) -> ControlFlow<()>> Observer for F {
    #[inline(always)]
    fn after_move(&mut self, step: &Step, referee: &Referee) -> ControlFlow<()> {
        self(step, referee)
    }
}

/// Plays from an empty board the nodes before `nodes.end`: the main line, or the whole tree. At a
/// fork, moves are taken back rather than played again.
pub(crate) fn play<O: Observer>(
    record: &Record<'_>,
    rules: &Rules,
    referee: &mut Referee,
    nodes: Range<NodeIndex>,
    observer: &mut O,
) -> ControlFlow<()> {
    let mut walk = Walk::start(record, rules, referee);
    let (tree, mut id) = (record.tree, nodes.start);
    let (all, mut detailed) = (tree.nodes(), tree.detailed_nodes());
    while id < nodes.end {
        let (node, next_detailed) =
            (&all[id as usize], detailed.first().copied().unwrap_or(NodeIndex::MAX));
        if node.parent + 1 < id {
            walk.return_to(node.parent);
            observer.before_variation(id, walk.referee);
        }
        match node.plain_move() {
            Some((color, point)) if id < next_detailed && record.size.contains(point) => {
                walk.play_point(id, node.plain_move_span(), color, point, observer)?;
            }
            _ => {
                detailed = &detailed[usize::from(id == next_detailed)..];
                walk.enter(id, observer)?;
            }
        }
        id += 1;
        let run_end = nodes
            .end
            .min(tree.main_line().end)
            .min(detailed.first().copied().unwrap_or(NodeIndex::MAX));
        if !O::HEARS_EVERY_MOVE && id < run_end {
            id += walk.play_run(id, &all[id as usize..run_end as usize], observer)?;
        }
    }
    ControlFlow::Continue(())
}

/// Plays a line up to the moment before move `moves + 1`, or to their end.
pub(crate) fn play_until(
    record: &Record<'_>,
    rules: &Rules,
    referee: &mut Referee,
    nodes: impl IntoIterator<Item = NodeIndex>,
    moves: u32,
) {
    let mut walk = Walk::start(record, rules, referee);
    let mut stop = |_: &Step, referee: &Referee| match referee.moves() > moves {
        true => ControlFlow::Break(()),
        false => ControlFlow::Continue(()),
    };
    if nodes.into_iter().try_for_each(|node| walk.enter(node, &mut stop)).is_break() {
        referee.undo();
    }
}

/// Plays at least so many moves of the main line, if it has them, and few more.
pub(crate) fn play_opening(record: &Record<'_>, referee: &mut Referee, moves: usize) {
    let tree = record.tree;
    let mut with_moves = tree.main_line().filter(|&node| {
        tree.nodes()[node as usize].plain_move().is_some() || record.moves_in(node).next().is_some()
    });
    let end = with_moves.nth(moves).unwrap_or(tree.main_line().end);
    let _ = play(record, crate::go::ANY_RULES, referee, 0..end, &mut Legality(true));
}

struct Legality(bool);

impl Observer for Legality {
    const HEARS_EVERY_MOVE: bool = false;

    fn after_move(&mut self, step: &Step, _: &Referee) -> ControlFlow<()> {
        self.0 &= !matches!(step.ruling, Ruling::Illegal(_));
        ControlFlow::Continue(())
    }
}

/// Returns whether every move was legal.
pub(crate) fn play_main_line(record: &Record<'_>, rules: &Rules, referee: &mut Referee) -> bool {
    let mut legality = Legality(true);
    let _ = play(record, rules, referee, record.tree.main_line(), &mut legality);
    legality.0
}

/// For going through a tree a node at a time.
pub(crate) struct Walk<'w> {
    record: &'w Record<'w>,
    pub referee: &'w mut Referee,
    /// Each `PL` on the way from the root: its node, its player, and the moves made before it.
    players_named: Vec<(NodeIndex, Color, u32)>,
    /// The player whose turn it is not.
    waiting: Option<Color>,
    variation: u32,
}

impl<'w> Walk<'w> {
    /// Stands before the root.
    pub fn start(record: &'w Record<'w>, rules: &Rules, referee: &'w mut Referee) -> Walk<'w> {
        referee.start(record.size, rules);
        if rules.cleanup_phases
            && let Some(phase) = record.first_cleanup_phase()
        {
            referee.start_in_cleanup(phase);
        }
        if !record.implied_stones.is_empty() {
            referee
                .set_up(record.implied_stones.iter().map(|&point| (point, Some(Color::Black))), 0);
        }
        Walk { record, referee, players_named: Vec::new(), waiting: None, variation: 0 }
    }

    /// Takes back everything after a node that has been entered.
    #[cold]
    pub fn return_to(&mut self, fork: NodeIndex) {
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
    pub fn enter(&mut self, node: NodeIndex, observer: &mut impl Observer) -> ControlFlow<()> {
        let record = self.record;
        let (mut sets_up, mut moves) = (false, false);
        for id in record.tree.ids(node) {
            sets_up |= Record::is_setup(id);
            moves |= id == Id::B || id == Id::W;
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
                // KataGo marks the ko that such a pass is made for.
                Action::Pass if record.tree.property(node, Id::TR).is_some() => {
                    self.referee.pass_for_ko(color, node)
                }
                Action::Pass => self.referee.pass(color, node),
                Action::Unreadable => self.referee.miss(color, node),
            };
            self.report(property.span(), (color, action), ruling, observer)?;
        }
        ControlFlow::Continue(())
    }

    /// Plays the ordinary moves at the start of `nodes`, and returns their number.
    fn play_run(
        &mut self,
        first: NodeIndex,
        nodes: &[Node],
        observer: &mut impl Observer,
    ) -> ControlFlow<(), u32> {
        let Some(waiting) = self.waiting else { return ControlFlow::Continue(0) };
        let (count, ruling) = self.referee.play_in_turn(waiting.opponent(), nodes, first);
        if let Some((node, (color, point))) =
            nodes[..count].last().and_then(|node| Some((node, node.plain_move()?)))
        {
            self.waiting = Some(color.opponent());
            self.report(node.plain_move_span(), (color, Action::Play(point)), ruling, observer)?;
        }
        ControlFlow::Continue(count as u32)
    }

    #[inline(always)]
    fn play_point(
        &mut self,
        node: NodeIndex,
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
