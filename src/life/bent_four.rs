//! Bent four in the corner. It looks like a seki, but the attacker can start a ko whenever he
//! likes, once he has removed the threats, and the defender never can. So it is dead.

use super::bits::Bits;
use super::goban::Goban;
use super::regions::Regions;
use super::status::Status;
use crate::board::{Color, Point, Symmetry};

/// Marks the defenders of each bent four dead and its attackers alive. Returns the defenders.
pub(super) fn settle<const N: usize>(
    goban: &Goban<N>,
    status: &mut Status<N>,
    alive: Bits<N>,
) -> Bits<N> {
    let mut doomed = Bits::EMPTY;
    if goban.size.width().min(goban.size.height()) < 4 {
        return doomed;
    }
    for transpose in [false, true] {
        for flips in Symmetry::all(goban.size).take(4) {
            let place =
                |(x, y): (u8, u8)| {
                    goban.index(flips.apply(
                        goban.size,
                        if transpose { Point::new(y, x) } else { Point::new(x, y) },
                    ))
                };
            let shape: Bits<N> = [(0, 0), (1, 0), (2, 0), (0, 1)].into_iter().map(place).collect();
            if let Some((defenders, attackers)) =
                find(goban, shape, status.dead).filter(|found| !found.0.meets(&alive))
            {
                doomed |= defenders;
                status.overrule(defenders | attackers, defenders);
            }
        }
    }
    doomed
}

/// The defenders and the attackers, if three stones can grow into `shape` in a group's only eye.
fn find<const N: usize>(
    goban: &Goban<N>,
    shape: Bits<N>,
    dead: Bits<N>,
) -> Option<(Bits<N>, Bits<N>)> {
    let stone = (shape - goban.empty).first()?;
    let (attackers, color) = (goban.chain(stone), goban.color(stone)?.opponent());
    let is_poised = attackers.size == 3
        && attackers.freedom == 2
        && (attackers.stones - shape).is_empty()
        && shape.meets(&attackers.liberties);
    let eye = attackers.stones | attackers.liberties;
    let wall = (goban.near(&eye) & (goban.empty | goban.occupied())) - eye;
    if !is_poised || !(wall - goban.stones[color]).is_empty() {
        return None;
    }
    let defenders = goban.chains_in(wall).fold(Bits::EMPTY, |all, chain| all | chain.stones);
    let regions = Regions::of(goban, (dead - defenders) | attackers.stones);
    let body = regions.body(goban, defenders, color);
    let reach = body.flooded(
        &(regions.living[color] | regions.territory[color] | regions.neutral),
        goban.stride,
    );
    let is_hemmed_in =
        Color::BOTH.iter().all(|&side| goban.near(&body).meets(&regions.living[side]));
    (is_hemmed_in && regions.half_eyes(goban, reach - eye, color) == 0)
        .then_some((body & regions.living[color], attackers.stones))
}
