use std::collections::BTreeMap;

use anyhow::Result;
use serde::Serialize;
use sgfkit::report::{self, Rows, grouped, path_name, plural, printable};
use sgfkit::{Absorb, Change, Code, Format, Piece, Policy, Repair, Validator, say};

use crate::cli::advice;
use crate::cli::inputs::Inputs;
use crate::cli::options::Global;
use crate::cli::output::Rewriting;
use crate::cli::page::{Page, Status};
use crate::cli::session::{Session, Setup};

#[derive(clap::Args)]
#[command(after_long_help = "\
No file changes unless you give --in-place, -o or --out-dir. Without them, the repaired records go
to standard output, and the list of changes goes to standard error. The exit status is 1 if an
error remains.

Examples:
  sgfkit fix games/ --summary
  sgfkit fix games/ --diff
  sgfkit fix games/ --in-place
  sgfkit fix fox.7z --out-dir repaired/")]
pub struct Args {
    /// Count the repairs by their codes, instead of listing them
    #[arg(long, conflicts_with = "diff")]
    summary: bool,
    #[command(flatten)]
    writing: Rewriting,
    #[command(flatten)]
    inputs: Inputs,
}

sgfkit::totals! {
    struct Totals {
        games_changed: u64,
        changes: u64,
        with_errors: u64,
        /// The changes, and the games that have them.
        by_code: BTreeMap<&'static str, [u64; 2]>,
    }
}

#[derive(Default, Serialize)]
struct CodeRow {
    code: &'static str,
    changes: u64,
    games: u64,
}

impl Totals {
    fn add(&mut self, repair: &Repair) {
        self.games_changed += u64::from(repair.changed);
        self.changes += repair.changes.len() as u64;
        self.with_errors += u64::from(repair.has_errors);
        let mut codes: Vec<_> = repair.changes.iter().map(|change| change.code).collect();
        codes.sort_unstable();
        for same in codes.chunk_by(|a, b| a == b) {
            self.by_code.entry(same[0]).or_default().absorb([same.len() as u64, 1]);
        }
    }

    /// The commonest first.
    fn summary(&self, format: Format) -> String {
        let mut counts =
            Vec::from_iter(self.by_code.iter().map(|(&code, &[changes, games])| CodeRow {
                code,
                changes,
                games,
            }));
        counts.sort_by_key(|row| std::cmp::Reverse(row.changes));
        if format != Format::Text {
            let mut out = report::bare_header(format, &CodeRow::default());
            counts.iter().for_each(|row| report::write_bare(format, row, &mut out));
            return out;
        }
        let mut lines = vec![["changes", "games", "code"].map(String::from).to_vec()];
        lines.extend(counts.iter().map(|row| {
            let about = Code::named(row.code).map_or("", |code| code.about().summary);
            vec![grouped(row.changes), grouped(row.games), row.code.to_owned(), about.to_owned()]
        }));
        report::table(&lines, "rr")
    }
}

pub fn run(args: &Args, global: &Global) -> Result<Status> {
    let (writing, paint, format) = (&args.writing, global.paint(), args.writing.report.format);
    // A summary takes the place of the records on standard output.
    let writes_records = if args.summary { writing.has_target() } else { writing.writes_records() };
    let rows = if args.summary { Rows::default() } else { Rows::new(format, &Repair::default()) };
    let setup = Setup { rows, output: writing.output(), reports_damage: true, ..Setup::default() };
    let validator = || {
        Validator::new().policy(Policy { hide_quirks: format == Format::Text, ..Policy::default() })
    };
    let mut session = Session::open(&setup, &args.inputs, global)?;
    let totals = session.read(validator, |game, validator, page: &mut Page<Totals>| {
        let place = game.place();
        let repair = game
            .repair_with(validator)
            .and_then(|repair| game.check_replaceable(writing.in_place).map(|()| repair));
        let mut repair = repair.inspect_err(|_| page.pieces.push(Piece::missing(place)))?;
        advice::on_findings(&mut repair.findings);
        page.fail_if(if writing.check { repair.changed } else { repair.has_errors });
        page.totals.add(&repair);
        if setup.rows.are_wanted() {
            setup.rows.write(game, &repair, &mut page.out)?;
        } else if writing.diff {
            if repair.changed {
                report::write_patch(game, &repair.text, paint, &mut page.out);
            }
        } else if !writing.check && !args.summary {
            let (list, paint) = writing.log(page, paint);
            for Change { code, message, line, .. } in &repair.changes {
                say!(
                    list,
                    "{}:{line}: fixed[{code}]: {}",
                    path_name(place.path),
                    printable(message)
                );
            }
            repair
                .findings
                .iter()
                .for_each(|finding| report::write_finding(finding, place, paint, list));
        }
        page.pieces
            .extend(writes_records.then(|| Piece::new(place, repair.text).changed(repair.changed)));
        Ok(())
    })?;
    if args.summary {
        session.print(&totals.summary(format));
    }
    let done = if writes_records { "made" } else { "to make" };
    session.remarks.push(match totals.changes {
        0 => "nothing to repair".to_owned(),
        count => format!("{} {done} in {}", plural(count, "repair"), grouped(totals.games_changed)),
    });
    session.remarks.extend(
        (totals.with_errors > 0)
            .then(|| format!("errors remain in {}", grouped(totals.with_errors))),
    );
    session.close()
}
