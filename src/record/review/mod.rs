//! An engine's review of a main line, as a record keeps it.
//!
//! The figures are in the root's `XA`, which no other program changes. What Sabaki and its like show
//! is made from those figures, and is never read back.

mod foreign;
mod notes;
mod stored;

use super::{Record, Winner};
use crate::go::{Color, Move, Point, Points, Size, Symmetry};

/// A move that loses so much is doubtful, a mistake, or a blunder.
const DOUBTFUL: Points = Points::whole(2);
const MISTAKE: Points = Points::whole(4);
const BLUNDER: Points = Points::whole(10);
/// No move decided a game unless it cost so many percent of win rate.
const DECISIVE: Points = Points::whole(10);
/// A game without a result is lost once the win rate is so low.
const HOPELESS: Points = Points::whole(25);
const EVEN: Points = Points::whole(50);
/// Within so many moves, to miss the same point twice is one mistake.
const SAME_CHANCE: u32 = 20;
/// The last moves of the opening and of the middle game on 19x19. Other boards go by their area.
const PHASES: [usize; 2] = [50, 150];

/// What an engine thinks of a position.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Evaluation {
    /// Black's lead, komi included.
    pub lead: Points,
    /// Black's chance to win, in percent.
    pub win_rate: Points,
}

/// How bad a move is, by the points that it loses.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Grade {
    /// Two points or more.
    Doubtful,
    /// Four or more.
    Mistake,
    /// Ten or more.
    Blunder,
}

/// One move of the main line, with the engine's opinion of it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ReviewedMove {
    /// From 1, passes included.
    pub number: u32,
    /// Who played.
    pub color: Color,
    /// `None` is a pass.
    pub point: Option<Point>,
    /// The position after it, if the engine saw that.
    pub after: Option<Evaluation>,
    /// `None` for a move that is not judged, such as a handicap stone or a second move in a row.
    pub points_lost: Option<Points>,
    /// What the engine would have played instead, and how it expects play to go on.
    pub line: Vec<Option<Point>>,
    /// Other moves that are about as good as the engine's, where this one was bad.
    pub also_good: Vec<Option<Point>>,
}

/// An engine's review of a game's main line. [`Game::review`](crate::Game::review) reads one from a
/// record, and a [`Reviewer`](crate::Reviewer) makes one.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Review {
    /// The name of the net's file.
    pub net: String,
    /// Those that confirmed each bad move.
    pub visits: u32,
    /// The name of the rule set.
    pub rules: String,
    /// The komi that the leads include.
    pub komi: Points,
    /// The size of the board.
    pub size: Size,
    /// The position before the first move, unless that move places a handicap stone.
    pub start: Option<Evaluation>,
    /// Every move of the main line.
    pub moves: Vec<ReviewedMove>,
    /// Tells the starting position and the recorded komi that it was made for.
    pub(crate) setup: u64,
    /// As the record has it. It is not stored.
    pub(crate) winner: Option<Winner>,
}

impl Evaluation {
    /// The lead and the win rate as this player has them.
    pub(crate) fn of(self, player: Color) -> Evaluation {
        match player {
            Color::Black => self,
            Color::White => Evaluation { lead: -self.lead, win_rate: EVEN * 2 - self.win_rate },
        }
    }

    /// `B+3.1`.
    pub(crate) fn leader(self) -> String {
        let player = if self.lead < Points::ZERO { Color::White } else { Color::Black };
        format!("{}+{}", player.letter(), tenths(self.lead.abs()))
    }
}

/// An engine's hundredths are noise, so people are shown one decimal.
pub(crate) fn tenths(points: Points) -> String {
    let tenths = (points.hundredths().abs() + 5) / 10;
    let sign = if points < Points::ZERO && tenths > 0 { "-" } else { "" };
    format!("{sign}{}.{}", tenths / 10, tenths % 10)
}

fn moves_named<'a>(moves: impl Iterator<Item = &'a ReviewedMove>) -> Option<String> {
    let mut numbers = Vec::from_iter(moves.map(|played| played.number.to_string()));
    let last = numbers.pop()?;
    Some(match numbers.is_empty() {
        true => format!("move {last}"),
        false => format!("moves {} and {last}", numbers.join(", ")),
    })
}

impl Grade {
    /// In small letters.
    pub fn name(self) -> &'static str {
        ["doubtful", "mistake", "blunder"][self as usize]
    }
}

impl ReviewedMove {
    pub(crate) fn unjudged(number: u32, (color, point): Move) -> ReviewedMove {
        let (after, points_lost, line, also_good) = Default::default();
        ReviewedMove { number, color, point, after, points_lost, line, also_good }
    }

    /// `None` for a move that loses less than two points.
    pub fn grade(&self) -> Option<Grade> {
        let grades =
            [(BLUNDER, Grade::Blunder), (MISTAKE, Grade::Mistake), (DOUBTFUL, Grade::Doubtful)];
        let lost = self.points_lost?;
        grades.into_iter().find(|grade| lost >= grade.0).map(|grade| grade.1)
    }

    /// Whether the engine would have played the same.
    pub fn is_best(&self) -> bool {
        self.line.first() == Some(&self.point)
    }

    /// Whether both are bad moves that missed one chance.
    fn is_like(&self, other: &ReviewedMove) -> bool {
        (self.color, self.line.first()) == (other.color, other.line.first())
            && self.number.abs_diff(other.number) <= SAME_CHANCE
            && self.grade().and(other.grade()).is_some()
    }

    /// The engine's line with its colours.
    pub(crate) fn line_of_moves(&self) -> impl Iterator<Item = Move> {
        [self.color, self.color.opponent()].into_iter().cycle().zip(self.line.iter().copied())
    }
}

impl Review {
    /// The position before a move, if the engine saw it.
    pub fn before(&self, played: &ReviewedMove) -> Option<Evaluation> {
        match (played.number as usize).checked_sub(2) {
            Some(index) => self.moves.get(index)?.after,
            None => self.start,
        }
    }

    /// A player's moves that have a [`Grade`], the worst first. Where the same better move was missed
    /// again and again, only the worst of those moves is given.
    pub fn worst(&self, player: Color) -> Vec<&ReviewedMove> {
        let is_bad = |played: &&ReviewedMove| played.color == player && played.grade().is_some();
        let mut worst = Vec::from_iter(self.moves.iter().filter(is_bad));
        worst.sort_by_key(|played| std::cmp::Reverse(played.points_lost));
        let mut told: Vec<&ReviewedMove> = Vec::new();
        for played in worst {
            told.extend((!told.iter().any(|other| other.is_like(played))).then_some(played));
        }
        told
    }

    /// The win rate that a move threw away, in percent. The engine's own move throws none away.
    pub(crate) fn win_rate_lost(&self, played: &ReviewedMove) -> Option<Points> {
        played.points_lost.filter(|_| !played.is_best())?;
        let [before, after] = [self.before(played)?, played.after?];
        Some(before.of(played.color).win_rate - after.of(played.color).win_rate)
    }

    /// The move by which the loser lost most win rate, since the loser was last ahead. There is none
    /// if the game slipped away in small steps, or was lost by a player who led, as on time.
    pub fn deciding_move(&self) -> Option<&ReviewedMove> {
        let end = self.moves.last()?.after?;
        let has_lost = |player: &Color| match self.winner {
            Some(winner) => {
                winner.color() == Some(player.opponent()) && end.of(*player).win_rate < EVEN
            }
            None => end.of(*player).win_rate < HOPELESS,
        };
        let loser = Color::BOTH.into_iter().find(has_lost)?;
        let was_ahead = |played: &ReviewedMove| {
            self.before(played).is_some_and(|before| before.of(loser).win_rate >= EVEN)
        };
        let since = &self.moves[self.moves.iter().rposition(was_ahead).unwrap_or(0)..];
        let own = since.iter().filter(|played| played.color == loser);
        let costs = own.filter_map(|played| Some((self.win_rate_lost(played)?, played)));
        costs.max_by_key(|cost| cost.0).filter(|cost| cost.0 >= DECISIVE).map(|cost| cost.1)
    }

    /// The first move that the engine could not follow: an illegal one, or one after added stones.
    pub fn cut_at(&self) -> Option<u32> {
        let unseen = self.moves.iter().rev().take_while(|played| played.after.is_none());
        unseen.last().map(|played| played.number)
    }

    /// 0 in the opening, 1 in the middle game and 2 in the endgame.
    pub(crate) fn phase(&self, played: &ReviewedMove) -> usize {
        let progress = played.number as usize * Size::STANDARD.area();
        PHASES.iter().filter(|&last| progress > last * self.size.area()).count()
    }

    pub(crate) fn name(&self, point: Option<Point>) -> &'static str {
        point.map_or("pass", |point| self.size.vertex_name(point))
    }

    /// `K10 loses 5.2 points; R14 is better`.
    pub(crate) fn verdict(&self, played: &ReviewedMove) -> String {
        let [own, best] = [played.point, played.line.first().copied().flatten()]
            .map(|point| if point.is_some() { self.name(point) } else { "a pass" });
        let lost = tenths(played.points_lost.unwrap_or_default());
        format!("{own} loses {lost} points; {best} is better")
    }

    /// `, as at moves 49 and 69`, for one of the [`Review::worst`] that stands for others.
    pub(crate) fn repeats(&self, played: &ReviewedMove) -> String {
        let alike = self.moves.iter().filter(|it| it.number != played.number && it.is_like(played));
        moves_named(alike).map(|moves| format!(", as at {moves}")).unwrap_or_default()
    }

    /// Names the engine's own moves after which its lead jumped by as much as a mistake loses.
    pub(crate) fn second_thoughts(&self) -> Option<String> {
        let jumps = |played: &&ReviewedMove| {
            let leads = self.before(played).zip(played.after).filter(|_| played.is_best());
            leads.is_some_and(|(before, after)| (before.lead - after.lead).abs() >= MISTAKE)
        };
        let moves = moves_named(self.moves.iter().filter(jumps))?;
        Some(format!("KataGo changed its mind at {moves}, where it needs more visits."))
    }

    /// Whether it is of this main line, as far as both go.
    pub(crate) fn fits(&self, record: &Record<'_>) -> bool {
        let reviewed = self.moves.iter().map(|played| (played.color, played.point));
        (self.size, self.setup) == (record.size, stored::setup_of(record))
            && reviewed.zip(record.moves_on_board()).all(|(reviewed, played)| reviewed == played)
    }

    /// With no opinion yet of any move.
    pub(crate) fn begin(record: &Record<'_>, engine: (&str, u32), terms: (&str, Points)) -> Review {
        let moves = (1..).zip(record.moves_on_board());
        Review {
            net: stored::word(engine.0),
            visits: engine.1,
            rules: stored::word(terms.0),
            komi: terms.1,
            size: record.size,
            start: None,
            moves: moves.map(|(number, played)| ReviewedMove::unjudged(number, played)).collect(),
            setup: stored::setup_of(record),
            winner: record.winner(),
        }
    }

    /// For `record`, which is its game turned in this way.
    pub(crate) fn turned(mut self, record: &Record<'_>, turn: Symmetry, swaps: bool) -> Review {
        let (size, side) = (self.size, if swaps { Color::White } else { Color::Black });
        for played in &mut self.moves {
            let points = played.line.iter_mut().chain(&mut played.also_good);
            for point in points.chain([&mut played.point]).flatten() {
                *point = turn.apply(size, *point);
            }
            played.color = if swaps { played.color.opponent() } else { played.color };
            played.after = played.after.map(|after| after.of(side));
        }
        Review {
            komi: if swaps { -self.komi } else { self.komi },
            size: record.size,
            start: self.start.map(|start| start.of(side)),
            setup: stored::setup_of(record),
            ..self
        }
    }
}
