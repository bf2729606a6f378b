//! Points, colours, rule sets, reports and errors, on their way to and from Python.

use std::fmt::Display;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use serde::Serialize;
use sgfkit::{Color, Moment, Point, Points, Rules, Size};

pyo3::import_exception!(sgfkit._errors, Error);
pyo3::import_exception!(sgfkit._errors, BadArgument);
pyo3::import_exception!(sgfkit._errors, EngineError);
pyo3::import_exception!(sgfkit._errors, IllegalMove);
pyo3::import_exception!(sgfkit._errors, NoReview);
pyo3::import_exception!(sgfkit._errors, WriteError);

/// For a question that this game cannot answer.
pub fn failure(error: impl Display) -> PyErr {
    Error::new_err(error.to_string())
}

/// For an argument that would be wrong with any game.
pub fn mistake(error: impl Display) -> PyErr {
    BadArgument::new_err(error.to_string())
}

/// The exception for an error of the library, with `place` before its words.
pub fn exception(place: &str, error: &sgfkit::Error) -> PyErr {
    use sgfkit::Error::{
        BadValue, Engine, EngineRefusal, EngineTimeout, NoSuchCharset, NoSuchField,
    };
    let words = format!("{place}{error}");
    match error {
        Engine(_) | EngineRefusal(_) | EngineTimeout(_) => EngineError::new_err(words),
        sgfkit::Error::NoReview(_) => NoReview::new_err(words),
        BadValue(_) | NoSuchField(_) | NoSuchCharset(_) => mistake(words),
        _ => failure(words),
    }
}

pub fn wrong_type(value: &Bound<'_, PyAny>, wanted: &str) -> PyErr {
    PyTypeError::new_err(format!("{value:?} is not {wanted}"))
}

pub fn json(value: &impl Serialize) -> PyResult<String> {
    serde_json::to_string(value).map_err(failure)
}

/// As this class of `sgfkit.reports`, or as a list of them.
pub fn report<'py>(
    py: Python<'py>,
    class: &str,
    value: &impl Serialize,
) -> PyResult<Bound<'py, PyAny>> {
    report_of_json(py, class, &json(value)?)
}

pub fn report_of_json<'py>(
    py: Python<'py>,
    class: &str,
    json: &str,
) -> PyResult<Bound<'py, PyAny>> {
    static PARSE: PyOnceLock<Py<PyAny>> = PyOnceLock::new();
    PARSE.import(py, "sgfkit.reports", "_parse")?.call1((class, json))
}

/// The place of a name among those that an argument takes.
pub fn choice(argument: &str, name: &str, names: &[&str]) -> PyResult<usize> {
    let found = names.iter().position(|known| *known == name);
    found.ok_or_else(|| {
        mistake(format!("{argument} is one of {}, and not `{name}`", names.join(", ")))
    })
}

pub fn komi(points: f64) -> PyResult<Points> {
    let hundredths = Some(points * 100.0).filter(|hundredths| hundredths.abs() < 1e8);
    Ok(
        Points::from_hundredths(
            hundredths.ok_or_else(|| mistake("that is no komi"))?.round() as i32
        ),
    )
}

pub fn moment(number: Option<u32>, variation: u32) -> Moment {
    number.map_or(Moment::default(), Moment::after_move).in_variation(variation)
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
        return Rules::from_file(&name)
            .map_err(|why| mistake(format!("{}: {why}", name.display())));
    }
    name.to_string_lossy().parse().map_err(mistake)
}

pub fn rules(name: Option<PathBuf>) -> PyResult<Option<Rules>> {
    name.map(rule_set).transpose()
}

/// How long Ctrl-C may have to wait.
pub const SIGNAL_DELAY: Duration = Duration::from_millis(50);

/// Does slow work on another thread, without the GIL. At Ctrl-C its flag is set, and it is left to end.
pub fn interruptible<T: Send + 'static>(
    py: Python<'_>,
    work: impl FnOnce(&AtomicBool) -> T + Send + 'static,
) -> PyResult<T> {
    let ((sender, receiver), is_stopped) = (mpsc::channel(), Arc::new(AtomicBool::new(false)));
    let flag = Arc::clone(&is_stopped);
    std::thread::spawn(move || sender.send(work(&flag)).is_ok());
    py.detach(move || {
        loop {
            match receiver.recv_timeout(SIGNAL_DELAY) {
                Ok(done) => return Ok(done),
                Err(RecvTimeoutError::Disconnected) => {
                    return Err(failure(sgfkit::Error::Internal));
                }
                Err(RecvTimeoutError::Timeout) => {}
            }
            if let Err(signal) = Python::attach(|py| py.check_signals()) {
                is_stopped.store(true, Ordering::Relaxed);
                // Work that heeds the flag takes its unfinished files back before Python may exit.
                let _ = receiver.recv_timeout(4 * SIGNAL_DELAY);
                return Err(signal);
            }
        }
    })
}

pub fn region(name: &str) -> PyResult<sgfkit::Region> {
    sgfkit::Region::parse(name).ok_or_else(|| mistake(format!("`{name}` is no region")))
}
