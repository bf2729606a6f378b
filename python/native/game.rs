use std::borrow::Cow;
use std::path::PathBuf;

use pyo3::prelude::*;
use pyo3::types::PyTuple;
use sgfkit::{
    Collection, Drawing, Fields, Moment, Overlay, Points, Region, Scorer, Side, Validator,
};

use crate::board::Board;
use crate::tree::Tree;
use crate::values::{self, Place, failure, letter, mistake, report};

/// Of what a pickle holds.
const PICKLE_VERSION: u8 = 1;
const HEADER: [&str; 19] = [
    "black",
    "black_rank",
    "white",
    "white_rank",
    "date",
    "year",
    "result",
    "winner",
    "ending",
    "margin",
    "width",
    "height",
    "komi",
    "handicap",
    "rules",
    "rules_basis",
    "event",
    "round",
    "place",
];

/// One game, as it was read. It never changes; `tree()` gives a copy to edit.
#[pyclass(module = "sgfkit", frozen)]
pub struct Game {
    pub game: sgfkit::Game<'static>,
    /// The charset that the user says it is in.
    pub encoding: Option<String>,
}

fn moment(number: Option<u32>, variation: u32) -> Moment {
    number.map_or(Moment::default(), Moment::after_move).in_variation(variation)
}

fn komi(points: f64) -> PyResult<Points> {
    let hundredths = Some(points * 100.0).filter(|hundredths| hundredths.abs() < 1e8);
    Ok(
        Points::from_hundredths(
            hundredths.ok_or_else(|| mistake("that is no komi"))?.round() as i32
        ),
    )
}

/// Opens a pickle. Its name and arguments are a stored format.
#[pyfunction]
#[pyo3(name = "_restore_game")]
pub fn restore_game(
    version: u8,
    text: &[u8],
    path: PathBuf,
    number: u64,
    encoding: Option<String>,
) -> PyResult<Game> {
    if version != PICKLE_VERSION {
        return Err(failure("the game was pickled by a later sgfkit"));
    }
    let game = match &encoding {
        Some(name) => {
            let mut games =
                Collection::from_bytes("game.sgf", text).charset(name).map_err(mistake)?.games();
            games.next().map(|game| game.map_err(failure))
        }
        None => sgfkit::games(text)
            .next()
            .map(|game| game.map(sgfkit::Game::into_owned).map_err(failure)),
    };
    Ok(Game {
        game: game.ok_or_else(|| failure("the pickle holds no game"))??.read_from(path, number),
        encoding,
    })
}

impl Game {
    fn failure(&self, error: sgfkit::Error) -> PyErr {
        failure(format!("{} (game {}): {error}", self.game.path().display(), self.game.number()))
    }

    fn size(&self) -> PyResult<sgfkit::Size> {
        self.game.size().map_err(|error| self.failure(error))
    }

    fn facts<'py>(&self, py: Python<'py>, mut fields: Fields) -> PyResult<Bound<'py, PyAny>> {
        let row =
            serde_json::to_value(fields.read(&self.game).map_err(|error| self.failure(error))?);
        let row = row.map_err(failure)?;
        let named =
            fields.names().map(str::to_owned).zip(row.as_array().into_iter().flatten().cloned());
        report(py, &named.collect::<serde_json::Map<_, _>>())
    }
}

#[pymethods]
impl Game {
    /// The file, with the path inside any archive.
    #[getter]
    fn path(&self) -> &std::ffi::OsStr {
        self.game.path().as_os_str()
    }

    /// From 1 within its file.
    #[getter]
    fn number(&self) -> u64 {
        self.game.number()
    }

    /// Whether some of the record could not be read.
    #[getter]
    fn damaged(&self) -> bool {
        self.game.is_damaged()
    }

    /// Who played, when, on what terms and with what result, read through any dialect.
    #[getter]
    fn header<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        self.facts(py, Fields::named(HEADER).map_err(mistake)?)
    }

    /// These fields of `sgfkit info`, or properties in capitals; with none, every field.
    #[pyo3(signature = (*fields))]
    fn info<'py>(&self, py: Python<'py>, fields: Vec<String>) -> PyResult<Bound<'py, PyAny>> {
        self.facts(
            py,
            if fields.is_empty() {
                Fields::all()
            } else {
                Fields::named(fields).map_err(mistake)?
            },
        )
    }

    /// The colour and point of each move of the main line. A pass has None.
    fn moves(&self) -> PyResult<Vec<(&'static str, Option<String>)>> {
        let (size, moves) = (self.size()?, self.game.moves().map_err(|error| self.failure(error))?);
        Ok(moves
            .into_iter()
            .map(|(color, point)| (letter(color), point.map(|point| size.vertex(point))))
            .collect())
    }

    /// The board after a move, or at the end, to be looked at or played on.
    #[pyo3(signature = (r#move = None, *, variation = 0, rules = None))]
    fn board(
        &self,
        r#move: Option<u32>,
        variation: u32,
        rules: Option<PathBuf>,
    ) -> PyResult<Board> {
        let board = self.game.board_at(moment(r#move, variation), values::rules(rules)?.as_ref());
        Ok(Board::of(board.map_err(|error| self.failure(error))?, self.size()?))
    }

    /// The whole tree, with its variations, to be walked or edited.
    fn tree(&self) -> Tree {
        Tree::of(self.game.to_tree())
    }

    /// Checks the record and all its variations, with the keys of `sgfkit validate`.
    #[pyo3(signature = (rules = None, *, strict = false))]
    fn validate<'py>(
        &self,
        py: Python<'py>,
        rules: Option<PathBuf>,
        strict: bool,
    ) -> PyResult<Bound<'py, PyAny>> {
        let rules = values::rules(rules)?;
        let found = py.detach(|| {
            let validator = rules.into_iter().fold(Validator::new(), Validator::rules);
            if strict { validator.strict() } else { validator }.validate(&self.game)
        });
        report(py, &found)
    }

    /// Counts the game, with the keys of `sgfkit score`. A game that was resigned has no margin,
    /// unless an estimate is asked for.
    #[pyo3(signature = (rules = None, *, komi = None, dead = None, alive = None, r#move = None, estimate = false, from_result = false))]
    #[allow(clippy::too_many_arguments, reason = "they are keywords in Python")]
    fn score<'py>(
        &self,
        py: Python<'py>,
        rules: Option<PathBuf>,
        komi: Option<f64>,
        dead: Option<Vec<Place>>,
        alive: Option<Vec<Place>>,
        r#move: Option<u32>,
        estimate: bool,
        from_result: bool,
    ) -> PyResult<Bound<'py, PyAny>> {
        let (size, rules, komi) =
            (self.size()?, values::rules(rules)?, komi.map(self::komi).transpose()?);
        let points = |places: Vec<Place>| {
            places.iter().map(|place| place.on(size)).collect::<PyResult<Vec<_>>>()
        };
        let (dead, alive) = (dead.map(points).transpose()?, alive.map(points).transpose()?);
        let scored = py.detach(|| {
            let mut scorer = rules.into_iter().fold(Scorer::new(), Scorer::rules);
            scorer = komi.into_iter().fold(scorer, Scorer::komi);
            scorer = dead.into_iter().fold(scorer, Scorer::dead);
            scorer = alive.into_iter().fold(scorer, Scorer::alive);
            scorer = r#move.into_iter().fold(scorer, Scorer::after_move);
            scorer = if estimate { scorer.estimate() } else { scorer };
            if from_result { scorer.from_result() } else { scorer }.report(&self.game)
        });
        report(py, &scored.map_err(|error| self.failure(error))?)
    }

    /// Judges and counts the game under each rule set, with the keys of `sgfkit diff`.
    #[pyo3(signature = (*rules))]
    fn compare_rules<'py>(
        &self,
        py: Python<'py>,
        rules: Vec<PathBuf>,
    ) -> PyResult<Bound<'py, PyAny>> {
        if rules.len() < 2 {
            return Err(mistake(
                "give two rule sets or more, as in compare_rules(\"recorded\", \"chinese\")",
            ));
        }
        let side = |name: PathBuf| {
            name.to_string_lossy()
                .parse()
                .or_else(|_| values::rule_set(name.clone()).map(Side::from))
        };
        let sides = rules.into_iter().map(side).collect::<PyResult<Vec<Side>>>()?;
        let compared = py.detach(|| Scorer::new().compare_rules(&self.game, &sides));
        report(py, &compared.map_err(|error| self.failure(error))?)
    }

    /// A picture of the position after a move, or at the end.
    #[pyo3(signature = (r#move = None, *, variation = 0, region = None, overlay = None))]
    fn svg(
        &self,
        r#move: Option<u32>,
        variation: u32,
        region: Option<&str>,
        overlay: Option<&str>,
    ) -> PyResult<String> {
        let mut drawing = Drawing::new().at(moment(r#move, variation));
        if let Some(name) = region {
            drawing = drawing.region(
                Region::parse(name).ok_or_else(|| mistake(format!("`{name}` is no region")))?,
            );
        }
        drawing = match overlay {
            None => drawing,
            Some("count") => drawing.overlay(Overlay::Count),
            Some("liberties") => drawing.overlay(Overlay::Liberties),
            Some("status") => drawing.overlay(Overlay::Status),
            Some(other) => {
                return Err(mistake(format!(
                    "`{other}` is no overlay; give count, liberties or status"
                )));
            }
        };
        drawing.svg(&self.game).map_err(|error| self.failure(error))
    }

    /// The game as well-formed SGF, in the charset that it came in.
    fn to_sgf(&self) -> Cow<'_, [u8]> {
        self.game.to_sgf().into()
    }

    fn _repr_svg_(&self) -> PyResult<String> {
        self.svg(None, 0, None, None)
    }

    fn __repr__(&self) -> String {
        format!("<sgfkit.Game {:?}, game {}>", self.game.path(), self.game.number())
    }

    fn __reduce__<'py>(
        &self,
        py: Python<'py>,
    ) -> PyResult<(Bound<'py, PyAny>, Bound<'py, PyTuple>)> {
        let tree = self.game.to_tree();
        // A game of another format has moved to UTF-8.
        let encoding = self.encoding.as_ref().map(|_| tree.charset());
        let state = (
            PICKLE_VERSION,
            Cow::<[u8]>::from(tree.to_sgf()),
            self.path(),
            self.number(),
            encoding,
        );
        Ok((py.import("sgfkit._native")?.getattr("_restore_game")?, state.into_pyobject(py)?))
    }
}
