use std::num::NonZeroU64;

use anyhow::{Result, anyhow, bail, ensure};
use serde::Serialize;

use crate::Error;
use crate::batch::file_names;
use crate::batch::sink::Piece;
use crate::cli::cataloguing::Cataloguing;
use crate::cli::delivery::temporary_failure;
use crate::cli::options::{Global, Inputs, Report};
use crate::cli::output::{Destination, Files};
use crate::cli::session::Session;
use crate::cli::task::{Page, Status, Task};
use crate::cli::text::{grouped, path_name, plural, say};
use crate::game::{Game, Place};
use crate::ops::copies::Describer;
use crate::ops::sample::{self, Sampler};
use crate::table::{self as rows, Format};

#[derive(clap::Args)]
#[command(after_long_help = "\
Exact, truncated, near and colour-swapped copies stay in one part. The same games and seed give the
same output. Each game gets the property XS, with its path and number in the input; --format also
lists where each went. The games wait in a temporary file, in TMPDIR.

Examples:
  sgfkit sample games/ --games 1000 --seed 7 -o some.sgf
  sgfkit sample games/ --where 'legal and size = 19' --parts train=98,test=2 --out-dir sets/")]
pub struct Args {
    /// Take only so many games
    #[arg(id = "count", long = "games", value_name = "N")]
    games: Option<NonZeroU64>,
    /// Split into files of these names and shares, as in train=98,test=2
    #[arg(long, value_name = "NAME=SHARE", value_parser = part, value_delimiter = ',')]
    parts: Vec<(String, f64)>,
    /// Another number gives another order and other parts
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    #[command(flatten)]
    report: Report,
    #[command(flatten)]
    files: Files,
    #[command(flatten)]
    inputs: Inputs,
}

fn part(text: &str) -> Result<(String, f64)> {
    let wrong = || anyhow!("give a name and a share above 0, as in train=98,test=2");
    let (name, share) = text.split_once('=').ok_or_else(wrong)?;
    let share = share.trim().trim_end_matches('%').parse().ok();
    let share = share.filter(|share| (1e-9..1e12).contains(share)).ok_or_else(wrong)?;
    let name = name.trim();
    ensure!(
        file_names::portable(name) == name && !name.contains('.'),
        "`{name}` cannot be the name of a part's file"
    );
    Ok((name.to_owned(), share))
}

#[derive(Default, Serialize)]
pub struct Row {
    part: Option<String>,
    /// From 1 within the part.
    number: Option<u64>,
}

impl Task for Args {
    type Tools = Describer;
    type Totals = Cataloguing;
    type Row = Row;

    fn tools(&self) -> Describer {
        sample::describer()
    }

    fn format(&self) -> Format {
        self.report.format
    }

    fn destination(&self) -> Destination {
        self.files.destination("sgf")
    }

    fn game(
        &self,
        game: &Game<'_>,
        describer: &mut Describer,
        page: &mut Page<Cataloguing>,
    ) -> Result<(), Error> {
        sample::describe(game, describer).map(|candidate| page.totals.fresh.push(candidate))
    }

    fn absorb(&self, totals: &mut Cataloguing, page: Cataloguing, _out: &mut Vec<u8>) {
        totals.absorb(page);
    }
}

impl Args {
    fn parts(&self) -> Result<Vec<(String, f64)>> {
        ensure!(
            self.parts.is_empty() || self.files.are_many(),
            "--parts writes a file for each part; add --out-dir, or -o with a zip or a tar"
        );
        let parts = if self.parts.is_empty() {
            vec![("sample".to_owned(), 1.0)]
        } else {
            self.parts.clone()
        };
        for (index, (name, _)) in parts.iter().enumerate() {
            if parts[..index].iter().any(|other| other.0.to_lowercase() == name.to_lowercase()) {
                bail!("--parts names `{name}` twice");
            }
            // A new part beside an old one would share games with it.
            let file = self.files.out_dir.as_ref().map(|folder| folder.join(format!("{name}.sgf")));
            if let Some(file) = file.filter(|file| file.exists() && !self.destination().force) {
                bail!("{}: cannot be written: it exists; --force replaces it", path_name(&file));
            }
        }
        Ok(parts)
    }
}

pub fn run(args: &Args, global: &Global) -> Result<Status> {
    args.inputs.refuse_shards("sample")?;
    args.files.one.insist_on_sgf("sample")?;
    ensure!(
        args.files.are_named() || args.format() == Format::Text,
        "--format lists where the games went, so they need -o or --out-dir"
    );
    let (names, shares): (Vec<_>, _) = args.parts()?.into_iter().unzip();
    let sampler = Sampler { seed: args.seed, games: args.games.map(u64::from), shares };
    let mut session = Session::open(args, &args.inputs, global)?;
    session.read()?;
    let mut deal =
        sampler.deal(session.totals().finish()?).map_err(|error| temporary_failure(&error))?;
    let (mut page, mut counts) = (Page::default(), Vec::new());
    for (index, name) in names.iter().enumerate() {
        let (file, mut count) = (Place::whole_file(name.as_ref()), 0);
        for game in deal.part(index) {
            let game = game.map_err(|error| temporary_failure(&error))?;
            count += 1;
            if args.format() != Format::Text {
                let row = Row { part: Some(name.clone()), number: Some(count) };
                rows::write(args.format(), game.place(), &row, None, &mut page.out);
            }
            page.pieces.push(Piece::new(file, game.text));
            if page.is_full() {
                session.put(std::mem::take(&mut page))?;
            }
        }
        if count == 0 && !args.parts.is_empty() {
            say!(
                page.err,
                "sgfkit: the part `{name}` has no game; its share is too small for this input"
            );
            page.raise(Status::Negative);
            // An older file of that name must not stay beside the new ones.
            page.pieces.push(Piece::new(file, Vec::new()));
        }
        counts.push(if args.parts.is_empty() {
            grouped(count) + " taken"
        } else {
            format!("{} in {name}", grouped(count))
        });
    }
    session.put(page)?;
    let copies = (deal.copies > 0).then(|| plural(deal.copies, "game") + " kept beside a copy");
    session.close([counts.join(", ")].into_iter().chain(copies).collect())
}
