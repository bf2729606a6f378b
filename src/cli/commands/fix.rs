use anyhow::Result;

use crate::Error;
use crate::batch::sink::{Piece, State};
use crate::check::{self, Policy};
use crate::cli::options::{Global, Inputs};
use crate::cli::output::Destination;
use crate::cli::rewriting::Rewriting;
use crate::cli::task::{Page, Status, Task};
use crate::cli::text::{Paint, grouped, path_name, plural, printable, say};
use crate::cli::{advice, patch, session, snippet};
use crate::formats::InputFormat;
use crate::game::{Game, Place};
use crate::ops::{Change, Repair, Validator};
use crate::sgf::Outline;
use crate::table::{self as rows, Format};

#[derive(clap::Args)]
#[command(after_long_help = "\
Without --in-place, -o or --out-dir no file changes: the repaired records go to standard output
and the list of changes to standard error. The status is 1 if an error remains.

Examples:
  sgfkit fix games/ --diff
  sgfkit fix games/ --in-place
  sgfkit fix fox.7z --out-dir repaired/")]
pub struct Args {
    #[command(flatten)]
    writing: Rewriting,
    #[command(flatten)]
    inputs: Inputs,
}

#[derive(Default)]
struct Totals {
    games_changed: u64,
    changes: u64,
    with_errors: u64,
}

struct Fix<'a> {
    args: &'a Args,
    options: check::Options,
    paint: Paint,
}

pub fn run(args: &Args, global: &Global) -> Result<Status> {
    args.writing.files.one.insist_on_sgf("fix")?;
    let policy =
        Policy { hide_quirks: args.writing.report.format == Format::Text, ..Policy::default() };
    let options = check::Options { policy, ..check::Options::default() };
    session::run(&Fix { args, options, paint: global.paint() }, &args.inputs, global)
}

impl Fix<'_> {
    fn repair(
        &self,
        game: &Game<'_>,
        (validator, outline): &mut (Validator, Outline),
    ) -> Result<Repair, Error> {
        let obstacle = match game.storage.format {
            InputFormat::Sgf if !(game.storage.is_packed && self.args.writing.in_place) => {
                return game.repair_with(validator, outline);
            }
            InputFormat::Sgf => {
                "it is compressed, so it cannot be changed in place; use --out-dir".to_owned()
            }
            other => format!(
                "fix takes only SGF; for {} use `sgfkit convert --normalize`",
                other.name().to_uppercase()
            ),
        };
        Err(Error::Unwritable(obstacle))
    }

    fn list(&self, repair: &Repair, place: Place<'_>, page: &mut Page<Totals>) {
        let (list, paint) = self.args.writing.log(page, self.paint);
        for Change { code, message, line } in &repair.changes {
            say!(list, "{}:{line}: fixed[{code}]: {}", path_name(place.path), printable(message));
        }
        repair.findings.iter().for_each(|finding| snippet::write_line(finding, place, paint, list));
    }
}

impl Task for Fix<'_> {
    type Tools = (Validator, Outline);
    type Totals = Totals;
    type Row = Repair;

    const REPORTS_DAMAGE: bool = true;

    fn tools(&self) -> Self::Tools {
        (Validator::with(self.options.clone()), Outline::default())
    }

    fn format(&self) -> Format {
        self.args.writing.report.format
    }

    fn destination(&self) -> Destination {
        self.args.writing.destination()
    }

    fn game(
        &self,
        game: &Game<'_>,
        tools: &mut Self::Tools,
        page: &mut Page<Totals>,
    ) -> Result<(), Error> {
        let place = game.place();
        let missing = || Piece { state: State::Missing, ..Piece::new(place, Vec::new()) };
        let mut repair = self.repair(game, tools).inspect_err(|_| page.pieces.push(missing()))?;
        advice::on_findings(&mut repair.findings);
        let is_negative = if self.args.writing.check { repair.changed } else { repair.has_errors };
        page.raise(if is_negative { Status::Negative } else { Status::Fine });
        page.totals.games_changed += u64::from(repair.changed);
        page.totals.changes += repair.changes.len() as u64;
        page.totals.with_errors += u64::from(repair.has_errors);
        if self.format() != Format::Text {
            rows::write(self.format(), place, &repair, None, &mut page.out);
        } else if self.args.writing.diff && repair.text != game.tree().source() {
            patch::write(game, &repair.text, self.paint, &mut page.out);
        } else if !self.args.writing.check && !self.args.writing.diff {
            self.list(&repair, place, page);
        }
        if self.args.writing.writes_records() {
            let state = if repair.changed { State::Changed } else { State::Unchanged };
            page.pieces.push(Piece { state, ..Piece::new(place, repair.text) });
        }
        Ok(())
    }

    fn absorb(&self, totals: &mut Totals, page: Totals, _out: &mut Vec<u8>) {
        totals.games_changed += page.games_changed;
        totals.changes += page.changes;
        totals.with_errors += page.with_errors;
    }

    fn finish(&self, totals: Totals, _out: &mut Vec<u8>) -> Vec<String> {
        let is_done = self.args.writing.writes_records();
        let repairs = match totals.changes {
            0 => "nothing to repair".to_owned(),
            count => format!(
                "{} {} in {}",
                plural(count, "repair"),
                if is_done { "made" } else { "to make" },
                grouped(totals.games_changed)
            ),
        };
        let left = (totals.with_errors > 0)
            .then(|| format!("errors remain in {}", grouped(totals.with_errors)));
        [repairs].into_iter().chain(left).collect()
    }
}
