//! Runs a command over its inputs: the one path from a collection to the terminal and the disk.

use std::io::{self, IsTerminal};
use std::ops::ControlFlow;
use std::path::PathBuf;

use anyhow::{Result, ensure};
use sgfkit::report::{Listing, Origin, Rows, grouped, plural, printable};
use sgfkit::{
    Absorb, Collection, Coverage, Error, Game, Met, Output, Piece, Place, Preferences, Target, say,
};

use super::advice;
use super::inputs::Inputs;
use super::options::{Global, command_line};
use super::output::{Delivery, tell};
use super::page::{Counts, Page, Status};
use super::progress::Progress;

/// What a session must know of its command.
#[derive(Default)]
pub struct Setup {
    pub rows: Rows,
    pub output: Output,
    /// The rules that `--where` judges by.
    pub preferences: Preferences,
    /// How many games a worker takes at a time, if they are slow.
    pub batch: Option<usize>,
    /// The fewest workers, unless the user says how many.
    pub least_jobs: usize,
    /// The option that names points, for an error about one.
    pub point_option: &'static str,
    /// Whether its own report tells of damage. If not, standard error does.
    pub reports_damage: bool,
    /// Whether the output has the games that were not chosen, as one in place always does.
    pub keeps_all: bool,
    /// Whether the input need not hold a game.
    pub may_be_empty: bool,
}

impl Setup {
    /// Reports a game that gets no answer.
    pub fn refuse<T>(&self, place: Place<'_>, error: &Error, page: &mut Page<T>) {
        self.refuse_as(place, (&advice::on_error(error, self.point_option), error.into()), page);
    }

    pub fn refuse_as<T>(
        &self,
        place: Place<'_>,
        (reason, status): (&str, Status),
        page: &mut Page<T>,
    ) {
        page.raise(status);
        say!(page.err, "sgfkit: {place}: {}", printable(reason));
        self.rows.write_failure(place, reason, &mut page.out);
    }

    /// Does what every command does with something that was met, and gives a chosen game to `work`.
    fn meet<T>(
        &self,
        met: Met<'_>,
        inputs: &Inputs,
        page: &mut Page<T>,
        work: impl FnOnce(&Game<'_>, &mut Page<T>) -> Result<(), Error>,
        fail: impl FnOnce(Place<'_>, &Error, &mut Page<T>),
    ) {
        let (game, is_in_shard) = match met {
            Met::Game(game) => {
                if !self.reports_damage {
                    page.mention_damage(game);
                }
                page.counts.games += 1;
                return work(game, page).unwrap_or_else(|error| {
                    page.counts.refused += 1;
                    fail(game.place(), &error, page);
                });
            }
            Met::Failure(place, error, is_chosen) => {
                page.pieces.push(Piece::missing(place));
                if !is_chosen {
                    return page.counts.elsewhere += 1;
                }
                // Among many, a file without a game is bad data. One that was named may be a slip.
                let is_slip = matches!(error, Error::NoGame(_))
                    && place.is_only_game
                    && inputs.paths().iter().any(|path| path == place.path);
                page.coverage =
                    page.coverage.max(if is_slip { Coverage::Incomplete } else { error.into() });
                page.counts.failures += 1;
                return fail(place, error, page);
            }
            Met::Elsewhere(game, is_in_shard) => {
                page.counts.elsewhere += 1;
                (game, is_in_shard)
            }
            Met::LeftOut(game, filter) => {
                page.counts.left_out += 1;
                if let Some(Ok(reason)) = filter
                    .filter(|_| inputs.left_out)
                    .map(|filter| filter.objection(game, &self.preferences))
                {
                    say!(page.err, "{}: left out: {}", game.place(), printable(&reason));
                }
                (game, true)
            }
            Met::Unplayable(game, error) => {
                page.counts.left_out += 1;
                self.refuse(game.place(), error, page);
                (game, true)
            }
        };
        let is_in_place = matches!(self.output.target, Some(Target::InPlace));
        page.pieces.extend(
            (is_in_place || (self.keeps_all && is_in_shard))
                .then(|| Piece::kept(game, is_in_place)),
        );
    }
}

pub struct Session<'s> {
    setup: &'s Setup,
    global: &'s Global,
    /// Those that it was opened with, and their games.
    own: (&'s Inputs, Collection),
    /// What is read in their place for now.
    other: Option<(Inputs, Collection)>,
    pub delivery: Delivery,
    listing: Option<Listing>,
    counts: Counts,
    coverage: Coverage,
    /// Of the reading.
    pub status: Status,
    /// Of the command's own question, which does not bear on what is written.
    answer: Status,
    /// For a first pass, whose complaints the second will repeat.
    pub is_silent: bool,
    /// What the closing summary should add.
    pub remarks: Vec<String>,
    /// Takes the place of the usual progress bar.
    pub bar: Option<indicatif::ProgressBar>,
}

impl<'s> Session<'s> {
    pub fn open(setup: &'s Setup, inputs: &'s Inputs, global: &'s Global) -> Result<Self> {
        Session::also_reading(Collection::default(), setup, inputs, global)
    }

    /// No output may replace a file of `more` either.
    pub fn also_reading(
        more: Collection,
        setup: &'s Setup,
        inputs: &'s Inputs,
        global: &'s Global,
    ) -> Result<Self> {
        inputs.check_fields(setup.rows.has("opponent"))?;
        let mut games =
            inputs.games(global, setup.least_jobs)?.preferences(setup.preferences.clone());
        let mut delivery =
            Delivery::open(setup.output.clone(), &mut games, &more.and_files(&global.also_read))?;
        delivery.report(setup.rows.header().as_bytes());
        let (counts, coverage, status, answer, remarks) = Default::default();
        let listing = setup.rows.listing();
        Ok(Session {
            setup,
            global,
            own: (inputs, games),
            other: None,
            delivery,
            listing,
            counts,
            coverage,
            status,
            answer,
            is_silent: false,
            remarks,
            bar: None,
        })
    }

    /// Leaves these files and folders out of the folders that it walks.
    pub fn without(mut self, paths: &[PathBuf]) -> Self {
        self.own.1 = self.own.1.without(paths);
        self
    }

    /// The games that it was opened with.
    pub fn games(&self) -> &Collection {
        &self.own.1
    }

    pub fn skip_own_inputs(&mut self) {
        self.own.1 = Collection::default();
    }

    /// Lets `read` read other inputs than the session's own. They too must hold a record.
    pub fn with_inputs<T>(
        &mut self,
        inputs: Inputs,
        read: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<T> {
        let (before, name) = (self.records_met(), inputs.describe());
        let games = self.delivery.writer.beside(inputs.games(self.global, 0)?);
        self.other = Some((inputs, games));
        let answer = read(self)?;
        self.other = None;
        ensure!(
            self.records_met() > before || self.delivery.is_closed(),
            "no game was found in {name}"
        );
        Ok(answer)
    }

    /// Forgets the games of a first pass, but not what went wrong in it.
    pub fn start_over(&mut self) {
        self.counts = Counts { left_out: self.counts.left_out, ..Counts::default() };
    }

    fn records_met(&self) -> u64 {
        self.counts.games + self.counts.left_out + self.counts.failures + self.counts.elsewhere
    }

    /// Whether the input should have held a game, and has none.
    pub fn lacks_games(&self) -> bool {
        self.records_met() == 0 && !self.setup.may_be_empty
    }

    pub fn coverage(&self) -> Coverage {
        self.coverage.max(match self.status {
            _ if self.records_met() == self.counts.failures && !self.setup.may_be_empty => {
                Coverage::Empty
            }
            Status::Fine => Coverage::Whole,
            Status::Negative => Coverage::Faulty,
            Status::Trouble => Coverage::Incomplete,
        })
    }

    /// Gives `work` each chosen game with its thread's tools, and adds up the totals of the pages.
    pub fn read<S, T: Absorb + 'static>(
        &mut self,
        tools: impl Fn() -> S + Sync,
        work: impl Fn(&Game<'_>, &mut S, &mut Page<T>) -> Result<(), Error> + Sync,
    ) -> Result<T> {
        let (mut totals, setup) = (T::default(), self.setup);
        let fail =
            |place: Place<'_>, error: &Error, page: &mut Page<T>| setup.refuse(place, error, page);
        self.read_pages(tools, work, fail, |more, _| {
            totals.absorb(more);
            Ok(())
        })?;
        Ok(totals)
    }

    /// Gives `take` what `make` makes of each game, in the order of the input.
    pub fn read_each<S, I: Send + 'static>(
        &mut self,
        tools: impl Fn() -> S + Sync,
        make: impl Fn(&mut S, &Game<'_>) -> Result<I, Error> + Sync,
        mut take: impl FnMut(I) -> Result<(), Error>,
    ) -> Result<()> {
        let setup = self.setup;
        self.read_pages(
            tools,
            |game, tools, page: &mut Page<Vec<I>>| {
                make(tools, game).map(|made| page.totals.push(made))
            },
            |place, error, page| setup.refuse(place, error, page),
            |made, _| Ok(made.into_iter().try_for_each(&mut take)?),
        )
    }

    /// `fail` gets what could not be read, and the errors of `work`. `take` gets the totals of each
    /// page in the order of the input, and may add to the page before it is printed.
    pub fn read_pages<S, T: Default + Send + 'static>(
        &mut self,
        tools: impl Fn() -> S + Sync,
        work: impl Fn(&Game<'_>, &mut S, &mut Page<T>) -> Result<(), Error> + Sync,
        fail: impl Fn(Place<'_>, &Error, &mut Page<T>) + Sync,
        mut take: impl FnMut(T, &mut Page) -> Result<()>,
    ) -> Result<()> {
        let (inputs, games) =
            self.other.clone().unwrap_or_else(|| (self.own.0.clone(), self.own.1.clone()));
        let (setup, skipped) = (self.setup, games.meter().files_skipped());
        let mut progress = match self.bar.take() {
            Some(bar) => Progress::moved_by_others(&games, bar),
            None => Progress::new(&games, self.global.quiet),
        };
        let mut done = Ok(());
        let meet = |met: Met<'_>, tools: &mut S, page: &mut Page<T>| {
            setup.meet(met, &inputs, page, |game, page| work(game, tools, page), &fail);
        };
        games.visit(
            setup.batch.unwrap_or(128),
            tools,
            meet,
            |Page { out, err, pieces, totals, status, counts, coverage }| {
                let mut page = Page { out, err, pieces, totals: (), status, counts, coverage };
                done = take(totals, &mut page).and_then(|()| self.put_beside(page, &mut progress));
                if done.is_ok() && !self.delivery.is_closed() {
                    ControlFlow::Continue(())
                } else {
                    ControlFlow::Break(())
                }
            },
        );
        self.counts.skipped += games.meter().files_skipped() - skipped;
        done?;
        let has_met = self.records_met() > self.counts.elsewhere || self.delivery.is_closed();
        ensure!(
            has_met || !inputs.insists_on_numbers(),
            "no file has a game with a number that --game gives"
        );
        Ok(())
    }

    fn put_beside(&mut self, page: Page, progress: &mut Progress<'_>) -> Result<()> {
        let has_output = !(page.out.is_empty() && page.pieces.is_empty());
        let reaches_terminal = !page.err.is_empty() || (has_output && io::stdout().is_terminal());
        let done =
            if reaches_terminal { progress.suspend(|| self.put(page)) } else { self.put(page) };
        progress.update(self.counts.games + self.counts.left_out);
        done
    }

    pub fn put(&mut self, page: Page) -> Result<()> {
        (self.status, self.coverage) =
            (self.status.max(page.status), self.coverage.max(page.coverage));
        self.counts.absorb(page.counts);
        page.pieces.into_iter().try_for_each(|piece| self.delivery.add(piece))?;
        let listed = self.listing.as_mut().map(|listing| listing.add(&page.out, false));
        self.delivery.report(listed.unwrap_or(page.out).as_bytes());
        if !self.is_silent && !page.err.is_empty() {
            self.delivery.warn(&page.err);
        }
        Ok(())
    }

    /// Adds to the report, after any rows that still wait to be lined up.
    pub fn print(&mut self, text: &str) {
        let waiting = self.listing.take().map(|mut listing| listing.add("", true));
        self.delivery.report((waiting.unwrap_or_default() + text).as_bytes());
    }

    /// What a page says of this run. `for_games` are the words that give a row for each game.
    pub fn origin(&self, for_games: &str) -> Origin {
        let writing = ["--format ", "-o ", "--output ", "--out-dir ", "--in-place", "--force"];
        let summing = [&writing[..], &["--by ", "--summary"]].concat();
        Origin {
            command: command_line(&[], ""),
            commands_for_rows: [
                command_line(&writing, "--format csv"),
                command_line(&summing, for_games),
            ],
            failures: self.counts.failures + self.counts.refused,
            unchosen: self.counts.left_out,
        }
    }

    pub fn fail_if(&mut self, is_negative: bool) {
        self.answer = self.answer.max(if is_negative { Status::Negative } else { Status::Fine });
    }

    /// Completes the output and prints the closing summary.
    pub fn close(mut self) -> Result<Status> {
        self.print("");
        let (lacks_games, coverage) = (self.lacks_games(), self.coverage());
        self.fail_if(lacks_games);
        let Session { counts, mut remarks, delivery, .. } = self;
        let closed = delivery.commit(coverage)?;
        let status = self.status.max(self.answer).max(closed.status);
        remarks.extend((closed.files > 1).then(|| plural(closed.files, "file") + " written"));
        if lacks_games && !closed.is_cut_short {
            tell(&format!("sgfkit: no game was found in {}", self.own.0.describe()));
        }
        let Counts { games, failures, left_out, skipped, .. } = counts;
        let is_news = !remarks.is_empty() || games + failures != 1 || skipped + left_out > 0;
        if is_news && !self.global.quiet && !closed.is_cut_short {
            let mut counts = vec![plural(games, "game")];
            counts.extend((left_out > 0).then(|| grouped(left_out) + " left out"));
            counts.extend((failures > 0).then(|| plural(failures, "unreadable input")));
            counts.extend((skipped > 0).then(|| plural(skipped, "other file") + " skipped"));
            let colon = if remarks.is_empty() { "" } else { ": " };
            tell(&format!("{}{colon}{}", counts.join(", "), remarks.join("; ")));
        }
        Ok(status)
    }
}

/// Reads up to `most` games into memory, for a command that needs them side by side.
pub fn gather(
    inputs: &Inputs,
    most: usize,
    global: &Global,
) -> Result<(Vec<Game<'static>>, Status)> {
    let (setup, mut games) = (Setup::default(), Vec::new());
    let mut session = Session::open(&setup, inputs, global)?;
    let keep = |game| {
        games.extend((games.len() < most).then_some(game));
        Ok(())
    };
    session.read_each(|| (), |(), game| game.size().map(|_| game.clone().into_owned()), keep)?;
    Ok((games, session.status))
}
