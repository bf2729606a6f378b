//! The native half of the Python package. It uses only the public API of `sgfkit`.

mod board;
mod game;
mod reading;
mod search;
mod tree;
mod values;

use pyo3::prelude::*;

/// Acts as the `sgfkit` command, and gives its exit status.
#[pyfunction]
fn run_command(py: Python<'_>, arguments: Vec<std::ffi::OsString>) -> u8 {
    py.detach(|| sgfkit::run_command(arguments))
}

#[pymodule]
mod _native {
    #[pymodule_export]
    use super::board::Board;
    #[pymodule_export]
    use super::game::{Game, restore_game};
    #[pymodule_export]
    use super::reading::{Packer, Source, Stream};
    #[pymodule_export]
    use super::run_command;
    #[pymodule_export]
    use super::search::Search;
    #[pymodule_export]
    use super::tree::{Node, Tree};

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
    #[pymodule_export]
    const ARRAYS_VERSION: u8 = sgfkit::Arrays::VERSION;
    #[pymodule_export]
    const RULE_NAMES: [&str; 11] = sgfkit::Arrays::RULES;
}
