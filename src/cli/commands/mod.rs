//! One file for each command.

mod explain;
mod info;
mod render;
mod score;
mod validate;

use anyhow::Result;
use clap::Subcommand;

use super::options::Global;
use super::session::Status;

#[derive(Subcommand)]
pub(super) enum Command {
    /// Check syntax, game information and every move of every variation
    Validate(validate::Args),
    /// Count games under their own rules or others
    Score(score::Args),
    /// Print the facts of each game
    Info(info::Args),
    /// Draw a position
    Render(render::Args),
    /// Explain a finding, or list them all
    Explain(explain::Args),
}

impl Command {
    pub fn run(self, global: &Global) -> Result<Status> {
        match self {
            Command::Validate(args) => validate::run(&args, global),
            Command::Score(args) => score::run(&args, global),
            Command::Info(args) => info::run(&args, global),
            Command::Render(args) => render::run(&args, global),
            Command::Explain(args) => explain::run(&args, global),
        }
    }
}
