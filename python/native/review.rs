use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use pyo3::prelude::*;
use sgfkit::{Color, KataGoSettings, Preferences};

use crate::game::Game;
use crate::values::{self, interruptible, mistake, report};

/// One KataGo for many games. It starts with the first, and threads may share it. `model` is the
/// file of a net, and `katago` must be on the PATH.
#[pyclass(module = "sgfkit", frozen)]
pub struct Reviewer(Arc<sgfkit::Reviewer>);

#[pymethods]
impl Reviewer {
    #[new]
    #[pyo3(signature = (model, *, visits = 200, rules = None, config = None, timeout = 120.0))]
    pub fn new(
        model: PathBuf,
        visits: u32,
        rules: Option<PathBuf>,
        config: Option<PathBuf>,
        timeout: f64,
    ) -> PyResult<Reviewer> {
        if let Some(path) = config.iter().chain([&model]).find(|path| !path.is_file()) {
            let nets = sgfkit::KataGo::SOURCES[1];
            return Err(mistake(format!(
                "{} is no file; KataGo needs a net, and {nets}",
                path.display()
            )));
        }
        let timeout = Duration::try_from_secs_f64(timeout).map_err(mistake)?;
        let reviewer =
            sgfkit::Reviewer::new(KataGoSettings { model, config, timeout, notify: |_| () });
        let preferences = Preferences { rules: values::rules(rules)?, ..Preferences::default() };
        Ok(Reviewer(Arc::new(reviewer.visits(visits).preferences(preferences))))
    }
}

/// An engine's review of a game.
#[pyclass(module = "sgfkit", frozen)]
pub struct Review {
    review: sgfkit::Review,
    /// The record, with the review written into it.
    #[pyo3(get)]
    game: Py<Game>,
}

impl Review {
    pub fn of(game: Bound<'_, Game>, reviewer: Option<&Reviewer>) -> PyResult<Review> {
        let (py, own) = (game.py(), game.get());
        let stored = own.game.review();
        let is_stale = |it: &&Reviewer| {
            !stored.as_ref().is_ok_and(|review| it.0.would_repeat(&own.game, review))
        };
        let Some(Reviewer(reviewer)) = reviewer.filter(is_stale) else {
            return Ok(Review {
                review: stored.map_err(|error| own.failure(error))?,
                game: game.unbind(),
            });
        };
        let (reviewer, record) = (Arc::clone(reviewer), own.game.clone());
        let made = interruptible(py, move |_| {
            let review = reviewer.review(&record)?;
            Ok((record.with_review(&review)?, review))
        })?;
        let (text, review) = made.map_err(|error| own.failure(error))?;
        Ok(Review { review, game: Py::new(py, own.rewritten(&text)?)? })
    }
}

#[pymethods]
impl Review {
    /// The name of the net's file.
    #[getter]
    fn net(&self) -> &str {
        &self.review.net
    }

    /// Those that confirmed each bad move.
    #[getter]
    fn visits(&self) -> u32 {
        self.review.visits
    }

    /// Its number, if one move decided the game.
    #[getter]
    fn deciding_move(&self) -> Option<u32> {
        self.review.deciding_move().map(|played| played.number)
    }

    /// Black's row and White's, with the keys of `sgfkit review`.
    #[getter]
    fn players<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        let game = &self.game.get().game;
        report(
            py,
            "PlayerReview",
            &[Color::Black, Color::White].map(|side| self.review.player_report(game, side)),
        )
    }

    /// A row for each move, with the keys of `sgfkit review --per-move`.
    #[getter]
    fn moves<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        report(
            py,
            "MoveReview",
            &Vec::from_iter(self.review.moves.iter().map(|played| self.review.move_report(played))),
        )
    }
}
