use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow, bail, ensure};
use sgfkit::report::{Rows, grouped, path_name, plural, printable, write_patch};
use sgfkit::{
    Applied, Changed, Collection, Corrections, Edited, Editor, FileIdentities, Limit, Names,
    NotText, Piece, Place, Setting, Sheet, SheetError, say,
};

use crate::cli::inputs::Inputs;
use crate::cli::options::{self, Global};
use crate::cli::output::Rewriting;
use crate::cli::page::{Page, Status};
use crate::cli::session::{Session, Setup};

#[derive(clap::Args)]
#[command(group(clap::ArgGroup::new("what").required(true).multiple(true)), after_long_help = "\
Only the values that you name are changed, and every other byte stays as it was. The records go to
standard output, unless you give --in-place, -o or --out-dir.

In a table, an empty cell keeps the value, and a dash removes it. If you name no games, the files
that the table names are read.

Examples:
  sgfkit edit games.sgf --where 'event ~ Kisei and year = 1977' --set komi=5.5 --diff
  sgfkit edit --table corrections.csv --in-place
  sgfkit edit games/ --names players.csv --remove US --in-place")]
pub struct Args {
    /// Give a field or a property this value, as in komi=6.5
    #[arg(long, value_name = "NAME=VALUE", value_parser = options::setting, group = "what")]
    set: Vec<Setting>,
    /// Remove these fields or properties
    #[arg(long, value_name = "NAMES", value_parser = sgfkit::information_named, value_delimiter = ',', group = "what")]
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

sgfkit::totals! {
    struct Totals {
        games_changed: u64,
        changes: u64,
        moved: u64,
        applied: Applied,
    }
}

pub fn located(path: &Path, fault: &SheetError) -> String {
    format!("{}:{}: {}", path_name(path), fault.line, printable(&fault.reason))
}

fn sheet(path: &Path, inputs: &Inputs) -> Result<Sheet> {
    Sheet::read(&options::read_file(path, Limit::TABLE)?, inputs.encoding.as_deref()).map_err(
        |why| match why {
            NotText::Workbook => anyhow!("{}: {why}", path_name(path)),
            NotText::NotIn(_, line) => anyhow!(
                "{}:{line}: {why}; save it as UTF-8 without control characters, or name its charset with --encoding",
                path_name(path)
            ),
        },
    )
}

fn editor(args: &Args) -> Result<Editor> {
    if let Some((both, _)) = args.set.iter().find(|setting| args.remove.contains(&setting.0)) {
        bail!("{both} is both set and removed; choose one");
    }
    let removals = args.remove.iter().map(|name| (name.clone(), None));
    let settings = args.set.iter().cloned().chain(removals).collect();
    let mut editor = Editor { settings, ..Editor::default() };
    if let Some(path) = &args.names {
        let sheet = sheet(path, &args.inputs)?;
        editor.shares_charset |= sheet.needed_charset;
        let names = Names::read(&sheet);
        editor.names = Some(names.map_err(|fault| anyhow!(located(path, &fault)))?);
    }
    if let Some(path) = &args.table {
        let sheet = sheet(path, &args.inputs)?;
        editor.shares_charset |= sheet.needed_charset;
        let table = Corrections::read(&sheet, path.parent().unwrap_or(path));
        editor.table = Some(table.map_err(|fault| anyhow!(located(path, &fault)))?);
    }
    Ok(editor)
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
    let inputs = if inputs.are_named() { inputs.clone() } else { inputs.replaced_by(&table.paths) };
    if !table.needs_trial() {
        return Ok(inputs);
    }
    let (inputs, setup) = (
        inputs.for_two_passes("the table must first be held against the input")?,
        Setup::default(),
    );
    let mut session = Session::open(&setup, &inputs, global)?;
    session.is_silent = true;
    let mut matches =
        session.read(FileIdentities::default, |game, files, page: &mut Page<Applied>| {
            editor.corrections(game, files, &mut page.totals).map(drop)
        })?;
    matches.faults.sort_by_key(|fault| fault.line);
    if !matches.faults.is_empty() {
        let shown = matches.faults.iter().take(MOST_SHOWN).map(|fault| located(path, fault) + "\n");
        let all = plural(matches.faults.len() as u64, "bad cell");
        bail!("{}The table has {all}, so nothing was changed.", shown.collect::<String>());
    }
    editor.table.iter_mut().for_each(|table| table.withhold_ambiguous(&matches));
    Ok(inputs)
}

fn list(edited: &Edited, name: Place<'_>, log: &mut String) {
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

pub fn run(args: &Args, global: &Global) -> Result<Status> {
    let (writing, paint) = (&args.writing, global.paint());
    if let Some(archive) =
        args.inputs.paths().iter().find(|path| writing.in_place && Collection::is_packed(path))
    {
        bail!(
            "{}: only a plain SGF file can be changed in place; use -o or --out-dir",
            path_name(archive)
        );
    }
    let (mut editor, path) = (editor(args)?, args.table.clone().unwrap_or_default());
    let is_idle = |table: &Corrections| table.unmatched(&Applied::default()).is_empty();
    if !args.inputs.are_named() && editor.table.as_ref().is_some_and(is_idle) {
        crate::cli::output::tell(&format!(
            "{}: no row has a value, so nothing changes",
            path_name(&path)
        ));
        return Ok(Status::Fine);
    }
    let inputs = try_table(&path, &mut editor, &args.inputs, global)?;
    let rows = Rows::new(writing.report.format, &Edited::default());
    let setup = Setup {
        rows,
        output: writing.output(),
        keeps_all: writing.writes_records(),
        ..Setup::default()
    };
    let mut session = Session::open(&setup, &inputs, global)?;
    let totals =
        session.read(FileIdentities::default, |game, files, page: &mut Page<Totals>| {
            let kept = || setup.keeps_all.then(|| Piece::kept(game, writing.in_place));
            let corrections = editor.corrections(game, files, &mut page.totals.applied);
            let edited = corrections
                .and_then(|corrections| editor.edit(game, corrections, writing.in_place));
            let edited = edited.inspect_err(|_| page.pieces.extend(kept()))?;
            page.fail_if(writing.check && edited.changed);
            page.totals.games_changed += u64::from(edited.changed);
            page.totals.changes += edited.changes.len() as u64;
            page.totals.moved += u64::from(edited.moved_from.is_some());
            match &edited.text {
                _ if setup.rows.are_wanted() => setup.rows.write(game, &edited, &mut page.out)?,
                Some(text) if writing.diff => write_patch(game, text, paint, &mut page.out),
                _ => list(&edited, game.place(), writing.log(page, paint).0),
            }
            let changed =
                edited.text.filter(|_| setup.keeps_all).map(|text| Piece::new(game.place(), text));
            page.pieces.extend(changed.or_else(kept));
            Ok(())
        })?;
    if let Some(table) = editor.table.as_ref().filter(|_| !session.delivery.is_closed()) {
        let (unmatched, mut page) = (table.unmatched(&totals.applied), Page::default());
        // The games of the other rows may be among those that were not chosen.
        for row in unmatched.iter().filter(|_| !inputs.is_partial()) {
            say!(page.err, "sgfkit: {}", located(&path, row));
            page.raise(Status::Negative);
        }
        table
            .passed_over(&totals.applied)
            .iter()
            .for_each(|note| say!(page.err, "note: {}", located(&path, note)));
        session.put(page)?;
        session.remarks.extend(
            (!unmatched.is_empty()).then(|| plural(unmatched.len() as u64, "row") + " not applied"),
        );
    }
    let done = if setup.keeps_all { "made" } else { "to make" };
    session.remarks.push(match totals.changes {
        0 => "nothing to change".to_owned(),
        count => format!("{} {done} in {}", plural(count, "change"), grouped(totals.games_changed)),
    });
    session.remarks.extend((totals.moved > 0).then(|| grouped(totals.moved) + " moved to UTF-8"));
    session.close()
}
