use std::ops::RangeInclusive;

use anyhow::{Result, bail};
use clap::ValueEnum;

use crate::Error;
use crate::batch::sink::Piece;
use crate::cli::moment::MomentArgs;
use crate::cli::options::{self, Global, Inputs, RuleChoice};
use crate::cli::output::{Destination, Files};
use crate::cli::session;
use crate::cli::task::{Page, Status, Task};
use crate::cli::text::game_name;
use crate::diagram::plain::Style;
use crate::diagram::region::Region;
use crate::diagram::{Sheet, html, svg};
use crate::game::Game;
use crate::ops::draw::Picture;
use crate::ops::{self, Drawing};
use crate::record::Preferences;
use crate::scoring::Counter;
use crate::table::Format;

#[derive(clap::Args)]
#[command(after_long_help = "\
An SVG or PNG file holds all the figures of one game; with --out-dir each figure gets its own.

Examples:
  sgfkit render game.sgf --move 127
  sgfkit render game.sgf --moves 101-150 -o figure.png
  sgfkit render game.sgf --overlay count -o count.svg
  sgfkit render game.sgf --per-figure 50 --theme print -o booklet.html
  sgfkit render problems.sgf --move 0 --to svg --out-dir pictures/")]
pub struct Args {
    #[command(flatten)]
    choice: Choice,
    /// The form of the picture [default: by the extension of -o, or ascii]
    #[arg(long, value_name = "FORM", help_heading = "Output")]
    to: Option<Medium>,
    /// The colours of SVG, PNG and HTML
    #[arg(long, default_value = "wood", help_heading = "Output")]
    theme: Theme,
    /// Make a PNG this many times the size of the SVG
    #[arg(
        long,
        value_name = "FACTOR",
        default_value_t = 2.0,
        help_heading = "Output",
        hide_short_help = true
    )]
    scale: f32,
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
    inputs: Inputs,
}

#[derive(clap::Args)]
struct Choice {
    #[command(flatten)]
    moment: MomentArgs,
    /// A numbered figure of these moves: 1-50, 101-, or all
    #[arg(long, value_name = "A-B", value_parser = options::moves, conflicts_with = "move_number")]
    moves: Option<RangeInclusive<u32>>,
    /// Successive figures of N moves [default for html: 50]
    #[arg(long, value_name = "N", conflicts_with = "move_number")]
    per_figure: Option<std::num::NonZeroUsize>,
    /// Add a diagram for every variation
    #[arg(long, conflicts_with_all = ["move_number", "variation"], hide_short_help = true)]
    all_variations: bool,
    /// Draw only a part: A1:K10, top-left, bottom, auto or all
    #[arg(long, value_parser = options::region)]
    region: Option<Region>,
    /// Mark what the analysis finds
    #[arg(long, conflicts_with_all = ["moves", "per_figure", "all_variations"])]
    overlay: Option<Overlay>,
    /// Print the comments [default for html]
    #[arg(long, hide_short_help = true)]
    comments: bool,
    /// Leave out the record's labels, marks, arrows and dimming
    #[arg(long, hide_short_help = true)]
    no_markup: bool,
}

#[derive(Clone, Copy, ValueEnum)]
enum Overlay {
    /// Territory, dead stones and seki
    Count,
    /// The liberties of each chain
    Liberties,
    /// Groups that are dead, in seki or unsettled (?)
    Status,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum Medium {
    Ascii,
    Unicode,
    Sensei,
    Svg,
    Png,
    Html,
}

#[derive(Clone, Copy, ValueEnum)]
enum Theme {
    Wood,
    Print,
}

struct Render<'a> {
    args: &'a Args,
    form: Medium,
    picture: Picture,
    drawing: Drawing,
}

pub fn run(args: &Args, global: &Global) -> Result<Status> {
    use std::io::IsTerminal;
    let form = match (args.to, args.files.one.extension().as_str()) {
        (Some(form), _) => form,
        (None, "svg") => Medium::Svg,
        (None, "png") => Medium::Png,
        (None, "html" | "htm") => Medium::Html,
        (None, "" | "txt") => Medium::Ascii,
        (None, other) => {
            bail!("sgfkit draws no .{other} files; name a .svg, .png, .html or .txt, or give --to")
        }
    };
    if form == Medium::Png && !args.files.are_named() && std::io::stdout().is_terminal() {
        bail!("a PNG is not for a terminal; add -o FILE");
    }
    if args.choice.moves == Some(0..=0) {
        bail!("--moves counts from 1; --move 0 draws the start");
    }
    if !(0.1..=20.0).contains(&args.scale) {
        bail!("--scale takes a factor from 0.1 to 20");
    }
    let is_colored = global.paint().is_enabled() && !args.files.are_named();
    let picture = match form {
        Medium::Ascii => Picture::Text(Style::Ascii),
        Medium::Unicode => Picture::Text(if is_colored { Style::Colored } else { Style::Unicode }),
        Medium::Sensei => Picture::Sensei,
        Medium::Svg => Picture::Svg,
        Medium::Png => Picture::Png(args.scale),
        Medium::Html => Picture::Html,
    };
    session::run(&Render { args, form, picture, drawing: args.drawing() }, &args.inputs, global)
}

impl Args {
    fn drawing(&self) -> Drawing {
        let Choice { per_figure, all_variations, comments, no_markup, .. } = self.choice;
        let (moment, moves, region) = (
            self.choice.moment.moment(),
            self.choice.moves.clone().map(|moves| *moves.start().max(&1)..=*moves.end()),
            self.choice.region.clone(),
        );
        let overlay = self.choice.overlay.map(|overlay| match overlay {
            Overlay::Count => ops::Overlay::Count,
            Overlay::Liberties => ops::Overlay::Liberties,
            Overlay::Status => ops::Overlay::Status,
        });
        Drawing {
            choice: ops::figures::Choice {
                moment,
                moves,
                per_figure,
                all_variations,
                region,
                overlay,
                comments,
                no_markup,
            },
            preferences: self.rules.preferences(),
            no_heading: self.no_header,
            title: self.title.clone(),
            caption: self.caption.clone(),
            no_coordinates: self.no_coordinates,
            theme: match self.theme {
                Theme::Wood => svg::Theme::Wood,
                Theme::Print => svg::Theme::Print,
            },
        }
    }
}

impl Render<'_> {
    fn is_picture(&self) -> bool {
        matches!(self.form, Medium::Svg | Medium::Png)
    }
}

impl Task for Render<'_> {
    type Tools = Counter;
    type Totals = ();
    type Row = ();

    fn point_option(&self) -> &'static str {
        "--region"
    }

    fn tools(&self) -> Counter {
        Counter::default()
    }

    fn preferences(&self) -> Option<&Preferences> {
        Some(&self.drawing.preferences)
    }

    fn format(&self) -> Format {
        Format::Text
    }

    fn games_per_unit(&self) -> usize {
        8
    }

    fn destination(&self) -> Destination {
        let extension = match self.form {
            Medium::Ascii | Medium::Unicode | Medium::Sensei => "txt",
            Medium::Svg => "svg",
            Medium::Png => "png",
            Medium::Html => "html",
        };
        let title = self
            .args
            .files
            .one
            .output
            .as_ref()
            .and_then(|path| path.file_stem())
            .map_or("Go diagrams".into(), |name| name.to_string_lossy());
        let header =
            if self.form == Medium::Html { html::head(&title).into_bytes() } else { Vec::new() };
        Destination {
            holds_one: self.is_picture(),
            header,
            ..self.args.files.destination(extension)
        }
    }

    fn game(
        &self,
        game: &Game<'_>,
        counter: &mut Counter,
        page: &mut Page<()>,
    ) -> Result<(), Error> {
        let (args, place) = (self.args, game.place());
        let (mut header, figures) = self.drawing.figures(game, self.picture, counter)?;
        let is_apart = self.is_picture() && args.files.are_many();
        let is_among_others = !(place.is_only_game
            && (args.inputs.is_one_file() || args.files.are_many()))
            && !self.is_picture();
        if is_among_others && (self.form != Medium::Html || header.title.is_none()) {
            header.details.splice(0..0, header.title.replace(game_name(place).into_owned()));
        }
        let sheets = figures.chunks(if is_apart { 1 } else { figures.len().max(1) });
        let is_numbered = sheets.len() > 1;
        for (index, figures) in sheets.enumerate() {
            let mut bytes = self.drawing.draw(&Sheet { header: &header, figures }, self.picture)?;
            bytes.extend(is_among_others.then_some(b'\n'));
            page.pieces.push(match is_apart {
                true => {
                    Piece::apart(place, is_numbered.then(|| format!("fig{:02}", index + 1)), bytes)
                }
                false => Piece::new(place, bytes),
            });
        }
        Ok(())
    }
}
