//! Where the stones stand before the first move: handicaps and historical openings.

use crate::go::{Point, Size, Symmetry};

/// The variants of the fixed handicap that servers and books disagree on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum HandicapLayout {
    /// The third stone is at the lower right.
    Traditional,
    /// The third stone is at the upper left, as in GTP and on the Asian servers.
    Gtp,
    /// As `Gtp`, but the fifth and sixth stones are at the top and bottom.
    EarlyFox,
    /// Three stones lie on a diagonal.
    OldChinese,
}

/// The points of a fixed handicap, or `None` where custom fixes none.
pub(crate) fn handicap_points(
    size: Size,
    stones: u32,
    layout: HandicapLayout,
) -> Option<Vec<Point>> {
    let side = size.width();
    let has_middle = side % 2 == 1 && side >= 9;
    let needs_middle = stones > 4 || (stones == 3 && layout == HandicapLayout::OldChinese);
    if side != size.height() || side < 7 || (needs_middle && !has_middle) {
        return None;
    }
    let near = if side >= 12 { 3 } else { 2 };
    let (middle, far) = (side / 2, side - 1 - near);
    let mut corners = [(near, far), (far, near), (near, near), (far, far)];
    let mut sides = [(near, middle), (far, middle), (middle, far), (middle, near)];
    match layout {
        HandicapLayout::Traditional => corners.swap(2, 3),
        HandicapLayout::EarlyFox => sides.rotate_left(2),
        HandicapLayout::OldChinese if stones == 3 => corners[2] = (middle, middle),
        _ => {}
    }
    let beyond_nine = [
        [(2, 16), (2, 2), (16, 16), (16, 2)],
        [(6, 12), (6, 6), (12, 12), (12, 6)],
        [(9, 16), (9, 2), (2, 9), (16, 9)],
    ];
    let count = stones as usize;
    let centre = [(middle, middle)];
    let points = match stones {
        2..=4 => corners[..count].to_vec(),
        5..=9 => [&corners, &sides[..(count - 4) & !1], &centre[..count % 2]].concat(),
        13 | 17 | 21 if side == 19 => {
            [&corners, &sides, &centre[..], &beyond_nine.as_flattened()[..count - 9]].concat()
        }
        _ => return None,
    };
    Some(points.into_iter().map(|(x, y)| Point::new(x, y)).collect())
}

/// Whether these are the points of a fixed handicap, in any layout and orientation.
pub(crate) fn is_customary(size: Size, stones: &[Point]) -> bool {
    let layouts = [HandicapLayout::Traditional, HandicapLayout::OldChinese].into_iter();
    layouts.filter_map(|layout| handicap_points(size, stones.len() as u32, layout)).any(|points| {
        Symmetry::all(size)
            .any(|symmetry| points.iter().all(|&p| stones.contains(&symmetry.apply(size, p))))
    })
}
