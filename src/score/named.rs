//! The stones that a user calls dead or alive, and how they go with those that are found.

use crate::Error;
use crate::analysis::{self, Contested, Request, Scene, Study};
use crate::go::{Color, Point, Position};

/// Stones are not plainly dead if they live with this chance.
const MAY_LIVE: f32 = 0.1;

/// A point of each chain, as the user wrote it.
#[derive(Clone, Debug, Default)]
pub struct NamedStones {
    /// All the dead chains.
    pub dead: Option<Vec<String>>,
    /// Dead chains beside those that are marked or found.
    pub also_dead: Vec<String>,
    /// Groups that live.
    pub alive: Vec<String>,
}

/// The whole chains that [`NamedStones`] stand for.
pub(super) struct Chains {
    pub dead: Option<Vec<Point>>,
    pub also_dead: Vec<Point>,
    pub alive: Vec<Point>,
}

impl NamedStones {
    pub(crate) fn is_empty(&self) -> bool {
        self.dead.is_none() && self.also_dead.is_empty() && self.alive.is_empty()
    }

    pub(super) fn on(&self, position: &Position) -> Result<Chains, Error> {
        let stone = |name: &String| match position.size().point(name) {
            Some(point) if position[point].is_some() => Ok(point),
            Some(_) => Err(Error::NoStone(name.clone())),
            None => Err(Error::NoSuchPoint(name.clone(), position.size())),
        };
        let chains = |names: &[String]| -> Result<Vec<Point>, Error> {
            Ok(whole_chains(position, &names.iter().map(stone).collect::<Result<Vec<_>, _>>()?))
        };
        let (dead, also_dead, alive) = (
            self.dead.as_deref().map(chains).transpose()?,
            chains(&self.also_dead)?,
            chains(&self.alive)?,
        );
        match dead.iter().flatten().chain(&also_dead).find(|stone| alive.contains(stone)) {
            Some(&stone) => Err(Error::DeadAndAlive(position.size().vertex(stone))),
            None => Ok(Chains { dead, also_dead, alive }),
        }
    }
}

impl Chains {
    /// The chains of the `listed` stones, with those that are added and without those that live.
    pub fn amend(&self, position: &Position, listed: &[Point]) -> Vec<Point> {
        let mut dead = whole_chains(position, &[listed, &self.also_dead].concat());
        dead.retain(|stone| !self.alive.contains(stone));
        dead
    }

    /// The stones that are plainly dead, and are neither in `listed` nor called alive.
    pub fn left_out_of(&self, listed: &[Point], scene: &Scene) -> Vec<Point> {
        let study = analysis::study(scene, Request { alive: &self.alive, ..Request::default() });
        let may_live = |stone: &Point| {
            let mut fights = study.fights.iter().filter(|fight| fight.chosen().contains(stone));
            fights.any(|fight| fight.rivals(MAY_LIVE).any(|rival| !rival.contains(stone)))
                || study.contested.iter().any(|group| group.is_unsettled && has(group, stone))
        };
        let is_left_out = |stone: &Point| !listed.contains(stone) && !may_live(stone);
        study.dead.iter().copied().filter(is_left_out).collect()
    }

    /// Gives `study`, which took the dead stones as known, the doubts of the one that `found` them.
    /// The user has settled those about the added chains.
    pub fn carry_doubts(&self, found: Study, study: &mut Study) {
        let is_added = |stone: &Point| self.also_dead.contains(stone);
        study.fights = found.fights;
        study.fights.retain(|fight| !fight.answers.iter().flatten().any(is_added));
        study.trust *= study.fights.iter().map(|fight| fight.certainty()).product::<f32>();
        study.bent_four = found.bent_four;
        study.bent_four.retain(|stone| !is_added(stone));
        for group in found.contested {
            let is_known = |other: &Contested| group.stones.iter().any(|stone| has(other, stone));
            if !self.also_dead.iter().any(|stone| has(&group, stone))
                && !study.contested.iter().any(is_known)
            {
                study.contested.push(group);
            }
        }
    }
}

fn has(group: &Contested, stone: &Point) -> bool {
    group.stones.contains(stone) || group.intruders.contains(stone)
}

/// A chain lives or dies as one, so naming one stone of it is enough.
fn whole_chains(position: &Position, stones: &[Point]) -> Vec<Point> {
    let chains = Color::BOTH.into_iter().flat_map(|color| position.chains(color));
    let mut dead: Vec<Point> =
        chains.filter(|chain| chain.iter().any(|p| stones.contains(p))).flatten().collect();
    dead.sort_unstable();
    dead
}
