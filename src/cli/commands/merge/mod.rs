mod log;
mod survey;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow, ensure};
use clap::ValueEnum;

use crate::Error;
use crate::batch::sink::{Piece, Target};
use crate::batch::{self, file_names};
use crate::cli::delivery::{Delivery, temporary_failure};
use crate::cli::options::{Global, Inputs, game_information};
use crate::cli::output::Destination;
use crate::cli::patch;
use crate::cli::rewriting::Rewriting;
use crate::cli::session::Session;
use crate::cli::task::{Page, Status, Task};
use crate::cli::text::{Paint, game_name, path_name, say};
use crate::game::{Game, Place};
use crate::ops::copies::Spooled;
use crate::ops::labels::Template;
use crate::ops::merge::{Action, Merged, Merger, Near, Plan, Spellings};
use crate::record::Preferences;
use crate::rules::Referee;
use crate::table::{self as rows, Format};

#[derive(clap::Args)]
#[command(after_long_help = "\
The master keeps its values, moves and orientation. From a copy it gains missing game information,
a legal continuation, comments and variations. Games that it lacks come after its own. Whatever
disagrees is logged, and a second run changes nothing. --where chooses among the new games.

Examples:
  sgfkit merge master.sgf week.zip --diff
  sgfkit merge master.sgf week.zip --in-place --write-names seen.csv > merge.log
  sgfkit merge archive/ week.zip --in-place --name '{year}/{date}-{black}-{white}'")]
pub struct Args {
    /// The collection that is kept: a file or a directory
    master: PathBuf,
    /// What to do with a copy in which a few moves differ
    #[arg(long, value_name = "HOW", default_value = "skip")]
    near: NearCopies,
    /// Fill only these gaps in the master's game information, as in date,komi,result
    #[arg(long, value_name = "NAMES", value_parser = game_information, value_delimiter = ',')]
    fill: Vec<String>,
    /// Name the files of new games, as in '{year}/{date}-{black}-{white}'
    #[arg(long, value_name = "TEMPLATE", help_heading = "Output")]
    name: Option<Template>,
    /// Write the spellings of names that were seen paired, as a list for `edit --names`
    #[arg(long, value_name = "FILE", help_heading = "Output")]
    write_names: Option<PathBuf>,
    #[command(flatten)]
    writing: Rewriting,
    #[command(flatten)]
    inputs: Inputs,
}

#[derive(Clone, Copy, ValueEnum)]
enum NearCopies {
    /// Report it, and leave it out
    Skip,
    /// Add it as a game of its own
    Add,
    /// Merge it, with its other moves as a variation
    Unite,
}

/// A new game that is still to be added, with what is known of it, and its copies.
type Newcomers = (Merged, Vec<u64>);

#[derive(Default)]
struct Totals {
    tally: log::Tally,
    paired: Vec<[String; 2]>,
    spellings: Spellings,
    /// By the address of the first.
    waiting: BTreeMap<u64, Newcomers>,
    copies_met: usize,
    lacks_last_break: Option<bool>,
}

struct Merge<'a> {
    args: &'a Args,
    plan: Plan,
    paint: Paint,
    /// Whether all the games go into one file.
    is_joined: bool,
}

pub fn run(args: &Args, global: &Global) -> Result<Status> {
    let Args { master, writing, .. } = args;
    args.inputs.refuse_shards("merge")?;
    writing.files.one.insist_on_sgf("merge")?;
    let is_joined = if writing.in_place { !master.is_dir() } else { !writing.files.are_many() };
    ensure!(
        args.name.is_none() || !is_joined || !writing.writes_records(),
        "--name is for a master that is a directory, for --out-dir, or for -o with an archive"
    );
    let is_sgf = ["sgf", "sgfs"].contains(&&*batch::names::extension(master).to_lowercase())
        || master.extension().is_none();
    ensure!(
        !(writing.in_place && is_joined) || (is_sgf && !batch::names::is_packed(master)),
        "{}: only a plain SGF file or a directory can be changed in place; use -o",
        path_name(master)
    );
    // A collection may start as an empty file.
    let is_empty = master.metadata().is_ok_and(|about| about.is_file() && about.len() == 0);
    let own = args.inputs.others(Vec::from_iter((!is_empty).then(|| master.clone()))).or_files(&[]);
    let own = own.for_two_passes(global, "the master is read twice")?;
    let global = &global.also_reading(
        args.inputs.files(global)?.into_iter().chain([batch::Input::Path(master.clone())]),
    );
    let list = args.write_names.clone().map(|path| Destination {
        target: Some(Target::File(path)),
        ..writing.files.one.destination()
    });
    let open_list =
        || list.clone().map(|list| Delivery::new(list, &mut [], &global.also_read)).transpose();
    // A name that is in the way must fail before the master changes.
    drop(open_list()?);
    let (plan, status) = survey::plan(&own, &args.inputs, global)?;
    let merge = Merge { args, plan, paint: global.paint(), is_joined };
    let mut session = Session::open(&merge, &own, global)?.expecting_nothing();
    session.read_without(args.inputs.paths())?;
    if !session.is_cut_short() {
        ensure!(
            session.totals().copies_met >= merge.plan.overlaps(),
            "the master changed while it was read; merge again"
        );
        merge.add_new_games(&mut session)?;
    }
    let spellings = std::mem::take(&mut session.totals().spellings);
    let status = session.close(Vec::new())?.max(status);
    if let Some(list) = open_list()? {
        list.deliver_whole(rows::list_of_texts(&spellings.rows()).into_bytes())?;
    }
    Ok(status)
}

impl Merge<'_> {
    fn report(&self, copy: &Spooled, mut report: Merged, page: &mut Page<Totals>) {
        let writing = &self.args.writing;
        let is_change = matches!(report.action, Some(Action::Added | Action::Merged));
        page.raise(if writing.check && is_change { Status::Negative } else { Status::Fine });
        page.totals.tally.add(&report);
        page.totals.paired.append(&mut report.spellings);
        match self.format() {
            Format::Text => {
                say!(writing.log(page, self.paint).0, "{}", log::line(copy.place(), &report))
            }
            format => rows::write(format, copy.place(), &report, None, &mut page.out),
        }
    }

    /// Reports the copies, but for those that are to be added after all.
    fn settle(
        &self,
        copies: &[Spooled],
        addresses: &[u64],
        reports: Vec<Merged>,
        page: &mut Page<Totals>,
    ) {
        let mut others: Option<Newcomers> = None;
        for ((copy, &address), report) in copies.iter().zip(addresses).zip(reports) {
            match report.action {
                Some(Action::Added) => others.get_or_insert((report, Vec::new())).1.push(address),
                _ => self.report(copy, report, page),
            }
        }
        page.totals.waiting.extend(others.map(|others| (others.1[0], others)));
    }

    fn add_new_games(&self, session: &mut Session<'_, Self>) -> Result<()> {
        let (mut merger, mut page) = (self.tools(), Page::<Totals>::default());
        let mut waiting = std::mem::take(&mut session.totals().waiting);
        let mut fresh = self.plan.fresh.iter().peekable();
        let mut lacks_break = self.is_joined && session.totals().lacks_last_break == Some(true);
        loop {
            let is_next =
                |group: &&Vec<u64>| waiting.keys().next().is_none_or(|&first| group[0] < first);
            let next = fresh.next_if(is_next).map(|group| (Merged::default(), group.clone()));
            let Some((report, group)) = next.or_else(|| Some(waiting.pop_first()?.1)) else {
                break;
            };
            let games = self.plan.load(&group).map_err(|error| temporary_failure(&error))?;
            let (best, copies) = (&games[0], &games[1..]);
            let failed = |error: Error| anyhow!("{}: {error}", game_name(best.place()));
            let (mut text, reports) = merger.unite_new(best, copies).map_err(failed)?;
            self.report(best, Merged { action: Some(Action::Added), ..report }, &mut page);
            self.settle(copies, &group[1..], reports, &mut page);
            waiting.append(&mut page.totals.waiting);
            if self.args.writing.writes_records() {
                let name = (!self.is_joined)
                    .then(|| self.name(best.place(), &text))
                    .transpose()
                    .map_err(failed)?;
                text.splice(0..0, std::mem::take(&mut lacks_break).then_some(b'\n'));
                page.pieces
                    .push(Piece { name, ..Piece::new(Place::whole_file(&self.args.master), text) });
            }
            if page.is_full() {
                session.put(std::mem::take(&mut page))?;
            }
        }
        session.put(page)
    }

    /// By the template, or else after the file that the game came from.
    fn name(&self, place: Place<'_>, text: &[u8]) -> Result<PathBuf, Error> {
        let folder = if self.args.writing.in_place { &self.args.master } else { Path::new("") };
        let (Some(template), Some(game)) = (&self.args.name, crate::games(text).next()) else {
            let stem = file_names::mirrored(place.path, self.args.inputs.paths());
            return Ok(folder.join(file_names::with_ending(
                &stem,
                &Piece::apart(place, None, Vec::new()).suffix,
            )));
        };
        game?.at(place).with_facts(&Preferences::default(), &mut Referee::default(), |facts| {
            folder.join(template.fill(facts))
        })
    }

    /// The master's game with what it gains, if it gains anything.
    fn merged(
        &self,
        game: &Game<'_>,
        merger: &mut Merger,
        page: &mut Page<Totals>,
    ) -> Result<Option<Vec<u8>>, Error> {
        let addresses = self.plan.copies_of(game.path(), game.number());
        if addresses.is_empty() {
            return Ok(None);
        }
        page.totals.copies_met += addresses.len();
        let copies = self.plan.load(addresses).map_err(|error| Error::unreadable(&error))?;
        let (tree, reports) = merger.unite(game, &copies)?;
        let rewritten = match tree {
            Some(_) if self.args.writing.in_place && !game.is_replaceable() => {
                Err(Error::Unwritable(
                    "only a plain SGF file can be changed in place; use --out-dir".to_owned(),
                ))
            }
            tree => tree.map(|tree| game.rewritten(tree)).transpose(),
        };
        let as_done = |report: Merged| match report.action {
            Some(Action::Merged) if rewritten.is_err() => report.undone(),
            _ => report,
        };
        self.settle(&copies, addresses, reports.into_iter().map(as_done).collect(), page);
        let Some(rewritten) = rewritten? else { return Ok(None) };
        if let Some(old) = rewritten.moved_from {
            say!(page.err, "{}: moved from {old} to UTF-8", game_name(game.place()));
        }
        if self.args.writing.diff {
            patch::write(game, &rewritten.text, self.paint, &mut page.out);
        }
        Ok(Some(rewritten.text))
    }
}

impl Task for Merge<'_> {
    type Tools = Merger;
    type Totals = Totals;
    type Row = Merged;

    /// The master's old damage is no news, and `validate` tells of it.
    const REPORTS_DAMAGE: bool = true;

    fn tools(&self) -> Merger {
        Merger::new(
            [Near::Skip, Near::Add, Near::Unite][self.args.near as usize],
            self.args.fill.clone(),
        )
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
        merger: &mut Merger,
        page: &mut Page<Totals>,
    ) -> Result<(), Error> {
        let (writing, merged) = (&self.args.writing, self.merged(game, merger, page));
        // Whatever came after a game that is cut short could be taken for a part of it.
        let is_followed =
            self.is_joined && (self.args.master.is_dir() || !self.plan.fresh.is_empty());
        let is_to_close = is_followed && game.is_open_ended() && !game.storage.has_unclear_end;
        let closed = || is_to_close.then(|| game.to_standard_tree().to_sgf());
        if writing.writes_records() {
            let changed = merged.clone().ok().flatten().or_else(closed);
            let piece = changed.map_or_else(
                || Piece::kept(game, writing.in_place),
                |text| Piece::new(game.place(), text),
            );
            page.totals.lacks_last_break = Some(!piece.bytes.ends_with(b"\n"));
            page.pieces.push(piece);
        }
        merged.map(drop)
    }

    fn absorb(&self, totals: &mut Totals, mut page: Totals, _out: &mut Vec<u8>) {
        totals.tally.absorb(page.tally);
        page.paired.into_iter().for_each(|pair| totals.spellings.add(pair));
        totals.waiting.append(&mut page.waiting);
        totals.copies_met += page.copies_met;
        totals.lacks_last_break = page.lacks_last_break.or(totals.lacks_last_break);
    }

    fn finish(&self, totals: Totals, _out: &mut Vec<u8>) -> Vec<String> {
        let unwritten =
            (!self.args.writing.writes_records()).then(|| "nothing was written".to_owned());
        totals.tally.remarks().into_iter().chain(unwritten).collect()
    }
}
