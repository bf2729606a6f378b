//! Everything that we know about how particular servers and programs bend SGF's values.

use super::amount::{self, Unit};
use super::{Action, Outcome, Record, ResultReading, WonBy};
use crate::go::rules::setup::{HandicapLayout, handicap_points, is_customary};
use crate::go::{Color, Point, Points, Size};
use crate::sgf::{Id, Tree, value};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Dialect {
    Standard,
    /// Komi in hundredths, result codes, unwritten handicap stones, and no passes.
    Fox,
    /// Cyberoro and the Nihon Ki-in: header properties under other names.
    Cyberoro,
}

impl Dialect {
    pub fn of(tree: Tree<'_>) -> Dialect {
        let signs = [Id::GM, Id::TC, Id::TT, Id::AP, Id::XD, Id::RD, Id::HD, Id::KO, Id::TE];
        if !signs.iter().any(|&id| tree.has(id)) {
            return Dialect::Standard;
        }
        let (mut clock, mut fox, mut cyberoro, mut pinned) = (0, false, false, None);
        for property in tree.properties(Tree::ROOT) {
            match property.id() {
                // Re-saved Fox records lose their `AP`, but keep Fox's overtime properties.
                Id::TC | Id::TT | Id::GM => {
                    clock += i32::from(value::number(property.raw()).is_some())
                }
                Id::AP => {
                    fox |= property.raw_values().any(|name| name == b"foxwq" || name == b"YuanYu")
                }
                Id::XD if property.raw() == b"fox" => pinned = Some(Dialect::Fox),
                Id::XD if property.raw() == b"standard" => pinned = Some(Dialect::Standard),
                Id::RD | Id::HD => cyberoro = true,
                Id::KO => cyberoro |= !property.raw().is_empty(),
                Id::TE => cyberoro |= property.raw().len() > 1,
                _ => {}
            }
        }
        pinned.unwrap_or(match () {
            () if cyberoro => Dialect::Cyberoro,
            () if fox || clock >= 3 => Dialect::Fox,
            () => Dialect::Standard,
        })
    }

    /// The root property that this dialect writes in place of a standard one.
    pub fn stand_in(self, id: Id) -> Option<Id> {
        self.renamed().iter().find(|pair| pair.0 == id).map(|pair| pair.1)
    }

    /// Pairs of a standard name and this dialect's.
    pub fn renamed(self) -> &'static [(Id, Id)] {
        match self {
            Dialect::Cyberoro => &[
                (Id::EV, Id::TE),
                (Id::DT, Id::RD),
                (Id::HA, Id::HD),
                (Id::KM, Id::KO),
                (Id::OT, Id::LT),
            ],
            _ => &[],
        }
    }
}

/// What a record says of its komi.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Komi {
    pub recorded: Option<Points>,
    /// What the dialect implies when none is recorded.
    pub implied: Option<Points>,
    /// Written in stones (zi), each worth two points.
    pub in_stones: bool,
}

fn is_in_stones(value: Points) -> bool {
    matches!(value.fraction(), 25 | 75)
}

/// We pin the standard dialect where we write a komi that would be taken for another.
fn is_literal(record: &Record<'_>) -> bool {
    record.tree.filled_in(0..1, Id::XD).is_some_and(|pin| pin.raw() == b"standard")
}

pub(super) fn komi(record: &Record<'_>) -> Komi {
    let Some(text) = record.info_text(Id::KM) else { return Komi::default() };
    let Some((mut komi, unit)) = amount::read(&text) else { return Komi::default() };
    let is_fox = record.dialect == Dialect::Fox;
    let is_even = record.handicap == 0 && record.recorded_handicap() != Some(1);
    let has_half_point = || {
        let margin = record.written_result().and_then(|result| result.outcome.margin());
        record.recorded_handicap() == Some(0)
            && margin.is_some_and(|margin| margin.fraction() == 50)
    };
    if is_fox && komi == Points::ZERO && (is_even || has_half_point()) {
        return Komi { implied: Some(Points::from_hundredths(650)), ..Komi::default() };
    }
    // Whole numbers up to 100 are real komi on other servers.
    let whole = komi.hundredths() / 100;
    let in_hundredths =
        unit.is_none() && !text.contains('.') && whole % 25 == 0 && (is_fox || whole.abs() >= 225);
    let mut in_stones = unit == Some(Unit::Stones);
    if in_hundredths && whole != 0 {
        komi = Points::from_hundredths(whole as i32);
        let chinese = || record.recorded_rules().is_some_and(|rules| rules.result_in_stones);
        in_stones |= (100..=400).contains(&whole) && chinese();
    }
    in_stones |= is_in_stones(komi) && unit.is_none() && (in_hundredths || !is_literal(record));
    Komi { recorded: Some(if in_stones { komi * 2 } else { komi }), implied: None, in_stones }
}

/// Puts a result as written into points.
pub(super) fn outcome(record: &Record<'_>, reading: ResultReading) -> Outcome {
    let written = reading.outcome;
    let Outcome::Win(winner, WonBy::Points(margin)) = written else { return written };
    let won_by = match margin.hundredths() {
        // Where territory is counted, people also say stones for points.
        _ if reading.is_in_whole_stones
            && record.recorded_rules().is_some_and(|rules| !rules.result_in_stones)
            && record.dialect != Dialect::Fox =>
        {
            WonBy::Unknown
        }
        _ if !reading.is_bare_number => return written,
        // `B+0` is a tie that the rules give to Black.
        0 if record.info(Id::RE).is_some_and(|result| !result.raw().contains(&b'.')) => {
            return written;
        }
        // Fox's codes for a win without a count.
        0..=9 => WonBy::Unknown,
        _ if is_in_stones(margin) && record.komi().recorded.is_some_and(is_in_stones) => {
            return written;
        }
        _ if is_in_stones(margin) => WonBy::Points(margin * 2),
        _ if margin.fraction() % 50 == 0 && record.dialect != Dialect::Fox => return written,
        // A quarter of a stone rounded to one decimal.
        _ if record.komi().in_stones => WonBy::Points(
            match margin.fraction() {
                20 | 70 => margin + Points::from_hundredths(5),
                30 | 80 => margin - Points::from_hundredths(5),
                _ => margin,
            } * 2,
        ),
        _ => return written,
    };
    Outcome::Win(winner, won_by)
}

/// The stones of a handicap that is written as Black's first moves, with no `HA` to say so.
///
/// Fox does that wherever the stones lie. Elsewhere two black moves in a row may as well be a lost
/// white one, so they must be on the points of a fixed handicap.
pub(super) fn handicap_as_moves(record: &Record<'_>) -> u32 {
    let mover = |node: usize| Some(record.tree.nodes().get(node)?.plain_move()?.0);
    if [0, 1, 2].map(mover) == [None, Some(Color::Black), Some(Color::White)] {
        return 0;
    }
    let mut moves = record.main_line_moves().peekable();
    let mut stones = Vec::new();
    while let Some(&(Color::Black, Action::Play(point))) = moves.peek() {
        if !record.size.contains(point) || stones.contains(&point) {
            return 0;
        }
        stones.push(point);
        moves.next();
    }
    if stones.len() < 2 || !record.opening().0.is_empty() {
        return 0;
    }
    // A position is also entered as all the black stones and then all the white ones.
    let replies = [moves.next(), moves.next()].map(|played| played.map(|played| played.0));
    let is_game = matches!(replies, [Some(Color::White), Some(Color::Black) | None] | [None, _]);
    let is_handicap =
        (record.dialect == Dialect::Fox && is_game) || is_customary(record.size, &stones);
    if is_handicap { stones.len() as u32 } else { 0 }
}

/// With `HA` of two or more, no setup and White to move, the stones were there all the same.
pub(super) fn implied_stones(record: &Record<'_>) -> Vec<Point> {
    if record.handicap == 0 || record.opening() != (Vec::new(), Some(Color::White)) {
        return Vec::new();
    }
    let year = record.date().and_then(|date| date.first()).map(|date| date.year);
    let layouts = match record.dialect {
        Dialect::Fox if year.is_some_and(|year| year <= 2015) => {
            [HandicapLayout::EarlyFox, HandicapLayout::Gtp]
        }
        Dialect::Fox => [HandicapLayout::Gtp, HandicapLayout::EarlyFox],
        _ => [HandicapLayout::Gtp, HandicapLayout::Traditional],
    };
    // The usual layout, unless an early move lands on it and not on the other.
    let first_clash = |points: &Vec<Point>| {
        let mut early = record.main_line_moves().take(60);
        let clash = early.position(|(_, action)| points.iter().any(|&p| action == Action::Play(p)));
        std::cmp::Reverse(clash.unwrap_or(usize::MAX))
    };
    let candidates =
        layouts.into_iter().filter_map(|l| handicap_points(record.size, record.handicap, l));
    candidates.min_by_key(first_clash).unwrap_or_default()
}

/// Some programs pass one step off the corner on any board, as `tt` is on 19x19. A single such
/// move is more likely a mistake, except on 18x18, where the habit is known.
pub(super) fn odd_pass(tree: Tree<'_>, size: Size) -> Option<Point> {
    let side = size.width();
    if side != size.height() || side == 19 || side == Size::MAX {
        return None;
    }
    let corner = Point::new(side, side);
    let written = |node| {
        let mut moves = tree.properties(node).filter(|p| matches!(p.id(), Id::B | Id::W));
        moves.any(|property| property.raw() == corner.letters())
    };
    let uses = tree.main_line().filter(|&node| written(node)).count();
    (uses >= 2 || side == 18).then_some(corner)
}
