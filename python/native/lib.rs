//! The native half of the Python package. It uses only the public API of `sgfkit`.

mod board;
#[path = "../../src/cli/mod.rs"]
mod cli;
mod collections;
mod game;
mod loading;
mod pictures;
mod reading;
mod review;
mod search;
mod tables;
mod tree;
mod values;

use pyo3::prelude::*;

/// The system's allocator hands each batch's memory back, and the page faults then halve the speed.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// Acts as the `sgfkit` command, and gives its exit status.
#[pyfunction]
fn run_command(py: Python<'_>, arguments: Vec<std::ffi::OsString>) -> u8 {
    py.detach(|| cli::run_command(arguments))
}

#[pymodule]
mod _native {
    #[pymodule_export]
    use super::board::{Board, restore_board};
    #[pymodule_export]
    use super::collections::{dedupe, merge, openings, sample};
    #[pymodule_export]
    use super::game::{Game, restore_game};
    #[pymodule_export]
    use super::loading::Packer;
    #[pymodule_export]
    use super::reading::{Source, Stream};
    #[pymodule_export]
    use super::review::{Review, Reviewer};
    #[pymodule_export]
    use super::run_command;
    #[pymodule_export]
    use super::search::Search;
    #[pymodule_export]
    use super::tables::{explain, new, rules};
    #[pymodule_export]
    use super::tree::{Node, Tree};

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
    #[pymodule_export]
    const ARRAYS_VERSION: u8 = sgfkit::Arrays::VERSION;
    #[pymodule_export]
    const RULE_NAMES: [&str; 13] = sgfkit::Arrays::RULES;
}
