//! The command line: arguments in, library calls, report out.

mod advice;
mod cataloguing;
mod columns;
mod commands;
mod config;
mod count_totals;
mod counting;
mod delivery;
mod gather;
mod grouping;
mod help;
mod listing;
mod moment;
mod options;
mod outcomes;
mod output;
mod page;
mod patch;
mod pieces;
mod progress;
mod rewriting;
mod rule_table;
mod selection;
mod session;
mod signals;
mod snippet;
mod tabulation;
mod task;
mod text;

use std::ffi::OsString;
use std::io::Write;
use std::process::ExitCode;

use clap::{CommandFactory, FromArgMatches, Parser};

use options::Global;
use task::Status;

const AFTER_HELP: &str = "\
Exit status:
  0  all is well
  1  a negative answer: an error finding, a damaged record, a failed check
  2  wrong usage, or an input or output failure

Examples:
  sgfkit validate games/
  sgfkit score game.sgf
  sgfkit render game.sgf --move 127";

/// Validate, count, repair, convert, search and draw Go game records
#[derive(Parser)]
#[command(name = "sgfkit", version, after_help = AFTER_HELP, max_term_width = 100)]
struct Cli {
    #[command(subcommand)]
    command: commands::Command,
    #[command(flatten)]
    global: Global,
}

/// Reads a text as `sgfkit.toml`, for every command.
#[cfg(any(feature = "fuzz", test))]
pub(crate) fn try_config(text: &str) -> anyhow::Result<Vec<OsString>> {
    config::words_of(text, Cli::command())
}

/// The whole of the `sgfkit` binary. It is not part of the library's API.
pub fn main() -> ExitCode {
    ExitCode::from(run_command(std::env::args_os().skip(1)))
}

/// Acts as the `sgfkit` command with these arguments, and gives its exit status. It is for a
/// launcher, since it takes over the standard streams and signals, and may end the process.
pub fn run_command(arguments: impl IntoIterator<Item = OsString>) -> u8 {
    let words = ["sgfkit".into()].into_iter().chain(arguments).collect();
    let status = run(words).unwrap_or_else(|error| {
        let message = format!("{error:#}");
        let message: Vec<_> = message.lines().map(|line| text::printable(line)).collect();
        // With standard error closed there is nobody left to tell.
        let _ = writeln!(std::io::stderr(), "sgfkit: {}", message.join("\n"));
        Status::Trouble
    });
    status as u8
}

fn run(mut words: Vec<OsString>) -> anyhow::Result<Status> {
    let config = config::add_defaults(&mut words, Cli::command)?;
    let matches = help::with_jobs(Cli::command())
        .mut_subcommands(|command| command.after_help("--help has more options, and examples."))
        .get_matches_from(words);
    let mut cli = Cli::from_arg_matches(&matches).unwrap_or_else(|error| error.exit());
    cli.global.also_read = options::files_read(&matches);
    cli.global.also_read.extend(config.map(crate::batch::Input::Path));
    cli.command.run(&cli.global, Cli::command)
}

#[cfg(test)]
mod tests;
