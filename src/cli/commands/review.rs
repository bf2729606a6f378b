use std::io::IsTerminal;
use std::path::PathBuf;
use std::sync::OnceLock;

use anyhow::{Result, anyhow, bail, ensure};
use sgfkit::report::{self, ReviewTotals, Rows, grouped, path_name, plural};
use sgfkit::{
    Error, Format, Game, Grouping, Journal, KataGo, KomiChoice, Mirror, MoveReport, Output, Piece,
    PlayerReport, Preferences, Review, Reviewer, Target, say,
};

use crate::cli::inputs::Inputs;
use crate::cli::options::{self, Build, Form, Global, ReportOrPage, RuleChoice};
use crate::cli::output::{Files, tell};
use crate::cli::page::{Page, Status};
use crate::cli::session::{Session, Setup};
use crate::cli::{advice, katago, progress, signals};

const RESUMING: &str = "The finished games are kept, and the same command takes the run up again.";

#[derive(clap::Args)]
#[command(after_long_help = "\
KataGo must be on the PATH. A record that has a review needs no engine to be reported on. A run that
is stopped keeps the games that it has finished, and the same command takes it up again.

Examples:
  sgfkit review my-games/ --katago net.bin.gz --visits 200 --out-dir reviewed/
  sgfkit review reviewed/ --player Ann --by year
  sgfkit review reviewed/ --player Ann --format html > report.html
  sgfkit review reviewed/game.sgf --per-move")]
pub struct Args {
    /// Have KataGo review the games with this net
    #[arg(long, value_name = "MODEL")]
    katago: Option<PathBuf>,
    /// Confirm each bad move with this many visits; the first pass has an eighth of them
    #[arg(long, value_name = "N", default_value_t = Reviewer::USUAL_VISITS, value_parser = clap::value_parser!(u32).range(1..), requires = "katago")]
    visits: u32,
    /// Run KataGo with this analysis configuration
    #[arg(long, value_name = "FILE", requires = "katago", hide_short_help = true)]
    katago_config: Option<PathBuf>,
    /// Give up on KataGo if it makes no progress for this long; tuning at its first start does not count
    #[arg(
        long,
        value_name = "SECONDS",
        default_value_t = 120,
        requires = "katago",
        hide_short_help = true
    )]
    engine_timeout: u32,
    /// Review with this komi, whatever the record says: points, or `rules`
    #[arg(long, value_parser = options::komi, allow_negative_numbers = true, requires = "katago", hide_short_help = true)]
    komi: Option<KomiChoice>,
    /// Give a row for each move
    #[arg(long, help_heading = "Output", conflicts_with = "by")]
    per_move: bool,
    /// Give the totals for each value of these fields, as in year
    #[arg(long, value_name = "FIELDS", value_delimiter = ',', help_heading = "Output")]
    by: Vec<String>,
    /// The columns: keys of the row, and fields as in `info`
    #[arg(
        long,
        value_name = "FIELDS",
        value_delimiter = ',',
        conflicts_with = "by",
        help_heading = "Output",
        hide_short_help = true
    )]
    fields: Vec<String>,
    /// Write each review into the file that its game came from
    #[arg(long, conflicts_with_all = ["output", "out_dir"], help_heading = "Output")]
    in_place: bool,
    #[command(flatten)]
    report: ReportOrPage,
    #[command(flatten)]
    files: Files,
    #[command(flatten)]
    rules: RuleChoice,
    #[command(flatten)]
    inputs: Inputs,
}

sgfkit::totals! {
    struct Totals {
        reviews: ReviewTotals,
        /// The games that the engine has reviewed in this run.
        fresh: u64,
        /// Those that it did not get to.
        unfinished: u64,
    }
}

/// Where the review of a game is to be had.
enum Source {
    /// The record has it.
    Record(Review),
    /// An earlier run has made it.
    Earlier(Review),
    /// The game's output is there and stays as it is. It may lack the review.
    Output(PathBuf, Option<Review>),
    Engine,
}

struct Run<'a> {
    args: &'a Args,
    setup: &'a Setup,
    reviewer: Option<Reviewer>,
    journal: Option<Journal>,
    mirror: Option<Mirror>,
    by: Grouping,
    /// Why the engine takes no more games.
    stop: OnceLock<Error>,
}

impl Args {
    fn is_page(&self) -> bool {
        self.report.form == Form::Html
    }

    fn is_summary(&self) -> bool {
        let sums_one_up = self.inputs.player.is_some() && !self.per_move && self.fields.is_empty();
        sums_one_up || self.is_page() || !self.by.is_empty()
    }

    fn writes_records(&self) -> bool {
        self.in_place || self.files.are_named()
    }

    fn setup(&self) -> Result<Setup> {
        ensure!(
            !self.is_page() || (!self.per_move && self.fields.is_empty()),
            "a page has no --per-move or --fields; choose csv, tsv or jsonl"
        );
        let preferences = Preferences { komi: self.komi, ..self.rules.preferences() };
        let format = if self.is_summary() { Format::Text } else { self.report.form.format() };
        let rows = match self.per_move {
            true => Rows::new(format, &MoveReport::default()),
            false => Rows::new(format, &PlayerReport::default()),
        };
        let output = Output { is_gradual: true, ..self.files.output("sgf") };
        let has_engine = self.katago.is_some();
        Ok(Setup {
            rows: rows.choose(&self.fields, preferences.as_played())?,
            output: Output {
                target: output.target.or(self.in_place.then_some(Target::InPlace)),
                ..output
            },
            preferences,
            batch: has_engine.then_some(1),
            least_jobs: if has_engine { Reviewer::GAMES_IN_FLIGHT } else { 1 },
            ..Setup::default()
        })
    }

    fn journal(&self, target: &Target) -> Option<Journal> {
        let path = target.path().or(self.inputs.paths().first().map(PathBuf::as_path))?;
        let is_folder = matches!(target, Target::Directory(_)) || path.is_dir();
        let shard = self.inputs.shard.map(|(part, parts)| format!("-{part}-of-{parts}"));
        (!target.is_stream()).then(|| Journal::open(path, is_folder, &shard.unwrap_or_default()))
    }
}

impl Run<'_> {
    fn source(&self, game: &Game<'_>) -> Result<Source, Error> {
        let Some(reviewer) = &self.reviewer else { return game.review().map(Source::Record) };
        let written = match (&self.setup.output.target, &self.mirror) {
            (Some(Target::Directory(folder)), Some(mirror)) => {
                Some(mirror.file(folder, game.path()))
            }
            (target, _) => target.as_ref().and_then(Target::path).map(PathBuf::from),
        };
        let (written, journal) = (written.filter(|file| file.is_file()), self.journal.as_ref());
        let recalled = written
            .as_ref()
            .zip(journal)
            .and_then(|(file, journal)| journal.recall_from(file, game, reviewer));
        if let Some(file) = written.filter(|_| !self.setup.output.force) {
            return Ok(Source::Output(file, recalled));
        }
        let own = game.review().ok().filter(|review| reviewer.would_repeat(game, review));
        let earlier = recalled.or_else(|| journal?.recall(game, reviewer));
        Ok(own.map(Source::Record).or(earlier.map(Source::Earlier)).unwrap_or(Source::Engine))
    }

    fn ask_engine(&self, game: &Game<'_>) -> Result<Review, Error> {
        let reviewer = self.reviewer.as_ref().ok_or(Error::Internal)?;
        let review = reviewer.review(game)?;
        self.journal.iter().try_for_each(|journal| journal.note(&review))?;
        Ok(review)
    }

    /// Gets a game's review, and adds its record to the output. `None` if another file is in its way.
    fn review(&self, game: &Game<'_>, page: &mut Page<Totals>) -> Result<Option<Review>, Error> {
        let review = match self.source(game)? {
            Source::Output(file, None) => {
                let reason = format!(
                    "{} exists, and lacks this review; --force replaces it, and --in-place on that file keeps your notes in it",
                    path_name(&file)
                );
                self.setup.refuse_as(game.place(), (&reason, Status::Trouble), page);
                page.totals.reviews.left_out += 1;
                return Ok(None);
            }
            Source::Output(_, review) => return Ok(review),
            Source::Record(review) => {
                page.pieces.extend(
                    self.args.writes_records().then(|| Piece::kept(game, self.args.in_place)),
                );
                return Ok(Some(review));
            }
            Source::Earlier(review) => review,
            Source::Engine => {
                game.check_replaceable(self.args.in_place)?;
                self.ask_engine(game).inspect(|_| page.totals.fresh += 1)?
            }
        };
        if self.args.writes_records() {
            page.pieces.push(Piece::new(game.place(), game.with_review(&review)?));
        }
        Ok(Some(review))
    }

    /// A file that has other games too must not lose this one.
    fn pass_over(&self, game: &Game<'_>, error: &Error, page: &mut Page<Totals>) {
        let (Args { in_place, files, .. }, place) = (self.args, game.place());
        let has_stopped = matches!(error, Error::Engine(_) | Error::EngineTimeout(_));
        if has_stopped && !in_place {
            page.pieces.extend(files.are_many().then(|| Piece::unfinished(place)));
        } else if *in_place
            || (files.are_named() && !place.is_only_game)
            || files.one.output.is_some()
        {
            page.pieces.push(Piece::kept(game, *in_place));
        }
        page.totals.reviews.left_out += 1;
        if has_stopped {
            self.stop.get_or_init(|| error.clone());
            return page.totals.unfinished += 1;
        }
        let (reason, status) = match error {
            // The closing summary says once what to do.
            Error::EngineRefusal(_) | Error::NoReview(_) => (error.to_string(), Status::Negative),
            _ => (advice::on_error(error, ""), error.into()),
        };
        self.setup.refuse_as(place, (&reason, status), page);
    }

    fn take(&self, game: &Game<'_>, page: &mut Page<Totals>) -> Result<(), Error> {
        let review = self.review(game, page).inspect_err(|error| self.pass_over(game, error, page));
        let Ok(Some(review)) = review else { return Ok(()) };
        if let Some(number) = review.cut_at() {
            say!(page.err, "{}: note: the review stops before move {number}", game.place());
        }
        let (args, rows) = (self.args, &self.setup.rows);
        page.totals.reviews.add(game, &review, &self.by, args.is_page())?;
        match (args.per_move, rows.are_wanted()) {
            _ if args.is_summary() => {}
            (true, true) => review.moves_of(game).try_for_each(|played| {
                rows.write(game, &review.move_report(played), &mut page.out)
            })?,
            (false, true) => game.sides().try_for_each(|side| {
                rows.write(game, &review.player_report(game, side), &mut page.out)
            })?,
            (true, false) => page.out += &report::review_moves(game, &review),
            (false, false) => page.out += &report::review_text(game, &review),
        }
        Ok(())
    }

    /// The positions that the engine has to see, if the input can be read twice.
    fn positions(&self, session: &Session<'_>) -> Option<u64> {
        let (games, mut total) = (session.games(), 0);
        games.bytes()?;
        let count = |met: sgfkit::Met<'_>, (): &mut (), positions: &mut u64| {
            if let sgfkit::Met::Game(game) = met
                && matches!(self.source(game), Ok(Source::Engine))
            {
                *positions += Reviewer::positions(game);
            }
        };
        games.visit(
            128,
            || (),
            count,
            |positions| {
                total += positions;
                std::ops::ControlFlow::Continue(())
            },
        );
        Some(total)
    }
}

pub fn run(args: &Args, global: &Global) -> Result<Status> {
    let setup = args.setup()?;
    let by = Grouping::new(&args.by, setup.preferences.as_played())?;
    let settings = args
        .katago
        .as_ref()
        .map(|model| katago::settings(model, args.katago_config.clone(), args.engine_timeout));
    let reviewer = settings
        .transpose()?
        .map(|it| Reviewer::new(it).visits(args.visits).preferences(setup.preferences.clone()));
    let mut session = Session::open(&setup, &args.inputs, global)?;
    let journal =
        reviewer.as_ref().and(setup.output.target.as_ref()).and_then(|it| args.journal(it));
    let (mirror, stop) = (session.delivery.writer.mirror(), OnceLock::new());
    let mut run = Run { args, setup: &setup, reviewer, journal, mirror, by, stop };
    if run.reviewer.is_some() && !global.quiet && std::io::stderr().is_terminal() {
        if !args.writes_records() {
            tell(
                "sgfkit: note: the reviews will not be kept; -o, --out-dir or --in-place keeps them",
            );
        }
        if run.journal.is_some() {
            signals::on_termination(|| tell(&format!("\nsgfkit: {RESUMING}")));
        }
        let bar = progress::of_positions(run.positions(&session));
        session.bar = Some(bar.clone());
        run.reviewer = run.reviewer.map(|reviewer| reviewer.on_progress(move |done| bar.inc(done)));
    }
    let Totals { reviews, fresh, unfinished } =
        session.read(|| (), |game, (), page| run.take(game, page))?;
    let (games, is_gradual) = (reviews.games(), session.delivery.writer.is_gradual());
    if let Some(error) = run.stop.into_inner() {
        let kept = format!("\n{} not reviewed. {RESUMING}", plural(unfinished, "game"));
        let error = anyhow!(
            advice::on_error(&error, "")
                .when(run.journal.is_some() && games > 0, |said| said + &kept)
        );
        // One file for all the games would lack some.
        is_gradual.then(|| session.close()).transpose()?;
        return Err(error);
    }
    if run.reviewer.is_none() && reviews.left_out > 0 {
        let [program, nets] = KataGo::SOURCES;
        let advice = format!(
            "--katago MODEL has `katago` from the PATH review the games with that net.\n{program};\n{nets}"
        );
        if games == 0 {
            bail!("no game has a review. {advice}");
        }
        session.remarks.push(format!(
            "{} without a review (--katago MODEL makes one)",
            grouped(reviews.left_out)
        ));
    }
    if run.reviewer.is_some() {
        let counts = [
            (fresh, "reviewed"),
            (games - fresh.min(games), "reviewed before"),
            (reviews.left_out, "not reviewed"),
        ];
        session.remarks.extend(
            counts
                .iter()
                .filter(|count| count.0 > 0)
                .map(|(games, what)| format!("{} {what}", grouped(*games))),
        );
    }
    if args.is_page() {
        session.print(&reviews.into_html(
            &run.by,
            args.inputs.player.as_deref(),
            &session.origin("--format csv --fields path,game,player,mean_points_lost,mistakes"),
        ));
    } else if args.is_summary() && games > 0 {
        session.print(&reviews.write(&run.by, args.report.form.format()));
    }
    session.fail_if(games == 0);
    let status = session.close()?;
    run.journal.filter(|_| status != Status::Trouble).into_iter().for_each(Journal::finish);
    Ok(status)
}
