//! Players' ranks, in the spellings of several languages.

use std::cmp::Ordering;
use std::fmt;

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

const NUMERALS: [&str; 9] = ["一初초", "二", "三", "四", "五", "六", "七", "八", "九"];

impl Rank {
    pub(crate) fn strength(self) -> i64 {
        match self {
            Rank::Kyu(number) => -i64::from(number),
            Rank::Dan(number) => 1 + i64::from(number),
            Rank::Professional(number) => 1000 + i64::from(number),
        }
    }

    /// A title beside the rank, as in `9p, Kisei`, is passed over. The two ranks of a pair are none.
    pub(crate) fn read(text: &str) -> Option<Rank> {
        Rank::read_bare(text).or_else(|| {
            let mut ranks =
                text.split(|mark| ",;/&()（）・、，".contains(mark)).flat_map(among_words);
            let first = ranks.next()?;
            ranks.all(|other| other == first).then_some(first)
        })
    }

    /// A text that is a rank and no more, but for marks of certainty, as in `2k?` and `7D*`.
    pub(crate) fn read_bare(text: &str) -> Option<Rank> {
        let text = text.trim().trim_end_matches(['?', '*', '+']).to_lowercase();
        let (prefix, rest) = ["p", "职业", "職業", "프로"]
            .iter()
            .find_map(|prefix| Some((true, text.strip_prefix(prefix)?.trim_start())))
            .unwrap_or((false, &text));
        let first = rest.chars().next()?;
        let (number, unit) = match NUMERALS.iter().position(|forms| forms.contains(first)) {
            Some(index) => (index as u8 + 1, &rest[first.len_utf8()..]),
            None => {
                let (digits, unit) =
                    rest.split_at(rest.bytes().take_while(u8::is_ascii_digit).count());
                (digits.parse().ok().filter(|&number| number > 0)?, unit)
            }
        };
        match (prefix, unit.trim_start_matches([' ', '-'])) {
            (true, "" | "d" | "段" | "단") | (false, "p" | "dp" | "pro" | "단p" | "段p") => {
                Some(Rank::Professional(number))
            }
            (false, "d" | "dan" | "段" | "단") => Some(Rank::Dan(number)),
            (false, "k" | "kyu" | "级" | "級" | "급") => Some(Rank::Kyu(number)),
            _ => None,
        }
    }
}

/// The ranks in a phrase such as `Meijin 9 dan` or `本因坊九段`.
fn among_words(phrase: &str) -> Vec<Rank> {
    const MOST_WORDS: usize = 12;
    let words: Vec<&str> = phrase.split_whitespace().take(MOST_WORDS).collect();
    let rank_at = |index: usize| {
        let word = words[index];
        let with_next = || Rank::read_bare(&[word, words.get(index + 1)?].concat());
        // These scripts put no space between a title and a rank.
        let inside = || {
            let (unit, letter) = word.char_indices().find(|pair| "段단".contains(pair.1))?;
            let number = word[..unit].char_indices().next_back()?.0;
            Rank::read_bare(&word[number..unit + letter.len_utf8()])
        };
        Rank::read_bare(word).or_else(with_next).or_else(inside)
    };
    (0..words.len()).filter_map(rank_at).collect()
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
    fn spellings() {
        let cases = [
            ("7d", "7d"),
            ("9段", "9d"),
            ("1级", "1k"),
            ("P9段", "9p"),
            ("P9", "9p"),
            ("9DP", "9p"),
            ("21K*", "21k"),
            ("初段", "1d"),
            ("3 dan", "3d"),
            ("1급", "1k"),
            ("9p, Kisei", "9p"),
            ("9p, 25th Honinbo", "9p"),
            ("Meijin 9 dan", "9d"),
            ("6d ama", "6d"),
            ("3k (KGS)", "3k"),
            ("本因坊九段", "9d"),
        ];
        for (written, read) in cases {
            assert_eq!(Rank::read(written).unwrap().to_string(), read);
        }
        assert_eq!(
            ["Meijin", "9", "", "6p & 9p", "25th Honinbo", "十段"].map(Rank::read),
            [None; 6]
        );
        assert!(["10k", "1k", "1d", "9d", "1p"].map(Rank::read).is_sorted());
    }
}
