//! Players' ranks, and the grammar of their spellings in several languages.

use std::cmp::Ordering;
use std::fmt;

use nom::Parser;
use nom::branch::alt;
use nom::bytes::complete::is_not;
use nom::combinator::{opt, peek, value};
use nom::multi::{many0, many0_count, separated_list1};
use nom::sequence::{delimited, preceded, terminated};

use super::spelling::{self, Parsed, chinese_number, digits, korean_number, meaning, remark, word};

/// A player's rank. Weaker ranks sort first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Rank {
    /// 1 is the strongest.
    Kyu(u8),
    /// An amateur dan, or one that is not called professional.
    Dan(u8),
    /// A professional dan.
    Professional(u8),
}

impl Ord for Rank {
    fn cmp(&self, other: &Rank) -> Ordering {
        self.strength().cmp(&other.strength())
    }
}

impl PartialOrd for Rank {
    fn partial_cmp(&self, other: &Rank) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Rank {
    pub(crate) fn strength(self) -> i64 {
        match self {
            Rank::Kyu(number) => -i64::from(number),
            Rank::Dan(number) => 1 + i64::from(number),
            Rank::Professional(number) => 1000 + i64::from(number),
        }
    }

    /// The rank of one player, or the one that a pair shares. A title beside it is passed over.
    pub(crate) fn read(text: &str) -> Option<Rank> {
        standard(text).or_else(|| {
            let ranks = Rank::of_each(text);
            ranks.first().copied().filter(|first| ranks.iter().all(|rank| rank == first))?
        })
    }

    /// The rank of each player of a pair or a team, as in `3p & 9p, Kisei`. One who has only a title
    /// has none. The list is empty unless all of the text is understood.
    pub(crate) fn of_each(text: &str) -> Vec<Option<Rank>> {
        if let Some(rank) = standard(text) {
            return vec![Some(rank)];
        }
        let text = spelling::normalised(text);
        let listed = separated_list1(word("&|,|/|+|、|・|and"), bare.map(Some));
        spelling::whole(listed, &text)
            .or_else(|| spelling::whole(separated_list1(word("&"), player), &text))
            .unwrap_or_default()
    }

    /// A text that is a rank and no more, but for marks of certainty, as in `2k?` and `7D*`.
    pub(crate) fn read_bare(text: &str) -> Option<Rank> {
        standard(text).or_else(|| spelling::whole(bare, &spelling::normalised(text)))
    }

    /// Whether the words beside a dan call it an amateur's, or name a professional's title.
    pub(crate) fn is_called_professional(text: &str) -> Option<bool> {
        let text = spelling::normalised(text);
        let has = |words: &'static str| {
            let starts = text.char_indices().map(|(at, _)| at);
            let mut starts =
                starts.filter(|&at| !text[..at].ends_with(|it: char| it.is_ascii_alphabetic()));
            starts.any(|at| word(words).parse(&text[at..]).is_ok())
        };
        let amateur = has("ama|ama.|amateur|insei|egf|aga|kgs|igs|ogs|业余|業餘|业|アマ|아마")
            .then_some(false);
        amateur.or(has("meijin|honinbo|kisei|judan|tengen|oza|gosei|名人|本因坊|棋聖|棋圣|十段|天元|王座|碁聖|国手|국수|명인").then_some(true))
    }

    /// The standard spelling, if every player's rank is understood.
    pub(crate) fn respelt(text: &str) -> Option<String> {
        if let Some(rank) = standard(text) {
            return Some(rank.to_string());
        }
        let ranks = Rank::of_each(text).into_iter().map(|rank| Some(rank?.to_string()));
        Some(ranks.collect::<Option<Vec<_>>>()?.join(" & ")).filter(|ranks| !ranks.is_empty())
    }
}

/// Nearly every record has one of these, and they need no normalising.
fn standard(text: &str) -> Option<Rank> {
    let (number, unit) = text.split_at(text.bytes().take_while(u8::is_ascii_digit).count());
    let number = number.parse().ok().filter(|&number| number > 0);
    match unit {
        "k" | "K" | "级" => number.map(Rank::Kyu),
        "d" | "D" | "段" => number.map(Rank::Dan),
        "p" | "P" => number.map(Rank::Professional),
        _ => match text.strip_prefix('P')?.as_bytes() {
            [digit @ b'1'..=b'9', unit @ ..] if unit == "段".as_bytes() => {
                Some(Rank::Professional(digit - b'0'))
            }
            _ => None,
        },
    }
}

fn bare(input: &str) -> Parsed<'_, Rank> {
    type Kind = fn(u8) -> Rank;
    const UNITS: &[(&str, Kind)] = &[
        ("k|kyu|kyū|级|級|급|кю", Rank::Kyu),
        ("d|dan|段|단|дан", Rank::Dan),
        ("p|dp|pro|d pro|dan pro|段p|단p", Rank::Professional),
    ];
    let level = || {
        let ordinal = terminated(digits(1..=3), opt(word("st|nd|rd|th")));
        // `十段` is a title.
        let spelt =
            preceded(nom::combinator::not(word("十段|십단")), alt((chinese_number, korean_number)));
        alt((ordinal, value(1, word("初|초")), spelt))
            .map_opt(|level| u8::try_from(level).ok().filter(|&level| level > 0))
    };
    let professional = word("p|pro|职业|職業|专业|プロ|프로");
    let rank = alt((
        delimited(professional, level(), opt(word("d|dan|p|段|단"))).map(Rank::Professional),
        (level(), opt(word("-")), meaning(UNITS)).map(|(level, _, kind)| kind(level)),
    ));
    // A plus before another rank joins a pair.
    let plus = terminated(word("+"), peek(alt((spelling::end, word("&|,|(|?|*")))));
    terminated(rank, many0_count(alt((word("?|*"), plus)))).parse(input)
}

/// Words that stand beside a rank with nothing to part them from it.
const TITLES: &str = "ama|ama.|amateur|insei|honorary|hon|hon.|provisional|prov|prov.|and|\
    meijin|honinbo|kisei|judan|tengen|oza|gosei|egf|aga|kgs|igs|ogs|\
    业余|業餘|业|アマ|아마|名誉|女流|名人|本因坊|棋聖|棋圣|十段|天元|王座|碁聖|国手|국수|명인";

/// A rank among titles and remarks. They may be any words, but must not hold another rank.
fn player(input: &str) -> Parsed<'_, Option<Rank>> {
    let titles = || many0_count(word(TITLES));
    let part_ends = peek(alt((spelling::end, word(",|;|、|&|(|["))));
    let ranked = delimited(titles(), bare, (titles(), part_ends)).map(Some);
    let title = is_not(",;、&([").map_opt(|title: &str| (!holds_a_rank(title)).then_some(None));
    let remarks = many0(remark).map_opt(|all| (!all.into_iter().any(holds_a_rank)).then_some(()));
    separated_list1(word(",|;|、"), terminated(alt((ranked, title)), remarks))
        .map_opt(|parts| {
            let mut ranks = parts.into_iter().flatten();
            let first = ranks.next();
            ranks.all(|other| Some(other) == first).then_some(first)
        })
        .parse(input)
}

fn holds_a_rank(text: &str) -> bool {
    text.char_indices().any(|(at, _)| {
        let is_inside_word = text[..at].ends_with(|letter: char| letter.is_ascii_alphanumeric());
        !is_inside_word && bare(&text[at..]).is_ok()
    })
}

impl fmt::Display for Rank {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Rank::Kyu(number) => write!(f, "{number}k"),
            Rank::Dan(number) => write!(f, "{number}d"),
            Rank::Professional(number) => write!(f, "{number}p"),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::Rank;

    #[test]
    fn only_one_understood_rank_is_a_rank() {
        let others = ["Meijin", "9", "", "6p & 9p", "6p & Kisei", "25th Honinbo", "十段"];
        assert_eq!(others.map(Rank::read), [None; 7]);
        assert_eq!(Rank::read("9p & 9p"), Some(Rank::Professional(9)));
    }

    #[test]
    fn weaker_ranks_sort_first() {
        assert!(["10k", "1k", "1d", "9d", "1p"].map(|text| Rank::read(text).unwrap()).is_sorted());
    }
}
