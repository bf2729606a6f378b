use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow, bail, ensure};

use crate::batch::sink::Piece;
use crate::cli::options::{self, Global, Inputs, game_information};
use crate::cli::output::Destination;
use crate::cli::patch;
use crate::cli::rewriting::Rewriting;
use crate::cli::session::Session;
use crate::cli::task::{Page, Status, Task};
use crate::cli::text::{Paint, game_name, grouped, path_name, plural, printable, say};
use crate::formats::header::Changed;
use crate::game::{Game, Place};
use crate::ops::edit::{Desk, Edited, Editor, Matches, Names, Setting, SheetError, Table};
use crate::record::standard_form;
use crate::table::{self as rows, Format};
use crate::{Error, batch};

#[derive(clap::Args)]
#[command(group(clap::ArgGroup::new("what").required(true).multiple(true)), after_long_help = "\
Every other byte, and every game that is not chosen, stays as it was. Without --in-place, -o or
--out-dir the records go to standard output. In a table, an empty cell leaves a value and a dash
removes it; with no PATH, the files that the table names are read.

Examples:
  sgfkit edit games.sgf --where 'event ~ Kisei and year = 1977' --set komi=5.5 --diff
  sgfkit edit --table corrections.csv --in-place
  sgfkit edit games/ --names players.csv --remove US --in-place")]
pub struct Args {
    /// Give a field or a property this value, as in komi=6.5
    #[arg(long, value_name = "NAME=VALUE", value_parser = setting, group = "what")]
    set: Vec<Setting>,
    /// Remove these fields or properties
    #[arg(long, value_name = "NAMES", value_parser = game_information, value_delimiter = ',', group = "what")]
    remove: Vec<String>,
    /// Apply a CSV or TSV table, keyed by path and game or by fingerprint
    #[arg(long, value_name = "FILE", group = "what")]
    table: Option<PathBuf>,
    /// Unify players' names; each row is a name, then its other spellings
    #[arg(long, value_name = "FILE", group = "what")]
    names: Option<PathBuf>,
    #[command(flatten)]
    writing: Rewriting,
    #[command(flatten)]
    inputs: Inputs,
}

fn setting(text: &str) -> Result<Setting> {
    let (name, value) =
        text.split_once('=').ok_or_else(|| anyhow!("give a name and a value, as in komi=6.5"))?;
    let name = game_information(name)?;
    ensure!(!value.trim().is_empty(), "the value is empty; --remove {name} removes it");
    let value = standard_form(&name, value, None).map_err(|why| anyhow!(why))?;
    Ok((name, Some(value)))
}

#[derive(Default)]
struct Totals {
    games_changed: u64,
    changes: u64,
    moved: u64,
    matches: Matches,
}

struct Edit<'a> {
    writing: &'a Rewriting,
    editor: &'a Editor,
    paint: Paint,
}

/// Holds the table against the games, and changes nothing.
struct Trial<'a>(&'a Editor);

fn located(path: &Path, fault: &SheetError) -> String {
    format!("{}:{}: {}", path_name(path), fault.line, printable(&fault.reason))
}

fn editor(args: &Args) -> Result<Editor> {
    fn load<T>(path: &Path, read: impl Fn(&[u8]) -> Result<T, SheetError>) -> Result<T> {
        read(&options::read_file(path)?).map_err(|fault| anyhow!(located(path, &fault)))
    }
    if let Some((both, _)) = args.set.iter().find(|setting| args.remove.contains(&setting.0)) {
        bail!("{both} is both set and removed; choose one");
    }
    let table = |path: &Path| load(path, |bytes| Table::read(bytes, path.parent().unwrap_or(path)));
    let removals = args.remove.iter().map(|name| (name.clone(), None));
    Ok(Editor {
        names: args.names.as_deref().map(|path| load(path, Names::read)).transpose()?,
        table: args.table.as_deref().map(table).transpose()?,
        settings: args.set.iter().cloned().chain(removals).collect(),
    })
}

/// The inputs, once it is known that the table has no fault.
fn try_table(path: &Path, editor: &mut Editor, inputs: &Inputs, global: &Global) -> Result<Inputs> {
    const MOST_SHOWN: usize = 20;
    let Some(table) = &editor.table else { return Ok(inputs.clone()) };
    ensure!(
        inputs.are_named() || !table.uses_fingerprints,
        "{}: its rows have no path, so name the files to look in",
        path_name(path)
    );
    let inputs = inputs.or_files(&table.paths);
    if !table.needs_trial() {
        return Ok(inputs);
    }
    let inputs = inputs.for_two_passes(global, "the table must first be held against the input")?;
    let trial = Trial(editor);
    let mut session = Session::open(&trial, &inputs, global)?.silent();
    session.read()?;
    let mut matches = std::mem::take(session.totals());
    matches.faults.sort_by_key(|fault| fault.line);
    if !matches.faults.is_empty() {
        let shown = matches.faults.iter().take(MOST_SHOWN).map(|fault| located(path, fault) + "\n");
        let all = plural(matches.faults.len() as u64, "bad cell");
        bail!("{}The table has {all}, so nothing was changed.", shown.collect::<String>());
    }
    editor.table.iter_mut().for_each(|table| table.withhold_ambiguous(&matches));
    Ok(inputs)
}

pub fn run(args: &Args, global: &Global) -> Result<Status> {
    args.writing.files.one.insist_on_sgf("edit")?;
    let archive =
        args.inputs.paths().iter().find(|path| path.is_file() && batch::names::is_packed(path));
    if let Some(archive) = archive.filter(|_| args.writing.in_place) {
        bail!(
            "{}: only a plain SGF file can be changed in place; use -o or --out-dir",
            path_name(archive)
        );
    }
    let (mut editor, path) = (editor(args)?, args.table.clone().unwrap_or_default());
    let inputs = try_table(&path, &mut editor, &args.inputs, global)?;
    let edit = Edit { writing: &args.writing, editor: &editor, paint: global.paint() };
    let mut session = Session::open(&edit, &inputs, global)?;
    session.read()?;
    let (mut page, mut remarks) = (Page::default(), Vec::new());
    if let Some(table) = editor.table.as_ref().filter(|_| !session.is_cut_short()) {
        let matches = &session.totals().matches;
        let unmatched = table.unmatched(matches);
        // The games of the other rows may be among those that were not chosen.
        if !unmatched.is_empty() && !inputs.selection.is_partial() {
            unmatched.iter().for_each(|row| say!(page.err, "sgfkit: {}", located(&path, row)));
            page.raise(Status::Negative);
        }
        table
            .passed_over(matches)
            .iter()
            .for_each(|note| say!(page.err, "note: {}", located(&path, note)));
        remarks.extend(
            (!unmatched.is_empty()).then(|| plural(unmatched.len() as u64, "row") + " not applied"),
        );
    }
    session.put(page)?;
    session.close(remarks)
}

impl Task for Trial<'_> {
    type Tools = Desk;
    type Totals = Matches;
    type Row = ();

    fn tools(&self) -> Desk {
        Desk::default()
    }

    fn format(&self) -> Format {
        Format::Text
    }

    fn game(
        &self,
        game: &Game<'_>,
        desk: &mut Desk,
        page: &mut Page<Matches>,
    ) -> Result<(), Error> {
        self.0.corrections(game, desk, &mut page.totals).map(drop)
    }

    fn absorb(&self, totals: &mut Matches, page: Matches, _out: &mut Vec<u8>) {
        totals.absorb(page);
    }
}

impl Edit<'_> {
    fn edit(&self, game: &Game<'_>, desk: &mut Desk, totals: &mut Totals) -> Result<Edited, Error> {
        let corrections = self.editor.corrections(game, desk, &mut totals.matches)?;
        let edited = self.editor.edit(game, corrections)?;
        if edited.changed && self.writing.in_place && !game.is_replaceable() {
            let reason = "only a plain SGF file can be changed in place; use --out-dir";
            return Err(Error::Unwritable(reason.to_owned()));
        }
        Ok(edited)
    }

    fn list(&self, edited: &Edited, place: Place<'_>, page: &mut Page<Totals>) {
        let (log, name) = (self.writing.log(page, self.paint).0, game_name(place));
        for Changed { property, old, new } in &edited.changes {
            let change = match (old, new) {
                (Some(old), Some(new)) => format!("{property}[{old}] is now {property}[{new}]"),
                (None, Some(new)) => format!("{property}[{new}] is added"),
                (old, None) => format!("{property}[{}] is removed", old.as_deref().unwrap_or("")),
            };
            say!(log, "{name}: {}", printable(&change));
        }
        edited.moved_from.iter().for_each(|old| say!(log, "{name}: moved from {old} to UTF-8"));
    }
}

impl Task for Edit<'_> {
    type Tools = Desk;
    type Totals = Totals;
    type Row = Edited;

    fn tools(&self) -> Desk {
        Desk::default()
    }

    fn format(&self) -> Format {
        self.writing.report.format
    }

    fn destination(&self) -> Destination {
        self.writing.destination()
    }

    fn pass_over(&self, game: &Game<'_>, is_in_place: bool) -> Option<Piece> {
        self.writing.writes_records().then(|| Piece::kept(game, is_in_place))
    }

    fn game(&self, game: &Game<'_>, desk: &mut Desk, page: &mut Page<Totals>) -> Result<(), Error> {
        let (writing, place) = (self.writing, game.place());
        let kept = || self.pass_over(game, writing.in_place);
        let edited =
            self.edit(game, desk, &mut page.totals).inspect_err(|_| page.pieces.extend(kept()))?;
        page.raise(if writing.check && edited.changed { Status::Negative } else { Status::Fine });
        page.totals.games_changed += u64::from(edited.changed);
        page.totals.changes += edited.changes.len() as u64;
        page.totals.moved += u64::from(edited.moved_from.is_some());
        match &edited.text {
            _ if self.format() != Format::Text => {
                rows::write(self.format(), place, &edited, None, &mut page.out)
            }
            Some(text) if writing.diff => patch::write(game, text, self.paint, &mut page.out),
            _ => self.list(&edited, place, page),
        }
        page.pieces.extend(match edited.text {
            Some(text) => writing.writes_records().then(|| Piece::new(place, text)),
            None => kept(),
        });
        Ok(())
    }

    fn absorb(&self, totals: &mut Totals, page: Totals, _out: &mut Vec<u8>) {
        totals.games_changed += page.games_changed;
        totals.changes += page.changes;
        totals.moved += page.moved;
        totals.matches.absorb(page.matches);
    }

    fn finish(&self, totals: Totals, _out: &mut Vec<u8>) -> Vec<String> {
        let done = if self.writing.writes_records() { "made" } else { "to make" };
        let changes = match totals.changes {
            0 => "nothing to change".to_owned(),
            count => {
                format!("{} {done} in {}", plural(count, "change"), grouped(totals.games_changed))
            }
        };
        let moved = (totals.moved > 0).then(|| grouped(totals.moved) + " moved to UTF-8");
        [changes].into_iter().chain(moved).collect()
    }
}
