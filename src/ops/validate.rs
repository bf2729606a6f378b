//! Checks a game's syntax, header and moves.

use std::borrow::Cow;

use serde::Serialize;

use crate::check::{self, Code, Findings, Scene, Severity};
use crate::game::Game;
use crate::record::Basis;
use crate::rules::Rules;
use crate::scoring::{Counter, Score};
use crate::sgf::{Location, Span, Tree};

/// Something wrong or unusual in a record.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Finding {
    /// A stable name, such as `ko`.
    pub code: &'static str,
    /// How much it matters.
    pub severity: Severity,
    /// One line for people. It may quote the record, control characters included.
    pub message: String,
    /// From 1, in the file or in the text given to [`games`](crate::games).
    pub line: u64,
    /// From 1, in characters.
    pub column: u64,
    /// The move concerned, from 1.
    #[serde(rename = "move")]
    pub move_number: Option<u32>,
    /// The first line of the tree that has that move; 0 is the main line.
    pub variation: Option<u32>,
    #[serde(skip)]
    pub(crate) span: Span,
    #[serde(skip)]
    pub(crate) scene: Option<Box<Scene>>,
}

impl Finding {
    fn new(found: check::Finding, Location { line, column }: Location) -> Finding {
        let check::Finding { code, severity, message, span, at_move, scene, .. } = found;
        let (code, (move_number, variation)) = (code.name(), at_move.unzip());
        Finding { code, severity, message, line, column, move_number, variation, span, scene }
    }
}

/// Gives findings, which are in the order of the text, their lines and columns.
pub(super) fn locate(
    findings: Vec<check::Finding>,
    tree: Tree<'_>,
    origin: Location,
) -> Vec<Finding> {
    let (mut at, mut offset) = (origin, 0);
    let place = |found: check::Finding| {
        if let Some(line) = found.line.or(tree.foreign_line(found.span.start)) {
            return Finding::new(
                found,
                Location { line: origin.line + u64::from(line) - 1, column: 1 },
            );
        }
        let start = (found.span.start as usize).min(tree.source().len());
        (at, offset) = (at.after(&tree.source()[offset..start]), start);
        Finding::new(found, at)
    };
    let mut findings: Vec<_> = findings.into_iter().map(place).collect();
    findings.sort_by_key(|finding| finding.line);
    findings
}

/// What a [`Validator`] found in one game.
#[derive(Clone, Debug, Default, Serialize)]
#[non_exhaustive]
#[cfg_attr(not(feature = "cli"), allow(dead_code))]
pub struct Validation {
    /// Whether no finding is an error.
    pub ok: bool,
    /// Whether every move of the main line is legal; `None` if the game cannot be played through.
    pub legal: Option<bool>,
    /// In the main line.
    pub first_illegal_move: Option<u32>,
    /// The name of the rule set that judged the moves.
    pub rules: Option<Cow<'static, str>>,
    /// Where that rule set came from.
    pub rules_basis: Option<Basis>,
    /// At most the 100 most severe, in the order of the text.
    pub findings: Vec<Finding>,
    /// How many more there are.
    pub findings_omitted: usize,
    /// The count, if the result was checked.
    #[serde(skip)]
    pub score: Option<Box<Score>>,
    /// How many findings there are of each code and severity, listed or not.
    #[serde(skip)]
    pub(crate) counts: Vec<(Code, Severity, u64)>,
}

#[cfg(feature = "cli")]
impl Validation {
    /// For a file or a game that could not be read at all.
    pub(crate) fn of_failure(error: &crate::Error, at: Location) -> Validation {
        use crate::Error::*;
        let code = match error {
            Unreadable(_) => Code::Unreadable,
            DamagedArchive(_) | UnopenedArchive(_) => Code::DamagedArchive,
            NoGame(_) => Code::NoGame,
            TooLarge(_) => Code::TooLarge,
            _ => Code::InternalError,
        };
        let (severity, message, span) = (Severity::Error, error.to_string(), Span::default());
        let found = check::Finding {
            code,
            severity,
            message,
            span,
            line: None,
            at_move: None,
            scene: None,
        };
        Validation {
            findings: vec![Finding::new(found, at)],
            counts: vec![(code, severity, 1)],
            ..Validation::default()
        }
    }

    /// Keeps only as many findings as a game may have, if all were kept at first.
    pub(crate) fn shorten(&mut self) {
        if self.findings.len() > check::SHOWN {
            self.findings.sort_by_key(|finding| std::cmp::Reverse(finding.severity));
            self.findings_omitted += self.findings.drain(check::SHOWN..).count();
            self.findings.sort_by_key(|finding| (finding.line, finding.column));
        }
    }
}

/// Checks games, keeping its memory from one to the next.
///
/// ```
/// use sgfkit::{Rules, Validator};
///
/// let game = sgfkit::games(b"(;SZ[9]AW[ab][ba];B[aa])").next().unwrap()?;
/// assert_eq!(Validator::new().validate(&game).first_illegal_move, Some(1));
/// assert!(Validator::new().rules(Rules::named("nz")?).validate(&game).ok);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Default)]
#[must_use]
pub struct Validator {
    options: check::Options,
    counter: Counter,
}

impl Validator {
    /// Checks all variations, under each record's own rules.
    pub fn new() -> Validator {
        Validator::default()
    }

    #[cfg_attr(not(feature = "cli"), allow(dead_code))]
    pub(crate) fn with(options: check::Options) -> Validator {
        Validator { options, ..Validator::default() }
    }

    /// Judges by these rules, whatever a record says.
    pub fn rules(mut self, rules: Rules) -> Validator {
        self.options.preferences.rules = Some(rules);
        self
    }

    /// Leaves the variations out.
    pub fn main_line_only(mut self) -> Validator {
        self.options.main_line_only = true;
        self
    }

    /// Also counts each game, and compares the count with the recorded result.
    pub fn with_results(mut self) -> Validator {
        self.options.results = true;
        self
    }

    /// Makes warnings errors.
    pub fn strict(mut self) -> Validator {
        self.options.policy.strict = true;
        self
    }

    /// Runs every check. A game that cannot be played through gets a finding that says why.
    pub fn validate(&mut self, game: &Game<'_>) -> Validation {
        self.check(game, game.tree(), game.storage.first_game)
    }

    /// `tree` is the game's own, or that repaired.
    pub(super) fn check(
        &mut self,
        game: &Game<'_>,
        tree: Tree<'_>,
        first_game: Option<check::FileHead>,
    ) -> Validation {
        let mut findings = Findings::new(&self.options.policy);
        let played = check::game(tree, &self.options, &mut self.counter, &mut findings);
        if game.storage.has_unclear_end {
            check::unclear_end(tree, &mut findings);
        }
        if let Some(import) = &game.import {
            check::import(import, &mut findings);
        }
        if let Some(first) = first_game {
            first.check(tree, game.number(), &mut findings);
        }
        let ok = !findings.has_errors();
        let (findings, findings_omitted, counts) = findings.finish();
        let findings = if findings.is_empty() {
            Vec::new()
        } else {
            locate(findings, tree, game.place().origin)
        };
        let mut validation =
            Validation { ok, findings, findings_omitted, counts, ..Validation::default() };
        if let Some(check::Played { terms, first_illegal_move, score }) = played {
            validation.legal = Some(first_illegal_move.is_none());
            (validation.first_illegal_move, validation.score) = (first_illegal_move, score);
            (validation.rules, validation.rules_basis) =
                (Some(terms.rules.name.clone()), Some(terms.rules_basis));
        }
        validation
    }
}

impl Game<'_> {
    /// Checks the record and all its variations, under `rules` or else its own. Gives at most the
    /// 100 most severe findings, in the order of the text.
    pub fn validate(&self, rules: Option<&Rules>) -> Vec<Finding> {
        rules.into_iter().cloned().fold(Validator::new(), Validator::rules).validate(self).findings
    }
}
