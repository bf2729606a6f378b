//! Checks a game's syntax, header and moves.

use std::borrow::Cow;

use serde::Serialize;

use super::{Code, Finding, Findings, Severity};
use crate::check;
use crate::go::Rules;
use crate::record::{Basis, Game, Place, Preferences};
use crate::score::{Counter, Score};
use crate::sgf::{Location, Span, Tree};

/// Gives findings, which are in the order of the text, their lines and columns in the file.
fn locate(findings: &mut [Finding], tree: Tree<'_>, origin: Location) {
    let (mut at, mut offset) = (origin, 0);
    for found in &mut *findings {
        let foreign = Some(found.line)
            .filter(|&line| line > 0)
            .or(tree.foreign_line(found.span.start).map(u64::from));
        if let Some(line) = foreign {
            (found.line, found.column) = (origin.line + line - 1, 1);
            continue;
        }
        let start = (found.span.start as usize).min(tree.source().len());
        (at, offset) = (at.after(&tree.source()[offset..start]), start);
        (found.line, found.column) = (at.line, at.column);
    }
    findings.sort_by_key(|finding| finding.line);
}

/// What a [`Validator`] found in one game.
#[derive(Clone, Debug, Default, Serialize)]
#[non_exhaustive]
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

impl Validation {
    /// For a file or a game that could not be read at all.
    pub fn of_failure(place: Place<'_>, error: &crate::Error) -> Validation {
        use crate::Error::*;
        let code = match error {
            Unreadable(_) => Code::Unreadable,
            DamagedArchive(_) | UnopenedArchive(_) => Code::DamagedArchive,
            NoGame(_) => Code::NoGame,
            TooLarge(_) => Code::TooLarge,
            _ => Code::InternalError,
        };
        let (severity, Location { line, column }) = (Severity::Error, place.origin);
        Validation {
            findings: vec![Finding {
                line,
                column,
                ..Finding::new(code, severity, Span::default(), error.to_string())
            }],
            counts: vec![(code, severity, 1)],
            ..Validation::default()
        }
    }

    /// Keeps only as many findings as a game may have, if all were kept at first.
    pub fn shorten(&mut self) {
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

    /// Judges on these terms, in place of any rules that were given before.
    pub fn preferences(mut self, preferences: Preferences) -> Validator {
        self.options.preferences = preferences;
        self
    }

    /// Says which findings matter, and how much is kept of them.
    pub fn policy(mut self, policy: check::Policy) -> Validator {
        self.options.policy = policy;
        self
    }

    /// Every game must have these properties.
    pub fn requiring(mut self, properties: Vec<String>) -> Validator {
        self.options.required = properties;
        self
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
        let played =
            game.check((tree, first_game), &self.options, &mut self.counter, &mut findings);
        let ok = !findings.has_errors();
        let (mut findings, findings_omitted, counts) = findings.finish();
        locate(&mut findings, tree, game.place().origin);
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
    /// Runs every check. `tree` is the game's own, or that repaired.
    pub(crate) fn check<'p>(
        &self,
        (tree, first_game): (Tree<'_>, Option<check::FileHead>),
        options: &'p check::Options,
        counter: &mut Counter,
        findings: &mut Findings<'_>,
    ) -> Option<check::Played<'p>> {
        let played = check::game(tree, options, counter, findings);
        if self.storage.has_unclear_end {
            check::unclear_end(tree, findings);
        }
        self.import.iter().for_each(|import| check::import(import, findings));
        first_game.iter().for_each(|first| first.check(tree, self.number(), findings));
        played
    }

    /// Checks the record and all its variations, under `rules` or else its own. Gives at most the
    /// 100 most severe findings, in the order of the text.
    pub fn validate(&self, rules: Option<&Rules>) -> Vec<Finding> {
        rules.into_iter().cloned().fold(Validator::new(), Validator::rules).validate(self).findings
    }
}
