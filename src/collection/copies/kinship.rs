//! The one answer to how two records are related. `docs/collections.md` gives it in words.

use serde::Serialize;

use super::alignment::Alignment;
use crate::go::Color;
use crate::record::stones::{Stones, hash_of};
use crate::record::{Date, DateReading, Dialect, Record, Winner};
use crate::sgf::Id;

/// Fewer moves than this say nothing of which game it is.
pub(crate) const LEAST_MOVES: usize = 20;
/// Different games often share so many opening moves.
pub(crate) const LONGEST_OPENING: usize = 40;
/// From here on a shared line is no chance, although players and programs do repeat one.
pub(crate) const LONG_LINE: usize = 50;
const VERY_LONG_LINE: usize = 150;

/// How two records are related, the closest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Kinship {
    /// The same game, with the same stones.
    Exact,
    /// The same game, of which one record has only the beginning.
    Truncated,
    /// The same game with a few other moves, or the same problem with another answer.
    Near,
    /// Two games that have a long line in common.
    SharedLine,
}

impl Kinship {
    /// As in reports.
    pub fn name(self) -> &'static str {
        ["exact", "truncated", "near", "shared-line"][self as usize]
    }

    /// What the stones alone allow.
    pub(crate) fn by_stones(alignment: &Alignment, a: &Stones, b: &Stones) -> Kinship {
        match alignment.differences() {
            0 if alignment.same_start && a.moves.len() == b.moves.len() => Kinship::Exact,
            0 if alignment.same_start => Kinship::Truncated,
            _ => Kinship::Near,
        }
    }
}

/// What a record says of which game it is. Texts are hashes, and 0 is unknown.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Evidence {
    /// Black's and White's. The lowest bit tells whether a name is in Latin letters.
    pub names: [u32; 2],
    /// The year, month and day as the digits of one number.
    pub date: u32,
    winner: Option<Winner>,
    /// Whether the game was counted, or else given up.
    is_counted: Option<bool>,
    /// Of all that is written in a record whose stones are too few to tell it by.
    content: u32,
    /// Who moves first.
    opener: Option<Color>,
    pub is_problem: bool,
    /// A server writes its own accounts and its own day over a game that it relays.
    is_from_fox: bool,
}

/// Whether characters have been lost, in decoding or before.
pub(crate) fn is_damaged(text: &str) -> bool {
    let is_lost =
        |letter: char| matches!(letter, '\u{FFFD}' | '\u{80}'..='\u{9F}' | '\u{E000}'..='\u{F8FF}');
    text.contains(is_lost) || text.contains("锟斤拷")
}

/// Whether it is what a program writes for want of a name or a rank.
pub(crate) fn is_placeholder(text: &str) -> bool {
    ["black", "white", "unknown"].iter().any(|word| word.eq_ignore_ascii_case(text))
        || !text.contains(char::is_alphanumeric)
}

/// The same for `Lee Se-dol` and `Sedol Lee`.
fn name_hash(name: &str) -> u32 {
    let word = |word: &str| {
        let letters = word.bytes().filter(|byte| !byte.is_ascii_punctuation());
        hash_of(letters.map(|byte| byte.to_ascii_lowercase())) as u32
    };
    if is_placeholder(name) || is_damaged(name) {
        return 0;
    }
    let is_latin = name.chars().all(|letter| letter < '\u{250}');
    name.split_whitespace().map(word).fold(0, u32::wrapping_add) << 2 | 2 | u32::from(is_latin)
}

/// The same before and after the record is written anew.
fn content(record: &Record<'_>) -> u32 {
    let tree = record.tree;
    let properties = tree.all_nodes().flat_map(|node| tree.properties(node));
    let written = properties.filter(|found| !matches!(&*found.name(), "CA" | "FF" | "XO" | "XS"));
    let hashes = written.map(|property| {
        let texts = property.texts().flat_map(|text| text.into_owned().into_bytes());
        hash_of(property.name().bytes().chain(texts.filter(|byte| !byte.is_ascii_whitespace())))
    });
    hash_of(hashes.flat_map(u64::to_le_bytes)) as u32 | 1
}

impl Evidence {
    pub fn of(record: &Record<'_>, stones: &Stones, least_moves: usize) -> Evidence {
        let (length, header) = (stones.moves.len(), Evidence::of_header(record));
        Evidence {
            content: if length < least_moves.max(LEAST_MOVES) { content(record) } else { 0 },
            opener: stones.moves.first().map(|stone| stone.color()).or_else(|| record.player_in(0)),
            is_problem: length < LONGEST_OPENING
                && header.winner.is_none()
                && stones.has_own_start(),
            ..header
        }
    }

    pub fn of_header(record: &Record<'_>) -> Evidence {
        let date = record.date().and_then(DateReading::first);
        Evidence {
            names: [Id::PB, Id::PW]
                .map(|id| record.info_text(id).map_or(0, |name| name_hash(&name))),
            date: date.map_or(0, |Date { year, month, day }| year * 10_000 + month * 100 + day),
            winner: record.winner(),
            is_counted: (record
                .outcome()
                .filter(|outcome| outcome.is_early_win() || record.counted_margin().is_some()))
            .map(|outcome| !outcome.is_early_win()),
            is_from_fox: record.dialect == Dialect::Fox,
            ..Evidence::default()
        }
    }

    fn swapped(self) -> Evidence {
        let winner = self.winner.map(|winner| Winner::of(winner.color().map(Color::opponent)));
        let (names, opener) = ([self.names[1], self.names[0]], self.opener.map(Color::opponent));
        Evidence { names, winner, opener, ..self }
    }

    pub fn has_day(&self) -> bool {
        !self.date.is_multiple_of(100)
    }

    /// Whether this names a player, and the other has none of its names.
    pub fn has_other_players(&self, other: &Evidence) -> bool {
        self.names != [0; 2]
            && !self.names.iter().any(|name| *name != 0 && other.names.contains(name))
    }

    /// Whether the dates are more than a day apart, as far as both go.
    pub fn has_other_date(&self, other: &Evidence) -> bool {
        let parts = |date: u32| [date / 10_000, date / 100 % 100, date % 100];
        let pairs = parts(self.date).into_iter().zip(parts(other.date)).zip([0, 0, 1]);
        pairs
            .take_while(|((a, b), _)| *a > 0 && *b > 0)
            .any(|((a, b), slack)| a.abs_diff(b) > slack)
    }
}

/// What two headers say for and against their being of one game.
struct Testimony {
    has_same_players: bool,
    has_same_day: bool,
    has_same_winner: bool,
    /// Whether the players, the date and the result contradict each other.
    against: [bool; 3],
    /// Whether one server has dated both, and so cannot have slipped.
    has_sure_dates: bool,
}

impl Testimony {
    fn of(a: &Evidence, b: &Evidence, one_goes_far_on: bool) -> Testimony {
        let are_comparable = a.is_from_fox == b.is_from_fox;
        let names = || a.names.into_iter().zip(b.names).filter(|&(a, b)| a != 0 && b != 0);
        let has_other_player = are_comparable && names().any(|(a, b)| a != b && a & 1 == b & 1);
        let winners = a.winner.zip(b.winner);
        Testimony {
            has_same_players: !has_other_player && names().any(|(a, b)| a == b),
            has_same_day: a.has_day() && a.date == b.date,
            has_same_winner: winners.is_some_and(|(a, b)| a == b),
            has_sure_dates: a.is_from_fox && b.is_from_fox,
            against: [
                has_other_player,
                are_comparable && a.has_other_date(b),
                winners.is_some_and(|(a, b)| a != b)
                    || (one_goes_far_on
                        && a.is_counted.zip(b.is_counted).is_some_and(|(a, b)| a != b)),
            ],
        }
    }

    /// Names and dates are spelt in many ways, so the more moves two records share, the more must
    /// speak against them.
    fn allows(&self, shared: usize, end_alike: bool) -> bool {
        let against = self.against.iter().filter(|&&contradicts| contradicts).count();
        match shared {
            LONG_LINE.. if end_alike => true,
            _ if self.has_sure_dates && self.against[1] && !end_alike => false,
            VERY_LONG_LINE.. => against < 3,
            LONGEST_OPENING.. => against < 2,
            _ if end_alike => against < 2,
            _ => {
                let is_supported =
                    self.has_same_players || (self.has_same_day && self.has_same_winner);
                is_supported && self.against[1..] == [false; 2]
            }
        }
    }
}

/// How two records are related, if at all. The answer does not depend on which comes first.
///
/// Games of fewer than `least_moves` are the same only by their headers or their whole text.
pub(crate) fn relate(
    [a, b]: [(&Stones, &Evidence); 2],
    alignment: &Alignment,
    least_moves: usize,
) -> Option<Kinship> {
    if !alignment.same_start {
        return None;
    }
    let (ours, theirs) = (if alignment.swapped { a.1.swapped() } else { *a.1 }, b.1);
    let (kinship, said) = (
        Kinship::by_stones(alignment, a.0, b.0),
        Testimony::of(&ours, theirs, a.0.moves.len().abs_diff(b.0.moves.len()) > LEAST_MOVES),
    );
    if ours.is_problem && theirs.is_problem {
        return ours.opener.zip(theirs.opener).is_none_or(|(a, b)| a == b).then_some(kinship);
    }
    let (shorter, differences) = (a.0.moves.len().min(b.0.moves.len()), alignment.differences());
    let end_alike = a.0.moves.len() == b.0.moves.len();
    let is_copy = match kinship {
        Kinship::Exact if shorter < least_moves => {
            let has_same_header = said.has_same_players && said.has_same_day && !said.against[2];
            ours.content == theirs.content || (has_same_header && shorter > 0)
        }
        Kinship::Exact => said.allows(shorter, true),
        _ if shorter < least_moves.max(LEAST_MOVES) => return None,
        Kinship::Truncated => said.allows(shorter, false),
        // Two people who record one game may disagree on much of its ending.
        _ if differences > (shorter / 20).clamp(4, 12) => {
            let has_same_header =
                said.has_same_players && said.has_same_day && said.has_same_winner;
            has_same_header && alignment.common >= LONG_LINE && 4 * differences <= shorter
        }
        _ if shorter < LONG_LINE => said.has_same_players && said.has_same_day && !said.against[2],
        _ => said.allows(shorter, end_alike && shorter >= VERY_LONG_LINE),
    };
    let shares_a_line = alignment.common >= LONG_LINE
        || (differences == 0 && shorter >= least_moves)
        || (shorter >= LONG_LINE && differences <= (shorter / 20).clamp(4, 12));
    is_copy.then_some(kinship).or(shares_a_line.then_some(Kinship::SharedLine))
}
