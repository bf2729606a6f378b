//! Results, in the standard's spelling and in the many others.

use std::fmt;

use serde::{Serialize, Serializer};

use crate::board::Color;
use crate::rules::Points;
use crate::sgf::value;

/// The result of a game. It is shown and serialised as SGF spells it: `B+R`, `W+2.5`, `0`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Outcome {
    /// The winner, and how.
    Win(Color, WonBy),
    /// Jigo.
    Draw,
    /// No result, or not played to an end.
    Void,
    /// The record says that the result is not known.
    Unknown,
}

/// How a game was won.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum WonBy {
    /// By this margin in a count.
    Points(Points),
    /// The opponent resigned.
    Resignation,
    /// The opponent ran out of time.
    Time,
    /// The opponent broke a rule, or did not play.
    Forfeit,
    /// The record does not say.
    Unknown,
}

/// Who came out ahead in a game that was decided.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[allow(missing_docs)]
pub enum Winner {
    #[serde(rename = "draw")]
    Draw,
    #[serde(rename = "B")]
    Black,
    #[serde(rename = "W")]
    White,
}

impl Winner {
    pub(crate) fn of(color: Option<Color>) -> Winner {
        color.map_or(Winner::Draw, |color| [Winner::Black, Winner::White][color as usize])
    }

    /// `None` for a game with no result.
    pub(crate) fn by(outcome: Outcome) -> Option<Winner> {
        (outcome != Outcome::Void).then(|| Winner::of(outcome.winner()))
    }

    /// `None` for a draw.
    pub fn color(self) -> Option<Color> {
        Color::BOTH.into_iter().find(|&color| Winner::of(Some(color)) == self)
    }

    pub(crate) fn key(self) -> &'static str {
        self.color().map_or("draw", Color::letter)
    }
}

impl Serialize for Outcome {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

pub(crate) fn is_standard_result(raw: &[u8]) -> bool {
    match raw {
        [b'B' | b'W', b'+', how @ ..] => {
            matches!(how, b"" | b"R" | b"T" | b"F" | b"Resign" | b"Time" | b"Forfeit")
                || (how[0].is_ascii_digit() && value::is_real(how))
        }
        _ => matches!(raw, b"0" | b"Draw" | b"Void" | b"?"),
    }
}

const BLACK: &[&str] = &["black", "黑", "黒", "흑"];
const WHITE: &[&str] = &["white", "白", "백"];
const RESIGNATION: &[&str] = &["resign", "中盘", "中盤", "中押", "불계", "认输", "投了"];
const TIME: &[&str] = &["time", "时间", "時間", "시간", "超时", "超時"];
const FORFEIT: &[&str] = &[
    "forfeit",
    "illegal",
    "foul",
    "disqualif",
    "default",
    "反則",
    "反则",
    "犯规",
    "반칙",
    "기권",
    "弃权",
    "不戦",
    "不战",
];
const DRAW: &[&str] = &["draw", "jigo", "d+", "和棋", "持碁", "ジゴ", "무승부", "빅"];
const VOID: &[&str] = &[
    "void",
    "unfinished",
    "suspended",
    "not played",
    "both lost",
    "no result",
    "無勝負",
    "无胜负",
    "打掛",
];

impl Outcome {
    /// `None` if the text is not understood. A margin is as written, unless it names stones.
    pub(crate) fn read(text: &str) -> Option<Outcome> {
        let (winner, how) = match text.as_bytes() {
            [b'B' | b'b'] | [b'B' | b'b', b'+', ..] => (Color::Black, &text[1..]),
            [b'W' | b'w'] | [b'W' | b'w', b'+', ..] => (Color::White, &text[1..]),
            _ => return Outcome::read_words(&text.to_lowercase()),
        };
        let how = how.trim_start_matches(['+', ' ']);
        let won_by = match how {
            "R" | "r" | "Resign" | "Res" => WonBy::Resignation,
            "T" | "t" | "Time" => WonBy::Time,
            "F" | "f" | "V" => WonBy::Forfeit,
            _ => match amount(how) {
                Some((margin, unit)) => unit.margin(margin.abs()),
                // A remark after a margin may mention time without the game being lost on it.
                None if how.starts_with(|first: char| first.is_ascii_digit()) => WonBy::Unknown,
                None => reason(&how.to_lowercase()).unwrap_or(WonBy::Unknown),
            },
        };
        Some(Outcome::Win(winner, won_by))
    }

    fn read_words(text: &str) -> Option<Outcome> {
        let find = |words: &[&str]| words.iter().filter_map(|word| text.find(word)).min();
        if let Some((side, how)) =
            text.split_once(" +").filter(|(side, _)| matches!(*side, "b" | "w"))
        {
            return Outcome::read(&format!("{side}+{how}"));
        }
        let (at, named) = match (find(BLACK), find(WHITE)) {
            _ if text == "0" || find(DRAW).is_some() => return Some(Outcome::Draw),
            _ if find(VOID).is_some() => return Some(Outcome::Void),
            (Some(black), white) if white.is_none_or(|white| black < white) => {
                (black, Color::Black)
            }
            (_, Some(white)) => (white, Color::White),
            _ => return matches!(text, "?" | "unknown").then_some(Outcome::Unknown),
        };
        let won = find(&["win", "won", "+", "胜", "勝", "승"]).is_some();
        let lost = find(&["lose", "lost", "resign", "负", "負", "패", "认输", "投了"]).is_some();
        let winner = if won { named } else { lost.then_some(named.opponent())? };
        let after = &text[at..];
        let margin = || {
            let number =
                &after[after.find(|c: char| c.is_ascii_digit() || c == '半' || c == '반')?..];
            leading_amount(number)
                .filter(|read| !read.2.starts_with(['수', '手']))
                .map(|read| read.1.margin(read.0))
        };
        Some(Outcome::Win(winner, reason(text).or_else(margin).unwrap_or(WonBy::Unknown)))
    }

    /// The result of a count.
    pub(crate) fn of_margin(margin: Points) -> Outcome {
        Outcome::of_count(
            margin,
            Color::BOTH.into_iter().find(|color| margin * color.sign() > Points::ZERO),
        )
    }

    pub(crate) fn of_count(margin: Points, winner: Option<Color>) -> Outcome {
        winner.map_or(Outcome::Draw, |winner| Outcome::Win(winner, WonBy::Points(margin.abs())))
    }

    /// `None` unless it is a win.
    pub fn winner(self) -> Option<Color> {
        if let Outcome::Win(winner, _) = self { Some(winner) } else { None }
    }

    /// Whether the game ended without a count, by resignation, time or forfeit.
    pub(crate) fn is_early_win(self) -> bool {
        matches!(self, Outcome::Win(_, WonBy::Resignation | WonBy::Time | WonBy::Forfeit))
    }

    /// How the game ended, in a word.
    pub(crate) fn ending(self) -> Option<&'static str> {
        match self {
            Outcome::Win(_, WonBy::Points(_)) => Some("count"),
            Outcome::Win(_, WonBy::Resignation) => Some("resignation"),
            Outcome::Win(_, WonBy::Time) => Some("time"),
            Outcome::Win(_, WonBy::Forfeit) => Some("forfeit"),
            Outcome::Draw => Some("draw"),
            Outcome::Void => Some("void"),
            Outcome::Win(_, WonBy::Unknown) | Outcome::Unknown => None,
        }
    }

    /// What gave a result its winner, where that may have been our count or the record.
    pub(crate) fn source(self, is_our_count: bool) -> &'static str {
        match self.ending() {
            Some("void") => "void",
            _ if is_our_count => "count",
            Some(early) if self.is_early_win() => early,
            _ => "record",
        }
    }

    /// Black minus White, if the game was counted.
    pub fn margin(self) -> Option<Points> {
        match self {
            Outcome::Win(winner, WonBy::Points(margin)) => Some(margin * winner.sign()),
            Outcome::Draw => Some(Points::ZERO),
            _ => None,
        }
    }
}

fn reason(text: &str) -> Option<WonBy> {
    let reasons =
        [(RESIGNATION, WonBy::Resignation), (TIME, WonBy::Time), (FORFEIT, WonBy::Forfeit)];
    reasons.into_iter().find(|(words, _)| words.iter().any(|word| text.contains(word))).map(|r| r.1)
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Unit {
    Points,
    Stones,
}

impl Unit {
    pub fn is_stones(self) -> bool {
        self == Unit::Stones
    }

    fn margin(self, amount: Points) -> WonBy {
        WonBy::Points(if self.is_stones() { amount * 2 } else { amount })
    }
}

/// Reads a text that is all one amount: `6.5`, `6目半`, `3又3/4子`, `7.5 points`.
pub(super) fn amount(text: &str) -> Option<(Points, Unit)> {
    if let Some(plain) = Points::parse(text) {
        return Some((plain, Unit::Points));
    }
    let (amount, unit, rest) = leading_amount(text)?;
    let endings = ["", "point", "points", "pts", "moku", "胜", "勝", "승"];
    endings.contains(&rest.trim()).then_some((amount, unit))
}

fn leading_amount(text: &str) -> Option<(Points, Unit, &str)> {
    let digits =
        text.find(|c: char| !(c.is_ascii_digit() || ".,-".contains(c))).unwrap_or(text.len());
    let (number, mut rest) =
        text.split_at(if text[digits..].starts_with('/') { 0 } else { digits });
    let mut amount = if number.is_empty() { None } else { Some(Points::parse(number)?) };
    let mut unit = Unit::Points;
    let parts = [("半", 50), ("반", 50), ("1/2", 50), ("1/4", 25), ("3/4", 75)];
    loop {
        rest = rest.trim_start_matches([' ', '又', '目', '집', '호', '点', '點']);
        if let Some(after) = rest.strip_prefix('子').or_else(|| rest.strip_prefix("zi")) {
            (rest, unit) = (after, Unit::Stones);
        } else if let Some((word, part)) = parts.iter().find(|(word, _)| rest.starts_with(word)) {
            amount = Some(amount.unwrap_or_default() + Points::from_hundredths(*part));
            rest = &rest[word.len()..];
        } else {
            return Some((amount?, unit, rest));
        }
    }
}

/// The standard's short form.
impl fmt::Display for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (winner, won_by) = match self {
            Outcome::Win(winner, won_by) => (winner.letter(), won_by),
            Outcome::Draw => return f.pad("0"),
            Outcome::Void => return f.pad("Void"),
            Outcome::Unknown => return f.pad("?"),
        };
        f.pad(&match won_by {
            WonBy::Points(margin) => format!("{winner}+{margin}"),
            WonBy::Resignation => format!("{winner}+R"),
            WonBy::Time => format!("{winner}+T"),
            WonBy::Forfeit => format!("{winner}+F"),
            WonBy::Unknown => format!("{winner}+"),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn spellings_are_read() {
        for (text, wanted) in [
            ("B+3.50", "B+3.5"),
            ("W+Resign", "W+R"),
            ("w+time", "W+T"),
            ("B + 2,5", "B+2.5"),
            ("W", "W+"),
            ("B+AW", "B+"),
            ("B+1 5/6", "B+"),
            ("W+1半", "W+1.5"),
            ("Jigo", "0"),
            ("Left unfinished", "Void"),
            ("黑中盘胜", "B+R"),
            ("白胜1又3/4子", "W+3.5"),
            ("黑胜3/4子", "B+1.5"),
            ("白半目勝ち", "W+0.5"),
            ("250수 흑7집반승", "B+7.5"),
            ("White loses on time", "B+T"),
            ("W+Illegal", "W+F"),
            ("B+illegal move", "B+F"),
            ("Black loses by disqualification", "W+F"),
            ("Black resigns", "W+R"),
            ("Black wins by 0.5!", "B+0.5"),
        ] {
            assert_eq!(
                Outcome::read(text).map(|o| o.to_string()).as_deref(),
                Some(wanted),
                "{text}"
            );
        }
        assert_eq!(Outcome::read("X+"), None);
    }
}
