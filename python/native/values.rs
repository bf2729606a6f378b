//! Points, colours, rule sets, reports and errors, on their way to and from Python.

use std::fmt::Display;
use std::path::PathBuf;

use pyo3::exceptions::{PyTypeError, PyValueError};
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use serde::Serialize;
use sgfkit::{Color, Point, Rules, Size};

pyo3::import_exception!(sgfkit._errors, Error);
pyo3::import_exception!(sgfkit._errors, IllegalMove);

/// For a question that this game cannot answer.
pub fn failure(error: impl Display) -> PyErr {
    Error::new_err(error.to_string())
}

/// For an argument that would be wrong with any game.
pub fn mistake(error: impl Display) -> PyErr {
    PyValueError::new_err(error.to_string())
}

pub fn wrong_type(value: &Bound<'_, PyAny>, wanted: &str) -> PyErr {
    PyTypeError::new_err(format!("{value:?} is not {wanted}"))
}

pub fn json(value: &impl Serialize) -> PyResult<String> {
    serde_json::to_string(value).map_err(failure)
}

/// With the keys of its JSON as attributes.
pub fn report<'py>(py: Python<'py>, value: &impl Serialize) -> PyResult<Bound<'py, PyAny>> {
    static PARSE: PyOnceLock<Py<PyAny>> = PyOnceLock::new();
    PARSE.import(py, "sgfkit._reports", "parse")?.call1((json(value)?,))
}

pub fn color(name: &str) -> PyResult<Color> {
    match &*name.to_lowercase() {
        "b" | "black" => Ok(Color::Black),
        "w" | "white" => Ok(Color::White),
        _ => Err(mistake(format!("`{name}` is no colour; give B or W"))),
    }
}

pub fn letter(color: Color) -> &'static str {
    if color == Color::Black { "B" } else { "W" }
}

pub enum Place {
    Name(String),
    /// The row and the column, from the top left, as in an array.
    Indices(i64, i64),
}

impl FromPyObject<'_, '_> for Place {
    type Error = PyErr;

    fn extract(value: Borrowed<'_, '_, PyAny>) -> PyResult<Place> {
        (value.extract().map(Place::Name))
            .or_else(|_| value.extract().map(|[row, column]: [i64; 2]| Place::Indices(row, column)))
            .map_err(|_| wrong_type(&value, "a point such as 'Q16' or (row, column)"))
    }
}

impl Place {
    pub fn on(&self, size: Size) -> PyResult<Point> {
        let (point, name) = match *self {
            Place::Name(ref name) => (size.point(name), name.clone()),
            Place::Indices(row, column) => {
                let indices = u8::try_from(column).ok().zip(row.try_into().ok());
                (indices.and_then(|(x, y)| size.at(x, y)), format!("({row}, {column})"))
            }
        };
        point.ok_or_else(|| mistake(sgfkit::Error::NoSuchPoint(name, size)))
    }
}

/// `None` and "pass" are a pass.
pub fn point_or_pass(place: Option<Place>, size: Size) -> PyResult<Option<Point>> {
    let is_pass =
        |place: &Place| matches!(place, Place::Name(name) if name.eq_ignore_ascii_case("pass"));
    place.filter(|place| !is_pass(place)).map(|place| place.on(size)).transpose()
}

pub enum Lines {
    Square(u32),
    /// The width and the height.
    Rectangle(u32, u32),
}

impl FromPyObject<'_, '_> for Lines {
    type Error = PyErr;

    fn extract(value: Borrowed<'_, '_, PyAny>) -> PyResult<Lines> {
        (value.extract().map(Lines::Square))
            .or_else(|_| value.extract().map(|[x, y]: [u32; 2]| Lines::Rectangle(x, y)))
            .map_err(|_| wrong_type(&value, "a size such as 19 or (width, height)"))
    }
}

impl Lines {
    pub fn size(&self) -> PyResult<Size> {
        let (Lines::Square(width @ height) | Lines::Rectangle(width, height)) = *self;
        Size::new(width, height).ok_or_else(|| mistake("a side has 1 to 52 lines"))
    }
}

/// A preset with any changes, or a rule file.
pub fn rule_set(name: PathBuf) -> PyResult<Rules> {
    if name.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("toml")) {
        let named = |error: &dyn Display| mistake(format!("{}: {error}", name.display()));
        let text = std::fs::read_to_string(&name).map_err(|error| named(&error))?;
        return Rules::from_toml(&text).map_err(|error| named(&error));
    }
    name.to_string_lossy().parse().map_err(mistake)
}

pub fn rules(name: Option<PathBuf>) -> PyResult<Option<Rules>> {
    name.map(rule_set).transpose()
}
