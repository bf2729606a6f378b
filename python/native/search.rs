use pyo3::prelude::*;

use crate::game::Game;
use crate::values::{self, failure, mistake, report};

/// Looks for one pattern in game after game. The pattern is moves, a diagram or a game's last
/// position, and the options are those of `sgfkit find`.
#[pyclass(module = "sgfkit")]
pub struct Search(sgfkit::Search);

#[derive(FromPyObject)]
enum Wanted<'py> {
    Text(String),
    Game(Bound<'py, Game>),
}

#[pymethods]
impl Search {
    #[new]
    #[pyo3(signature = (pattern, *, swap_colors = false, symmetry = true, variations = false, local = false, to_play = None, moves = None))]
    fn new(
        pattern: Wanted<'_>,
        swap_colors: bool,
        symmetry: bool,
        variations: bool,
        local: bool,
        to_play: Option<&str>,
        moves: Option<(u32, u32)>,
    ) -> PyResult<Search> {
        let pattern = match pattern {
            Wanted::Text(text) => text.parse().map_err(mistake)?,
            Wanted::Game(game) => {
                game.get().game.pattern(Default::default(), None).map_err(failure)?
            }
        };
        let mut search = sgfkit::Search::new(pattern).map_err(mistake)?;
        search = if swap_colors { search.in_both_colors() } else { search };
        search = if symmetry { search } else { search.as_it_lies() };
        search = if variations { search.with_variations() } else { search };
        search = if local { search.local() } else { search };
        search = to_play
            .map(values::color)
            .transpose()?
            .into_iter()
            .fold(search, sgfkit::Search::with_to_play);
        Ok(Search(
            moves.into_iter().fold(search, |search, (first, last)| search.during(first..=last)),
        ))
    }

    /// Each place where the pattern appears in a game.
    fn matches<'py>(&mut self, py: Python<'py>, game: &Game) -> PyResult<Bound<'py, PyAny>> {
        match &self.0.matches(&game.game).map_err(failure)?[..] {
            [] => Ok(pyo3::types::PyList::empty(py).into_any()),
            found => report(py, &found),
        }
    }
}
