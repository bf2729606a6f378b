use std::path::PathBuf;
use std::sync::Arc;

use pyo3::prelude::*;
use pyo3::types::{PyByteArray, PyTuple};
use sgfkit::{Color, Drawing, GameTree, Point, Rules, Size};

use crate::game::Game;
use crate::values::{self, IllegalMove, Lines, Place, failure, letter};

/// A board that plays moves and rules on them. It does not insist that the players alternate.
#[pyclass(module = "sgfkit")]
#[derive(Clone)]
pub struct Board {
    /// Python does not align an object as strictly as the board needs.
    board: Box<sgfkit::Board>,
    size: Size,
    /// With `steps`, all that a pickle needs to make it again with its history.
    origin: Arc<Origin>,
    steps: Vec<Step>,
}

/// Of what a pickle holds.
const PICKLE_VERSION: u8 = 1;

struct Origin {
    /// With a move and a variation. Without one the board began empty.
    game: Option<(Py<Game>, Option<u32>, u32)>,
    rules: Option<Rules>,
}

/// `B` or `W` with its point, if it is no pass; `AB`, `AW` and `AE` with theirs; or none for an undo.
type Step = Vec<(String, Option<String>)>;

/// Opens a pickle. Its name and arguments are a stored format.
#[pyfunction]
#[pyo3(name = "_restore_board")]
pub fn restore_board(
    version: u8,
    size: Lines,
    rules: Option<&str>,
    game: Option<(Bound<'_, Game>, Option<u32>, u32)>,
    steps: Vec<Step>,
) -> PyResult<Board> {
    if version != PICKLE_VERSION {
        return Err(failure("the board was pickled by a later sgfkit"));
    }
    let mut board = match (game, rules.map(Rules::from_toml).transpose().map_err(failure)?) {
        (Some((game, number, variation)), rules) => {
            Board::of_game(game, (number, variation), rules)?
        }
        (None, rules) => {
            Board::empty(size.size()?, rules.ok_or_else(|| failure("the pickle has no rules"))?)
        }
    };
    for step in steps {
        let points = |wanted: &str| {
            let named = step.iter().filter(|part| part.0 == wanted);
            Vec::from_iter(named.filter_map(|part| part.1.clone().map(Place::Name)))
        };
        match &step[..] {
            [] => board.undo(),
            [(color, point)] if color.len() == 1 => {
                drop(board.play(color, point.clone().map(Place::Name))?)
            }
            _ => board.set_up(points("AB"), points("AW"), points("AE"))?,
        }
    }
    Ok(board)
}

impl Board {
    fn empty(size: Size, rules: Rules) -> Board {
        let board = Box::new(sgfkit::Board::new(size, &rules));
        Board {
            board,
            size,
            origin: Arc::new(Origin { game: None, rules: Some(rules) }),
            steps: Vec::new(),
        }
    }

    pub fn of_game(
        game: Bound<'_, Game>,
        (number, variation): (Option<u32>, u32),
        rules: Option<Rules>,
    ) -> PyResult<Board> {
        let own = game.get();
        let board = own.game.board_at(values::moment(number, variation), rules.as_ref());
        let (board, size) = (Box::new(board.map_err(|error| own.failure(error))?), own.size()?);
        let origin = Arc::new(Origin { game: Some((game.unbind(), number, variation)), rules });
        Ok(Board { board, size, origin, steps: Vec::new() })
    }

    fn tree(&self) -> PyResult<GameTree> {
        let (mut tree, position) = (GameTree::new(self.size), self.board.position());
        for (name, color) in [("AB", Color::Black), ("AW", Color::White)] {
            let stones: Vec<Point> =
                self.size.points().filter(|&point| position.stone(point) == Some(color)).collect();
            tree.set(tree.root(), name, stones).map_err(failure)?;
        }
        Ok(tree)
    }

    fn drawing() -> Drawing {
        Drawing::new().region(sgfkit::Region::Whole).without_heading().caption("")
    }
}

#[pymethods]
impl Board {
    #[new]
    #[pyo3(signature = (size = Lines::Square(19), rules = "japanese".into()), text_signature = "(size=19, rules='japanese')")]
    fn new(size: Lines, rules: PathBuf) -> PyResult<Board> {
        Ok(Board::empty(size.size()?, values::rule_set(rules)?))
    }

    /// The width and the height.
    #[getter]
    fn size(&self) -> (u8, u8) {
        (self.size.width(), self.size.height())
    }

    /// Plays a move, and returns the stones that it takes off. None is a pass. An illegal move
    /// raises IllegalMove, and changes nothing.
    fn play(&mut self, color: &str, point: Option<Place>) -> PyResult<Vec<String>> {
        let (color, point, size) =
            (values::color(color)?, values::point_or_pass(point, self.size)?, self.size);
        let played = match point {
            Some(point) => self.board.play(color, point),
            None => self.board.pass(color).map(|()| Vec::new()),
        };
        let captured = played.map_err(|violation| {
            let name = point.map_or("pass".to_owned(), |point| size.vertex(point));
            IllegalMove::new_err(format!("{color} {name} {violation}"))
        })?;
        self.steps.push(vec![(letter(color).to_owned(), point.map(|point| size.vertex(point)))]);
        Ok(captured.into_iter().map(|stone| size.vertex(stone)).collect())
    }

    /// Whether the rules allow the move.
    fn is_legal(&mut self, color: &str, point: Option<Place>) -> PyResult<bool> {
        let color = values::color(color)?;
        Ok(match values::point_or_pass(point, self.size)? {
            Some(point) => self.board.is_legal(color, point),
            None => self.board.pass(color).map(|()| self.board.undo()).is_ok(),
        })
    }

    /// Puts down or takes off stones without capturing.
    #[pyo3(signature = (black = Vec::new(), white = Vec::new(), empty = Vec::new()), text_signature = "($self, black=(), white=(), empty=())")]
    fn set_up(&mut self, black: Vec<Place>, white: Vec<Place>, empty: Vec<Place>) -> PyResult<()> {
        let mut stones = Vec::new();
        for (places, stone) in
            [(black, Some(Color::Black)), (white, Some(Color::White)), (empty, None)]
        {
            for place in places {
                stones.push((place.on(self.size)?, stone));
            }
        }
        let name = |stone: Option<Color>| format!("A{}", stone.map_or("E", letter));
        let step =
            stones.iter().map(|&(point, stone)| (name(stone), Some(self.size.vertex(point))));
        // An empty step would be an undo.
        self.steps.push(step.chain([("AE".to_owned(), None)]).collect());
        self.board.set_up(stones);
        Ok(())
    }

    /// Takes back the last move or setup, if there is one.
    fn undo(&mut self) {
        self.board.undo();
        if self.steps.pop_if(|last| !last.is_empty()).is_none() {
            self.steps.push(Step::new());
        }
    }

    /// Another board with the same history, to branch from.
    fn copy(&self) -> Board {
        self.clone()
    }

    fn __copy__(&self) -> Board {
        self.clone()
    }

    fn __deepcopy__(&self, _memo: &Bound<'_, PyAny>) -> Board {
        self.clone()
    }

    fn __reduce__<'py>(
        &self,
        py: Python<'py>,
    ) -> PyResult<(Bound<'py, PyAny>, Bound<'py, PyTuple>)> {
        let Origin { game, rules } = &*self.origin;
        let game = game.as_ref().map(|(game, number, variation)| (game, number, variation));
        let state =
            (PICKLE_VERSION, self.size(), rules.as_ref().map(Rules::to_toml), game, &self.steps);
        Ok((py.import("sgfkit._native")?.getattr("_restore_board")?, state.into_pyobject(py)?))
    }

    /// Where a ko may not be retaken at once.
    #[getter]
    fn ko(&self) -> Option<String> {
        self.board.ko_point().map(|point| self.size.vertex(point))
    }

    /// The stones that a player has captured.
    fn captured_by(&self, color: &str) -> PyResult<u32> {
        Ok(self.board.position().captured_by(values::color(color)?))
    }

    fn __getitem__(&self, point: Place) -> PyResult<Option<&'static str>> {
        Ok(self.board.stone(point.on(self.size)?).map(letter))
    }

    /// An int8 array, from the top left: 1 is Black, -1 White and 0 empty.
    fn to_numpy<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        let sign = |point| {
            self.board
                .stone(point)
                .map_or(0, |color| if color == Color::Black { 1 } else { u8::MAX })
        };
        let bytes = PyByteArray::new(py, &self.size.points().map(sign).collect::<Vec<_>>());
        py.import("numpy")?
            .call_method1("ndarray", ((self.size.height(), self.size.width()), "i1", bytes))
    }

    fn __str__(&self) -> PyResult<String> {
        Board::drawing().text(&self.tree()?.as_game()).map_err(failure)
    }

    fn __repr__(&self) -> String {
        format!("<sgfkit.Board {} after {} moves>", self.size, self.board.position().moves())
    }

    fn _repr_svg_(&self) -> PyResult<String> {
        Board::drawing().svg(&self.tree()?.as_game()).map_err(failure)
    }
}
