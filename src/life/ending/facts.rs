//! The facts by which the plans for a site are weighed. Sides and signs are those of the player to move.

use super::field::{Field, Moment, POINT};
use super::players::Line;
use super::solver::Step;
use super::trial::{Plan, Trial};
use crate::board::{ByColor, Color};
use crate::life::bits::Bits;
use crate::life::model::Facts;
use crate::life::regions::Regions;

const LEVEL_NAMES: [&str; 5] =
    ["ataris", "one-quiet-move", "two-quiet-moves", "long-race", "with-ko"];

pub(super) struct Board<'f, const N: usize> {
    field: &'f Field<N>,
    moment: &'f Moment,
    pub regions: Regions<N>,
    hot_sites: usize,
    kos: ByColor<usize>,
    ko_threats: ByColor<usize>,
}

impl<'f, const N: usize> Board<'f, N> {
    pub fn of(field: &'f Field<N>, moment: &'f Moment, trials: &[Trial<N>]) -> Self {
        let goban = &field.goban;
        let ko_threats = ByColor::from_fn(|color| {
            let chains =
                goban.chains_in(field.targets(color.opponent())).filter(|chain| chain.freedom == 2);
            chains
                .map(|chain| {
                    chain.liberties.iter().filter(|&at| goban.is_legal(at, color)).count().min(1)
                })
                .sum()
        });
        let hot_sites = trials.iter().filter(|trial| trial.heat() > 0).count();
        let kos =
            ByColor::from_fn(|color| trials.iter().filter(|trial| trial.has_ko[color]).count());
        Board { field, moment, regions: field.regions(), hot_sites, kos, ko_threats }
    }

    fn sides(&self) -> [(Color, &'static str); 2] {
        [(self.moment.to_play, "mover"), (self.moment.to_play.opponent(), "other")]
    }

    /// The plan as a whole, and each move in it that costs a point.
    pub fn describe(&self, trial: &Trial<N>, plan: &Plan) -> Vec<Facts> {
        let mut facts = Facts::of_kind("site");
        self.agreement(trial, plan, &mut facts);
        self.setting(trial, &mut facts);
        let costly =
            plan.steps.iter().filter(|step| self.regions.territory[step.color].has(step.at));
        [facts].into_iter().chain(costly.map(|step| self.defence(trial, step))).collect()
    }

    fn agreement(&self, trial: &Trial<N>, plan: &Plan, facts: &mut Facts) {
        let (mover, sign) = (self.moment.to_play, self.moment.to_play.sign());
        let shortfall = |line: &Line| sign * (line.lead - trial.lead - plan.gain);
        let turns = [
            ["as-mover-first", "short-of-mover-first"],
            ["as-other-first", "short-of-other-first"],
        ];
        for (level, lines) in LEVEL_NAMES.into_iter().zip(&trial.lines) {
            facts.about(level);
            for ((first, _), [same, short]) in self.sides().into_iter().zip(turns) {
                facts.flag(same, shortfall(&lines[first]) == 0);
                facts.amount(short, shortfall(&lines[first]), 2);
            }
            facts.flag("as-taken-in-turn", shortfall(&lines[trial.first.unwrap_or(mover)]) == 0);
        }
        facts.about("");
        let extent = self.field.goban.near(&self.field.goban.near(&trial.site.whole.extent()));
        let hoped = self.field.prospects(extent) - POINT * self.field.lead_among(extent);
        let surprise =
            if trial.has_open_border { POINT * plan.gain - hoped } else { POINT * plan.gain };
        facts.flag("no-gain", plan.gain == 0);
        facts.flag("no-moves", plan.steps.is_empty());
        facts.flag("leaves-weakness", plan.leaves_weakness);
        facts.amount("gain", sign * surprise, 2 * POINT as i16);
        facts.amount("size-of-gain", surprise.abs(), 2 * POINT as i16);
        facts.amount("distance-from-plain", shortfall(trial.main_line(mover)).abs(), 3);
        facts.flag("as-main-line", shortfall(trial.main_line(mover)) == 0);
        facts.amount("short-of-main-line", shortfall(trial.main_line(mover)), 2);
        facts.flag(
            "as-taken-out-of-turn",
            trial.first.is_some_and(|first| shortfall(trial.plain(first.opponent())) == 0),
        );
        facts.amount("late-moves", plan.steps.iter().filter(|step| step.is_late).count(), 1);
        for (color, subject) in self.sides() {
            facts.about(subject);
            let samples = trial.careless[color].iter().map(|line| shortfall(line).signum());
            let count = samples.len().max(1) as f32;
            facts.share(
                "samples-agreeing",
                samples.clone().filter(|&shortfall| shortfall == 0).count() as f32 / count,
            );
            facts.share("samples-better", samples.sum::<i32>() as f32 / count);
            facts.flag(
                "as-taking",
                trial.taking[color].as_ref().is_some_and(|line| shortfall(line) == 0),
            );
            facts.flag(
                "takes",
                plan.steps.first().is_some_and(|step| {
                    step.color == color && self.field.takes_living(step.at, color)
                }),
            );
            facts.amount(
                "moves-inside",
                plan.steps
                    .iter()
                    .filter(|step| {
                        step.color == color && self.regions.territory[color].has(step.at)
                    })
                    .count(),
                1,
            );
        }
    }

    fn setting(&self, trial: &Trial<N>, facts: &mut Facts) {
        let (field, goban, moment, whole) =
            (self.field, &self.field.goban, self.moment, trial.site.whole);
        for (color, subject) in self.sides() {
            facts.about(subject);
            facts.flag("keeps-sente", trial.is_sente(color));
            facts.flag("weak-already", trial.weak_now[color].is_some());
            facts.amount("depth-of-weakness", trial.weak_now[color].unwrap_or(0), 1);
            facts.flag("has-ko", trial.has_ko[color]);
            facts.amount("kos-on-board", self.kos[color], 1);
            facts.flag("can-take", trial.taking[color].is_some());
            facts.amount("weak-stones", (whole.weak & field.living(color)).len(), 4);
        }
        facts.about("");
        let around = goban.near(&whole.extent());
        let age = moment.recent.iter().position(|&at| around.has(at));
        facts.amount(
            "more-ko-threats",
            self.ko_threats[moment.to_play] as i32
                - self.ko_threats[moment.to_play.opponent()] as i32,
            3,
        );
        facts.flag("odd-hot-sites", self.hot_sites % 2 == 1);
        facts.amount("hot-sites", self.hot_sites, 2);
        facts.amount("heat", trial.heat(), 2);
        facts.flag("mover-gets-here", trial.first == Some(moment.to_play));
        facts.flag("last-move-here", age == Some(0));
        facts.amount("moves-since", age.unwrap_or(99), 3);
        facts.flag("mover-played-last-here", age.is_some_and(|age| age % 2 == 1));
        facts.flag("last-stone-weak", moment.recent.first().is_some_and(|&at| whole.weak.has(at)));
        facts.flag("ko-banned-here", moment.ko.is_some_and(|(at, _)| around.has(at)));
        let border = goban.near(
            &(self.regions.neutral
                | (goban.near(&field.living(Color::Black)) & field.living(Color::White))),
        );
        let border =
            border | (goban.near(&field.living(Color::White)) & field.living(Color::Black));
        let inner = goban.chains_in(whole.weak).filter(|chain| !chain.stones.meets(&border));
        facts.amount("weak-chains-inside", inner.count(), 1);
        facts.flag("weak-chain-on-border", whole.weak.meets(&border));
        facts.flag("cut-short", trial.exhausted);
        facts.amount("parts", trial.site.parts.len(), 3);
        facts.amount("neutral-points", whole.neutral.len(), 4);
        facts.amount("loose-points", (whole.neutral & self.regions.loose).len(), 2);
        facts.amount("neutral-on-board", self.regions.neutral.len(), 10);
        facts.amount("loose-on-board", self.regions.loose.len(), 3);
        facts.flag("last-move-made-territory", moment.made_territory(goban, &self.regions));
    }

    fn defence(&self, trial: &Trial<N>, step: &Step) -> Facts {
        let (field, goban, &Step { color, at, .. }) = (self.field, &self.field.goban, step);
        let mut facts = Facts::of_kind("defence");
        for (level, name) in LEVEL_NAMES.into_iter().enumerate() {
            facts.flag(name, step.answers == Some(level));
        }
        let (point, enemy) = (Bits::single(at), color.opponent());
        let close = goban.near(&goban.near(&point));
        let is_in = |line: &&Line| {
            line.steps.iter().any(|other| {
                other.color == color
                    && close.has(other.at)
                    && self.regions.territory[color].has(other.at)
            })
        };
        let careless = Color::BOTH.into_iter().flat_map(|first| &trial.careless[first]);
        facts.share(
            "in-careless-lines",
            careless.clone().filter(is_in).count() as f32 / careless.count().max(1) as f32,
        );
        facts.flag("in-own-line", is_in(&trial.plain(color)));
        facts.flag("in-opponents-line", is_in(&trial.plain(enemy)));
        facts.flag("late", step.is_late);
        facts.flag("by-mover", color == self.moment.to_play);
        facts.flag("weak-already", trial.weak_now[color].is_some());
        facts.flag("on-edge", goban.rim.has(at));
        facts.flag("false-eye", goban.falsified_by(field.living(enemy)).has(at));
        facts.amount(
            "moves-since",
            self.moment.recent.iter().position(|&at| close.has(at)).unwrap_or(99),
            3,
        );
        let friends = || goban.chains_near(&point, color);
        facts.amount("chains-joined", friends().count(), 2);
        facts.amount("smallest-chain", friends().map(|chain| chain.size).min().unwrap_or(0), 2);
        facts.amount(
            "fewest-inside-liberties",
            friends()
                .map(|chain| (chain.liberties - self.regions.neutral).len())
                .min()
                .unwrap_or(0),
            2,
        );
        facts.amount(
            "empty-neighbours",
            (goban.near(&point) & goban.empty).len() - usize::from(goban.empty.has(at)),
            2,
        );
        let helpers = || goban.chains_in(close & field.dead & goban.stones[enemy]);
        facts.flag("touches-dead", goban.near(&point).meets(&(field.dead & goban.stones[enemy])));
        facts.amount("dead-stones-near", helpers().map(|chain| chain.size).sum::<u16>(), 3);
        facts.amount("their-liberties", helpers().map(|chain| chain.freedom).max().unwrap_or(0), 2);
        facts.amount(
            "territory-round-it",
            point.flooded(&self.regions.territory[color], goban.stride).len(),
            6,
        );
        facts
    }
}
