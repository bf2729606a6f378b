//! One file for each command.

mod compare;
mod completions;
mod convert;
mod dedupe;
mod diff;
mod edit;
mod explain;
mod find;
mod fix;
mod info;
mod inspect;
mod merge;
mod new;
mod openings;
mod render;
mod replay;
mod review;
mod rules;
mod sample;
mod score;
mod validate;

use anyhow::Result;
use clap::Subcommand;

use super::options::Global;
use super::page::Status;

#[derive(Subcommand)]
pub(super) enum Command {
    /// Check syntax, game information and every move of every variation
    Validate(validate::Args),
    /// Count games under their own rules or others
    Score(score::Args),
    /// Show what changes between rule sets: legality, margin, winner, and why
    Diff(diff::Args),
    /// Have KataGo go over games, write what it finds into them, and show the worst moves
    Review(review::Args),
    /// Write records in another form, and reshape them
    Convert(convert::Args),
    /// Repair what is certain, and list the rest
    Fix(fix::Args),
    /// Change game information, by hand or from a table
    Edit(edit::Args),
    /// Print the facts of each game
    Info(info::Args),
    /// Show the chains, liberties, eyes and life of one position
    Inspect(inspect::Args),
    /// Draw positions, figures and problem sheets, or a page or GIF that plays
    Render(render::Args),
    /// Step through a game in the terminal
    Replay(replay::Args),
    /// Search games for a position or a pattern
    Find(find::Args),
    /// Build the tree of the openings, or of the play in a corner
    Openings(openings::Args),
    /// Group the copies of each game
    Dedupe(dedupe::Args),
    /// Take new games, and what their copies add, into a collection
    Merge(merge::Args),
    /// Shuffle games, take some, or split them into parts that share no copy
    Sample(sample::Args),
    /// Tell two records apart
    Compare(compare::Args),
    /// Compare the rule sets, or print one as a file
    Rules(rules::Args),
    /// Write a starting record for a rule set, size and handicap
    New(new::Args),
    /// Explain a finding, or list them all
    Explain(explain::Args),
    /// Print the completions for a shell
    Completions(completions::Args),
}

impl Command {
    pub fn run(self, global: &Global, definition: fn() -> clap::Command) -> Result<Status> {
        match self {
            Command::Validate(args) => validate::run(&args, global),
            Command::Score(args) => score::run(&args, global),
            Command::Diff(args) => diff::run(&args, global),
            Command::Review(args) => review::run(&args, global),
            Command::Convert(args) => convert::run(&args, global),
            Command::Fix(args) => fix::run(&args, global),
            Command::Edit(args) => edit::run(&args, global),
            Command::Replay(args) => replay::run(&args, global),
            Command::Find(args) => find::run(&args, global),
            Command::Openings(args) => openings::run(&args, global),
            Command::Sample(args) => sample::run(&args, global),
            Command::Dedupe(args) => dedupe::run(&args, global),
            Command::Merge(args) => merge::run(&args, global),
            Command::Compare(args) => compare::run(&args, global),
            Command::Completions(args) => completions::run(&args, definition()),
            Command::Rules(args) => rules::run(&args),
            Command::New(args) => new::run(&args, global),
            Command::Info(args) => info::run(&args, global),
            Command::Inspect(args) => inspect::run(&args, global),
            Command::Render(args) => render::run(&args, global),
            Command::Explain(args) => explain::run(&args, global),
        }
    }
}
