//! Chooses how each site would have been played out.
//!
//! A site is played with each player moving first, at each depth of reading. The lines mostly
//! agree. Where they do not, a learned judge weighs them: it knows, for one, how often the player
//! who took the last ko also won it.

use std::collections::BTreeMap;

use super::facts;
use super::field::{Field, Moment};
use super::players::Players;
use super::sites::Site;
use super::solver::Step;
use super::trial::{Plan, Trial};
use super::weakness::PLAIN_LEVEL;
use crate::board::Color;
use crate::life::bits::Bits;
use crate::life::model::{Choice, Net};

const LEAST_CHANCE: f32 = 1e-4;

pub(in crate::life) struct Decision<const N: usize> {
    /// A point to call the site by.
    pub at: usize,
    pub extent: Bits<N>,
    pub choice: Choice<Plan>,
    pub is_ko: bool,
    /// What moving first there is worth.
    pub heat: i32,
    /// Whether a player needed two moves at once.
    pub collapses: bool,
    /// Whether reading was cut short.
    pub exhausted: bool,
}

/// The most urgent site comes first.
pub(in crate::life) fn decide<const N: usize>(
    field: &mut Field<N>,
    moment: &Moment,
    net: &Net,
) -> Vec<Decision<N>> {
    field.renew_budget();
    let mut sites = field.sites();
    // The large ones may use the budget up.
    sites.sort_by_key(|site| site.whole.neutral.len());
    let mut trials: Vec<_> = sites.into_iter().map(|site| Trial::of(field, site)).collect();
    take_in_turn(field, &mut trials, moment.to_play);
    let board = facts::Board::of(field, moment, &trials);
    let decide = |trial: &Trial<N>| {
        let plans = trial.plans(moment.to_play);
        let describe =
            |plan| if plans.len() > 1 { board.describe(trial, plan) } else { Vec::new() };
        let question = plans.iter().map(describe).collect();
        let differs =
            |at: &usize| plans.iter().any(|plan| plan.steps.iter().all(|step| step.at != *at));
        let mut played = plans.iter().flat_map(|plan| &plan.steps).map(|step| step.at);
        let extent = trial.site.whole.extent();
        let at = played
            .clone()
            .filter(differs)
            .chain(played.clone())
            .find(|&at| !board.regions.neutral.has(at))
            .or(played.next())
            .or(extent.first());
        Decision {
            at: at.unwrap_or_default(),
            extent: trial.reach(),
            choice: Choice::by(net, plans, question),
            is_ko: Color::BOTH.into_iter().any(|color| trial.has_ko[color]),
            heat: trial.heat(),
            collapses: trial.collapses(),
            exhausted: trial.exhausted,
        }
    };
    trials.iter().map(decide).collect()
}

/// Plays the sites at which moving first matters as one game, and sorts them as they come up in it.
fn take_in_turn<const N: usize>(field: &mut Field<N>, trials: &mut [Trial<N>], to_play: Color) {
    let is_hot = |trial: &Trial<N>| trial.heat() != 0;
    let hot: Vec<_> =
        trials.iter().filter(|trial| is_hot(trial)).map(|trial| &trial.site).collect();
    let steps = match hot[..] {
        [] | [_] => Vec::new(),
        _ => {
            field.renew_budget();
            Players::new(field, &Site::joined(&hot), PLAIN_LEVEL).line(&[], to_play).steps
        }
    };
    let reaches: Vec<_> = trials
        .iter()
        .map(|trial| if is_hot(trial) { trial.reach() } else { Bits::EMPTY })
        .collect();
    let site_of = |step: &Step| {
        let point = Bits::single(step.at);
        let mut around =
            std::iter::successors(Some(point), |points| Some(field.goban.near(points))).take(4);
        around.find_map(|points| reaches.iter().position(|reach| reach.meets(&points)))
    };
    let steps: Vec<_> = steps.into_iter().map(|step| (site_of(&step), step)).collect();
    for (index, trial) in trials.iter_mut().enumerate().filter(|trial| is_hot(trial.1)) {
        let own = steps.iter().filter(|step| step.0 == Some(index)).map(|step| step.1);
        trial.play_in_turn(field, own.collect(), to_play);
        trial.turn = steps.iter().position(|step| step.0 == Some(index)).unwrap_or(0);
    }
    trials.sort_by_key(|trial| (!trial.is_threatened(to_play), trial.turn));
}

/// Changes to the likeliest plans that give Black so many more points, or as nearly as any do.
pub(in crate::life) fn shift<const N: usize>(decisions: &mut [Decision<N>], points: i32) {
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
