//! A typed view of a tree: board size, game information, moves and setup.
//!
//! A value is understood whole or is unknown, and its raw text stays in the tree.

mod amount;
pub(crate) mod board;
pub(crate) mod changes;
mod date;
mod date_text;
mod dialect;
pub(crate) mod game;
mod given;
pub(crate) mod header;
mod info;
pub(crate) mod moment;
mod nodes;
mod outcome;
mod private;
mod rank;
pub(crate) mod replay;
mod result_text;
pub(crate) mod review;
pub(crate) mod rewrite;
mod rule_name;
pub(crate) mod source;
mod spelling;
pub(crate) mod start;
pub(crate) mod stones;
pub(crate) mod terms;
#[cfg(test)]
mod tests;
pub(crate) mod typed_date;
pub(crate) mod walk;

pub use date::Date;
pub(crate) use date::{DateReading, dates_in_words};
pub(crate) use dialect::{Dialect, Komi};
pub use game::{Game, games};
pub(crate) use game::{Place, Storage};
pub(crate) use given::standard_form;
pub(crate) use nodes::Action;
pub(crate) use outcome::is_standard_result;
pub use outcome::{Outcome, Winner, WonBy};
pub(crate) use private::custom_rules_value;
pub use rank::Rank;
pub(crate) use result_text::ResultReading;
pub(crate) use rule_name::RuleName;
pub use terms::Basis;
pub(crate) use terms::{KomiChoice, Preferences, Terms};

use std::cell::OnceCell;

use crate::Error;
use crate::go::{Point, Points, Size};
use crate::sgf::{Id, NodeIndex, Span, Tree};

/// A compressed list names a whole board in seven bytes, and each change must be remembered.
const MOST_SETUP: usize = 50_000_000;

/// Why a tree cannot be played through.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub(crate) enum Unplayable {
    #[error("GM[{0}] is another game than Go, which is GM[1]")]
    NotGo(i64, Span),
    #[error("SZ[{0}] is not a board size: it takes 1 to 52 lines a side, as in 19 or 7:11")]
    BadSize(String, Span),
    #[error("the game sets up more than the limit of {MOST_SETUP} points")]
    TooMuchSetup(Span),
}

impl From<Unplayable> for Error {
    fn from(cause: Unplayable) -> Error {
        match cause {
            Unplayable::TooMuchSetup(_) => Error::TooLarge(cause.to_string()),
            _ => Error::Unplayable(cause.to_string()),
        }
    }
}

crate::sgf::single_values! {
    Points: |text| amount::read(text.trim()).map(|amount| amount.0), Points::to_string;
    Outcome: |text| Outcome::read(text.trim()), Outcome::to_string;
    Rank: Rank::read, Rank::to_string;
    Date: |text| DateReading::of(text.trim()).first(), Date::to_string;
}

pub(crate) struct Record<'a> {
    pub tree: Tree<'a>,
    pub size: Size,
    pub dialect: Dialect,
    /// The number of handicap stones; 0 in an even game.
    pub handicap: u32,
    /// Handicap stones that were on the board although the record does not list them.
    pub implied_stones: Vec<Point>,
    /// A point off the board that this record uses for passes.
    odd_pass: Option<Point>,
    /// The nodes with the game information, unless it is the main line's.
    branch: Option<Vec<NodeIndex>>,
    /// Readings that are asked for many times.
    komi: OnceCell<Komi>,
    outcome: OnceCell<Option<Outcome>>,
}

impl<'a> Record<'a> {
    pub fn read(tree: Tree<'a>) -> Result<Record<'a>, Unplayable> {
        if let Some(game) = tree.filled_in(0..1, Id::GM)
            && let Some(number @ 2..) = crate::sgf::value::number(game.raw().trim_ascii())
        {
            return Err(Unplayable::NotGo(number, game.span()));
        }
        let size = board_size(tree)?;
        let dialect = Dialect::of(tree);
        let mut record = Record {
            tree,
            size,
            dialect,
            handicap: 0,
            implied_stones: Vec::new(),
            odd_pass: None,
            branch: None,
            komi: OnceCell::new(),
            outcome: OnceCell::new(),
        };
        if tree.source().len() * size.area() > MOST_SETUP && record.setup_size() > MOST_SETUP {
            return Err(Unplayable::TooMuchSetup(tree.node_span(Tree::ROOT)));
        }
        record.odd_pass = dialect::odd_pass(tree, size);
        record.handicap = record.read_handicap();
        record.implied_stones = dialect::implied_stones(&record);
        Ok(record)
    }
}

fn board_size(tree: Tree<'_>) -> Result<Size, Unplayable> {
    // Some writers put the header in the second node.
    let head = 0..tree.main_line().end.min(2);
    let Some(property) = tree.filled_in(head, Id::SZ) else { return Ok(Size::STANDARD) };
    if property.raw().trim_ascii() == b"19" {
        return Ok(Size::STANDARD);
    }
    let text = property.simple_text();
    Size::parse(&text)
        .ok_or_else(|| Unplayable::BadSize(text.chars().take(20).collect(), property.span()))
}
