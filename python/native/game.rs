use std::borrow::Cow;
use std::num::NonZeroU32;
use std::path::PathBuf;

use pyo3::prelude::*;
use pyo3::types::{PyDict, PyTuple};
use sgfkit::{Collection, Editor, Fields, Inspector, Preferences, Scorer, Side, Validator};

use crate::board::Board;
use crate::pictures::{self, Wishes};
use crate::review::{Review, Reviewer};
use crate::tree::Tree;
use crate::values::{self, Place, failure, interruptible, letter, mistake, moment, report};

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
    let Game { game, encoding } = Game::parse(text, encoding)?;
    Ok(Game { game: game.read_from(path, number), encoding })
}

impl Game {
    /// The first game of an SGF text.
    pub fn parse(text: &[u8], encoding: Option<String>) -> PyResult<Game> {
        let game = match &encoding {
            Some(name) => {
                let games =
                    Collection::from_bytes("game.sgf", text).charset(name).map_err(mistake)?;
                games.games().next().map(|game| game.map_err(failure))
            }
            None => (sgfkit::games(text).next())
                .map(|game| game.map(sgfkit::Game::into_owned).map_err(failure)),
        };
        Ok(Game { game: game.ok_or_else(|| failure("the text holds no game"))??, encoding })
    }

    /// The same game in a new text.
    pub fn rewritten(&self, text: &[u8]) -> PyResult<Game> {
        // Text that is valid UTF-8 is read as that, whatever charset is given.
        let Game { game, encoding } = Game::parse(text, self.encoding.clone())?;
        Ok(Game { game: game.read_from(self.game.path(), self.game.number()), encoding })
    }

    pub fn failure(&self, error: sgfkit::Error) -> PyErr {
        let place = format!("{} (game {}): ", self.game.path().display(), self.game.number());
        values::exception(&place, &error)
    }

    pub fn size(&self) -> PyResult<sgfkit::Size> {
        self.game.size().map_err(|error| self.failure(error))
    }

    fn facts<'py>(
        &self,
        py: Python<'py>,
        class: &str,
        mut fields: Fields,
    ) -> PyResult<Bound<'py, PyAny>> {
        let row =
            serde_json::to_value(fields.read(&self.game).map_err(|error| self.failure(error))?);
        let row = row.map_err(failure)?;
        let named =
            fields.names().map(str::to_owned).zip(row.as_array().into_iter().flatten().cloned());
        report(py, class, &named.collect::<serde_json::Map<_, _>>())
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
        self.facts(py, "Header", Fields::named(HEADER).map_err(mistake)?)
    }

    /// These fields of `sgfkit info`, or properties in capitals; with none, every field.
    #[pyo3(signature = (*fields))]
    fn info<'py>(&self, py: Python<'py>, fields: Vec<String>) -> PyResult<Bound<'py, PyAny>> {
        self.facts(
            py,
            "Info",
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
        this: Bound<'_, Game>,
        r#move: Option<u32>,
        variation: u32,
        rules: Option<PathBuf>,
    ) -> PyResult<Board> {
        Board::of_game(this, (r#move, variation), values::rules(rules)?)
    }

    /// The whole tree, with its variations, to be walked or edited.
    fn tree(&self) -> Tree {
        Tree::of(self.game.to_tree(), self.encoding.clone())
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
        report(py, "Validation", &found)
    }

    /// Counts the game, with the keys of `sgfkit score`. A game that was resigned has no margin,
    /// unless an estimate is asked for. `dead=["+A14"]` adds a chain to the dead stones that are found.
    #[pyo3(signature = (rules = None, *, komi = None, dead = None, alive = None, r#move = None, estimate = false, from_result = false))]
    #[allow(clippy::too_many_arguments, reason = "they are keywords in Python")]
    fn score<'py>(
        &self,
        py: Python<'py>,
        rules: Option<PathBuf>,
        komi: Option<f64>,
        mut dead: Option<Vec<Place>>,
        alive: Option<Vec<Place>>,
        r#move: Option<u32>,
        estimate: bool,
        from_result: bool,
    ) -> PyResult<Bound<'py, PyAny>> {
        let (size, rules, komi) =
            (self.size()?, values::rules(rules)?, komi.map(values::komi).transpose()?);
        let points = |places: Vec<Place>| {
            places.iter().map(|place| place.on(size)).collect::<PyResult<Vec<_>>>()
        };
        let mut adds = false;
        for place in dead.iter_mut().flatten() {
            if let Place::Name(name) = place
                && name.starts_with('+')
            {
                name.remove(0);
                adds = true;
            }
        }
        let (dead, alive) = (dead.map(points).transpose()?, alive.map(points).transpose()?);
        let scored = py.detach(|| {
            let mut scorer = rules.into_iter().fold(Scorer::new(), Scorer::rules);
            scorer = komi.into_iter().fold(scorer, Scorer::komi);
            scorer =
                dead.into_iter().fold(scorer, if adds { Scorer::also_dead } else { Scorer::dead });
            scorer = alive.into_iter().fold(scorer, Scorer::alive);
            scorer = r#move.into_iter().fold(scorer, Scorer::after_move);
            scorer = if estimate { scorer.estimate() } else { scorer };
            if from_result { scorer.from_result() } else { scorer }.report(&self.game)
        });
        report(py, "Score", &scored.map_err(|error| self.failure(error))?)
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
        report(py, "RuleComparison", &compared.map_err(|error| self.failure(error))?)
    }

    /// The review that the record holds, or else KataGo's. `katago` is the file of a net, or a
    /// `Reviewer`, which spares each game the start of the engine.
    #[pyo3(signature = (katago = None, *, visits = None))]
    fn review(
        this: Bound<'_, Game>,
        katago: Option<Bound<'_, PyAny>>,
        visits: Option<u32>,
    ) -> PyResult<Review> {
        match (katago.as_ref().map(|katago| katago.cast::<Reviewer>().map_err(|_| katago)), visits)
        {
            (None, None) => Review::of(this, None),
            (Some(Ok(reviewer)), None) => Review::of(this, Some(reviewer.get())),
            (Some(Err(model)), _) => {
                let visits = visits.unwrap_or(sgfkit::Reviewer::USUAL_VISITS);
                Review::of(this, Some(&Reviewer::new(model.extract()?, visits, None, None, 120.0)?))
            }
            _ => Err(mistake("visits goes with the file of a net; a Reviewer has its own")),
        }
    }

    /// The chains, eyes and life of one position, with the keys of `sgfkit inspect`.
    #[pyo3(signature = (r#move = None, *, variation = 0, point = None, effort = 1, rules = None))]
    fn inspect<'py>(
        &self,
        py: Python<'py>,
        r#move: Option<u32>,
        variation: u32,
        point: Option<Place>,
        effort: u32,
        rules: Option<PathBuf>,
    ) -> PyResult<Bound<'py, PyAny>> {
        let size = self.size()?;
        let inspector = Inspector {
            moment: moment(r#move, variation),
            point: point.map(|point| point.on(size)).transpose()?.map(|point| size.vertex(point)),
            effort: Some(NonZeroU32::new(effort).ok_or_else(|| mistake("effort is 1 or more"))?),
            preferences: Preferences { rules: values::rules(rules)?, ..Preferences::default() },
        };
        let game = self.game.clone();
        let found = interruptible(py, move |_| inspector.inspect(&game))?;
        report(py, "Inspection", &found.map_err(|error| self.failure(error))?)
    }

    /// Mends what is certain, with the keys of `sgfkit fix`. The mended record is its `game`.
    fn repair<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        let repair = py.detach(|| self.game.repair()).map_err(|error| self.failure(error))?;
        let found = report(py, "Repair", &repair)?;
        found.setattr("game", self.rewritten(&repair.text)?)?;
        Ok(found)
    }

    /// The game with other values for some fields or properties, as `sgfkit edit` gives it. None removes one.
    #[pyo3(signature = (**values))]
    fn edit(&self, values: Option<Bound<'_, PyDict>>) -> PyResult<Game> {
        let mut editor = Editor::default();
        for (name, value) in values.iter().flatten() {
            let name = name.str()?.to_string();
            let setting = match value.is_none() {
                true => sgfkit::property_named(&name)
                    .and_then(sgfkit::changeable)
                    .map(|name| (name, None)),
                false => sgfkit::setting(&name, &value.str()?.to_string()),
            };
            editor.settings.push(setting.map_err(mistake)?);
        }
        let edited =
            editor.edit(&self.game, Vec::new(), false).map_err(|error| self.failure(error))?;
        let unchanged = || Ok(Game { game: self.game.clone(), encoding: self.encoding.clone() });
        edited.text.map_or_else(unchanged, |text| self.rewritten(&text))
    }

    /// How another record differs from this one, with the keys of `sgfkit compare`.
    fn compare<'py>(&self, py: Python<'py>, other: &Game) -> PyResult<Bound<'py, PyAny>> {
        report(
            py,
            "Difference",
            &self.game.compare(&other.game).map_err(|error| self.failure(error))?,
        )
    }

    /// Each move of a line, with the keys of `sgfkit replay`.
    #[pyo3(signature = (*, variation = 0, rules = None))]
    fn replay<'py>(
        &self,
        py: Python<'py>,
        variation: u32,
        rules: Option<PathBuf>,
    ) -> PyResult<Bound<'py, PyAny>> {
        let (size, rules, mut rows) = (self.size()?, values::rules(rules)?, Vec::new());
        let played = self.game.replay(moment(None, variation), rules.as_ref(), |turn| {
            let position = turn.position();
            rows.push(serde_json::json!({
                "move": turn.number,
                "color": letter(turn.color),
                "point": turn.point.map(|point| size.vertex(point)).or(turn.is_pass.then(|| "pass".to_owned())),
                "captured": Vec::from_iter(turn.captured.iter().map(|&point| size.vertex(point))),
                "captured_by_black": position.captured_by(sgfkit::Color::Black),
                "captured_by_white": position.captured_by(sgfkit::Color::White),
                "illegal": turn.illegal,
                "comment": turn.comment,
            }));
        });
        played.map_err(|error| self.failure(error))?;
        report(py, "Turn", &rows)
    }

    /// The game as `sgfkit convert` writes it: as sgf, json, gtp or katago.
    #[pyo3(signature = (to = "sgf", *, r#move = None, variation = None, as_setup = false, strip_analysis = false))]
    fn convert(
        &self,
        to: &str,
        r#move: Option<u32>,
        variation: Option<u32>,
        as_setup: bool,
        strip_analysis: bool,
    ) -> PyResult<Cow<'_, [u8]>> {
        use sgfkit::{Conversion, Edits, Form, Lines};
        let forms = [Form::Sgf, Form::Json, Form::Gtp, Form::Katago { all_turns: false }];
        let conversion = Conversion {
            form: forms[values::choice("to", to, &["sgf", "json", "gtp", "katago"])?].clone(),
            lines: variation.map_or(Lines::Together, Lines::Only),
            last_move: r#move,
            as_setup,
            edits: Edits { strips_analysis: strip_analysis, ..Edits::default() },
            ..Conversion::default()
        };
        let converted = conversion
            .convert(&self.game, &mut Default::default())
            .map_err(|error| self.failure(error))?;
        if let Some(loss) = converted.losses.iter().find(|loss| loss.is_grave()) {
            return Err(self.failure(sgfkit::Error::Unwritable(format!(
                "it would be changed: {}",
                loss.describe()
            ))));
        }
        Ok(converted.pieces.iter().flat_map(|piece| piece.bytes()).copied().collect())
    }

    /// A picture of the position after a move or at the end, or a figure of these numbered moves.
    #[pyo3(signature = (r#move = None, *, variation = 0, region = None, overlay = None, moves = None))]
    fn svg(
        &self,
        py: Python<'_>,
        r#move: Option<u32>,
        variation: u32,
        region: Option<&str>,
        overlay: Option<&str>,
        moves: Option<(u32, u32)>,
    ) -> PyResult<String> {
        let drawing = pictures::drawing(Wishes {
            moment: moment(r#move, variation),
            region,
            overlay,
            moves,
        })?;
        py.detach(|| drawing.svg(&self.game)).map_err(|error| self.failure(error))
    }

    /// The same as PNG, so many times the size of the SVG.
    #[pyo3(signature = (r#move = None, *, variation = 0, region = None, overlay = None, moves = None, scale = 2.0))]
    #[allow(clippy::too_many_arguments, reason = "they are keywords in Python")]
    fn png(
        &self,
        py: Python<'_>,
        r#move: Option<u32>,
        variation: u32,
        region: Option<&str>,
        overlay: Option<&str>,
        moves: Option<(u32, u32)>,
        scale: f32,
    ) -> PyResult<Cow<'_, [u8]>> {
        if !(0.1..=20.0).contains(&scale) {
            return Err(mistake("scale takes a factor from 0.1 to 20"));
        }
        let drawing = pictures::drawing(Wishes {
            moment: moment(r#move, variation),
            region,
            overlay,
            moves,
        })?;
        Ok(py
            .detach(|| drawing.png(&self.game, scale))
            .map_err(|error| self.failure(error))?
            .into())
    }

    /// A page that steps through the game, or on which its problems can be tried.
    fn player(&self, py: Python<'_>) -> PyResult<String> {
        let page = py.detach(|| {
            sgfkit::Drawing::new().files(
                &self.game,
                sgfkit::Picture::Player,
                sgfkit::Company::Alone,
            )
        });
        Ok(String::from_utf8_lossy(&page.map_err(|error| self.failure(error))?.concat())
            .into_owned())
    }

    /// The game as well-formed SGF, in the charset that it came in. If you named that, `CA` names it too.
    fn to_sgf(&self) -> PyResult<Cow<'_, [u8]>> {
        let text = self.game.to_sgf();
        if self.encoding.is_none() || str::from_utf8(&text).is_ok() {
            return Ok(text.into());
        }
        let mut tree = self.rewritten(&text)?.game.to_tree();
        tree.set(tree.root(), "CA", tree.charset()).map_err(failure)?;
        Ok(tree.to_sgf().into())
    }

    fn _repr_svg_(&self, py: Python<'_>) -> PyResult<String> {
        self.svg(py, None, 0, None, None, None)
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
