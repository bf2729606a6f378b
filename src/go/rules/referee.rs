//! Plays moves, rules on them, and takes them back.
//!
//! Every move is carried out as SGF prescribes, legal or not, so a game goes on after an illegal
//! move. The ruling is made afterwards, from the history alone.

use super::history::{History, Turn, TurnKind};
use super::passes::{Passes, Phase};
use crate::go::board::Move;
use crate::go::{
    Board, ByColor, Color, JAPANESE, Ko, Point, Position, Rules, Size, Suicide, Violation,
};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Ruling {
    Legal,
    /// Legal, though it restores the position after this earlier move (0 is the start).
    Cycle(u32),
    Illegal(Violation),
}

/// What a count needs to know besides the position.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Tally {
    /// Enemy stones that left the board, suicides included.
    pub prisoners: ByColor<i32>,
    pub passes: ByColor<i32>,
    /// Stones put down by moves, not by setup.
    pub played: ByColor<i32>,
    pub last_mover: Option<Color>,
    /// The passes in a row at the end.
    pub closing_passes: u32,
    pub first_to_pass: Option<Color>,
    /// The stones played in KataGo's second cleanup phase.
    pub cleanup: Vec<(Color, Point)>,
}

/// What a turn did to a point, other than play on it.
#[derive(Clone, Copy)]
pub(super) struct Change {
    pub point: Point,
    before: Option<Color>,
    pub after: Option<Color>,
    pub captured: bool,
}

#[derive(Clone)]
pub(crate) struct Referee {
    board: Board,
    pub(super) history: History,
    pub(super) changes: Vec<Change>,
    prisoners: ByColor<u32>,
    moves: u32,
    /// No fewer than the turns that put down no stone.
    idle_turns: usize,
    ko: Ko,
    suicide: Suicide,
    may_pass: bool,
    has_button: bool,
    has_cleanup: bool,
    passes: Passes,
    checks_every_move: bool,
    /// The stones still in each bowl, where the rules count them.
    supply: Option<ByColor<i64>>,
}

impl Default for Referee {
    fn default() -> Referee {
        let mut referee = Referee {
            board: Board::new(Size::STANDARD),
            history: History::default(),
            changes: Vec::new(),
            prisoners: ByColor::default(),
            moves: 0,
            idle_turns: 0,
            ko: Ko::Basic,
            suicide: Suicide::Forbidden,
            may_pass: true,
            has_button: false,
            has_cleanup: false,
            passes: Passes::default(),
            checks_every_move: false,
            supply: None,
        };
        referee.start(Size::STANDARD, &JAPANESE);
        referee
    }
}

impl Referee {
    /// Begins a new game, keeping the memory of the last.
    pub fn start(&mut self, size: Size, rules: &Rules) {
        self.board.clear(size);
        self.history.clear();
        self.changes.clear();
        (self.prisoners, self.moves, self.idle_turns) = (ByColor::default(), 0, 0);
        self.passes.made.clear();
        self.passes.first_phase = Phase::Main;
        self.supply = rules.stone_supply.map(|stones| stones.map(i64::from));
        self.change_rules(rules);
        self.set_up([], 0);
    }

    /// For a game whose record begins in the first or the second cleanup phase.
    pub fn start_in_cleanup(&mut self, phase: u8) {
        self.passes.first_phase =
            if phase < 2 { Phase::FirstCleanup } else { Phase::SecondCleanup };
    }

    /// Judges the moves from now on by other rules. The bowls stay as they are.
    pub fn change_rules(&mut self, rules: &Rules) {
        if self.ko != rules.ko {
            self.history.forget_index();
        }
        (self.ko, self.suicide, self.may_pass) = (rules.ko, rules.suicide, rules.passes);
        (self.has_button, self.has_cleanup) = (rules.button, rules.cleanup_phases);
        self.checks_every_move = self.supply.is_some() || self.ko == Ko::Vacated;
    }

    pub fn board(&self) -> &Board {
        &self.board
    }

    /// Moves so far, passes included.
    pub fn moves(&self) -> u32 {
        self.moves
    }

    pub fn prisoners(&self) -> ByColor<u32> {
        self.prisoners
    }

    /// Who made the last turn, unless it was a setup.
    pub fn last_mover(&self) -> Option<Color> {
        self.history.turns.last().filter(|turn| turn.kind != TurnKind::Setup).map(|turn| turn.color)
    }

    /// The latest move of this number, if it put down a stone.
    pub fn stone_of_move(&self, number: u32) -> Option<(Color, Point)> {
        let turns = &self.history.turns;
        let turn = turns.get(turns.partition_point(|turn| turn.moves < number))?;
        (turn.kind == TurnKind::Stone).then_some((turn.color, turn.point))
    }

    /// The stones that the last turn took off, a suicide's included.
    pub fn last_captures(&self) -> impl Iterator<Item = Point> + '_ {
        self.changes_since(1).iter().filter(|change| change.captured).map(|change| change.point)
    }

    /// The point on which the next player may not take back a ko at once.
    pub fn ko_point(&self) -> Option<Point> {
        let ([taken], Some((color, played))) =
            (self.changes_since(1), self.stone_of_move(self.moves))
        else {
            return None;
        };
        let mut others = self.board.size().neighbors(played).filter(|&next| next != taken.point);
        (taken.captured && others.all(|next| self.board.get(next) == Some(color.opponent())))
            .then_some(taken.point)
    }

    /// The points played since the last position stood before, if it did and nobody has passed since.
    pub fn closing_cycle(&self) -> Vec<Point> {
        /// A quintuple ko comes round in fewer moves.
        const LONGEST: usize = 24;
        let mut turns = self.history.turns.iter().rev();
        let stones: Vec<_> =
            turns.clone().take(LONGEST).take_while(|turn| turn.kind == TurnKind::Stone).collect();
        let now = turns.next().map(|turn| turn.hash);
        let back = turns.take(stones.len()).position(|turn| Some(turn.hash) == now);
        // Two moves are a ko taken back too soon, and in an odd number one player gains.
        let length = back.map(|back| back + 1).filter(|length| *length > 2 && length % 2 == 0);
        stones[..length.unwrap_or(0)].iter().map(|turn| turn.point).collect()
    }

    pub fn position_before_last_turn(&self) -> Position {
        let mut position = self.board.position();
        for (point, before) in self.undoing() {
            position[point] = before;
        }
        position
    }

    /// Whether the last move was the pass that ends the last phase.
    pub fn has_ended(&self) -> bool {
        let last_phase = if self.has_cleanup { Phase::SecondCleanup } else { Phase::Main };
        let last = self.passes.made.last().filter(|pass| pass.number == self.moves);
        // The pass that takes the button is followed by two more, of which the last ends nothing new.
        last.is_some_and(|pass| {
            (pass.ends_phase && pass.made_in >= last_phase) || pass.made_in > last_phase
        })
    }

    pub fn tally(&self) -> Tally {
        self.tally_from(0)
    }

    /// Without the passes among so many opening moves.
    pub fn tally_from(&self, opening: u32) -> Tally {
        let mut passes = self.passes.made.iter().filter(|pass| pass.number > opening);
        let mut tally = Tally {
            prisoners: self.prisoners.map(|n| n as i32),
            first_to_pass: passes.clone().next().map(|pass| pass.color),
            ..Tally::default()
        };
        let free_after = match self.passes.first_phase {
            Phase::SecondCleanup => Some(0),
            _ => {
                passes.find(|pass| pass.leads_to() == Phase::SecondCleanup).map(|pass| pass.number)
            }
        };
        for turn in self.history.turns.iter().filter(|turn| turn.kind != TurnKind::Setup) {
            let passed = turn.kind == TurnKind::Pass && turn.moves > opening;
            tally.passes[turn.color] += i32::from(passed);
            tally.played[turn.color] += i32::from(turn.kind == TurnKind::Stone);
            tally.closing_passes = if passed { tally.closing_passes + 1 } else { 0 };
            tally.last_mover = Some(turn.color);
            if turn.kind == TurnKind::Stone && free_after.is_some_and(|number| number < turn.moves)
            {
                tally.cleanup.push((turn.color, turn.point));
            }
        }
        tally
    }

    /// Changes points without capturing. `stamp` labels the turn for [`Referee::rewind`].
    pub fn set_up(&mut self, stones: impl IntoIterator<Item = (Point, Option<Color>)>, stamp: u32) {
        let first_change = self.changes.len();
        for (point, stone) in stones {
            let before = self.board.get(point);
            if before != stone {
                self.changes.push(Change { point, before, after: stone, captured: false });
                self.board.set(point, stone);
                self.restock(before, stone);
            }
        }
        self.record(TurnKind::Setup, Color::White, Point::new(0, 0), stamp, first_change);
    }

    pub fn pass(&mut self, color: Color, stamp: u32) -> Ruling {
        let has_superko = !matches!(self.ko, Ko::Basic | Ko::Vacated);
        self.passes.add(self.moves + 1, color, self.board.hash(), has_superko);
        self.use_turn(color, stamp)
    }

    /// In a cleanup phase, a pass that lifts the ban on one ko does not help to end the phase.
    pub fn pass_for_ko(&mut self, color: Color, stamp: u32) -> Ruling {
        match self.passes.phase() {
            Phase::Main => self.pass(color, stamp),
            _ => self.use_turn(color, stamp),
        }
    }

    fn use_turn(&mut self, color: Color, stamp: u32) -> Ruling {
        self.record(TurnKind::Pass, color, Point::new(0, 0), stamp, self.changes.len());
        if self.may_pass { Ruling::Legal } else { Ruling::Illegal(Violation::Pass) }
    }

    /// Uses up a turn for a move that names no point of the board.
    #[cold]
    pub fn miss(&mut self, color: Color, stamp: u32) -> Ruling {
        self.record(TurnKind::Nothing, color, Point::new(0, 0), stamp, self.changes.len());
        Ruling::Illegal(Violation::OffBoard)
    }

    pub fn play(&mut self, color: Color, point: Point, stamp: u32) -> Ruling {
        if !self.board.is_empty(point) {
            return if self.board.size().contains(point) {
                self.overwrite(color, point, stamp)
            } else {
                self.miss(color, stamp)
            };
        }
        let may_break_a_rule = self.put(color, point, stamp, self.changes.len());
        if may_break_a_rule | self.checks_every_move { self.rule() } else { Ruling::Legal }
    }

    pub fn is_legal(&mut self, color: Color, point: Point) -> bool {
        let has_liberty =
            || self.board.size().neighbors(point).any(|next| self.board.is_empty(next));
        if !self.board.is_empty(point) {
            return false;
        }
        if !self.checks_every_move && !self.board.was_vacated(point) && has_liberty() {
            return true;
        }
        let ruling = self.play(color, point, u32::MAX);
        self.undo();
        !matches!(ruling, Ruling::Illegal(_))
    }

    /// Plays stones for as long as they are legal and the colours alternate, with `stamp` counting
    /// up. Returns how many were played, and the ruling on the last.
    pub fn play_in_turn(
        &mut self,
        first: Color,
        moves: &[impl Move],
        stamp: u32,
    ) -> (usize, Ruling) {
        let (mut played, mut ruling) = (0, Ruling::Legal);
        let player =
            |played: usize| if played.is_multiple_of(2) { first } else { first.opponent() };
        while ruling == Ruling::Legal && !self.checks_every_move {
            played +=
                self.play_quiet_moves(player(played), &moves[played..], stamp + played as u32);
            let point = moves.get(played).and_then(|next| next.point_played_by(player(played)));
            let Some(point) = point.filter(|&point| self.board.is_empty(point)) else { break };
            if self.put(player(played), point, stamp + played as u32, self.changes.len()) {
                ruling = self.rule();
            }
            played += 1;
        }
        (played, ruling)
    }

    /// Returns how many it played.
    #[inline(always)]
    fn play_quiet_moves(&mut self, first: Color, coming: &[impl Move], stamp: u32) -> usize {
        let (first_change, kind) = (self.changes.len() as u32, TurnKind::Stone);
        let (mut stamp, mut moves) = (stamp.wrapping_sub(1), self.moves);
        let turn = |color, point, hash| {
            (stamp, moves) = (stamp.wrapping_add(1), moves + 1);
            Turn { hash, stamp, moves, first_change, point, color, kind }
        };
        let played = self.board.play_quiet_moves((first, coming), &mut self.history.turns, turn);
        self.moves += played as u32;
        played
    }

    #[cold]
    fn overwrite(&mut self, color: Color, point: Point, stamp: u32) -> Ruling {
        let (first_change, before) = (self.changes.len(), self.board.get(point));
        self.changes.push(Change { point, before, after: None, captured: false });
        self.board.set(point, None);
        self.restock(before, Some(color));
        self.put(color, point, stamp, first_change);
        Ruling::Illegal(Violation::Occupied(before.unwrap_or(color)))
    }

    /// Returns false if the move is sure to be neither a suicide nor a repetition.
    #[inline(always)]
    fn put(&mut self, color: Color, point: Point, stamp: u32, first_change: usize) -> bool {
        let is_suicide = self.board.play(color, point, |victim, point| {
            self.prisoners[victim.opponent()] += 1;
            self.changes.push(Change { point, before: Some(victim), after: None, captured: true });
        });
        self.record(TurnKind::Stone, color, point, stamp, first_change);
        is_suicide || (self.board.was_vacated(point) && !self.board.is_fullest())
    }

    #[inline(always)]
    fn record(
        &mut self,
        kind: TurnKind,
        color: Color,
        point: Point,
        stamp: u32,
        first_change: usize,
    ) {
        self.moves += u32::from(kind != TurnKind::Setup);
        self.idle_turns += usize::from(kind != TurnKind::Stone);
        let (hash, moves, first_change) = (self.board.hash(), self.moves, first_change as u32);
        self.history.turns.push(Turn { hash, stamp, moves, first_change, point, color, kind });
    }

    /// One stone goes back to its bowl and another comes out.
    fn restock(&mut self, returned: Option<Color>, taken: Option<Color>) {
        if let Some(supply) = &mut self.supply {
            returned.into_iter().for_each(|color| supply[color] += 1);
            taken.into_iter().for_each(|color| supply[color] -= 1);
        }
    }

    /// The changes made by the last `turns` turns.
    fn changes_since(&self, turns: usize) -> &[Change] {
        let all = &self.history.turns;
        &self.changes[all[all.len().saturating_sub(turns)].first_change as usize..]
    }

    /// Rules on the stone just played on an empty point.
    #[inline(never)]
    fn rule(&mut self) -> Ruling {
        let [.., previous, this] = self.history.turns[..] else { return Ruling::Legal };
        self.restock(None, Some(this.color));
        let removed = self.changes_since(1).len() as u32;
        let is_suicide = self.board.is_empty(this.point);
        let answers = previous.kind == TurnKind::Stone && previous.color != this.color;
        let violation = match self.history.turns[..] {
            _ if is_suicide && self.suicide == Suicide::Forbidden => {
                Violation::Suicide { stones: removed }
            }
            _ if is_suicide && self.suicide == Suicide::MultiStone && removed == 1 => {
                Violation::Suicide { stones: 1 }
            }
            [.., before, _, _] if before.hash == this.hash && answers && !is_suicide => {
                Violation::Ko { repeats: before.moves }
            }
            _ if self.ko == Ko::Vacated && answers && self.was_just_vacated(this.point) => {
                Violation::Vacated
            }
            _ if self.supply.is_some_and(|supply| supply[this.color] < 0) => Violation::OutOfStones,
            _ if self.board.is_fullest() && !is_suicide => return Ruling::Legal,
            _ if self.has_cleanup && self.passes.phase() > Phase::Main => return Ruling::Legal,
            _ => {
                // Who has the button is a part of the position.
                let button = self.passes.made.first().filter(|_| self.has_button);
                // Every stone played since an equal position has had one leave the board for it.
                let reach = self.changes.len() + self.idle_turns;
                let earlier = self.history.repeated(self.ko, reach).map(|turn| turn.moves);
                match (
                    earlier.filter(|&moves| button.is_none_or(|pass| pass.number <= moves)),
                    self.ko,
                ) {
                    (None, _) => return Ruling::Legal,
                    (Some(moves), Ko::Basic | Ko::Vacated) => return Ruling::Cycle(moves),
                    (Some(repeats), _) => Violation::Superko { repeats },
                }
            }
        };
        Ruling::Illegal(violation)
    }

    fn was_just_vacated(&self, point: Point) -> bool {
        let both = self.changes_since(2);
        both[..both.len() - self.changes_since(1).len()].iter().any(|change| change.point == point)
    }

    /// The steps, in order, that restore the position before the last turn.
    fn undoing(&self) -> Vec<(Point, Option<Color>)> {
        let changes = self.changes_since(1).iter().rev();
        let restore = |change: &Change| (change.point, change.before);
        let placed = self.history.turns.last().filter(|turn| turn.kind == TurnKind::Stone);
        let captures = changes.clone().filter(|change| change.captured).map(restore);
        let others = changes.filter(|change| !change.captured).map(restore);
        captures.chain(placed.map(|turn| (turn.point, None))).chain(others).collect()
    }

    /// Takes back the last turn.
    pub fn undo(&mut self) {
        let [_, .., last] = self.history.turns[..] else { return };
        let captures = self.changes_since(1).iter().filter(|change| change.captured).count();
        for (step, (point, stone)) in self.undoing().into_iter().enumerate() {
            match stone.filter(|_| step < captures) {
                Some(victim) => self.prisoners[victim.opponent()] -= 1,
                None => self.restock(self.board.get(point), stone),
            }
            self.board.set(point, stone);
        }
        self.changes.truncate(last.first_change as usize);
        self.history.pop(self.ko);
        if let Some(turn) = self.history.turns.last() {
            self.moves = turn.moves;
        }
        self.passes.rewind(self.moves);
    }

    /// Takes back every turn stamped later than `stamp`.
    pub fn rewind(&mut self, stamp: u32) {
        while self.history.turns.last().is_some_and(|turn| turn.stamp > stamp) {
            self.undo();
        }
    }
}
