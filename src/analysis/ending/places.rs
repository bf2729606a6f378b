//! Finds the places where filling the neutral points may change the score.
//!
//! Each player in turn is put through his worst case, in which the opponent has every neutral point.
//! A chain that could then be captured is a place, with the neutral points that bear on it. So is a
//! border at which a point can still be made. Places that share anything are one.

use super::field::Field;
use super::weakness::KO_LEVEL;
use crate::analysis::bits::Bits;
use crate::go::Color;

/// Parts that overlap are solved as one up to so many neutral points.
const SMALL: usize = 6;

/// As much of a place as is solved in one search.
#[derive(Clone, Copy)]
pub(super) struct Part<const N: usize> {
    /// The stones that may come under attack.
    pub weak: Bits<N>,
    /// The neutral points that matter here.
    pub neutral: Bits<N>,
    /// The points played in the attacks.
    pub zone: Bits<N>,
}

impl<const N: usize> Part<N> {
    const EMPTY: Self = Part { weak: Bits::EMPTY, neutral: Bits::EMPTY, zone: Bits::EMPTY };

    pub fn extent(&self) -> Bits<N> {
        self.weak | self.neutral | self.zone
    }

    fn join(self, other: Self) -> Self {
        Part {
            weak: self.weak | other.weak,
            neutral: self.neutral | other.neutral,
            zone: self.zone | other.zone,
        }
    }
}

pub(super) struct Place<const N: usize> {
    pub parts: Vec<Part<N>>,
    pub whole: Part<N>,
    /// The weak stones of the other places.
    pub foreign: Bits<N>,
}

impl<const N: usize> Place<N> {
    pub fn joined(places: &[&Place<N>]) -> Place<N> {
        let whole = places.iter().fold(Part::EMPTY, |all, place| all.join(place.whole));
        let foreign =
            places.iter().fold(Bits::EMPTY, |all, place| all | place.foreign) - whole.weak;
        Place {
            parts: places.iter().flat_map(|place| place.parts.clone()).collect(),
            whole,
            foreign,
        }
    }
}

impl<const N: usize> Field<N> {
    fn worst_case(&mut self, color: Color, neutral: Bits<N>, parts: &mut Vec<Part<N>>) {
        let (mark, enemy) = (self.mark(), color.opponent());
        let first = neutral & self.goban.near(&self.living(enemy));
        // He may get one step further, but not into a territory behind a gap.
        let home = self.goban.near(&(self.regions.loose - self.goban.near(&first)));
        let second = (neutral & self.goban.near(&first)) - first - home;
        for at in first.iter().chain(second.iter()) {
            if self.goban.is_legal(at, enemy) && !self.goban.captures(at, enemy) {
                self.play(at, enemy);
            }
        }
        let suspects = self
            .goban
            .chains_in(self.living(color))
            .filter(|chain| self.is_suspect(chain, color, KO_LEVEL));
        for stone in suspects.filter_map(|chain| chain.stones.first()).collect::<Vec<_>>() {
            let Some(weakness) = self.read(stone, color, KO_LEVEL, true).0 else { continue };
            let (goban, zone) = (&self.goban, weakness.zone);
            let touched = goban.chains_in(goban.near(&zone) & self.living(color));
            let weak = touched
                .filter(|chain| (chain.liberties - zone).len() <= 1)
                .fold(goban.chain(stone).stones, |all, chain| all | chain.stones);
            parts.push(Part { weak, zone, neutral: goban.near(&(weak | zone)) & neutral });
        }
        self.restore(mark);
    }

    /// A part round each loose point of `among` that both players are near, unless a set in
    /// `covered` has it with its neighbours.
    pub(super) fn borders(&self, among: Bits<N>, covered: &[Bits<N>]) -> Vec<Part<N>> {
        let (goban, regions) = (&self.goban, &self.regions);
        if regions.loose.is_empty() {
            return Vec::new();
        }
        let step = |points: Bits<N>| goban.near(&points) & regions.neutral;
        let [black, white] = Color::BOTH.map(|color| step(regions.living[color]));
        let contested = regions.contested(goban);
        let mut parts: Vec<Part<N>> = Vec::new();
        for at in (contested & goban.near(&among)).iter() {
            let core = step(Bits::single(at)) & goban.empty;
            if covered
                .iter()
                .chain(parts.iter().map(|part| &part.neutral))
                .any(|&points| (core - points).is_empty())
            {
                continue;
            }
            let mut neutral = core;
            for _ in 0..3 {
                let more = step(neutral | (step(neutral) & self.dead)) & goban.empty;
                let front =
                    neutral | (more & (black | white) & step(step(black)) & step(step(white)));
                neutral = [more, front]
                    .into_iter()
                    .find(|points| points.len() <= SMALL + 1)
                    .unwrap_or(neutral);
            }
            let short = goban
                .chains_in(goban.near(&neutral) & (goban.occupied() - self.dead))
                .filter(|chain| (chain.liberties - regions.neutral).len() <= 2);
            parts.push(Part {
                neutral,
                weak: short.fold(Bits::EMPTY, |all, chain| all | chain.stones),
                zone: Bits::EMPTY,
            });
        }
        parts
    }

    pub(super) fn places(&mut self) -> Vec<Place<N>> {
        let regions = self.regions;
        let neutral = regions.neutral & self.goban.empty;
        let mut found = Vec::new();
        for color in Color::BOTH {
            self.worst_case(color, neutral, &mut found);
        }
        let goban = &self.goban;
        for part in &mut found {
            // A player may need another neutral point before he can take one of these.
            let short = goban
                .chains_in(goban.near(&part.neutral) & (goban.occupied() - self.dead))
                .filter(|chain| chain.liberty_count <= 2);
            let support = short.fold(goban.near(&part.neutral), |all, chain| all | chain.liberties);
            if (part.neutral | (support & neutral)).len() <= SMALL + 2 {
                part.neutral |= support & neutral;
            }
        }
        found.extend(self.borders(neutral, &[]));
        found.sort_by_key(|part| std::cmp::Reverse(part.neutral.len()));
        let mut parts: Vec<Part<N>> = Vec::new();
        for part in found {
            let fits = |other: &&mut Part<N>| {
                other.extent().meets(&part.extent())
                    && (other.neutral | part.neutral).len() <= SMALL.max(other.neutral.len())
            };
            match parts.iter_mut().find(fits) {
                Some(other) => *other = other.join(part),
                None => parts.push(part),
            }
        }
        // An open border may move anywhere behind it.
        let open = (goban.near(&regions.loose) & regions.neutral).components(goban.stride);
        let open = open.map(|space| (None, Part { neutral: space & neutral, ..Part::EMPTY }));
        let mut places: Vec<Place<N>> = Vec::new();
        for (part, whole) in parts.into_iter().map(|part| (Some(part), part)).chain(open) {
            let mut place = Place { parts: Vec::from_iter(part), whole, foreign: Bits::EMPTY };
            for other in places.extract_if(.., |other| other.whole.extent().meets(&whole.extent()))
            {
                place.parts.extend(other.parts);
                place.whole = place.whole.join(other.whole);
            }
            places.push(place);
        }
        let weak = places.iter().fold(Bits::EMPTY, |all, place| all | place.whole.weak);
        places.iter_mut().for_each(|place| place.foreign = weak - place.whole.weak);
        places
    }
}
