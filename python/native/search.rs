use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::game::Game;
use crate::values::{self, failure, mistake, report};

/// Looks for one pattern in game after game. The pattern is moves, a diagram or a game's last
/// position, and the options are those of `sgfkit find`.
#[pyclass(module = "sgfkit")]
pub struct Search {
    // Python does not align an object as strictly as its board needs.
    search: Box<sgfkit::Search>,
    /// As it was made, for a pickle.
    pattern: Py<PyAny>,
    options: Py<PyDict>,
}

#[derive(FromPyObject)]
enum Wanted<'py> {
    Text(String),
    Game(Bound<'py, Game>),
}

#[pymethods]
impl Search {
    #[new]
    #[pyo3(signature = (pattern, *, region = None, swap_colors = false, symmetry = true, variations = false, local = false, to_play = None, moves = None))]
    #[allow(clippy::too_many_arguments, reason = "they are keywords in Python")]
    fn new(
        pattern: Bound<'_, PyAny>,
        region: Option<&str>,
        swap_colors: bool,
        symmetry: bool,
        variations: bool,
        local: bool,
        to_play: Option<&str>,
        moves: Option<(u32, u32)>,
    ) -> PyResult<Search> {
        let (given, options) = (pattern.clone().unbind(), PyDict::new(pattern.py()));
        let flags = [
            ("swap_colors", swap_colors),
            ("symmetry", symmetry),
            ("variations", variations),
            ("local", local),
        ];
        flags.into_iter().try_for_each(|(name, flag)| options.set_item(name, flag))?;
        [("region", region), ("to_play", to_play)]
            .into_iter()
            .try_for_each(|(name, text)| options.set_item(name, text))?;
        options.set_item("moves", moves)?;
        let region = region.map(values::region).transpose()?;
        let pattern = match pattern.extract::<Wanted<'_>>()? {
            Wanted::Text(text) if sgfkit::Pattern::is_moves(&text) => {
                let (size, region) = (sgfkit::Size::STANDARD, region.unwrap_or_default());
                sgfkit::Pattern::of_moves(&text, size, None, &region).map_err(mistake)?
            }
            Wanted::Text(text) => text.parse().map_err(mistake)?,
            Wanted::Game(game) => {
                game.get().game.pattern(Default::default(), region.as_ref()).map_err(failure)?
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
        search =
            moves.into_iter().fold(search, |search, (first, last)| search.during(first..=last));
        Ok(Search { search: Box::new(search), pattern: given, options: options.unbind() })
    }

    fn __getnewargs_ex__(&self) -> ((&Py<PyAny>,), &Py<PyDict>) {
        ((&self.pattern,), &self.options)
    }

    /// Each place where the pattern appears in a game.
    fn matches<'py>(&mut self, py: Python<'py>, game: &Game) -> PyResult<Bound<'py, PyAny>> {
        match &self.search.matches(&game.game).map_err(failure)?[..] {
            [] => Ok(pyo3::types::PyList::empty(py).into_any()),
            found => report(py, "Match", &found),
        }
    }
}
