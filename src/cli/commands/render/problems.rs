//! `--problems`: one sheet, or one page to try, from all the input.

use std::num::NonZeroU32;
use std::ops::RangeInclusive;

use anyhow::{Result, ensure};
use sgfkit::report::{grouped, plural};
use sgfkit::{Book, Color, ProblemChoice};

use crate::cli::options;

#[derive(clap::Args)]
pub struct Options {
    /// Make a sheet of problems and answers; with --to player, a page to try
    #[arg(long, conflicts_with_all = ["moves", "per_figure", "caption"])]
    problems: bool,
    /// Make the problems from the mistakes that `review` has found
    #[arg(long, conflicts_with_all = ["move_number", "variation", "solve", "to_play"])]
    mistakes: bool,
    /// Only these of the problems: 1-6, or 101-
    #[arg(long, value_name = "A-B", value_parser = options::moves, hide_short_help = true)]
    numbers: Option<RangeInclusive<u32>>,
    /// Who plays in a problem that does not say [default: black]
    #[arg(long, value_name = "PLAYER", value_parser = options::player, hide_short_help = true)]
    to_play: Option<Color>,
    /// Let the solver answer the problems that have no answer; on a page it also refutes wrong moves
    #[arg(long, hide_short_help = true)]
    solve: bool,
}

impl Options {
    /// Whether every record is to be taken as a problem. With `to_try`, the options for problems say so too.
    pub fn is_book(&self, to_try: bool) -> Result<bool> {
        let options = [
            (self.mistakes, "--mistakes"),
            (self.numbers.is_some(), "--numbers"),
            (self.to_play.is_some(), "--to-play"),
            (self.solve, "--solve"),
        ];
        let given = options.into_iter().find(|option| option.0).map(|option| option.1);
        ensure!(
            self.problems || to_try || given.is_none(),
            "{} goes with --problems",
            given.unwrap_or_default()
        );
        Ok(self.problems || given.is_some())
    }

    pub fn choice(&self, to_try: bool, effort: Option<NonZeroU32>) -> ProblemChoice {
        ProblemChoice {
            numbers: self.numbers.clone().unwrap_or(1..=u32::MAX),
            to_play: self.to_play,
            solving: self.solve.then_some(effort.unwrap_or(NonZeroU32::MIN)),
            from_mistakes: self.mistakes,
            to_try,
        }
    }

    /// For the closing summary. Fails if the book is empty.
    pub fn remarks(&self, book: &Book) -> Result<Vec<String>> {
        let (problems, unanswered) = (book.problems() as u64, book.unanswered.len() as u64);
        ensure!(
            book.seen > 0 || !self.mistakes,
            "no mistake was found; one is a move of a reviewed game that loses 4 points or more"
        );
        ensure!(book.seen > 0, "no problem was found; --move N makes one of a game's position");
        ensure!(
            problems > 0,
            "--numbers: the input has only {}",
            plural(book.seen.into(), "problem")
        );
        let advice = if self.solve { "--effort reads further" } else { "--solve asks the solver" };
        let mut remarks = vec![plural(problems, "problem")];
        remarks.extend(
            (book.assumed > 0)
                .then(|| grouped(book.assumed) + " not saying who plays (--to-play says it)"),
        );
        remarks.extend(
            (unanswered > 0)
                .then(|| format!("{} without an answer ({advice})", grouped(unanswered))),
        );
        Ok(remarks)
    }
}
