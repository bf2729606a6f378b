mod report;
mod spool;

use std::io;
use std::path::PathBuf;

use anyhow::{Result, anyhow, bail};
use clap::ValueEnum;

use crate::batch::sink::Piece;
use crate::batch::{self, Entry, describe_io};
use crate::cli::options::{Format, Global, Inputs, Report};
use crate::cli::output::{Destination, Files};
use crate::cli::session::Session;
use crate::cli::task::{Page, Status, Task};
use crate::cli::text::{grouped, plural};
use crate::query::copies::{self, Description, Key, Kind, Merit};
use crate::query::facts::Facts;
use crate::query::fields::Column;
use crate::query::stones::{Stones, mix};
use crate::record::Preferences;
use crate::rules::Referee;
use crate::sgf::Id;
use report::{Group, Row};
use spool::{FACTS, Spool, Spooled};

#[derive(clap::Args)]
#[command(after_long_help = "\
Lists each group of copies, the best first, and never deletes. -o or --out-dir also writes the best
copy of every game; with --against, of every game that the other collection lacks. The moves wait
in a temporary file, in TMPDIR.

Examples:
  sgfkit dedupe games/
  sgfkit dedupe games/ more.zip -o unique.sgf
  sgfkit dedupe train/ --against test/ --check")]
pub struct Args {
    /// Report only the games that this other collection has too
    #[arg(long, value_name = "PATH")]
    against: Vec<PathBuf>,
    /// The loosest kind of copy to look for
    #[arg(long, value_name = "KIND", default_value = "near")]
    up_to: Likeness,
    /// Shorter games are copies only of the same text
    #[arg(long, value_name = "N", default_value_t = 20)]
    min_moves: usize,
    /// Fail if any copy is reported
    #[arg(long)]
    check: bool,
    #[command(flatten)]
    report: Report,
    #[command(flatten)]
    files: Files,
    #[command(flatten)]
    inputs: Inputs,
}

#[derive(Clone, Copy, ValueEnum)]
enum Likeness {
    Exact,
    Truncated,
    Near,
}

#[derive(Default)]
struct Totals {
    fresh: Vec<(Key, Vec<u8>)>,
    keys: Vec<Key>,
    spool: Option<io::Result<Spool>>,
}

struct Dedupe<'a> {
    args: &'a Args,
    facts: Vec<Column>,
}

impl Task for Dedupe<'_> {
    /// With the last file, and its identity.
    type Scratch = (Referee, (PathBuf, u64));
    type Totals = Totals;
    type Row = Row;

    fn format(&self) -> Format {
        self.args.report.format
    }

    fn destination(&self) -> Destination {
        self.args.files.destination("sgf")
    }

    fn game(
        &self,
        entry: &Entry<'_>,
        (referee, last_file): &mut Self::Scratch,
        page: &mut Page<Totals>,
    ) {
        let Some(record) = self.record(entry, page) else { return };
        let (defaults, source) = (Preferences::default(), entry.source());
        let terms = defaults.terms(&record);
        let mut known = Facts::new(&record, &terms, source, referee);
        let facts: [String; FACTS.len()] =
            std::array::from_fn(|index| self.facts[index].read(&mut known).to_string());
        let (tree, stones) = (entry.tree, Stones::of(&record));
        let merit = Merit {
            is_sound: known.played().is_legal && !source.is_damaged,
            has_whole_text: tree.undecodable_values().next().is_none()
                && !facts.iter().any(|fact| fact.contains(char::REPLACEMENT_CHARACTER)),
            is_annotated: tree.main_line() != tree.all_nodes()
                || tree.filled_in(tree.all_nodes(), Id::C).is_some(),
            header: (
                facts.iter().filter(|fact| !fact.is_empty()).count() as u8,
                tree.properties(0).count().min(15) as u8,
            ),
        };
        let [black, white, date, _, result] = facts.each_ref().map(String::as_str);
        // Bare scraps within one file may be alike by chance.
        let is_telling = entry.place.is_only_game || merit.header.0 > 0;
        if last_file.0 != source.path {
            *last_file = (source.path.to_owned(), batch::identity(source.path));
        }
        let about = Description {
            players: [black, white],
            date,
            result,
            merit,
            text: is_telling.then(|| tree.source()),
            place: mix(last_file.1 ^ source.game),
        };
        let key = Key::new(&stones, &about, self.args.min_moves);
        let mut text = Vec::new();
        if self.args.files.are_named() {
            let mut draft = entry.draft(entry.tree);
            draft.declare();
            text = draft.to_sgf();
        }
        let (path, is_only_game) =
            (source.path.to_string_lossy().into_owned(), entry.place.is_only_game);
        page.totals.fresh.push((
            key,
            Spooled { stones, path, game: source.game, is_only_game, facts, text }.encode(),
        ));
    }

    fn absorb(&self, totals: &mut Totals, page: Totals, _out: &mut Vec<u8>) {
        for (mut key, encoded) in page.fresh {
            let Some(Ok(spool)) = &mut totals.spool else { return };
            match spool.add(&encoded) {
                Ok(address) => key.address = address,
                Err(error) => totals.spool = Some(Err(error)),
            }
            totals.keys.push(key);
        }
    }
}

fn spool_failed(error: io::Error) -> anyhow::Error {
    anyhow!(
        "the temporary file in {} failed: {}; TMPDIR moves it",
        std::env::temp_dir().display(),
        describe_io(&error)
    )
}

pub fn run(args: &Args, global: &Global) -> Result<Status> {
    args.inputs.refuse_shards("dedupe")?;
    let task = Dedupe { args, facts: FACTS.into_iter().flat_map(Column::named).collect() };
    let mut session = Session::open(&task, &args.inputs, global)?;
    session.totals().spool = Some(Ok(Spool::new().map_err(spool_failed)?));
    session.read()?;
    let own = session.totals().keys.len() as u32;
    if !args.against.is_empty() {
        session.read_also(&args.inputs.others(args.against.clone()))?;
    }
    if session.status() == Status::Trouble && !args.against.is_empty() && args.files.are_named() {
        bail!("an input could not be read, so games could leak; nothing is written");
    }
    let Totals { keys, spool, .. } = std::mem::take(session.totals());
    let mut spool = spool.unwrap_or_else(Spool::new).map_err(spool_failed)?;
    let widest = [Kind::Exact, Kind::Truncated, Kind::Near][args.up_to as usize];
    let best = copies::best_copies(&keys, widest, |key| Ok(spool.load(key.address)?.stones))
        .map_err(spool_failed)?;
    let mut load = |game: u32| spool.load(keys[game as usize].address).map_err(spool_failed);

    let mut order: Vec<u32> =
        (0..keys.len() as u32).filter(|&game| best[game as usize].is_some()).collect();
    order.sort_unstable_by_key(|&game| {
        (best[game as usize], best[game as usize] != Some(game), game)
    });
    let (mut groups, mut kinds, mut shared) = (0, [0; 3], 0);
    let mut page = Page::default();
    for members in order.chunk_by(|&a, &b| best[a as usize] == best[b as usize]) {
        let own_members = members.iter().filter(|&&game| game < own).count();
        if own_members == members.len() && args.files.are_named() {
            let best = load(members[0])?;
            page.pieces.push(Piece::new(best.place(), best.text.clone()));
        }
        if members.len() > 1
            && (args.against.is_empty() || (1..members.len()).contains(&own_members))
        {
            (groups, shared) = (groups + 1, shared + own_members as u64);
            let group =
                Group { number: groups, best: &load(members[0])?, format: args.report.format };
            for (index, &game) in members.iter().enumerate() {
                group
                    .write(&load(game)?, index == 0, game >= own, &mut page.out)
                    .into_iter()
                    .for_each(|kind| kinds[kind as usize] += 1);
            }
            page.raise(if args.check { Status::Negative } else { Status::Fine });
        }
        if page.out.len() > 1 << 16 || page.pieces.len() > 64 {
            session.put(std::mem::take(&mut page))?;
        }
    }
    session.put(page)?;
    let [exact, truncated, near] = kinds.map(grouped);
    let mut remarks = vec![format!(
        "{} of copies, with {exact} exact, {truncated} truncated and {near} near",
        plural(groups, "group")
    )];
    remarks.extend((!args.against.is_empty()).then(|| {
        format!("{} of the first {} are in --against too", grouped(shared), grouped(own.into()))
    }));
    session.close(remarks)
}
