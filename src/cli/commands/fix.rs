use anyhow::Result;
use serde::Serialize;

use crate::batch::Entry;
use crate::batch::sink::{Piece, State, Target};
use crate::check::{self, Code, Findings, Policy};
use crate::cli::finding_row::FindingRow;
use crate::cli::options::{Format, Global, Inputs, Report};
use crate::cli::output::{Destination, Files};
use crate::cli::rows;
use crate::cli::session;
use crate::cli::task::{Page, Status, Task};
use crate::cli::text::{Paint, grouped, path_name, plural, printable, say};
use crate::formats::Form;
use crate::repair::{self, Change, Charsets};
use crate::scoring::Scorer;
use crate::sgf::{Outline, Tree};

#[derive(clap::Args)]
#[command(after_long_help = "\
Without --in-place, -o or --out-dir no file changes: the repaired records go to standard output
and the list of changes to standard error. The status is 1 if an error remains.

Examples:
  sgfkit fix games/ --diff
  sgfkit fix games/ --in-place
  sgfkit fix fox.7z --out-dir repaired/")]
pub struct Args {
    /// Write nothing; the status is 1 if there is anything to repair
    #[arg(long, conflicts_with_all = ["output", "out_dir", "diff"])]
    check: bool,
    /// Show the changed lines instead of writing
    #[arg(long, conflicts_with_all = ["output", "out_dir", "format"])]
    diff: bool,
    /// Replace each file that needs repair
    #[arg(long, conflicts_with_all = ["output", "out_dir", "check", "diff"])]
    in_place: bool,
    #[command(flatten)]
    report: Report,
    #[command(flatten)]
    files: Files,
    #[command(flatten)]
    inputs: Inputs,
}

#[derive(Default, Serialize)]
struct Row {
    changed: bool,
    changes: Vec<ChangeRow>,
    /// Those that remain.
    findings: Vec<FindingRow>,
}

#[derive(Serialize)]
struct ChangeRow {
    code: &'static str,
    message: String,
    line: u64,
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
    let policy = Policy { hide_quirks: args.report.format == Format::Text, ..Policy::default() };
    let options = check::Options { policy, ..check::Options::default() };
    session::run(&Fix { args, options, paint: global.paint() }, &args.inputs, global)
}

impl Fix<'_> {
    fn has_target(&self) -> bool {
        self.args.in_place || self.args.files.are_named()
    }

    fn records_take_stdout(&self) -> bool {
        !(self.has_target() || self.args.check || self.args.diff) && self.format() == Format::Text
    }

    fn obstacle(&self, entry: &Entry<'_>) -> Option<String> {
        let packaging = entry.packaging;
        match packaging.transcoded {
            _ if packaging.form != Form::Sgf => Some(format!(
                "fix takes only SGF; for {} use `sgfkit convert --normalize`",
                packaging.form.name().to_uppercase()
            )),
            _ if packaging.is_packed && self.args.in_place => {
                Some("it is compressed, so it cannot be changed in place; use --out-dir".to_owned())
            }
            Some(encoding) if entry.lost_characters() => Some(format!(
                "its {} text is damaged, and a rewrite would lose bytes",
                encoding.name()
            )),
            _ => None,
        }
    }

    fn show_diff(&self, entry: &Entry<'_>, new: &[u8], out: &mut String) {
        use similar::{Algorithm, ChangeTag, capture_diff_slices, group_diff_ops};
        let [old, new] = [entry.tree.source(), new]
            .map(|text| text.split_inclusive(|&byte| byte == b'\n').collect::<Vec<_>>());
        let name = path_name(entry.place.path);
        say!(out, "{}", self.paint.bold(format!("--- {0}\n+++ {0}", name)));
        // Repairs leave the lines where they are, and a search for moved ones can be quadratic.
        let operations = match old.len() == new.len() {
            true => (0..old.len()).map(|at| line_by_line(at, old[at] == new[at])).collect(),
            false => capture_diff_slices(Algorithm::Patience, &old, &new),
        };
        for hunk in group_diff_ops(operations, 0) {
            let lines: Vec<_> =
                hunk.iter().flat_map(|operation| operation.iter_changes(&old, &new)).collect();
            let count = |tag| lines.iter().filter(|line| line.tag() != tag).count();
            let first = entry.place.origin.line as usize;
            let (from, to) = (first + hunk[0].old_range().start, first + hunk[0].new_range().start);
            say!(
                out,
                "{}",
                self.paint.margin(format!(
                    "@@ -{from},{} +{to},{} @@",
                    count(ChangeTag::Insert),
                    count(ChangeTag::Delete)
                ))
            );
            for line in lines {
                say!(
                    out,
                    "{}{}",
                    line.tag(),
                    printable(&String::from_utf8_lossy(line.value().trim_ascii_end()))
                );
            }
        }
    }
}

fn line_by_line(at: usize, is_equal: bool) -> similar::DiffOp {
    match is_equal {
        true => similar::DiffOp::Equal { old_index: at, new_index: at, len: 1 },
        false => similar::DiffOp::Replace { old_index: at, old_len: 1, new_index: at, new_len: 1 },
    }
}

impl Task for Fix<'_> {
    type Scratch = (Scorer, Outline);
    type Totals = Totals;
    type Row = Row;

    fn format(&self) -> Format {
        self.args.report.format
    }

    fn destination(&self) -> Destination {
        let files = self.args.files.destination("sgf");
        Destination {
            target: files.target.clone().or(self.args.in_place.then_some(Target::InPlace)),
            ..files
        }
    }

    fn game(
        &self,
        entry: &Entry<'_>,
        (scorer, outline): &mut Self::Scratch,
        page: &mut Page<Totals>,
    ) {
        let place = entry.place;
        if let Some(reason) = self.obstacle(entry) {
            page.pieces.push(Piece { state: State::Missing, ..Piece::new(place, Vec::new()) });
            return self.refuse(place, &reason, Status::Negative, page);
        }
        let charsets =
            Charsets { given: self.args.inputs.encoding, transcoded: entry.packaging.transcoded };
        // Any edit could tip the reading of the trees after it.
        let is_unclear = entry.neighbours.has_unclear_end;
        let repair::Repaired { text, mut changes } =
            if is_unclear { Default::default() } else { repair::repair(entry.tree, charsets) };
        if let Some(encoding) = charsets.transcoded {
            let message = format!("wrote the {} text in UTF-8", encoding.name());
            changes.insert(0, Change { code: Code::WrongCharset, message, line: 1 });
        }
        let tree: Tree<'_> = text
            .as_ref()
            .and_then(|text| outline.parse(text, charsets.in_force()).ok())
            .unwrap_or(entry.tree);
        let mut findings = Findings::new(&self.options.policy);
        check::game(tree, &self.options, scorer, &mut findings);
        if is_unclear {
            check::unclear_end(tree, &mut findings);
        }
        let (changed, has_errors) = (!changes.is_empty(), findings.has_errors());
        let is_negative = if self.args.check { changed } else { has_errors };
        if is_negative {
            page.raise(Status::Negative);
        }
        page.totals.games_changed += u64::from(changed);
        page.totals.changes += changes.len() as u64;
        page.totals.with_errors += u64::from(has_errors);
        if self.has_target() || self.records_take_stdout() {
            let state = if changed { State::Changed } else { State::Unchanged };
            page.pieces.push(Piece { state, ..Piece::new(place, tree.source().to_vec()) });
        }
        let change_row = |change: Change| ChangeRow {
            code: change.code.name(),
            message: change.message,
            line: place.origin.line + change.line - 1,
        };
        let findings = FindingRow::locate(findings.finish().0, tree, place.origin)
            .map(|(finding, at)| FindingRow::new(finding, at));
        let row = Row {
            changed,
            changes: changes.into_iter().map(change_row).collect(),
            findings: findings.collect(),
        };
        if self.format() != Format::Text {
            rows::write(self.format(), place, &row, None, &mut page.out);
        } else if self.args.diff {
            text.iter().for_each(|text| self.show_diff(entry, text, &mut page.out));
        } else if !self.args.check {
            let (list, paint) = if self.records_take_stdout() {
                (&mut page.err, Paint::new(false))
            } else {
                (&mut page.out, self.paint)
            };
            for ChangeRow { code, message, line } in &row.changes {
                say!(
                    list,
                    "{}:{line}: fixed[{code}]: {}",
                    path_name(place.path),
                    printable(message)
                );
            }
            row.findings.iter().for_each(|finding| finding.write_line(place, paint, list));
        }
    }

    fn absorb(&self, totals: &mut Totals, page: Totals, _out: &mut Vec<u8>) {
        totals.games_changed += page.games_changed;
        totals.changes += page.changes;
        totals.with_errors += page.with_errors;
    }

    fn finish(&self, totals: Totals, _out: &mut Vec<u8>) -> Vec<String> {
        let is_done = self.has_target() || self.records_take_stdout();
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
