//! Writes the record of a game that is about to begin.

use super::private;
use crate::board::{ByColor, Color, Point, Size};
use crate::rules::setup::{self, Layout};
use crate::rules::{Opening, Placement, Points, Rules};
use crate::sgf::write;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Handicap {
    pub stones: u32,
    /// Half a stone less than `stones`.
    pub less_half: bool,
}

#[derive(Clone, Debug)]
pub(crate) enum Placing {
    Fixed(Layout),
    At(Vec<Point>),
    /// Black will play the stones as moves.
    Free,
}

pub(crate) struct Plan {
    pub rules: Rules,
    pub size: Size,
    pub handicap: Handicap,
    pub placing: Placing,
    pub komi: Option<Points>,
    pub players: ByColor<Option<String>>,
}

#[derive(Debug, thiserror::Error)]
pub(crate) enum Error {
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

impl Plan {
    fn extra_stones(&self) -> Result<Vec<Point>, Error> {
        let stones = self.handicap.stones;
        let wanted = if stones < 2 { 0 } else { stones as usize };
        match &self.placing {
            _ if wanted >= self.size.area() => Err(Error::Crowded),
            Placing::At(points) if points.len() == wanted => Ok(points.clone()),
            Placing::At(points) => Err(Error::WrongCount { stones, wanted, named: points.len() }),
            _ if wanted == 0 => Ok(Vec::new()),
            _ if self.rules.opening == Opening::Sunjang => Err(Error::SunjangPoints(stones)),
            Placing::Free => Ok(Vec::new()),
            Placing::Fixed(layout) => setup::handicap_points(self.size, stones, *layout)
                .ok_or(Error::NoFixedPoints(stones, self.size)),
        }
    }

    fn start(&self) -> Result<Start, Error> {
        let (Handicap { stones: handicap, less_half }, size) = (self.handicap, self.size);
        let opening = match self.rules.opening {
            Opening::Sunjang if handicap > 8 => return Err(Error::SunjangTooMany),
            Opening::Sunjang => Opening::Sunjang,
            _ if less_half => return Err(Error::HalfStone),
            Opening::Tibetan if handicap > 0 => return Err(Error::TibetanHandicap),
            // Handicap stones take the place of the corner stones.
            Opening::Corners if handicap >= 2 => Opening::Empty,
            other => other,
        };
        let mut stones = opening
            .stones(size)
            .ok_or_else(|| Error::WrongSize(self.rules.name().to_owned(), size))?;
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
                return Err(Error::Taken(size.vertex(point)));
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

    pub fn write(&self) -> Result<Vec<u8>, Error> {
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
            out.text("KM", &self.komi.unwrap_or(rules.usual_komi(handicap)).to_string());
            out.raw("HA", (handicap >= 2).then(|| handicap.to_string()));
            out.raw("XH", less_half.then(|| format!("{}.5", handicap - 1)));
            for color in Color::BOTH {
                self.players[color]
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
