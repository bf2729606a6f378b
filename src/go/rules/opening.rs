//! The starting stones of the historical rule sets.

use super::setup::{HandicapLayout, handicap_points};
use crate::go::{ByColor, Color, Opening, Point, Position, Size, Symmetry};

impl Opening {
    /// The only board that has this opening, if there is just one.
    pub fn size(self) -> Option<Size> {
        match self {
            Opening::Sunjang => Some(Size::STANDARD),
            Opening::Tibetan => Size::new(17, 17),
            Opening::Empty | Opening::Corners => None,
        }
    }

    /// `None` if the opening does not fit the board.
    pub fn stones(self, size: Size) -> Option<ByColor<Vec<Point>>> {
        if self.size().is_some_and(|needed| needed != size) {
            return None;
        }
        let named = |names: &str| names.split(' ').filter_map(|name| size.point(name)).collect();
        Some(match self {
            Opening::Empty => ByColor::default(),
            Opening::Corners => {
                let corners = handicap_points(size, 4, HandicapLayout::Gtp)?;
                ByColor::new(corners[..2].to_vec(), corners[2..].to_vec())
            }
            Opening::Sunjang => {
                ByColor::new("G16 N16 Q16 D10 Q10 D4 G4 N4", "D16 K16 D13 Q13 D7 Q7 K4 Q4")
                    .map(named)
            }
            Opening::Tibetan => {
                ByColor::new("C15 L15 P11 C7 G3 P3", "G15 P15 C11 P7 C3 L3").map(named)
            }
        })
    }

    /// The stones of `position` beyond the opening's, in any reflection; `None` if it lacks any.
    pub fn extra_stones(self, position: &Position) -> Option<Vec<Point>> {
        let size = position.size();
        let stones = self.stones(size)?;
        Symmetry::all(size).find_map(|symmetry| {
            let mut rest = position.clone();
            for color in Color::BOTH {
                for &point in &stones[color] {
                    rest[symmetry.apply(size, point)].take().filter(|&found| found == color)?;
                }
            }
            Some(rest.points_where(Option::is_some).collect())
        })
    }
}
