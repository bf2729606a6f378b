use std::path::PathBuf;

use pyo3::prelude::*;
use pyo3::types::PyByteArray;
use sgfkit::{Color, Drawing, GameTree, Point, Size};

use crate::values::{self, IllegalMove, Lines, Place, failure, letter};

/// A board that plays moves and rules on them. It does not insist that the players alternate.
#[pyclass(module = "sgfkit")]
#[derive(Clone)]
pub struct Board {
    board: sgfkit::Board,
    size: Size,
}

impl Board {
    pub fn of(board: sgfkit::Board, size: Size) -> Board {
        Board { board, size }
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
        let size = size.size()?;
        Ok(Board::of(sgfkit::Board::new(size, &values::rule_set(rules)?), size))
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
        self.board.set_up(stones);
        Ok(())
    }

    /// Takes back the last move or setup, if there is one.
    fn undo(&mut self) {
        self.board.undo();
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
