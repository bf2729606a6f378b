//! How a game ended, once for all the rule sets that will count it.

use std::sync::Arc;

use serde::Serialize;

use super::count::{Count, Ending, Survey};
use super::followed::Followed;
use super::spread::Spread;
use crate::analysis::{self, Finished, Request, Scene, Study};
use crate::go::{Color, Counting, JAPANESE, LongCycle, Move, Point, Points, Rules};
use crate::record::Outcome;

/// Who said which stones are dead.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum DeadFrom {
    Given,
    Marks,
    Engine,
    Analysis,
    /// They are the ones that give the recorded margin.
    Result,
}

/// The rule sets for which a game is finished before the count.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Finishing {
    None,
    /// The players left neutral points open, as they were worth nothing to them.
    AreaRules,
    All,
}

impl Finishing {
    pub fn applies_to(self, rules: &Rules) -> bool {
        self == Finishing::All || (self == Finishing::AreaRules && rules.counting == Counting::Area)
    }
}

/// The finishing moves, where `None` is a pass, and the ending after them.
type Sequel = (Vec<Move>, Ending);

#[derive(Clone)]
pub(crate) struct Judgment {
    /// Where the record stops.
    pub stood: Ending,
    pub dead_from: DeadFrom,
    /// Absent where the dead stones were known and no move was wanted.
    pub(super) study: Option<Arc<Study>>,
    /// The stones that are plainly dead, and that the list of the user or an engine leaves out.
    pub(super) unlisted: Vec<Point>,
    /// The points of the long cycle that the game ends in, if it does.
    pub(super) cycle: Vec<Point>,
    /// What the record says of this position, and so nothing for an earlier one.
    pub recorded: Option<Outcome>,
    pub is_last_position: bool,
    pub(super) finishing: Finishing,
    /// As the game is finished for territory, and for area.
    pub(super) sequels: [Option<Sequel>; 2],
    /// What is left of our doubts after advice.
    pub(super) advised: Option<Spread>,
    /// Present if the recorded result was to steer the count.
    pub followed: Option<Followed>,
    /// Present if the result shows a komi that is not recorded.
    pub(super) missing_komi: Option<MissingKomi>,
}

/// What stands in for the komi.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum MissingKomi {
    /// The one with which our count gives the recorded margin.
    Implied(Points),
    /// That of the rules, where the board implies none that can be believed.
    Usual(Points),
}

impl Judgment {
    /// Whether these rules give the game no result.
    pub fn is_void(&self, rules: &Rules) -> bool {
        rules.long_cycle != LongCycle::PlayOn
            && (self.recorded == Some(Outcome::Void) || !self.cycle.is_empty())
    }

    fn sequel(&self, rules: &Rules) -> Option<&Sequel> {
        let [by_territory, by_area] = &self.sequels;
        let sequel =
            by_area.as_ref().filter(|_| rules.values_every_move()).or(by_territory.as_ref());
        sequel.filter(|sequel| self.finishing.applies_to(rules) && !sequel.0.is_empty())
    }

    /// The ending after the finishing moves, if this rule set wants any.
    pub fn finished(&self, rules: &Rules) -> Option<&Ending> {
        self.sequel(rules).map(|sequel| &sequel.1)
    }

    pub fn ending(&self, rules: &Rules) -> &Ending {
        self.finished(rules).unwrap_or(&self.stood)
    }

    /// What the counts under these rule sets are compared on. Any further finishing is a term of its own.
    pub fn common_ending(&self, sets: &[Rules]) -> &Ending {
        let mut endings = sets.iter().map(|rules| self.ending(rules));
        endings
            .next()
            .filter(|&first| endings.all(|other| other == first))
            .unwrap_or(self.ending(&JAPANESE))
    }

    /// `None` is a pass.
    pub fn added_moves(&self, rules: &Rules) -> &[Move] {
        self.sequel(rules).map_or(&[], |sequel| &sequel.0)
    }

    /// Marks, and a margin that comes out, say that the players were done, however the board looks.
    pub(super) fn is_open(&self) -> bool {
        !matches!(self.dead_from, DeadFrom::Marks | DeadFrom::Result)
            && self.study.as_ref().is_some_and(|study| study.is_open)
    }

    /// How far off the margin may be, if it is the estimate of a game in play.
    pub(super) fn error(&self) -> Option<Points> {
        let study = self.study.as_ref().filter(|_| self.is_open() && self.is_always_finished())?;
        Some(Points::whole(study.estimate.1))
    }

    /// No more than a finished game has.
    pub(super) fn dead_chains(&self) -> impl Iterator<Item = Vec<Point>> {
        let chains = Color::BOTH.into_iter().flat_map(|color| self.stood.position.chains(color));
        chains.filter(|chain| self.stood.dead.contains(&chain[0])).take(40)
    }

    pub(super) fn is_always_finished(&self) -> bool {
        self.finishing == Finishing::All
    }

    /// Black's by territory, before komi.
    pub(super) fn lead(&self) -> i32 {
        lead_in(self.ending(&JAPANESE))
    }

    /// Takes the finishing moves from a study of the position after `opening`.
    pub(super) fn adopt(&mut self, study: Study, opening: Option<(Color, Point)>) {
        if self.is_always_finished() && study.is_open && self.dead_from != DeadFrom::Marks {
            self.stood.claims.clone_from(&study.claims);
            let Survey { map, .. } =
                Survey::of(&self.stood.position, &self.stood.dead, &study.claims);
            let area = |color| map.count(|verdict| verdict.owner() == Some(color));
            self.stood.unplaced = study.estimate.0 - (area(Color::Black) - area(Color::White));
        }
        let sequel = |finished: &Finished| {
            let opening = opening.map(|(color, point)| (color, Some(point)));
            let moves: Vec<_> = opening.into_iter().chain(finished.moves.iter().copied()).collect();
            let ending = self.stood.continued(&moves, finished.dead.clone());
            (moves, ending)
        };
        self.sequels =
            [&study.by_territory, &study.by_area].map(|finished| finished.as_ref().map(sequel));
        self.study = Some(Arc::new(study));
    }

    /// The same game by another study, which begins after `first` if that is given.
    pub(super) fn restudied(
        &self,
        scene: &Scene,
        first: Option<Point>,
        request: Request<'_>,
    ) -> Judgment {
        let mut other = self.clone();
        let study = analysis::study(
            &first.map_or_else(|| scene.clone(), |point| scene.after(point)),
            request,
        );
        if first.is_none() {
            other.stood.dead.clone_from(&study.dead);
        }
        other.adopt(study, first.map(|point| (scene.to_play, point)));
        other
    }

    /// Looks for an ending with this lead: among our own plans, and then after each of `first_moves`.
    /// What the nearest one does not give is left unplaced.
    pub(super) fn steer(
        &mut self,
        lead: i32,
        scene: &Scene,
        request: Request<'_>,
        first_moves: impl Iterator<Item = Point>,
    ) {
        let start = self.clone();
        for first in
            [None].into_iter().chain(first_moves.filter(|&point| scene.allows(point)).map(Some))
        {
            if self.lead() == lead {
                return;
            }
            // A move may capture stones, or save them.
            let request = Request { dead: request.dead.filter(|_| first.is_none()), ..request };
            let usual =
                first.map_or_else(|| start.clone(), |_| start.restudied(scene, first, request));
            let aimed = match lead - usual.lead() {
                0 => usual,
                shift => start.restudied(scene, first, Request { shift, ..request }),
            };
            if (aimed.lead() - lead).abs() < (self.lead() - lead).abs()
                && aimed.finished(&JAPANESE).is_some()
            {
                *self = aimed;
            }
        }
        self.leave_unplaced(lead);
    }

    pub(super) fn leave_unplaced(&mut self, lead: i32) {
        let unplaced = lead - self.lead();
        self.endings().for_each(|ending| ending.unplaced += unplaced);
    }

    pub(super) fn leave_unexplained(&mut self, points: Points) {
        self.endings().for_each(|ending| ending.unexplained = ending.unexplained + points);
    }

    fn endings(&mut self) -> impl Iterator<Item = &mut Ending> {
        self.sequels.iter_mut().flatten().map(|sequel| &mut sequel.1).chain([&mut self.stood])
    }
}

pub(super) fn lead_in(ending: &Ending) -> i32 {
    (Count::of(ending, &JAPANESE, Points::ZERO).margin.hundredths() / 100) as i32
}
