mod choosing;

use anyhow::{Result, bail};
use clap::ValueEnum;

use crate::batch::Entry;
use crate::batch::sink::Piece;
use crate::cli::options::{Format, Global, Inputs, RuleChoice};
use crate::cli::output::{Destination, Files};
use crate::cli::session;
use crate::cli::task::{Page, Status, Task};
use crate::cli::text::game_name;
use crate::diagram::plain::{self, Style};
use crate::diagram::{Header, Sheet, html, png, sensei, svg};
use crate::record::Preferences;
use crate::scoring::Scorer;
use choosing::Choice;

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
    to: Option<Form>,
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

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum Form {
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
    form: Form,
    is_colored: bool,
    preferences: Preferences,
}

pub fn run(args: &Args, global: &Global) -> Result<Status> {
    use std::io::IsTerminal;
    let form = match (args.to, args.files.one.extension().as_str()) {
        (Some(form), _) => form,
        (None, "svg") => Form::Svg,
        (None, "png") => Form::Png,
        (None, "html" | "htm") => Form::Html,
        (None, "" | "txt") => Form::Ascii,
        (None, other) => {
            bail!("sgfkit draws no .{other} files; name a .svg, .png, .html or .txt, or give --to")
        }
    };
    if form == Form::Png && !args.files.are_named() && std::io::stdout().is_terminal() {
        bail!("a PNG is not for a terminal; add -o FILE");
    }
    if !(0.1..=20.0).contains(&args.scale) {
        bail!("--scale takes a factor from 0.1 to 20");
    }
    let is_colored = global.paint().is_enabled() && !args.files.are_named();
    session::run(
        &Render { args, form, is_colored, preferences: args.rules.preferences() },
        &args.inputs,
        global,
    )
}

impl Render<'_> {
    fn is_picture(&self) -> bool {
        matches!(self.form, Form::Svg | Form::Png)
    }

    fn draw(&self, sheet: &Sheet<'_>) -> Result<Vec<u8>, String> {
        let theme = match self.args.theme {
            Theme::Wood => svg::Theme::Wood,
            Theme::Print => svg::Theme::Print,
        };
        Ok(match self.form {
            Form::Ascii => plain::sheet(sheet, Style::Ascii),
            Form::Unicode => {
                plain::sheet(sheet, if self.is_colored { Style::Colored } else { Style::Unicode })
            }
            Form::Sensei => sensei::sheet(sheet),
            Form::Svg => svg::sheet(sheet, theme),
            Form::Png => return png::render(&svg::sheet(sheet, theme), self.args.scale),
            Form::Html => html::sheet(sheet, theme),
        }
        .into_bytes())
    }
}

impl Task for Render<'_> {
    type Scratch = Scorer;
    type Totals = ();
    type Row = ();

    fn preferences(&self) -> Option<&Preferences> {
        Some(&self.preferences)
    }

    fn format(&self) -> Format {
        Format::Text
    }

    fn games_per_unit(&self) -> usize {
        8
    }

    fn destination(&self) -> Destination {
        let extension = match self.form {
            Form::Ascii | Form::Unicode | Form::Sensei => "txt",
            Form::Svg => "svg",
            Form::Png => "png",
            Form::Html => "html",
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
            if self.form == Form::Html { html::head(&title).into_bytes() } else { Vec::new() };
        Destination {
            holds_one: self.is_picture(),
            header,
            ..self.args.files.destination(extension)
        }
    }

    fn game(&self, entry: &Entry<'_>, scorer: &mut Scorer, page: &mut Page<()>) {
        let Some(record) = self.record(entry, page) else { return };
        let (args, place) = (self.args, entry.place);
        let record = record.on_variation(args.choice.moment.variation);
        let mut figures = match args.choice.figures(&record, self.form, &self.preferences, scorer) {
            Ok(figures) => figures,
            Err(reason) => return self.refuse(place, &reason, Status::Trouble, page),
        };
        figures.iter_mut().for_each(|figure| figure.has_coordinates &= !args.no_coordinates);
        let mut header = if args.no_header { Header::default() } else { Header::of(&record) };
        let is_apart = self.is_picture() && args.files.out_dir.is_some();
        let is_among_others = !(place.is_only_game
            && (args.inputs.is_one_file() || args.files.out_dir.is_some()))
            && !self.is_picture();
        if is_among_others && (self.form != Form::Html || header.title.is_none()) {
            header.details.splice(0..0, header.title.replace(game_name(place).into_owned()));
        }
        let sheets = figures.chunks(if is_apart { 1 } else { figures.len().max(1) });
        let is_numbered = sheets.len() > 1;
        for (index, figures) in sheets.enumerate() {
            match self.draw(&Sheet { header: &header, figures }) {
                Ok(bytes) if is_apart => page.pieces.push(Piece::apart(
                    place,
                    is_numbered.then(|| format!("fig{:02}", index + 1)),
                    bytes,
                )),
                Ok(mut bytes) => {
                    bytes.extend(is_among_others.then_some(b'\n'));
                    page.pieces.push(Piece::new(place, bytes));
                }
                Err(reason) => return self.refuse(place, &reason, Status::Trouble, page),
            }
        }
    }
}
