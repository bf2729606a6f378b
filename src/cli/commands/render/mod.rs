mod choice;
mod problems;

use std::io::IsTerminal;
use std::num::NonZeroUsize;
use std::sync::atomic::{AtomicU32, Ordering};

use anyhow::{Result, anyhow, bail, ensure};
use clap::ValueEnum;
use sgfkit::{
    Book, Company, Drawing, Error, Game, Output, Picture, Piece, Place, ProblemChoice, Problems,
    Scorer, TextStyle,
};

use crate::cli::advice;
use crate::cli::counting::{Counting, Steering};
use crate::cli::inputs::Inputs;
use crate::cli::options::{Build, Global, RuleChoice};
use crate::cli::output::Files;
use crate::cli::page::{Page, Status};
use crate::cli::session::{Session, Setup};

#[derive(clap::Args)]
#[command(after_long_help = "\
An SVG or PNG file holds all the figures of one game; with --out-dir each figure gets its own.

Examples:
  sgfkit render game.sgf --move 127
  sgfkit render game.sgf --moves 101-150 -o figure.png
  sgfkit render game.sgf --overlay count --dead B18 -o count.svg
  sgfkit render game.sgf --per-figure 50 --theme print -o booklet.html
  sgfkit render game.sgf --to player -o game.html
  sgfkit render game.sgf --moves 1-60 -o opening.gif
  sgfkit render problems/ --problems --title 'Life and death' -o sheet.html
  sgfkit render problems/ --problems --to player -o try.html
  sgfkit render reviewed/ --problems --mistakes --player Ann -o my-problems.html")]
#[command(mut_args = |arg| match arg.get_help_heading() {
    Some("Counting") => arg.hide_short_help(true),
    _ => arg,
})]
pub struct Args {
    #[command(flatten)]
    choice: choice::Choice,
    #[command(flatten)]
    sheet: problems::Options,
    /// The form of the picture [default: by the extension of -o, or ascii]
    #[arg(long, value_name = "FORM", help_heading = "Output")]
    to: Option<Medium>,
    /// The colours of a picture or a page
    #[arg(long, default_value = "wood", help_heading = "Output")]
    theme: Theme,
    /// Make a picture this many times the size of the SVG [default: 2 for PNG, 1 for GIF]
    #[arg(long, value_name = "FACTOR", help_heading = "Output", hide_short_help = true)]
    scale: Option<f32>,
    /// Show each move of a GIF for so long [default: 0.6]
    #[arg(long, value_name = "SECONDS", help_heading = "Output", hide_short_help = true)]
    delay: Option<f32>,
    /// Put this above the figures, in place of the players' names
    #[arg(long, value_name = "TEXT", help_heading = "Output", hide_short_help = true)]
    title: Option<String>,
    /// Put this under each figure, in place of its own caption
    #[arg(long, value_name = "TEXT", help_heading = "Output", hide_short_help = true)]
    caption: Option<String>,
    /// Leave out the players, date, komi and result
    #[arg(long, help_heading = "Output", hide_short_help = true)]
    no_header: bool,
    /// Leave out the letters and numbers around the board
    #[arg(long, help_heading = "Output", hide_short_help = true)]
    no_coordinates: bool,
    #[command(flatten)]
    files: Files,
    #[command(flatten)]
    rules: RuleChoice,
    #[command(flatten)]
    counting: Counting,
    #[command(flatten)]
    steering: Steering,
    #[command(flatten)]
    inputs: Inputs,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum Medium {
    Ascii,
    Unicode,
    Sensei,
    Svg,
    Png,
    Html,
    Gif,
    Player,
}

#[derive(Clone, Copy, ValueEnum)]
enum Theme {
    Wood,
    Print,
}

impl Args {
    fn form(&self) -> Result<Medium> {
        Ok(match (self.to, self.files.one.extension().as_str()) {
            (_, "pdf") => {
                bail!("sgfkit writes no PDF; write a .html, and print that from a browser")
            }
            (Some(form), _) => form,
            (None, "svg") => Medium::Svg,
            (None, "png") => Medium::Png,
            (None, "gif") => Medium::Gif,
            (None, "html" | "htm") => Medium::Html,
            (None, "" | "txt") => Medium::Ascii,
            (None, other) => {
                bail!(
                    "sgfkit draws no .{other} files; name a .svg, .png, .gif, .html or .txt, or give --to"
                )
            }
        })
    }

    fn count_option(&self) -> Option<&'static str> {
        self.counting.own_option().or(self.steering.from_result.then_some("--from-result"))
    }

    /// No option may go unheeded.
    fn check(&self, form: Medium) -> Result<()> {
        let is_shown = !self.files.are_named() && std::io::stdout().is_terminal();
        ensure!(
            !(is_shown && matches!(form, Medium::Png | Medium::Gif)),
            "a PNG or a GIF is not for a terminal; add -o FILE"
        );
        ensure!(
            self.scale.is_none_or(|scale| (0.1..=20.0).contains(&scale)),
            "--scale takes a factor from 0.1 to 20"
        );
        ensure!(
            self.delay.is_none_or(|delay| (0.02..=60.0).contains(&delay)),
            "--delay takes 0.02 to 60 seconds"
        );
        let (is_gif, is_player) = (form == Medium::Gif, form == Medium::Player);
        ensure!(self.delay.is_none() || is_gif, "--delay goes only with a GIF");
        let is_book = self.sheet.is_book(is_player)?;
        if let Some(option) = self.count_option() {
            ensure!(!is_book && !is_gif, "{option} goes only with --overlay count");
        }
        let own =
            [(is_book && is_gif, "--problems"), (self.caption.is_some() && is_player, "--caption")];
        for (is_given, option) in own.into_iter().chain(self.choice.only_for_figures(is_gif)) {
            ensure!(
                !(is_given && (is_gif || is_player)),
                "{option} does not go with {}",
                if is_gif { "a GIF" } else { "--to player" }
            );
        }
        ensure!(!(is_book && form == Medium::Sensei), "--problems does not go with --to sensei");
        Ok(())
    }

    fn picture(&self, global: &Global) -> Result<Picture> {
        let form = self.form()?;
        self.check(form)?;
        Ok(match form {
            Medium::Ascii => Picture::Text(TextStyle::Ascii),
            Medium::Unicode if global.paint().is_enabled() && !self.files.are_named() => {
                Picture::Text(TextStyle::Colored)
            }
            Medium::Unicode => Picture::Text(TextStyle::Unicode),
            Medium::Sensei => Picture::Sensei,
            Medium::Svg => Picture::Svg,
            Medium::Png => Picture::Png(self.scale.unwrap_or(2.0)),
            Medium::Gif => Picture::Gif(
                self.scale.unwrap_or(1.0),
                (100.0 * self.delay.unwrap_or(0.6)).round() as u16,
            ),
            Medium::Html => Picture::Html,
            Medium::Player => Picture::Player,
        })
    }
}

pub fn run(args: &Args, global: &Global) -> Result<Status> {
    let counted = args.counting.setup(args.rules.preferences());
    let drawing = (args.choice.drawing(args.count_option())?)
        .preferences(counted.preferences.clone())
        .theme([sgfkit::Theme::Wood, sgfkit::Theme::Print][args.theme as usize])
        .given(args.title.as_deref(), Drawing::title)
        .given(args.caption.as_deref(), Drawing::caption)
        .when(args.no_header, Drawing::without_heading)
        .when(args.no_coordinates, Drawing::without_coordinates);
    let picture = args.picture(global)?;
    let to_try = picture == Picture::Player;
    let (is_book, asked) =
        (args.sheet.is_book(to_try)?, args.sheet.choice(to_try, args.counting.effort));
    let stem = args
        .files
        .one
        .output
        .as_ref()
        .and_then(|path| path.file_stem())
        .map(|name| name.to_string_lossy());
    let title = args.title.as_deref().or(stem.as_deref()).unwrap_or("Go diagrams");
    let header = if is_book { Vec::new() } else { picture.head(title).into() };
    let output = Output {
        header,
        holds_one: is_book || picture.holds_one(),
        ..args.files.output(picture.extension())
    };
    let setup = Setup {
        output,
        batch: Some(if is_book { 1 } else { 8 }),
        point_option: "--region",
        ..counted
    };
    let scorer = args.counting.scorers(&setup.preferences)?;
    let scorer = || scorer().when(args.steering.from_result, Scorer::from_result);
    let (is_one_file, are_many) = (args.inputs.is_one_file(), args.files.are_many());
    let usual =
        if picture.holds_one() && are_many { Company::FiguresApart } else { Company::Alone };
    // Solving is slow, so one thread numbers the problems as it goes, and solves only those wanted.
    let is_in_turn = asked.solving.is_some() && asked.numbers != ProblemChoice::default().numbers;
    let jobs = is_in_turn.then_some(NonZeroUsize::MIN).or(global.jobs);
    let (mut global, seen) = (global.clone(), AtomicU32::new(0));
    global.jobs = jobs;
    let mut session = Session::open(&setup, &args.inputs, &global)?;
    let draw = |game: &Game<'_>, scorer: &mut Scorer, page: &mut Page<Vec<Problems>>| {
        let place = game.place();
        if is_book || (to_try && !are_many && drawing.poses_problems(game)) {
            let (first, last) = asked.numbers.clone().into_inner();
            let numbers = match is_in_turn.then(|| seen.load(Ordering::Relaxed)) {
                Some(before) => first.saturating_sub(before)..=last.saturating_sub(before),
                None if is_one_file && place.is_only_game => first..=last,
                // Among other records, its problems' numbers are not known yet.
                None => 1..=last,
            };
            let found = drawing.problems(game, &ProblemChoice { numbers, ..asked.clone() })?;
            seen.fetch_add(found.seen(), Ordering::Relaxed);
            page.totals.push(found);
            return Ok(());
        }
        let is_alone = picture.holds_one() || (place.is_only_game && (is_one_file || are_many));
        let files = drawing.files_counted_by(
            scorer,
            game,
            picture,
            if is_alone { usual } else { Company::AmongOthers },
        )?;
        let is_numbered = files.len() > 1;
        page.pieces.extend((1..).zip(files).map(|(number, bytes)| match usual {
            Company::FiguresApart => {
                Piece::apart(place, is_numbered.then(|| format!("fig{number:02}")), bytes)
            }
            _ => Piece::new(place, bytes),
        }));
        Ok(())
    };
    let too_many =
        |error: &Error| format!("{error}; take a part with --numbers, as in --numbers 1-2000");
    let fail = |place: Place<'_>, error: &Error, page: &mut Page<_>| {
        let misses = |size| args.choice.region.as_ref().is_some_and(|region| !region.fits(size));
        let is_region = matches!(error, Error::NoSuchPoint(_, size) if misses(*size));
        let option = args.counting.stone_option().filter(|_| !is_region).unwrap_or("--region");
        let reason = match error {
            Error::TooManyFigures(_) if is_book => too_many(error),
            _ => advice::on_error(error, option),
        };
        setup.refuse_as(place, (&reason, error.into()), page);
    };
    let mut book = Book::default();
    session.read_pages(scorer, draw, fail, |found, _| {
        found.into_iter().for_each(|found| book.add(found, &asked.numbers));
        book.check_size().map_err(|error| anyhow!(too_many(&error)))
    })?;
    if is_book || book.seen > 0 {
        session.remarks = args.sheet.remarks(&book)?;
        let title = if to_try { args.title.as_deref().unwrap_or("Go problems") } else { title };
        let files = drawing.book(book, picture, usual, title);
        for (name, bytes) in files.map_err(|error| anyhow!(advice::on_error(&error, "--region")))? {
            session.delivery.add(Piece::named(&name, bytes))?;
        }
    }
    session.close()
}
