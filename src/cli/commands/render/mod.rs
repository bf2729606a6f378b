mod choice;
mod problems;

use std::io::IsTerminal;

use anyhow::{Result, bail, ensure};
use clap::ValueEnum;

use crate::Error;
use crate::batch::sink::Piece;
use crate::cli::options::{self, Global, Inputs, RuleChoice};
use crate::cli::output::{Destination, Files};
use crate::cli::task::{Page, Status, Task};
use crate::cli::text::game_name;
use crate::cli::{advice, session};
use crate::diagram::plain::Style;
use crate::diagram::{Sheet, html, svg};
use crate::game::{Game, Place};
use crate::ops::Drawing;
use crate::ops::draw::Picture;
use crate::record::{KomiChoice, Preferences};
use crate::scoring::Counter;
use crate::table::Format;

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
  sgfkit render problems/ --problems --title 'Life and death' -o sheet.html")]
pub struct Args {
    #[command(flatten)]
    choice: choice::Choice,
    #[command(flatten)]
    sheet: problems::Options,
    /// Count with this komi, whatever the record says: points, or `rules`
    #[arg(long, value_parser = options::komi, allow_negative_numbers = true, hide_short_help = true)]
    komi: Option<KomiChoice>,
    /// The form of the picture [default: by the extension of -o, or ascii]
    #[arg(long, value_name = "FORM", help_heading = "Output")]
    to: Option<Medium>,
    /// The colours of all but text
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

struct Render<'a> {
    args: &'a Args,
    form: Medium,
    picture: Picture,
    drawing: Drawing,
}

pub fn run(args: &Args, global: &Global) -> Result<Status> {
    let (form, drawing) = (args.form()?, args.drawing()?);
    args.check(form, &drawing)?;
    let is_colored = global.paint().is_enabled() && !args.files.are_named();
    let picture = match form {
        Medium::Ascii => Picture::Text(Style::Ascii),
        Medium::Unicode => Picture::Text(if is_colored { Style::Colored } else { Style::Unicode }),
        Medium::Sensei => Picture::Sensei,
        Medium::Svg => Picture::Svg,
        Medium::Png | Medium::Gif => Picture::Png(args.scale.unwrap_or(2.0)),
        Medium::Html | Medium::Player => Picture::Html,
    };
    let render = Render { args, form, picture, drawing };
    if args.sheet.problems {
        problems::run(&render, global)
    } else {
        session::run(&render, &args.inputs, global)
    }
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

    /// No option may go unheeded.
    fn check(&self, form: Medium, Drawing { choice, .. }: &Drawing) -> Result<()> {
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
        let counts = is_player && choice.overlay == Some(crate::ops::Overlay::Count);
        for (is_given, option) in [
            (self.sheet.problems, "--problems"),
            (choice.per_figure.is_some(), "--per-figure"),
            (
                choice.overlay.is_some() && !counts,
                self.choice.stone_option().unwrap_or("--overlay"),
            ),
            (choice.all_variations && is_gif, "--all-variations"),
            (choice.moves.is_some() && is_player, "--moves"),
            (self.caption.is_some() && is_player, "--caption"),
        ] {
            ensure!(
                !(is_given && (is_gif || is_player)),
                "{option} does not go with {}",
                if is_gif { "a GIF" } else { "--to player" }
            );
        }
        ensure!(
            !(self.sheet.problems && form == Medium::Sensei),
            "--problems does not go with --to sensei"
        );
        Ok(())
    }

    fn drawing(&self) -> Result<Drawing> {
        Ok(Drawing {
            choice: self.choice.read()?,
            preferences: Preferences { komi: self.komi, ..self.rules.preferences() },
            no_heading: self.no_header,
            title: self.title.clone(),
            caption: self.caption.clone(),
            no_coordinates: self.no_coordinates,
            theme: match self.theme {
                Theme::Wood => svg::Theme::Wood,
                Theme::Print => svg::Theme::Print,
            },
        })
    }
}

impl Render<'_> {
    /// Whether a file can hold no more than one game.
    fn is_picture(&self) -> bool {
        matches!(self.form, Medium::Svg | Medium::Png | Medium::Gif | Medium::Player)
    }

    fn page_title(&self) -> String {
        let stem = self.args.files.one.output.as_ref().and_then(|path| path.file_stem());
        self.args
            .title
            .clone()
            .unwrap_or(stem.map_or("Go diagrams".into(), |name| name.to_string_lossy().into()))
    }

    /// The forms that show a game in motion.
    fn in_motion(&self, game: &Game<'_>, counter: &mut Counter) -> Option<Result<Vec<u8>, Error>> {
        let (scale, delay) = (self.args.scale.unwrap_or(1.0), self.args.delay.unwrap_or(0.6));
        match self.form {
            Medium::Gif => Some(self.drawing.gif(game, (scale, (100.0 * delay).round() as u16))),
            Medium::Player => Some(self.drawing.player(game, counter).map(String::into_bytes)),
            _ => None,
        }
    }
}

impl Task for Render<'_> {
    type Tools = Counter;
    type Totals = ();
    type Row = ();

    fn failure(&self, place: Place<'_>, error: &Error, page: &mut Page<()>) {
        let (region, stones) =
            (self.drawing.choice.region.as_ref(), self.args.choice.stone_option());
        let is_region = matches!(error, Error::NoSuchPoint(_, size) if region.is_some_and(|region| region.within(*size).is_err()));
        let option = stones.filter(|_| !is_region).unwrap_or("--region");
        self.refuse(place, &advice::on_error(error, option), error.into(), page);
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
            Medium::Gif => "gif",
            Medium::Html | Medium::Player => "html",
        };
        let header = if self.form == Medium::Html {
            html::head(&self.page_title()).into_bytes()
        } else {
            Vec::new()
        };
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
        if let Some(bytes) = self.in_motion(game, counter).transpose()? {
            page.pieces.push(Piece::apart(place, None, bytes));
            return Ok(());
        }
        let (mut header, figures) = self.drawing.figures(game, self.picture, counter)?;
        let is_apart = self.is_picture() && args.files.are_many();
        let is_among_others = !(place.is_only_game
            && (args.inputs.is_one_file() || args.files.are_many()))
            && !self.is_picture();
        if is_among_others
            && (header.title.is_none() || (self.form != Medium::Html && args.title.is_none()))
        {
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
