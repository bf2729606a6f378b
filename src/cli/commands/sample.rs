use std::num::NonZeroU64;
use std::path::PathBuf;

use anyhow::{Result, anyhow, bail, ensure};
use serde::Serialize;
use sgfkit::report::{Rows, grouped, path_name, plural, write_row};
use sgfkit::{Catalogue, Describer, Format, Piece, Sampler, Target};

use crate::cli::inputs::Inputs;
use crate::cli::options::{Global, Report};
use crate::cli::output::Files;
use crate::cli::page::Status;
use crate::cli::session::{Session, Setup};

#[derive(clap::Args)]
#[command(after_long_help = "\
All copies of a game go to one part, and so do games that share a long line. The same games and
the same seed give the same output.

Each game gets the property XS, which has its path and its number in the input. --format also
lists the part that each game went to.

The games wait in a temporary file. The variable TMPDIR, or TMP on Windows, says where.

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
        Target::is_portable(name) && !name.contains('.'),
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
        }
        // A new part beside an old one would share games with it.
        let files =
            self.files.out_dir.iter().flat_map(|folder| folder.read_dir()).flatten().flatten();
        for file in files.map(|entry| entry.path()) {
            let is_part = parts.iter().any(|part| file.ends_with(format!("{}.sgf", part.0)));
            if is_part && !self.files.one.force {
                bail!("{}: cannot be written: it exists; --force replaces it", path_name(&file));
            }
            let is_input = |input: &PathBuf| same_file::is_same_file(input, &file).unwrap_or(false);
            ensure!(
                is_part || !Sampler::is_part(&file) || self.inputs.paths().iter().any(is_input),
                "{}: it is a part of another sample, and could share games with the new parts; \
                 move it, or choose another folder",
                path_name(&file)
            );
        }
        Ok(parts)
    }
}

pub fn run(args: &Args, global: &Global) -> Result<Status> {
    args.inputs.refuse_shards("sample")?;
    let format = args.report.format;
    ensure!(
        args.files.are_named() || format == Format::Text,
        "--format lists where the games went, so they need -o or --out-dir"
    );
    let (names, shares): (Vec<_>, _) = args.parts()?.into_iter().unzip();
    let setup = Setup {
        rows: Rows::new(format, &Row::default()),
        output: args.files.output("sgf"),
        ..Setup::default()
    };
    let (mut session, mut catalogue) =
        (Session::open(&setup, &args.inputs, global)?, Catalogue::default());
    session.read_each(
        || Describer::default().with_sources(),
        Describer::describe,
        |game| catalogue.add(game),
    )?;
    let mut deal =
        Sampler { seed: args.seed, games: args.games.map(u64::from), shares }.deal(catalogue)?;
    let mut counts = Vec::new();
    for (index, name) in names.iter().enumerate() {
        let mut count = 0;
        for game in deal.part(index) {
            let (game, mut row) = (game?, String::new());
            count += 1;
            if format != Format::Text {
                write_row(
                    format,
                    game.place(),
                    &Row { part: Some(name.clone()), number: Some(count) },
                    None,
                    &mut row,
                );
                session.print(&row);
            }
            session.delivery.add(Piece::named(name, game.text))?;
        }
        if count == 0 && !args.parts.is_empty() && !session.lacks_games() {
            session.delivery.warn(format!(
                "sgfkit: the part `{name}` has no game; its share is too small for this input\n"
            ));
            session.fail_if(true);
            // An older file of that name must not stay beside the new ones.
            session.delivery.add(Piece::named(name, Vec::new()))?;
        }
        counts.push(if args.parts.is_empty() {
            grouped(count) + " taken"
        } else {
            format!("{} in {name}", grouped(count))
        });
    }
    session.remarks.push(counts.join(", "));
    session
        .remarks
        .extend((deal.copies > 0).then(|| plural(deal.copies, "game") + " kept beside a copy"));
    session.close()
}
