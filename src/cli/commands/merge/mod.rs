mod names;

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use clap::ValueEnum;
use sgfkit::report::{self, MergeTotals, Paint, Rows, path_name};
use sgfkit::{
    Absorb, Action, Catalogue, Collection, Describer, Error, Format, Game, Merge, Merged, Merger,
    Near, Output, Piece, Spellings, Target, Template, say,
};

use crate::cli::inputs::Inputs;
use crate::cli::options::Global;
use crate::cli::output::Rewriting;
use crate::cli::page::{Page, Status};
use crate::cli::session::{Session, Setup};

#[derive(clap::Args)]
#[command(after_long_help = "\
If the master has a game already, it gains what the copy adds: missing game information, more
moves, comments, marks and variations. The games that it lacks are put after its own.

The master keeps its orientation and its values. Only a result gives way, if the copy shows that
the game went on. A value that disagrees is logged, and is kept in the property XO.

--where chooses among the new games. Running the same command again changes nothing.

Examples:
  sgfkit merge master.sgf week.zip --diff
  sgfkit merge master.sgf week.zip --in-place --write-names seen.csv > merge.log
  sgfkit merge archive/ week.zip --in-place --name '{year}/{date}-{black}-{white}'")]
pub struct Args {
    /// The collection that is kept: a file or a directory
    master: PathBuf,
    /// What to do with a copy in which a few moves differ
    #[arg(long, value_name = "HOW", default_value = "unite")]
    near: NearCopies,
    /// Fill only these gaps in the master's game information, as in date,komi,result
    #[arg(long, value_name = "NAMES", value_parser = sgfkit::information_named, value_delimiter = ',')]
    fill: Vec<String>,
    /// Name the files of new games, as in '{year}/{date}-{black}-{white}'
    #[arg(long, value_name = "TEMPLATE", help_heading = "Output")]
    name: Option<Template>,
    /// Add each player's other spellings to this list, for `edit --names`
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

sgfkit::totals! {
    struct Totals {
        done: MergeTotals,
        /// For each game of the master that has copies, what was done with them.
        reports: Vec<Vec<Merged>>,
        /// For each game that was written, whether its last line lacks an end.
        lacks_break: Vec<bool>,
    }
}

impl Args {
    fn report(&self, report: &Merged, paint: Paint, page: &mut Page<impl Sized>) {
        page.fail_if(
            self.writing.check && matches!(report.action, Some(Action::Added | Action::Merged)),
        );
        match self.writing.report.format {
            Format::Text => say!(self.writing.log(page, paint).0, "{}", report::merged(report)),
            format => report::write_row(format, report.place(), report, None, &mut page.out),
        }
    }

    /// The first pass, over the master and the new games.
    fn plan(&self, setup: &Setup, session: &mut Session<'_>) -> Result<Merge> {
        let mut catalogue = Catalogue::default();
        session.read_pages(
            Describer::default,
            |game, describer, page: &mut Page<Vec<_>>| {
                describer.describe(game).map(|game| page.totals.push(Some(game)))
            },
            |place, error, page| {
                // The second pass tells of these.
                if !matches!(error, Error::NoGame(_) | Error::Unplayable(_)) {
                    setup.refuse(place, error, page);
                    page.totals.push(None);
                }
            },
            |games, _| Ok(games.into_iter().flatten().try_for_each(|game| catalogue.add(game))?),
        )?;
        ensure!(
            session.status == Status::Fine,
            "a part of the master cannot be read, so nothing is written"
        );
        catalogue.end_own();
        let describe = |game: &Game<'_>, describer: &mut Describer, page: &mut Page<Vec<_>>| {
            page.mention_damage(game);
            describer.describe(game).map(|game| page.totals.push(game))
        };
        session.with_inputs(self.inputs.clone(), |session| {
            let fail = |place: sgfkit::Place<'_>, error: &Error, page: &mut Page<_>| {
                setup.refuse(place, error, page)
            };
            session.read_pages(
                || Describer::default().with_text(),
                describe,
                fail,
                |games, _| Ok(games.into_iter().try_for_each(|game| catalogue.add(game))?),
            )
        })?;
        session.start_over();
        let near = [Near::Skip, Near::Add, Near::Unite][self.near as usize];
        Ok(Merger { near, fills: self.fill.clone() }.plan(catalogue)?)
    }

    /// Writes a game of the master with what it gains. `is_followed` if other games may come after it.
    fn update(
        &self,
        game: &Game<'_>,
        (merge, is_followed, paint): (&Merge, bool, Paint),
        page: &mut Page<Totals>,
    ) -> Result<(), Error> {
        let (writing, update) = (&self.writing, merge.update(game, self.writing.in_place));
        for report in update.reports.iter().filter(|report| report.action != Some(Action::Added)) {
            page.totals.done.add(report);
            self.report(report, paint, page);
        }
        page.totals.reports.extend((!update.reports.is_empty()).then_some(update.reports));
        update
            .moved_from
            .iter()
            .for_each(|old| say!(page.err, "{}: moved from {old} to UTF-8", game.place()));
        let changed = update.text.clone().ok().flatten();
        if let Some(text) = changed.as_ref().filter(|_| writing.diff) {
            report::write_patch(game, text, paint, &mut page.out);
        }
        if writing.writes_records() {
            let changed = changed.or_else(|| is_followed.then(|| game.closed())?);
            let piece = changed.map_or_else(
                || Piece::kept(game, writing.in_place),
                |text| Piece::new(game.place(), text),
            );
            page.totals.lacks_break.push(!piece.bytes().ends_with(b"\n"));
            page.pieces.push(piece);
        }
        update.text.map(drop)
    }
}

pub fn run(args: &Args, global: &Global) -> Result<Status> {
    let (Args { master, writing, .. }, paint) = (args, global.paint());
    args.inputs.refuse_shards("merge")?;
    let is_joined = if writing.in_place { !master.is_dir() } else { !writing.files.are_many() };
    ensure!(
        args.name.is_none() || !is_joined || !writing.writes_records(),
        "--name is for a master that is a directory, for --out-dir, or for -o with an archive"
    );
    let is_sgf =
        ["sgf", "sgfs"].contains(&&*Target::extension_of(master)) || master.extension().is_none();
    ensure!(
        !(writing.in_place && is_joined) || (is_sgf && !Collection::is_packed(master)),
        "{}: only a plain SGF file or a directory can be changed in place; use -o",
        path_name(master)
    );
    let own = args.inputs.other(master).for_two_passes("the master is read twice")?;
    let setup = Setup {
        rows: Rows::new(writing.report.format, &Merged::default()),
        output: Output { list: args.write_names.clone(), ..writing.output() },
        // The master's old damage is no news, and `validate` tells of it.
        reports_damage: true,
        may_be_empty: true,
        ..Setup::default()
    };
    let also_read = Collection::open(master).and_all(&args.inputs.sources()?);
    let mut session =
        Session::also_reading(also_read, &setup, &own, global)?.without(args.inputs.paths());
    // A collection may start as an empty file. Its length counts only now that it is locked.
    if master.metadata().is_ok_and(|about| about.is_file() && about.len() == 0) {
        session.skip_own_inputs();
    }
    let list =
        args.write_names.as_ref().map(|path| names::List::open(path, &args.inputs)).transpose()?;
    let merge = args.plan(&setup, &mut session)?;
    let is_followed = is_joined && (master.is_dir() || merge.has_newcomers());
    let (mut done, mut spellings, mut apart, mut met, mut lacks_break) =
        (MergeTotals::default(), Spellings::default(), Vec::new(), 0, false);
    session.read_pages(
        || (),
        |game, (), page| args.update(game, (&merge, is_followed, paint), page),
        |place, error, page| setup.refuse(place, error, page),
        |more: Totals, _| {
            done.absorb(more.done);
            lacks_break = more.lacks_break.last().map_or(lacks_break, |&lacks| lacks && is_joined);
            for copies in more.reports {
                met += copies.len();
                spellings.add_game(&copies);
                apart.extend(copies.into_iter().filter(|copy| copy.action == Some(Action::Added)));
            }
            Ok(())
        },
    )?;
    ensure!(
        met >= merge.overlaps() || session.delivery.is_closed(),
        "the master changed while it was read; merge again"
    );
    for game in merge.newcomers(apart) {
        let (game, mut page) = (game?, Page::default());
        spellings.add_game(&game.reports[1..]);
        for report in &game.reports {
            done.add(report);
            args.report(report, paint, &mut page);
        }
        let folder = if writing.in_place { master } else { Path::new("") };
        page.pieces.extend(match is_joined {
            _ if !writing.writes_records() => None,
            true if std::mem::take(&mut lacks_break) => Some(game.after(master).on_a_new_line()),
            true => Some(game.after(master)),
            false => Some(game.into_file(folder, args.name.as_ref(), args.inputs.paths())?),
        });
        session.put(page)?;
    }
    if let Some(list) = list {
        session.delivery.writer.fill_list(&list.with(&spellings, global))?;
    }
    session.remarks = done.remarks();
    session.remarks.extend((!writing.writes_records()).then(|| "nothing was written".to_owned()));
    session.close()
}
