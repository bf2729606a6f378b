//! The options of the commands that change records where they lie.

use super::options::Report;
use super::output::{Destination, Files};
use super::task::Page;
use super::text::Paint;
use crate::batch::sink::Target;
use crate::table::Format;

#[derive(clap::Args)]
pub struct Rewriting {
    /// Write nothing; the status is 1 if anything would change
    #[arg(long, conflicts_with_all = ["output", "out_dir", "diff"])]
    pub check: bool,
    /// Show the changed lines instead of writing
    #[arg(long, conflicts_with_all = ["output", "out_dir", "format"])]
    pub diff: bool,
    /// Replace each file that changes
    #[arg(long, conflicts_with_all = ["output", "out_dir", "check", "diff"])]
    pub in_place: bool,
    #[command(flatten)]
    pub report: Report,
    #[command(flatten)]
    pub files: Files,
}

impl Rewriting {
    fn has_target(&self) -> bool {
        self.in_place || self.files.are_named()
    }

    fn records_take_stdout(&self) -> bool {
        !(self.has_target() || self.check || self.diff) && self.report.format == Format::Text
    }

    pub fn writes_records(&self) -> bool {
        self.has_target() || self.records_take_stdout()
    }

    pub fn destination(&self) -> Destination {
        let files = self.files.destination("sgf");
        Destination {
            target: files.target.clone().or(self.in_place.then_some(Target::InPlace)),
            ..files
        }
    }

    /// Where the changes are listed: beside the records, never among them.
    pub fn log<'p, T>(&self, page: &'p mut Page<T>, paint: Paint) -> (&'p mut String, Paint) {
        match self.records_take_stdout() {
            true => (&mut page.err, Paint::new(false)),
            false => (&mut page.out, paint),
        }
    }
}
