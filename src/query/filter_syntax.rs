//! Reads the text of `--where`.

use std::cmp::Ordering;
use std::fmt;

use unicode_width::UnicodeWidthStr;

use super::facts::Value;
use super::fields::{Column, Kind};
use super::filter::{Filter, Literal, Order, Test};
use crate::record::{DateReading, Outcome, Rank};
use crate::safe_text::printable;

const DEEPEST: usize = 50;

#[derive(Debug)]
pub(crate) struct SyntaxError {
    text: String,
    at: usize,
    message: String,
}

impl std::error::Error for SyntaxError {}

impl fmt::Display for SyntaxError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let indent = " ".repeat(printable(&self.text[..self.at]).width());
        write!(f, "{}\n  {}\n  {indent}^", printable(&self.message), printable(&self.text))
    }
}

type Parsed<T> = Result<T, SyntaxError>;

struct Parser<'t> {
    text: &'t str,
    rest: &'t str,
    depth: usize,
}

pub(super) fn parse(text: &str) -> Parsed<Filter> {
    let mut parser = Parser { text, rest: text.trim_start(), depth: 0 };
    let filter = parser.any()?;
    match parser.rest {
        "" => Ok(filter),
        rest if rest.starts_with(')') => parser.fail("this `)` closes nothing"),
        _ => parser.fail("expected a comparison, `and` or `or`; put a text with spaces in quotes"),
    }
}

impl<'t> Parser<'t> {
    fn at(&self) -> usize {
        self.text.len() - self.rest.len()
    }

    fn fail_at<T>(&self, at: usize, message: impl Into<String>) -> Parsed<T> {
        Err(SyntaxError { text: self.text.to_owned(), at, message: message.into() })
    }

    fn fail<T>(&self, message: impl Into<String>) -> Parsed<T> {
        self.fail_at(self.at(), message)
    }

    fn take(&mut self, length: usize) -> &'t str {
        let (taken, rest) = self.rest.split_at(length);
        self.rest = rest.trim_start();
        taken
    }

    fn word_length(&self) -> usize {
        let end = self
            .rest
            .find(|letter: char| letter.is_whitespace() || "()<>=!~,&|\"'".contains(letter))
            .unwrap_or(self.rest.len());
        self.rest[..end].find("..").unwrap_or(end)
    }

    fn sign(&mut self, sign: &str) -> bool {
        self.rest.starts_with(sign).then(|| self.take(sign.len())).is_some()
    }

    fn keyword(&mut self, word: &str) -> bool {
        self.rest[..self.word_length()]
            .eq_ignore_ascii_case(word)
            .then(|| self.take(word.len()))
            .is_some()
    }

    fn since(&self, start: usize) -> String {
        self.text[start..self.at()].trim_end().to_owned()
    }

    fn any(&mut self) -> Parsed<Filter> {
        let mut parts = vec![self.all()?];
        while self.keyword("or") || self.sign("||") {
            parts.push(self.all()?);
        }
        Ok(Filter::Any(parts))
    }

    fn all(&mut self) -> Parsed<Filter> {
        let mut parts = vec![self.single()?];
        while self.keyword("and") || self.sign("&&") {
            parts.push(self.single()?);
        }
        Ok(Filter::All(parts))
    }

    fn single(&mut self) -> Parsed<Filter> {
        let start = self.at();
        self.depth += 1;
        let filter = if self.depth > DEEPEST {
            self.fail(format!("the expression is nested more than {DEEPEST} deep"))
        } else if self.keyword("not") || self.sign("!") {
            self.single().map(|inner| Filter::Not(Box::new(inner), self.since(start)))
        } else if self.sign("(") {
            let inner = self.any()?;
            if self.sign(")") { Ok(inner) } else { self.fail("expected `)`, `and` or `or`") }
        } else {
            self.comparison()
        };
        self.depth -= 1;
        filter
    }

    fn comparison(&mut self) -> Parsed<Filter> {
        let start = self.at();
        let columns = match self.take(self.word_length()) {
            "" => return self.fail("expected a field, as in `moves >= 100`"),
            name => Column::all_named(name).or_else(|message| self.fail_at(start, message))?,
        };
        let column = &columns[0];
        let orders: [(&str, Order); 7] = [
            ("<=", Ordering::is_le),
            (">=", Ordering::is_ge),
            ("==", Ordering::is_eq),
            ("!=", Ordering::is_eq),
            ("<", Ordering::is_lt),
            (">", Ordering::is_gt),
            ("=", Ordering::is_eq),
        ];
        let is_denied = self.rest.starts_with('!') || self.keyword("not");
        let tests = if self.sign("~") || self.sign("!~") || self.sign("=~") {
            vec![self.pattern()?]
        } else if self.keyword("in") {
            self.set(column)?
        } else if is_denied && !self.rest.starts_with("!=") {
            return self.fail("expected `!=`, `!~` or `not in`");
        } else if let Some((_, order)) = orders.into_iter().find(|(sign, _)| self.sign(sign)) {
            vec![Test::Within(vec![(self.literal(column)?, order)])]
        } else {
            vec![Test::Holds]
        };
        let leaf = Filter::Leaf { columns, tests, text: self.since(start) };
        Ok(if is_denied { Filter::Not(Box::new(leaf), self.since(start)) } else { leaf })
    }

    /// `1..5`, or `(a, b, 7..9)`.
    fn set(&mut self, column: &Column) -> Parsed<Vec<Test>> {
        let is_list = self.sign("(");
        let mut tests = Vec::new();
        loop {
            let (start, first) = (self.at(), self.literal(column)?);
            let last = if self.sign("..") { self.literal(column)? } else { first.clone() };
            if first.is_past(&last) {
                return self.fail_at(start, "this range is empty; put its lower end first");
            }
            tests.push(Test::Within(vec![(first, Ordering::is_ge), (last, Ordering::is_le)]));
            if !is_list || self.sign(")") {
                return Ok(tests);
            }
            if !self.sign(",") {
                return self.fail("expected `,` or `)`");
            }
        }
    }

    /// Up to the next `quote` that has no backslash before it.
    fn quoted(&mut self, quote: char) -> Parsed<String> {
        let closes = |&(at, letter): &(usize, char)| {
            at > 0 && letter == quote && !self.rest[..at].ends_with('\\')
        };
        let Some((end, _)) = self.rest.char_indices().find(closes) else {
            return self.fail(format!("this {quote} is never closed"));
        };
        Ok(self.take(end + 1)[1..end].replace(&format!("\\{quote}"), &quote.to_string()))
    }

    fn words(&mut self) -> Parsed<String> {
        match (self.rest.chars().next(), self.word_length()) {
            (Some(quote @ ('"' | '\'')), _) => self.quoted(quote),
            (_, 0) => self.fail("expected a value"),
            (_, length) => Ok(self.take(length).to_owned()),
        }
    }

    fn pattern(&mut self) -> Parsed<Test> {
        let start = self.at();
        if !self.rest.starts_with('/') {
            return Ok(Test::Contains(self.words()?.to_lowercase()));
        }
        let pattern = self.quoted('/')?;
        let ignores_case = self.text[..self.at()].ends_with('/') && self.keyword("i");
        let built = regex_lite::RegexBuilder::new(&pattern).case_insensitive(ignores_case).build();
        built
            .map(Test::Matches)
            .or_else(|error| self.fail_at(start, format!("this is no regular expression: {error}")))
    }

    fn literal(&mut self, column: &Column) -> Parsed<Literal> {
        let (start, is_quoted) = (self.at(), self.rest.starts_with(['"', '\'']));
        let text = self.words()?;
        let number = Value::Text(text.as_str().into()).hundredths().map(Literal::Hundredths);
        let word = |words: &[&str]| {
            Some(text.to_lowercase())
                .filter(|word| words.contains(&word.as_str()))
                .map(Literal::Text)
        };
        let (literal, wanted) = match (column.kind(), DateReading::of(&text)) {
            _ if column.name() == "winner" => (word(&["b", "w", "draw"]), "B, W or draw"),
            _ if column.name() == "ending" => (
                word(&["count", "resignation", "time", "forfeit", "draw", "void"]),
                "count, resignation, time, forfeit, draw or void",
            ),
            _ if column.name() == "result" => (
                Outcome::read(&text).map(|result| Literal::Text(result.to_string().to_lowercase())),
                "a result, such as B+R or W+2.5",
            ),
            (Kind::Raw, _) if number.is_some() && !is_quoted => (number, ""),
            (Kind::Text | Kind::Raw, _) => (Some(Literal::Text(text.to_lowercase())), ""),
            (Kind::Number, _) => (number, "a number, such as 6.5"),
            (Kind::Flag, _) => (text.parse().ok().map(Literal::Flag), "`true` or `false`"),
            (Kind::Rank, _) => {
                (Rank::read(&text).map(Literal::Rank), "a rank, such as 5k, 3d or 9p")
            }
            (Kind::Date, DateReading::Standard(date) | DateReading::Respelt(date)) => {
                (Some(Literal::Date(date)), "")
            }
            (Kind::Date, _) => (None, "a date, such as 1846, 1846-09 or 1846-09-11"),
        };
        literal.map_or_else(|| self.fail_at(start, format!("expected {wanted}")), Ok)
    }
}
