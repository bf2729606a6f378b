use std::borrow::Cow;

use pyo3::exceptions::PyKeyError;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyString};
use sgfkit::{Color, GameTree, NodeId, Point, Size, Symmetry};

use crate::game::Game;
use crate::values::{self, Lines, Place, failure, letter, mistake};

/// A game that can be edited. What is not changed keeps its bytes.
#[pyclass(module = "sgfkit")]
pub struct Tree(GameTree, Option<String>);

/// A node of a tree. It stays valid through every edit.
#[pyclass(module = "sgfkit", frozen)]
pub struct Node {
    tree: Py<Tree>,
    id: NodeId,
}

fn first_value_class(py: Python<'_>) -> PyResult<Bound<'_, PyAny>> {
    py.import("sgfkit._values")?.getattr("FirstValue")
}

fn texts(values: &Bound<'_, PyAny>) -> PyResult<Vec<String>> {
    if values.is_instance(&first_value_class(values.py())?)? {
        return values.getattr("values")?.extract();
    }
    (values.extract::<String>())
        .or_else(|_| values.extract().map(|number: i64| number.to_string()))
        .or_else(|_| values.extract().map(|number: f64| number.to_string()))
        .map(|text| vec![text])
        .or_else(|_| values.extract())
        .map_err(|_| values::wrong_type(values, "a text, a number or a list of texts"))
}

impl Tree {
    /// `encoding` is the charset that the user says it was in.
    pub fn of(tree: GameTree, encoding: Option<String>) -> Tree {
        Tree(tree, encoding)
    }

    fn size(&self) -> Size {
        self.0.get(self.0.root(), "SZ").unwrap_or(Size::STANDARD)
    }
}

fn nodes(tree: &Bound<'_, Tree>, ids: impl Iterator<Item = NodeId>) -> Vec<Node> {
    ids.map(|id| Node { tree: tree.clone().unbind(), id }).collect()
}

#[pymethods]
impl Tree {
    #[new]
    #[pyo3(signature = (size = Lines::Square(19)), text_signature = "(size=19)")]
    fn new(size: Lines) -> PyResult<Tree> {
        Ok(Tree(GameTree::new(size.size()?), None))
    }

    /// The first node, which holds the header.
    #[getter]
    fn root(this: &Bound<'_, Tree>) -> Node {
        Node { tree: this.clone().unbind(), id: this.borrow().0.root() }
    }

    /// The root, its first child, that node's first child, and so on.
    fn main_line(this: &Bound<'_, Tree>) -> Vec<Node> {
        nodes(this, this.borrow().0.main_line())
    }

    /// Every node, in the order in which they are written.
    fn nodes(this: &Bound<'_, Tree>) -> Vec<Node> {
        nodes(this, this.borrow().0.nodes())
    }

    /// Turns the game clockwise by so many quarters, and then mirrors it left to right if asked.
    #[pyo3(signature = (quarters = 1, *, mirror = false))]
    fn turn(&mut self, quarters: i64, mirror: bool) -> PyResult<()> {
        let turns = (0..quarters.rem_euclid(4)).map(|_| Symmetry::ROTATE_90);
        let changes = turns.chain(mirror.then_some(Symmetry::MIRROR));
        self.0.turn(changes.fold(Symmetry::default(), Symmetry::then)).map_err(failure)
    }

    /// Exchanges Black and White, with the komi and the result.
    fn swap_colors(&mut self) -> PyResult<()> {
        self.0.swap_colors().map_err(failure)
    }

    /// The tree as it is now, to be checked, counted or drawn.
    fn game(&self) -> PyResult<Game> {
        let encoding = self.1.as_ref().map(|_| self.0.charset().to_owned());
        Game::parse(&self.0.to_sgf(), encoding)
    }

    /// In the charset that the game came in, unless new text has moved it to UTF-8.
    fn to_sgf(&self) -> Cow<'_, [u8]> {
        self.0.to_sgf().into()
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<(Bound<'py, PyAny>, (Game,))> {
        Ok((py.get_type::<Game>().getattr("tree")?, (self.game()?,)))
    }

    fn _repr_svg_(&self) -> PyResult<String> {
        sgfkit::Drawing::new().svg(&self.0.as_game()).map_err(failure)
    }
}

impl Node {
    fn at(&self, py: Python<'_>, id: NodeId) -> Node {
        Node { tree: self.tree.clone_ref(py), id }
    }
}

#[pymethods]
impl Node {
    /// None for the root.
    #[getter]
    fn parent(&self, py: Python<'_>) -> Option<Node> {
        self.tree.borrow(py).0.parent(self.id).map(|id| self.at(py, id))
    }

    /// The first continues the line, and the others start variations.
    #[getter]
    fn children(&self, py: Python<'_>) -> Vec<Node> {
        nodes(self.tree.bind(py), self.tree.borrow(py).0.children(self.id))
    }

    /// The colour and the point, which is None for a pass; None if the node has no move.
    #[getter]
    fn r#move(&self, py: Python<'_>) -> Option<(&'static str, Option<String>)> {
        let tree = self.tree.borrow(py);
        [Color::Black, Color::White].map(letter).into_iter().find_map(|name| {
            let point: Option<Point> = tree.0.get(self.id, name)?;
            Some((
                name,
                point
                    .filter(|&point| tree.size().contains(point))
                    .map(|point| tree.size().vertex(point)),
            ))
        })
    }

    /// Every name with its values, decoded and unescaped.
    #[getter]
    fn properties<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyDict>> {
        let (tree, all) = (self.tree.borrow(py), PyDict::new(py));
        for (name, _) in tree.0.properties(self.id) {
            all.set_item(&name, tree.0.get::<Vec<String>>(self.id, &name))?;
        }
        Ok(all)
    }

    /// The first value of a property, or None. Assigning it to a property assigns all the values.
    fn get<'py>(&self, py: Python<'py>, name: &str) -> PyResult<Option<Bound<'py, PyAny>>> {
        let values: Option<Vec<String>> = self.tree.borrow(py).0.get(self.id, name);
        let first = |values: Vec<String>| match &values[..] {
            [only] => Ok(PyString::new(py, only).into_any()),
            _ => first_value_class(py)?.call1((values,)),
        };
        values.map(first).transpose()
    }

    /// The points of a list such as AB, with any rectangles spelt out.
    fn points(&self, py: Python<'_>, name: &str) -> Vec<String> {
        let tree = self.tree.borrow(py);
        let points: Vec<Point> = tree.0.get(self.id, name).unwrap_or_default();
        points
            .into_iter()
            .filter(|&point| tree.size().contains(point))
            .map(|point| tree.size().vertex(point))
            .collect()
    }

    /// Gives a property such as AB these points.
    fn set_points(&self, py: Python<'_>, name: &str, points: Vec<Place>) -> PyResult<()> {
        let mut tree = self.tree.borrow_mut(py);
        let points =
            points.iter().map(|place| place.on(tree.size())).collect::<PyResult<Vec<_>>>()?;
        tree.0.set(self.id, name, points).map_err(mistake)
    }

    fn __getitem__<'py>(&self, py: Python<'py>, name: &str) -> PyResult<Bound<'py, PyAny>> {
        self.get(py, name)?.ok_or_else(|| PyKeyError::new_err(name.to_owned()))
    }

    fn __contains__(&self, py: Python<'_>, name: &str) -> bool {
        self.tree.borrow(py).0.get::<String>(self.id, name).is_some()
    }

    fn __setitem__(&self, py: Python<'_>, name: &str, values: &Bound<'_, PyAny>) -> PyResult<()> {
        let texts = texts(values)?;
        let tree = &mut self.tree.borrow_mut(py).0;
        // Even a `CA` that does not fit the text may stay as it is.
        if tree.get::<Vec<String>>(self.id, name).as_ref() == Some(&texts) {
            return Ok(());
        }
        tree.set(self.id, name, texts).map_err(mistake)
    }

    fn __delitem__(&self, py: Python<'_>, name: &str) -> PyResult<()> {
        let had_it = self.tree.borrow_mut(py).0.remove(self.id, name);
        had_it.then_some(()).ok_or_else(|| PyKeyError::new_err(name.to_owned()))
    }

    /// Adds an empty node as the last child.
    fn add_node(&self, py: Python<'_>) -> Node {
        let id = self.tree.borrow_mut(py).0.add_node(self.id);
        self.at(py, id)
    }

    /// Adds a node with a move as the last child. None is a pass.
    fn add_move(&self, py: Python<'_>, color: &str, point: Option<Place>) -> PyResult<Node> {
        let mut tree = self.tree.borrow_mut(py);
        let point = values::point_or_pass(point, tree.size())?;
        Ok(self.at(py, tree.0.add_move(self.id, values::color(color)?, point)))
    }

    /// Removes the node and all that follows from it.
    fn delete(&self, py: Python<'_>) -> PyResult<()> {
        let tree = &mut self.tree.borrow_mut(py).0;
        if self.id == tree.root() {
            return Err(mistake("the root cannot be deleted"));
        }
        tree.remove_node(self.id);
        Ok(())
    }

    /// Makes the line through this node the main line.
    fn promote(&self, py: Python<'_>) {
        self.tree.borrow_mut(py).0.promote(self.id);
    }

    fn __eq__(&self, other: &Node) -> bool {
        self.tree.is(&other.tree) && self.id == other.id
    }

    fn __hash__(&self) -> u64 {
        std::hash::BuildHasher::hash_one(
            &std::hash::BuildHasherDefault::<std::hash::DefaultHasher>::new(),
            self.id,
        )
    }

    fn __repr__(&self, py: Python<'_>) -> PyResult<String> {
        Ok(format!("<sgfkit.Node {}>", self.properties(py)?))
    }
}
