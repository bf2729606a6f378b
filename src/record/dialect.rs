//! Everything that we know about how particular servers and programs bend SGF's values.

use super::{Outcome, Record, WonBy};
use crate::board::{Color, Point, Size};
use crate::rules::setup::{Layout, handicap_points};
use crate::rules::{self, Points, Rules};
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

pub(super) fn komi(record: &Record<'_>) -> Komi {
    let Some(text) = record.info_text(Id::KM) else { return Komi::default() };
    let Some((mut komi, unit)) = super::outcome::amount(&text) else { return Komi::default() };
    let is_fox = record.dialect == Dialect::Fox;
    if is_fox
        && komi == Points::ZERO
        && record.handicap == 0
        && record.recorded_handicap() != Some(1)
    {
        return Komi { implied: Some(Points::from_hundredths(650)), ..Komi::default() };
    }
    // Whole numbers up to 100 are real komi on other servers.
    let whole = komi.hundredths() / 100;
    let in_hundredths = !text.contains('.') && whole % 25 == 0 && (is_fox || whole.abs() >= 225);
    let mut in_stones = unit.is_stones();
    if in_hundredths && whole != 0 {
        komi = Points::from_hundredths(whole as i32);
        let chinese = || record.recorded_rules().is_some_and(|rules| rules.result_in_stones);
        in_stones |= (100..=400).contains(&whole) && chinese();
    }
    in_stones |= is_in_stones(komi);
    Komi { recorded: Some(if in_stones { komi * 2 } else { komi }), implied: None, in_stones }
}

/// Puts a result as written into points.
pub(super) fn outcome(record: &Record<'_>, written: Outcome) -> Outcome {
    let Outcome::Win(winner, WonBy::Points(margin)) = written else { return written };
    let won_by = match margin.hundredths() {
        // Fox's codes for a win without a count.
        0..=9 => WonBy::Unknown,
        _ if record.info_text(Id::RE).is_some_and(|text| text.contains('子')) => return written,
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

/// With `HA` of two or more, no setup and White to move, the stones were there all the same.
pub(super) fn implied_stones(record: &Record<'_>) -> Vec<Point> {
    if record.handicap == 0 || record.opening() != (Vec::new(), Some(Color::White)) {
        return Vec::new();
    }
    let year = record.date().and_then(|date| date.first()).map(|date| date.year);
    let layouts = match record.dialect {
        Dialect::Fox if year.is_some_and(|year| year <= 2015) => [Layout::EarlyFox, Layout::Gtp],
        Dialect::Fox => [Layout::Gtp, Layout::EarlyFox],
        _ => [Layout::Gtp, Layout::Traditional],
    };
    // The usual layout, unless an early move lands on it and not on the other.
    let first_clash = |points: &Vec<Point>| {
        let mut early = record.main_line_moves().take(60);
        let clash =
            early.position(|(_, action)| points.iter().any(|&p| action == super::Action::Play(p)));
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

/// Reads KataGo's spelling, as in `koSIMPLEscoreAREAtaxNONEsui0whbN`.
pub(crate) fn katago_rules(text: &str) -> Option<Rules> {
    if !(text.starts_with("ko") && text.contains("score")) {
        return None;
    }
    let mut rules =
        rules::preset(if text.contains("scoreTERRITORY") { "japanese" } else { "new-zealand" })?
            .clone();
    rules.name = text.to_owned().into();
    for (word, key, value) in [
        ("scoreTERRITORY", "cleanup-phases", "true"),
        ("scoreTERRITORY", "bent-four", "played-out"),
        ("button1", "button", "true"),
        ("score", "friendly-pass", "false"),
        ("fpok1", "friendly-pass", "true"),
        ("koSIMPLE", "ko", "basic"),
        ("koPOSITIONAL", "ko", "positional"),
        ("koSITUATIONAL", "ko", "situational"),
        ("taxNONE", "seki-eyes", "true"),
        ("taxSEKI", "seki-eyes", "false"),
        ("taxALL", "seki-eyes", "false"),
        ("taxALL", "group-tax", "true"),
        ("sui0", "suicide", "forbidden"),
        ("sui1", "suicide", "multi-stone"),
        ("whbN", "compensation", "n"),
        ("whbN-1", "compensation", "n-1"),
    ] {
        if text.contains(word) {
            rules.set(key, value).ok()?;
        }
    }
    Some(rules)
}
