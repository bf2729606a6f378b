//! Chooses how each place would have been played out.
//!
//! The search plays a place with each player first. The lines mostly agree. Where they do not, a learned
//! judge weighs them: it knows, for one, how often the player who took the last ko also won it.

use std::collections::BTreeMap;

use super::facts;
use super::field::{Field, Moment};
use super::lines::{Lines, Plan};
use super::places::Place;
use super::search::{Search, Step};
use super::weakness::KO_LEVEL;
use crate::analysis::bits::Bits;
use crate::analysis::model::{Choice, Facts, Net};
use crate::go::Color;

const LEAST_CHANCE: f32 = 1e-4;

pub(in crate::analysis) struct Decision<const N: usize> {
    /// A point to call the place by.
    pub at: usize,
    pub extent: Bits<N>,
    pub choice: Choice<Plan>,
    pub is_ko: bool,
    /// What moving first there is worth.
    pub heat: i32,
    /// Whether a player needed two moves at once.
    pub collapses: bool,
    pub is_cut_short: bool,
}

impl<const N: usize> Decision<N> {
    /// Whether these moves, which have these `facts`, are played at all.
    pub(super) fn about(plan: Plan, facts: Facts, net: &Net) -> Self {
        Self::plain(Choice::by(net, vec![plan, Plan::default()], vec![vec![facts], Vec::new()]))
    }

    pub(super) fn sure(step: &Step) -> Self {
        let plan = Plan { steps: vec![*step], ..Plan::default() };
        Self::plain(Choice::by(&Net::default(), vec![plan], vec![Vec::new()]))
    }

    fn plain(choice: Choice<Plan>) -> Self {
        let extent = Bits::from_iter(choice.answers[0].steps.iter().map(|step| step.at));
        Decision {
            at: extent.first().unwrap_or_default(),
            extent,
            choice,
            is_ko: false,
            heat: 0,
            collapses: false,
            is_cut_short: false,
        }
    }
}

/// The most urgent place comes first.
pub(super) fn decide<const N: usize>(
    field: &mut Field<N>,
    moment: &Moment,
    net: &Net,
) -> Vec<Decision<N>> {
    field.renew_budget();
    let mut places = field.places();
    // The large ones may use the budget up.
    places.sort_by_key(|place| place.whole.neutral.len());
    let mut all = Vec::from_iter(places.into_iter().map(|place| Lines::of(field, place)));
    take_in_turn(field, &mut all, moment.to_play);
    let board = facts::Board::of(field, moment, &all);
    let decide = |lines: &Lines<N>| {
        let plans = lines.plans(moment.to_play);
        let describe =
            |plan| if plans.len() > 1 { board.describe(lines, plan) } else { Vec::new() };
        let question = plans.iter().map(describe).collect();
        let differs =
            |at: &usize| plans.iter().any(|plan| plan.steps.iter().all(|step| step.at != *at));
        let mut played = plans.iter().flat_map(|plan| &plan.steps).map(|step| step.at);
        let at = played
            .clone()
            .filter(differs)
            .chain(played.clone())
            .find(|&at| !field.regions.neutral.has(at))
            .or(played.next())
            .or(lines.place.whole.extent().first());
        Decision {
            at: at.unwrap_or_default(),
            extent: lines.reach(),
            choice: Choice::by(net, plans, question),
            is_ko: Color::BOTH.into_iter().any(|color| lines.has_ko[color]),
            heat: lines.heat(),
            collapses: lines.collapses(),
            is_cut_short: lines.is_cut_short,
        }
    };
    all.iter().map(decide).collect()
}

/// Searches the places at which moving first matters as one, and sorts them as they come up in it.
fn take_in_turn<const N: usize>(field: &mut Field<N>, all: &mut [Lines<N>], to_play: Color) {
    let is_hot = |lines: &Lines<N>| lines.heat() != 0;
    let hot = Vec::from_iter(all.iter().filter(|lines| is_hot(lines)).map(|lines| &lines.place));
    let steps = match hot[..] {
        [] | [_] => Vec::new(),
        _ => {
            field.renew_budget();
            Search::of(field, &Place::joined(&hot), KO_LEVEL).line(field, to_play)
        }
    };
    let reaches = Vec::from_iter(
        all.iter().map(|lines| if is_hot(lines) { lines.reach() } else { Bits::EMPTY }),
    );
    let place_of = |step: &Step| {
        let point = Bits::single(step.at);
        let mut around =
            std::iter::successors(Some(point), |points| Some(field.goban.near(points))).take(4);
        around.find_map(|points| reaches.iter().position(|reach| reach.meets(&points)))
    };
    let steps = Vec::from_iter(steps.into_iter().map(|step| (place_of(&step), step)));
    for (index, lines) in all.iter_mut().enumerate().filter(|lines| is_hot(lines.1)) {
        let own = steps.iter().filter(|step| step.0 == Some(index)).map(|step| step.1);
        lines.play_in_turn(field, own.collect(), to_play);
        lines.turn = steps.iter().position(|step| step.0 == Some(index)).unwrap_or(0);
    }
    all.sort_by_key(|lines| (!lines.is_threatened(to_play), lines.turn));
}

/// Changes to the likeliest plans that give Black so many more points, or as nearly as any do.
pub(super) fn shift<const N: usize>(decisions: &mut [Decision<N>], points: i32) {
    let mut ways = BTreeMap::from([(0, (1.0_f64, Vec::new()))]);
    for Decision { choice, .. } in decisions.iter() {
        for (sum, (chance, picks)) in std::mem::take(&mut ways) {
            for (pick, plan) in choice.answers.iter().enumerate() {
                let chance = chance * f64::from(choice.chances[pick].max(LEAST_CHANCE));
                let best =
                    ways.entry(sum + plan.gain - choice.chosen().gain).or_insert((0.0, Vec::new()));
                if chance >= best.0 {
                    *best = (chance, [&picks[..], &[pick]].concat());
                }
            }
        }
    }
    let nearest = ways.into_iter().min_by_key(|way| ((way.0 - points).abs(), way.0.abs()));
    let picks = nearest.into_iter().flat_map(|way| way.1.1);
    decisions.iter_mut().zip(picks).for_each(|(decision, pick)| decision.choice.best = pick);
}
