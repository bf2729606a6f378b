//! The language of filters, as nom parsers. `docs/collections.md` describes it.
//!
//! ```text
//! Any        = All { ("or" | "||") All }
//! All        = Single { ("and" | "&&") Single }
//! Single     = ("not" | "!") Single | "(" Any ")" | Comparison
//! Comparison = Field [ Order Literal | ("~" | "!~") Pattern | ["not"] "in" Set ]
//! Set        = Range | "(" Range { "," Range } ")"
//! Range      = Literal [ ".." Literal ]
//! ```

use std::cmp::Ordering;
use std::fmt;
use std::str::FromStr;

use nom::branch::alt;
use nom::bytes::complete::{tag, take_till, take_while};
use nom::combinator::{consumed, cut, eof, opt, success, value, verify};
use nom::error::{ErrorKind, ParseError};
use nom::multi::separated_list1;
use nom::sequence::{delimited, preceded, terminated};
use nom::{IResult, Parser};
use unicode_width::UnicodeWidthStr;

use super::condition::{Condition, Literal, Order, Test};
use super::facts::Value;
use super::fields::{Column, FINDING_WITH_RESULTS, Kind};
use crate::check::Code;
use crate::record::{DateReading, Game, Outcome, Preferences, Rank};
use crate::text::safe::printable;

const DEEPEST: usize = 50;

/// A condition on the facts of a game, in the language of `sgfkit --where`.
///
/// ```
/// let filter: sgfkit::Filter = "player ~ shusaku and moves >= 2 and legal".parse()?;
/// let game = sgfkit::games(b"(;PB[Shusaku];B[qd];W[dc])").next().unwrap()?;
/// assert!(filter.admits(&game)?);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone)]
pub struct Filter {
    pub(crate) condition: Condition,
    text: String,
}

impl Filter {
    /// Whether a game meets the condition under its own rules.
    pub fn admits(&self, game: &Game<'_>) -> Result<bool, crate::Error> {
        game.with_facts(&Preferences::default(), |facts| self.condition.admits(facts))
    }

    /// Why a game does not meet the condition, as in ``fails `legal` (legal is false)``.
    pub fn objection(
        &self,
        game: &Game<'_>,
        preferences: &Preferences,
    ) -> Result<String, crate::Error> {
        game.with_facts(preferences, |facts| self.condition.objection(facts))
    }

    /// Whether it asks about this field.
    pub fn uses(&self, field: &str) -> bool {
        self.condition.uses(field)
    }
}

impl fmt::Debug for Filter {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Filter").field(&self.text).finish()
    }
}

/// A mistake in a filter. It is shown with a caret under its place.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FilterError {
    text: String,
    at: usize,
    message: String,
}

impl std::error::Error for FilterError {}

impl fmt::Display for FilterError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let indent = " ".repeat(printable(&self.text[..self.at]).width());
        write!(f, "{}\n  {}\n  {indent}^", printable(&self.message), printable(&self.text))
    }
}

impl FromStr for Filter {
    type Err = FilterError;

    fn from_str(text: &str) -> Result<Filter, FilterError> {
        let leftover = |rest: &'_ str| match rest.starts_with(')') {
            true => "this `)` closes nothing",
            false => "expected a comparison, `and` or `or`; put a text with spaces in quotes",
        };
        let parsed = any(text.trim_start(), 0).and_then(|(rest, condition)| {
            expect(eof, leftover(rest)).parse(rest).map(|_| condition)
        });
        match nom::Finish::finish(parsed.map(|condition| ("", condition))) {
            Ok((_, condition)) => Ok(Filter { condition, text: text.to_owned() }),
            Err(Mistake { rest, message }) => {
                Err(FilterError { text: text.to_owned(), at: text.len() - rest.len(), message })
            }
        }
    }
}

struct Mistake<'t> {
    rest: &'t str,
    message: String,
}

impl<'t> ParseError<&'t str> for Mistake<'t> {
    fn from_error_kind(rest: &'t str, _: ErrorKind) -> Self {
        Mistake { rest, message: String::new() }
    }

    fn append(_: &'t str, _: ErrorKind, other: Self) -> Self {
        other
    }
}

type Parsed<'t, T> = IResult<&'t str, T, Mistake<'t>>;

fn fail<T>(rest: &str, message: impl Into<String>) -> Parsed<'_, T> {
    Err(nom::Err::Failure(Mistake { rest, message: message.into() }))
}

/// Nothing else can stand here.
fn expect<'t, T>(
    mut parser: impl Parser<&'t str, Output = T, Error = Mistake<'t>>,
    message: &'static str,
) -> impl FnMut(&'t str) -> Parsed<'t, T> {
    move |input| match parser.parse(input) {
        Err(nom::Err::Error(_)) => fail(input, message),
        other => other,
    }
}

fn space(input: &str) -> Parsed<'_, &str> {
    take_while(char::is_whitespace).parse(input)
}

fn sign<'t>(sign: &'static str) -> impl FnMut(&'t str) -> Parsed<'t, &'t str> {
    move |input| terminated(tag(sign), space).parse(input)
}

fn word(input: &str) -> Parsed<'_, &str> {
    let ends_it = |letter: char| letter.is_whitespace() || "()<>=!~,&|\"'".contains(letter);
    let before_range = &input[..input.find("..").unwrap_or(input.len())];
    let (_, word) =
        verify(take_till(ends_it), |word: &str| !word.is_empty()).parse(before_range)?;
    Ok((input[word.len()..].trim_start(), word))
}

fn keyword<'t>(wanted: &'static str) -> impl FnMut(&'t str) -> Parsed<'t, &'t str> {
    move |input| verify(word, |word: &str| word.eq_ignore_ascii_case(wanted)).parse(input)
}

fn any(input: &str, depth: usize) -> Parsed<'_, Condition> {
    let parts = separated_list1(alt((keyword("or"), sign("||"))), |input| all(input, depth));
    parts.map(Condition::Any).parse(input)
}

fn all(input: &str, depth: usize) -> Parsed<'_, Condition> {
    let parts =
        separated_list1(alt((keyword("and"), sign("&&"))), |input| single(input, depth + 1));
    parts.map(Condition::All).parse(input)
}

fn single(input: &str, depth: usize) -> Parsed<'_, Condition> {
    if depth > DEEPEST {
        return fail(input, format!("the expression is nested more than {DEEPEST} deep"));
    }
    let denied = preceded(alt((keyword("not"), sign("!"))), |input| single(input, depth + 1));
    let closing = expect(sign(")"), "expected `)`, `and` or `or`");
    alt((
        consumed(denied).map(|(text, inner)| denial(inner, text)),
        delimited(sign("("), |input| any(input, depth), closing),
        comparison,
    ))
    .parse(input)
}

fn denial(inner: Condition, text: &str) -> Condition {
    Condition::Not(Box::new(inner), text.trim_end().to_owned())
}

fn comparison(input: &str) -> Parsed<'_, Condition> {
    let (rest, name) = expect(word, "expected a field, as in `moves >= 100`")(input)?;
    let columns = match Column::all_named(name) {
        Ok(columns) => columns,
        Err(message) => return fail(input, message),
    };
    let column = &columns[0];
    let is_denied = rest.starts_with('!') || keyword("not")(rest).is_ok();
    let (rest, _) = opt(keyword("not")).parse(rest)?;
    let bound = |(order, literal)| vec![Test::Within(vec![(literal, order)])];
    let (rest, tests) = alt((
        preceded(alt((sign("~"), sign("!~"), sign("=~"))), pattern).map(|test| vec![test]),
        preceded(keyword("in"), |input| set(input, column)),
        |input| match is_denied && !str::starts_with(input, "!=") {
            true => fail(input, "expected `!=`, `!~` or `not in`"),
            false => (order, |input| literal(input, column)).map(bound).parse(input),
        },
        success(vec![Test::Holds]),
    ))
    .parse(rest)?;
    let text = &input[..input.len() - rest.len()];
    let counts_games = name == "finding" && text.contains(Code::ResultMismatch.name());
    let columns = if counts_games { vec![Column::Field(&FINDING_WITH_RESULTS)] } else { columns };
    let leaf = Condition::Leaf { columns, tests, text: text.trim_end().to_owned() };
    Ok((rest, if is_denied { denial(leaf, text) } else { leaf }))
}

/// `!=` is the denial of `=`.
fn order(input: &str) -> Parsed<'_, Order> {
    alt((
        value(Ordering::is_le as Order, sign("<=")),
        value(Ordering::is_ge as Order, sign(">=")),
        value(Ordering::is_lt as Order, sign("<")),
        value(Ordering::is_gt as Order, sign(">")),
        value(Ordering::is_eq as Order, alt((sign("=="), sign("!="), sign("=")))),
    ))
    .parse(input)
}

fn set<'t>(input: &'t str, column: &Column) -> Parsed<'t, Vec<Test>> {
    let range = |input| range(input, column);
    let list = delimited(
        sign("("),
        separated_list1(sign(","), range),
        expect(sign(")"), "expected `,` or `)`"),
    );
    alt((list, range.map(|test| vec![test]))).parse(input)
}

fn range<'t>(input: &'t str, column: &Column) -> Parsed<'t, Test> {
    let end = |input| literal(input, column);
    let (rest, (first, last)) = (end, opt(preceded(sign(".."), end))).parse(input)?;
    let last = last.unwrap_or_else(|| first.clone());
    if first.is_past(&last) {
        return fail(input, "this range is empty; put its lower end first");
    }
    Ok((rest, Test::Within(vec![(first, Ordering::is_ge), (last, Ordering::is_le)])))
}

/// Up to the next `quote` that has no backslash before it.
fn quoted<'t>(quote: &'static str) -> impl FnMut(&'t str) -> Parsed<'t, String> {
    move |input| {
        let (inside, _) = tag(quote).parse(input)?;
        match inside.match_indices(quote).find(|(at, _)| !inside[..*at].ends_with('\\')) {
            Some((end, _)) => {
                Ok((&inside[end + 1..], inside[..end].replace(&format!("\\{quote}"), quote)))
            }
            None => fail(input, format!("this {quote} is never closed")),
        }
    }
}

fn words(input: &str) -> Parsed<'_, String> {
    let text = alt((terminated(alt((quoted("\""), quoted("'"))), space), word.map(str::to_owned)));
    cut(expect(text, "expected a value")).parse(input)
}

fn pattern(input: &str) -> Parsed<'_, Test> {
    let (rest, regex) = opt(terminated((quoted("/"), opt(keyword("i"))), space)).parse(input)?;
    let Some((regex, flag)) = regex else {
        return words.map(|part| Test::Contains(part.to_lowercase())).parse(input);
    };
    match regex_lite::RegexBuilder::new(&regex).case_insensitive(flag.is_some()).build() {
        Ok(regex) => Ok((rest, Test::Matches(regex))),
        Err(error) => fail(input, format!("this is no regular expression: {error}")),
    }
}

fn literal<'t>(input: &'t str, column: &Column) -> Parsed<'t, Literal> {
    let ((rest, text), is_quoted) = (words(input)?, input.starts_with(['"', '\'']));
    let number = Value::Text(text.as_str().into()).hundredths().map(Literal::Hundredths);
    let word = |words: &[&str]| {
        Some(text.to_lowercase()).filter(|word| words.contains(&word.as_str())).map(Literal::Text)
    };
    let (literal, wanted) = match (column.kind(), DateReading::of(&text)) {
        _ if column.name() == "winner" => (word(&["b", "w", "draw"]), "B, W or draw"),
        _ if column.name() == "ending" => (
            word(&["count", "resignation", "time", "forfeit", "draw", "void"]),
            "count, resignation, time, forfeit, draw or void",
        ),
        _ if column.name() == "finding" => (
            Code::named(&text.to_lowercase()).map(|code| Literal::Text(code.name().to_owned())),
            "a code of `validate`, such as ko; `sgfkit explain` lists them",
        ),
        // A rule file may give any name, so an unknown one is no mistake.
        _ if column.name() == "rules" => (
            Some(Literal::Text(
                crate::go::preset(&text).map_or(&*text, |rules| rules.name()).to_lowercase(),
            )),
            "",
        ),
        _ if column.name() == "result" => (
            Outcome::read(&text).map(|result| Literal::Text(result.to_string().to_lowercase())),
            "a result, such as B+R or W+2.5",
        ),
        _ if matches!(column.name(), "BR" | "WR")
            && !is_quoted
            && Rank::read_bare(&text).is_some() =>
        {
            (Rank::read_bare(&text).map(Literal::Rank), "")
        }
        (Kind::Raw, _) if number.is_some() && !is_quoted => (number, ""),
        (Kind::Text | Kind::Raw, _) => (Some(Literal::Text(text.to_lowercase())), ""),
        (Kind::Number, _) => (number, "a number, such as 6.5"),
        (Kind::Flag, _) => (text.parse().ok().map(Literal::Flag), "`true` or `false`"),
        (Kind::Rank, _) => (Rank::read(&text).map(Literal::Rank), "a rank, such as 5k, 3d or 9p"),
        (Kind::Date, DateReading::Standard(date) | DateReading::Respelt(date)) => {
            (Some(Literal::Date(date)), "")
        }
        (Kind::Date, _) => (None, "a date, such as 1846, 1846-09 or 1846-09-11"),
    };
    literal.map_or_else(|| fail(input, format!("expected {wanted}")), |literal| Ok((rest, literal)))
}
