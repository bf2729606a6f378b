//! Pictures of games.

use std::num::NonZeroUsize;
use std::ops::RangeInclusive;

use super::choice::{Choice, Medium, Overlay};
use super::plain::{self, TextStyle};
use super::region::Region;
use super::{Figure, Heading, Sheet, sensei};
#[cfg(feature = "pictures")]
use super::{html, png, svg};
use crate::Error;
use crate::record::moment::Moment;
use crate::record::{Game, Preferences, Record};
use crate::score::Counter;

/// Says what to draw, and draws it. Unless told otherwise, that is the last position under the
/// players' names.
///
/// ```
/// use sgfkit::{Drawing, Moment};
///
/// let game = sgfkit::games(b"(;SZ[3];B[bb];W[aa])").next().unwrap()?;
/// let text = Drawing::new().at(Moment::after_move(1)).without_coordinates().text(&game)?;
/// assert!(text.contains(".(X)."));
/// # Ok::<(), sgfkit::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Drawing {
    pub(crate) choice: Choice,
    pub(crate) preferences: Preferences,
    pub(crate) no_heading: bool,
    pub(crate) title: Option<String>,
    pub(crate) caption: Option<String>,
    pub(crate) no_coordinates: bool,
    #[cfg(feature = "pictures")]
    pub(crate) theme: svg::Theme,
}

/// The forms of a picture.
#[derive(Clone, Copy, PartialEq)]
pub enum Picture {
    /// For a terminal.
    Text(TextStyle),
    /// In the notation of Sensei's Library.
    Sensei,
    /// With its font embedded.
    #[cfg(feature = "pictures")]
    Svg,
    /// So many times the size of the SVG.
    #[cfg(feature = "pictures")]
    Png(f32),
    /// Without the head of the page.
    #[cfg(feature = "pictures")]
    Html,
    /// An animation, with its scale and the hundredths of a second for each move.
    #[cfg(feature = "pictures")]
    Gif(f32, u16),
    /// A page that plays through the game.
    #[cfg(feature = "pictures")]
    Player,
}

impl Drawing {
    /// The last position of the main line.
    pub fn new() -> Drawing {
        Drawing::default()
    }

    /// This position; with numbered moves, only its variation counts.
    pub fn at(mut self, moment: Moment) -> Drawing {
        self.choice.moment = moment;
        self
    }

    /// A figure with these moves numbered.
    pub fn moves(mut self, moves: RangeInclusive<u32>) -> Drawing {
        self.choice.moves = Some(moves);
        self
    }

    /// Successive figures of so many moves.
    pub fn per_figure(mut self, moves: NonZeroUsize) -> Drawing {
        self.choice.per_figure = Some(moves);
        self
    }

    /// Only this part of the board.
    pub fn region(mut self, region: Region) -> Drawing {
        self.choice.region = Some(region);
        self
    }

    /// Marks what the analysis finds in a single position.
    pub fn overlay(mut self, overlay: Overlay) -> Drawing {
        self.choice.overlay = Some(overlay);
        self
    }

    /// Prints the comments under the figures.
    pub fn with_comments(mut self) -> Drawing {
        self.choice.comments = true;
        self
    }

    /// Adds a diagram for every variation.
    pub fn with_variations(mut self) -> Drawing {
        self.choice.all_variations = true;
        self
    }

    /// Leaves out the record's labels, marks, arrows and dimming.
    pub fn without_markup(mut self) -> Drawing {
        self.choice.no_markup = true;
        self
    }

    /// A count takes these stones for dead or alive.
    pub fn named_stones(mut self, named: crate::score::NamedStones) -> Drawing {
        self.choice.counting.named = named;
        self
    }

    /// A count goes by these rules and komi.
    pub fn preferences(self, preferences: Preferences) -> Drawing {
        Drawing { preferences, ..self }
    }

    /// Leaves out the players, date, komi and result.
    pub fn without_heading(self) -> Drawing {
        Drawing { no_heading: true, ..self }
    }

    /// In place of the players' names.
    pub fn title(self, title: &str) -> Drawing {
        Drawing { title: Some(title.to_owned()), ..self }
    }

    /// In place of each figure's own. An empty one leaves it out.
    pub fn caption(self, caption: &str) -> Drawing {
        Drawing { caption: Some(caption.to_owned()), ..self }
    }

    /// Leaves out the letters and numbers around the board.
    pub fn without_coordinates(self) -> Drawing {
        Drawing { no_coordinates: true, ..self }
    }

    /// In ASCII.
    pub fn text(&self, game: &Game<'_>) -> Result<String, Error> {
        self.as_text(game, Picture::Text(TextStyle::Ascii))
    }

    /// With box drawing, and with names and comments in their own script.
    pub fn unicode(&self, game: &Game<'_>) -> Result<String, Error> {
        self.as_text(game, Picture::Text(TextStyle::Unicode))
    }

    /// In the notation of Sensei's Library.
    pub fn sensei(&self, game: &Game<'_>) -> Result<String, Error> {
        self.as_text(game, Picture::Sensei)
    }

    fn as_text(&self, game: &Game<'_>, picture: Picture) -> Result<String, Error> {
        Ok(String::from_utf8_lossy(&self.whole(game, picture)?).into_owned())
    }

    fn whole(&self, game: &Game<'_>, picture: Picture) -> Result<Vec<u8>, Error> {
        let (header, figures) = self.figures(game, picture, &mut Counter::default())?;
        self.draw(&Sheet { header: &header, figures: &figures }, picture)
    }

    pub(crate) fn figures(
        &self,
        game: &Game<'_>,
        picture: Picture,
        counter: &mut Counter,
    ) -> Result<(Heading, Vec<Figure>), Error> {
        let record = game.record()?.on_variation(self.choice.moment.variation);
        let medium = match picture {
            Picture::Sensei => Medium::Sensei,
            #[cfg(feature = "pictures")]
            Picture::Html => Medium::Html,
            _ => Medium::Single,
        };
        let mut figures = self.choice.figures(&record, medium, &self.preferences, counter)?;
        for figure in &mut figures {
            figure.has_coordinates &= !self.no_coordinates;
            self.caption.iter().for_each(|caption| figure.caption.clone_from(caption));
        }
        Ok((self.heading(&record), figures))
    }

    pub(crate) fn heading(&self, record: &Record<'_>) -> Heading {
        let heading = if self.no_heading { Heading::default() } else { Heading::of(record) };
        Heading { title: self.title.clone().or(heading.title), ..heading }
    }

    pub(crate) fn draw(&self, sheet: &Sheet<'_>, picture: Picture) -> Result<Vec<u8>, Error> {
        let text = match picture {
            Picture::Text(style) => plain::sheet(sheet, style),
            Picture::Sensei => sensei::sheet(sheet),
            #[cfg(feature = "pictures")]
            Picture::Svg => svg::sheet(sheet, self.theme),
            #[cfg(feature = "pictures")]
            Picture::Png(scale) => return png::render(&svg::sheet(sheet, self.theme), scale),
            #[cfg(feature = "pictures")]
            Picture::Html | Picture::Player => html::sheet(sheet, self.theme),
            #[cfg(feature = "pictures")]
            Picture::Gif(scale, delay) => {
                return super::gif::animate(
                    sheet.header,
                    sheet.figures,
                    self.theme,
                    (scale, delay),
                );
            }
        };
        Ok(text.into_bytes())
    }
}

#[cfg(feature = "pictures")]
impl Drawing {
    /// The colours of SVG, PNG and HTML.
    pub fn theme(self, theme: svg::Theme) -> Drawing {
        Drawing { theme, ..self }
    }

    /// With its font embedded.
    pub fn svg(&self, game: &Game<'_>) -> Result<String, Error> {
        self.as_text(game, Picture::Svg)
    }

    /// So many times the size of the SVG.
    pub fn png(&self, game: &Game<'_>, scale: f32) -> Result<Vec<u8>, Error> {
        self.whole(game, Picture::Png(scale))
    }

    /// A page with the whole game in figures, and its comments.
    pub fn html(&self, game: &Game<'_>, title: &str) -> Result<String, Error> {
        Ok(html::head(title) + &self.as_text(game, Picture::Html)?)
    }
}
