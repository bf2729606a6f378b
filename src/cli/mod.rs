//! The command line: arguments in, library calls, report out.

mod advice;
mod commands;
mod config;
mod counting;
pub mod help;
mod inputs;
mod katago;
mod options;
mod output;
mod page;
mod progress;
mod session;
mod signals;
mod system;

use std::ffi::OsString;
use std::io::Write;

use clap::{CommandFactory, FromArgMatches, Parser};
use sgfkit::report::printable;

use options::Global;
use page::Status;

pub const AFTER_HELP: &str = "\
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
pub struct Cli {
    #[command(subcommand)]
    command: commands::Command,
    #[command(flatten)]
    global: Global,
}

/// Acts as the `sgfkit` command with these arguments, and gives its exit status. It takes over the
/// standard streams and signals, and may end the process.
pub fn run_command(arguments: impl IntoIterator<Item = OsString>) -> u8 {
    let words = ["sgfkit".into()].into_iter().chain(arguments).collect();
    let status = with_room(|| run(words)).unwrap_or_else(|error| {
        let message = advice::on_failure(&error);
        let message: Vec<_> = message.lines().map(printable).collect();
        // With standard error closed there is nobody left to tell.
        let _ = writeln!(std::io::stderr(), "sgfkit: {}", message.join("\n"));
        Status::Trouble
    });
    status as u8
}

/// Windows gives the main thread an eighth of the stack that other systems do.
fn with_room<T: Send>(work: impl FnOnce() -> anyhow::Result<T> + Send) -> anyhow::Result<T> {
    if !cfg!(windows) {
        return work();
    }
    std::thread::scope(|scope| {
        let thread = std::thread::Builder::new().stack_size(8 << 20).spawn_scoped(scope, work)?;
        thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    })
}

fn run(mut words: Vec<OsString>) -> anyhow::Result<Status> {
    let config = config::add_defaults(&mut words, Cli::command)?;
    let matches = help::with_jobs(Cli::command())
        .mut_subcommands(|command| command.after_help("--help has more options, and examples."))
        .get_matches_from(words);
    let mut cli = Cli::from_arg_matches(&matches).unwrap_or_else(|error| error.exit());
    cli.global.also_read = options::files_read(&matches);
    cli.global.also_read.extend(config);
    if let Some(format) = options::report_format(&matches) {
        // A report that cannot be written says so itself.
        let _ = std::io::stdout().write_all(cli.global.table_mark(format).as_bytes());
    }
    cli.command.run(&cli.global, Cli::command)
}
