//! The values of the root's `XA`. `docs/formats.md` describes them.

use super::{Evaluation, Review, ReviewedMove};
use crate::Error;
use crate::go::{Color, Point, Points, Size};
use crate::record::stones::hash_of;
use crate::record::{Game, Record};
use crate::sgf::{Id, Tree};

const VERSION: &str = "1";
const UNKNOWN: &str = "-";

/// A name in ASCII, which a record in any charset can take.
pub(super) fn word(name: &str) -> String {
    let is_plain = |letter: char| letter.is_ascii_alphanumeric() || "._-+=".contains(letter);
    name.chars().take(100).map(|letter| if is_plain(letter) { letter } else { '_' }).collect()
}

/// It is stored, so it must never change.
pub(super) fn setup_of(record: &Record<'_>) -> u64 {
    let implied = record.implied_stones.iter().map(|&point| (point, Some(Color::Black)));
    let set_up = record.tree.main_line().flat_map(|node| record.setup_in(node));
    let stone = |(point, color): (Point, Option<Color>)| {
        hash_of([point.x(), point.y(), color.map_or(2, |color| color as u8)])
    };
    // A sum, as programs write setup in any order.
    let stones = implied.chain(set_up).map(stone).fold(0, u64::wrapping_add);
    stones ^ hash_of(record.komi().recorded.unwrap_or_default().hundredths().to_le_bytes())
}

fn figures(evaluation: Option<Evaluation>) -> String {
    evaluation.map_or(format!("{UNKNOWN} {UNKNOWN}"), |it| format!("{} {}", it.lead, it.win_rate))
}

fn evaluation(lead: &str, win_rate: &str) -> Option<Option<Evaluation>> {
    if [lead, win_rate] == [UNKNOWN; 2] {
        return Some(None);
    }
    Some(Some(Evaluation { lead: Points::parse(lead)?, win_rate: Points::parse(win_rate)? }))
}

fn read_move(number: u32, text: &str, size: Size) -> Option<ReviewedMove> {
    let words = Vec::from_iter(text.split_ascii_whitespace());
    let [color, played, lead, win_rate, lost, line, also_good] = words[..] else { return None };
    let point = |name: &str| if name == "pass" { Some(None) } else { size.point(name).map(Some) };
    let points = |names: &str| -> Option<Vec<_>> {
        names.split(',').filter(|&name| name != UNKNOWN).map(point).collect()
    };
    Some(ReviewedMove {
        number,
        color: Color::BOTH.into_iter().find(|known| known.letter() == color)?,
        point: point(played)?,
        after: evaluation(lead, win_rate)?,
        points_lost: if lost == UNKNOWN { None } else { Some(Points::parse(lost)?) },
        line: points(line)?,
        also_good: points(also_good)?,
    })
}

impl Review {
    pub(crate) fn to_values(&self) -> Vec<String> {
        let names = |points: &[Option<Point>]| match points {
            [] => UNKNOWN.to_owned(),
            _ => Vec::from_iter(points.iter().map(|&point| self.name(point))).join(","),
        };
        let head = [
            format!("version:{VERSION}"),
            format!("net:{}", word(&self.net)),
            format!("visits:{}", self.visits),
            format!("rules:{}", word(&self.rules)),
            format!("komi:{}", self.komi),
            format!("size:{}x{}", self.size.width(), self.size.height()),
            format!("setup:{:x}", self.setup),
            format!("start:{}", figures(self.start)),
        ];
        let moves = self.moves.iter().map(|played| {
            let lost = played.points_lost.map_or(UNKNOWN.to_owned(), |lost| lost.to_string());
            let (color, point) = (played.color.letter(), self.name(played.point));
            let (after, line) = (figures(played.after), names(&played.line));
            format!(
                "{}:{color} {point} {after} {lost} {line} {}",
                played.number,
                names(&played.also_good)
            )
        });
        head.into_iter().chain(moves).collect()
    }

    /// `None` unless every value is understood.
    pub(crate) fn from_values(values: &[impl AsRef<str>]) -> Option<Review> {
        let mut pairs = values.iter().map(|value| value.as_ref().split_once(':'));
        let mut next = |key: &str| pairs.next()?.filter(|pair| pair.0 == key).map(|pair| pair.1);
        next("version").filter(|&version| version == VERSION)?;
        let mut review = Review {
            net: word(next("net")?),
            visits: next("visits")?.parse().ok()?,
            rules: word(next("rules")?),
            komi: Points::parse(next("komi")?)?,
            size: Size::parse(next("size")?)?,
            setup: u64::from_str_radix(next("setup")?, 16).ok()?,
            start: next("start")?
                .split_once(' ')
                .and_then(|(lead, rate)| evaluation(lead, rate))?,
            moves: Vec::new(),
            winner: None,
        };
        // The other values say what the review has added to the root.
        let moves =
            pairs.filter(|pair| !pair.is_some_and(|pair| ["C", "BM", "DO"].contains(&pair.0)));
        for (number, pair) in (1..).zip(moves) {
            let text = pair.filter(|pair| pair.0.parse() == Ok(number))?.1;
            review.moves.push(read_move(number, text, review.size)?);
        }
        Some(review)
    }
}

impl Record<'_> {
    /// The review in the root, as far as the main line goes.
    pub fn review(&self) -> Result<Review, Error> {
        let stored = self.tree.property(Tree::ROOT, Id::XA).ok_or(Error::NoReview(None))?;
        let values = Vec::from_iter(stored.texts());
        let why = match values[0].strip_prefix("version:") {
            None => return Err(Error::NoReview(None)),
            Some(VERSION) => "its XA is damaged",
            Some(_) => "a later sgfkit made it",
        };
        let mut review = Review::from_values(&values).ok_or(Error::NoReview(Some(why)))?;
        if !review.fits(self) {
            return Err(Error::NoReview(Some("the moves or the komi have changed since")));
        }
        let moves = Vec::from_iter((1..).zip(self.moves_on_board()));
        review.moves.truncate(moves.len());
        let added = moves[review.moves.len()..].iter();
        review.moves.extend(added.map(|&(number, played)| ReviewedMove::unjudged(number, played)));
        Ok(Review { winner: self.winner(), ..review })
    }
}

impl Game<'_> {
    /// The review that the record holds. It needs no engine.
    ///
    /// ```
    /// use sgfkit::{Collection, Color};
    ///
    /// let game = Collection::open("testdata/review-1.sgf").games().next().unwrap()?;
    /// let review = game.review()?;
    /// let worst = review.worst(Color::Black)[0];
    /// assert_eq!((worst.number, worst.point), (3, review.size.point("A9")));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn review(&self) -> Result<Review, Error> {
        self.record()?.review()
    }
}
