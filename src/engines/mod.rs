//! Other programs that are asked about a position.

mod gtp;
mod katago;
mod process;

pub(crate) use katago::{KataGo, KataGoSettings};
pub(crate) use process::{EngineCommand, stop_engines};
