//! The commands that read no game.

use std::path::PathBuf;

use pyo3::prelude::*;
use sgfkit::report::rule_table;
use sgfkit::{Code, Format, Handicap, KomiChoice, NewGame, Rules};

use crate::game::Game;
use crate::values::{self, Lines, mistake, report, report_of_json};

/// A record that is about to begin, as `sgfkit new` writes it.
#[pyfunction]
#[pyo3(signature = (size = None, *, rules = "japanese".into(), handicap = 0, komi = None, black = None, white = None))]
#[pyo3(
    text_signature = "(size=None, *, rules='japanese', handicap=0, komi=None, black=None, white=None)"
)]
pub fn new(
    size: Option<Lines>,
    rules: PathBuf,
    handicap: u32,
    komi: Option<f64>,
    black: Option<String>,
    white: Option<String>,
) -> PyResult<Game> {
    let usual = NewGame::under(values::rule_set(rules)?);
    let game = NewGame {
        size: size.map_or(Ok(usual.size), |size| size.size())?,
        handicap: Handicap { stones: handicap, less_half: false },
        komi: komi.map(values::komi).transpose()?.map(KomiChoice::Points),
        players: [black, white],
        ..usual
    };
    Game::parse(&game.write().map_err(mistake)?, None)
}

/// The fields of these rule sets, or of all that have a name, with the keys of `sgfkit rules`.
#[pyfunction]
#[pyo3(signature = (*names))]
pub fn rules(py: Python<'_>, names: Vec<PathBuf>) -> PyResult<Bound<'_, PyAny>> {
    let named = names.into_iter().map(values::rule_set).collect::<PyResult<Vec<_>>>()?;
    let rows =
        rule_table(&if named.is_empty() { Rules::presets() } else { named }, Format::Jsonl, false);
    report_of_json(py, "RuleSet", &format!("[{}]", Vec::from_iter(rows.lines()).join(",")))
}

/// What a finding's code means, as `sgfkit explain` says it.
#[pyfunction]
pub fn explain<'py>(py: Python<'py>, code: &str) -> PyResult<Bound<'py, PyAny>> {
    let code =
        Code::named(code).ok_or_else(|| mistake(format!("no finding has the code `{code}`")))?;
    let about = code.about();
    let row = serde_json::json!({
        "code": about.name,
        "severity": code.level_name(),
        "summary": about.summary,
        "detail": about.detail,
        "example": about.example,
    });
    report(py, "Explanation", &row)
}
