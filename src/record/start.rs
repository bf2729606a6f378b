//! Writes the record of a game that is about to begin.

use super::{KomiChoice, private};
use crate::go::rules::setup::{self, HandicapLayout};
use crate::go::{ByColor, Color, Opening, Placement, Point, Rules, Size};
use crate::sgf::write;

/// What Black is given.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Handicap {
    /// Fewer than two put none on the board.
    pub stones: u32,
    /// Half a stone less than `stones`.
    pub less_half: bool,
}

/// Where the handicap stones go.
#[derive(Clone, Debug)]
pub enum Placing {
    /// On the customary points.
    Fixed(HandicapLayout),
    /// On these points.
    At(Vec<Point>),
    /// Black will play the stones as moves.
    Free,
}

/// A game that is about to begin.
///
/// ```
/// use sgfkit::{Handicap, NewGame, Rules};
///
/// let handicap = Handicap { stones: 2, less_half: false };
/// let text = NewGame { handicap, ..NewGame::under(Rules::named("japanese")?) }.write()?;
/// assert_eq!(sgfkit::games(&text).next().unwrap()?.header()?.handicap, 2);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct NewGame {
    /// They decide any stones that stand before the first move.
    pub rules: Rules,
    /// Of the board.
    pub size: Size,
    /// None in an even game.
    pub handicap: Handicap,
    /// Where its stones go.
    pub placing: Placing,
    /// By default that of the rules.
    pub komi: Option<KomiChoice>,
    /// Black's name and White's.
    pub players: [Option<String>; 2],
}

/// Why a game cannot begin so.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs, reason = "the messages say it")]
pub enum NewGameError {
    #[error("the opening of {0} rules does not fit a {1} board")]
    WrongSize(String, Size),
    #[error("half-stone handicaps exist only with the Sunjang opening")]
    HalfStone,
    #[error("no handicap is known for Tibetan Go")]
    TibetanHandicap,
    #[error("Sunjang handicaps go up to 8 stones")]
    SunjangTooMany,
    #[error("the points of Sunjang's extra handicap stones are not recorded")]
    SunjangPoints(u32),
    #[error("custom fixes no points for {0} stones on {1}")]
    NoFixedPoints(u32, Size),
    #[error("a handicap of {stones} takes {wanted} points, not {named}")]
    WrongCount { stones: u32, wanted: usize, named: usize },
    #[error("{0} is taken, or named twice")]
    Taken(String),
    #[error("the handicap stones would leave no room to play")]
    Crowded,
}

struct Start {
    stones: ByColor<Vec<Point>>,
    first: Color,
    /// Sunjang prescribes the first move.
    forced_move: Option<Point>,
}

impl NewGame {
    /// An even game, on the board and with the customs of these rules.
    pub fn under(rules: Rules) -> NewGame {
        let layout = if rules.opening == Opening::Corners {
            HandicapLayout::OldChinese
        } else {
            HandicapLayout::Traditional
        };
        let (size, (handicap, komi, players)) =
            (rules.opening.size().unwrap_or(Size::STANDARD), Default::default());
        NewGame { rules, size, handicap, placing: Placing::Fixed(layout), komi, players }
    }

    fn extra_stones(&self) -> Result<Vec<Point>, NewGameError> {
        let stones = self.handicap.stones;
        let wanted = if stones < 2 { 0 } else { stones as usize };
        match &self.placing {
            _ if wanted >= self.size.area() => Err(NewGameError::Crowded),
            Placing::At(points) if points.len() == wanted => Ok(points.clone()),
            Placing::At(points) => {
                Err(NewGameError::WrongCount { stones, wanted, named: points.len() })
            }
            _ if wanted == 0 => Ok(Vec::new()),
            _ if self.rules.opening == Opening::Sunjang => Err(NewGameError::SunjangPoints(stones)),
            Placing::Free => Ok(Vec::new()),
            Placing::Fixed(layout) => setup::handicap_points(self.size, stones, *layout)
                .ok_or(NewGameError::NoFixedPoints(stones, self.size)),
        }
    }

    fn start(&self) -> Result<Start, NewGameError> {
        let (Handicap { stones: handicap, less_half }, size) = (self.handicap, self.size);
        let opening = match self.rules.opening {
            Opening::Sunjang if handicap > 8 => return Err(NewGameError::SunjangTooMany),
            Opening::Sunjang => Opening::Sunjang,
            _ if less_half => return Err(NewGameError::HalfStone),
            Opening::Tibetan if handicap > 0 => return Err(NewGameError::TibetanHandicap),
            // Handicap stones take the place of the corner stones.
            Opening::Corners if handicap >= 2 => Opening::Empty,
            other => other,
        };
        let mut stones = opening
            .stones(size)
            .ok_or_else(|| NewGameError::WrongSize(self.rules.name().to_owned(), size))?;
        let extra = self.extra_stones()?;
        let centre = Point::new(size.width() / 2, size.height() / 2);
        let forced_move =
            (opening == Opening::Sunjang && handicap != 1 && !less_half).then_some(centre);
        if opening == Opening::Sunjang && handicap == 1 && !less_half {
            stones[Color::Black].push(centre);
        }
        for &point in &extra {
            let is_centre = opening == Opening::Sunjang && point == centre;
            if is_centre || Color::BOTH.iter().any(|&color| stones[color].contains(&point)) {
                return Err(NewGameError::Taken(size.vertex(point)));
            }
            stones[Color::Black].push(point);
        }
        // White starts in the Qing records, which are counted by stones, and in Tibet.
        let white_by_custom = handicap == 0
            && (opening == Opening::Tibetan
                || (opening == Opening::Corners && self.rules.result_in_stones));
        let first = if white_by_custom || !extra.is_empty() { Color::White } else { Color::Black };
        Ok(Start { stones, first, forced_move })
    }

    /// Its record, as SGF.
    pub fn write(&self) -> Result<Vec<u8>, NewGameError> {
        let start = self.start()?;
        let (Handicap { stones: handicap, less_half }, size) = (self.handicap, self.size);
        let mut rules = self.rules.clone();
        if rules.opening == Opening::Empty
            && handicap >= 2
            && !setup::is_customary(size, &start.stones[Color::Black])
        {
            rules.placement = Placement::Free;
        }
        let mut text = Vec::new();
        let nodes = if start.forced_move.is_some() { &[0, 0][..] } else { &[0] };
        write::nodes(nodes, write::Layout::Wrapped, &mut text, |node, out| {
            if node == 1 {
                return out.points(start.first.letter(), start.forced_move);
            }
            out.header(size);
            out.text("RU", rules.sgf_name());
            out.raw("XR", private::custom_rules_value(&rules));
            out.text(
                "KM",
                &self.komi.unwrap_or(KomiChoice::Rules).under(&rules, handicap).to_string(),
            );
            out.raw("HA", (handicap >= 2).then(|| handicap.to_string()));
            out.raw("XH", less_half.then(|| format!("{}.5", handicap - 1)));
            for color in Color::BOTH {
                self.players[color as usize]
                    .iter()
                    .for_each(|name| out.text(&format!("P{}", color.letter()), name));
            }
            out.points("AB", start.stones[Color::Black].iter().copied());
            out.points("AW", start.stones[Color::White].iter().copied());
            if handicap >= 2 || !start.stones[Color::Black].is_empty() {
                out.text("PL", start.first.letter());
            }
        });
        Ok(text)
    }
}
