//! The facts by which the plans for a place are weighed. Sides and signs are those of the player to move.

use super::field::{Field, Moment, POINT};
use super::lines::{Lines, Plan};
use super::search::Step;
use super::threats::Threat;
use crate::analysis::bits::Bits;
use crate::analysis::model::Facts;
use crate::analysis::prover::Fate;
use crate::go::{ByColor, Color};

const LEVEL_NAMES: [&str; 5] =
    ["ataris", "one-quiet-move", "two-quiet-moves", "long-race", "with-ko"];

pub(super) struct Board<'f, const N: usize> {
    field: &'f Field<N>,
    moment: &'f Moment,
    hot_places: usize,
    kos: ByColor<usize>,
    ko_threats: ByColor<usize>,
}

impl<'f, const N: usize> Board<'f, N> {
    pub fn of(field: &'f Field<N>, moment: &'f Moment, all: &[Lines<N>]) -> Self {
        let goban = &field.goban;
        let ko_threats = ByColor::from_fn(|color| {
            let chains = goban
                .chains_in(field.targets(color.opponent()))
                .filter(|chain| chain.liberty_count == 2);
            chains
                .map(|chain| {
                    chain.liberties.iter().filter(|&at| goban.is_legal(at, color)).count().min(1)
                })
                .sum()
        });
        let hot_places = all.iter().filter(|lines| lines.heat() > 0).count();
        let kos = ByColor::from_fn(|color| all.iter().filter(|lines| lines.has_ko[color]).count());
        Board { field, moment, hot_places, kos, ko_threats }
    }

    fn sides(&self) -> [(Color, &'static str); 2] {
        [(self.moment.to_play, "mover"), (self.moment.to_play.opponent(), "other")]
    }

    /// The plan as a whole, and each move in it that costs a point.
    pub fn describe(&self, lines: &Lines<N>, plan: &Plan) -> Vec<Facts> {
        let mut facts = Facts::of_kind("place");
        self.agreement(lines, plan, &mut facts);
        self.setting(lines, &mut facts);
        let costly =
            plan.steps.iter().filter(|step| self.field.regions.territory[step.color].has(step.at));
        [facts].into_iter().chain(costly.map(|step| self.defence(lines, step))).collect()
    }

    fn agreement(&self, lines: &Lines<N>, plan: &Plan, facts: &mut Facts) {
        let (mover, sign) = (self.moment.to_play, self.moment.to_play.sign());
        let shortfall = |line: &Plan| sign * (line.gain - plan.gain);
        let turns = [
            ["as-mover-first", "short-of-mover-first"],
            ["as-other-first", "short-of-other-first"],
        ];
        for (level, both) in [("wary", &lines.wary), ("bold", &lines.bold)] {
            facts.about(level);
            for ((first, _), [same, short]) in self.sides().into_iter().zip(turns) {
                facts.flag(same, shortfall(&both[first]) == 0);
                facts.amount(short, shortfall(&both[first]), 2);
            }
            facts.flag("as-taken-in-turn", shortfall(&both[lines.first.unwrap_or(mover)]) == 0);
        }
        facts.about("");
        let extent = self.field.goban.near(&self.field.goban.near(&lines.place.whole.extent()));
        let hoped = self.field.prospects(extent) - POINT * self.field.lead_among(extent);
        let surprise =
            if lines.has_open_border { POINT * plan.gain - hoped } else { POINT * plan.gain };
        facts.flag("no-gain", plan.gain == 0);
        facts.flag("no-moves", plan.steps.is_empty());
        facts.flag("leaves-weakness", plan.leaves_weakness);
        facts.amount("gain", sign * surprise, 2 * POINT as i16);
        facts.amount("size-of-gain", surprise.abs(), 2 * POINT as i16);
        facts.amount("distance-from-plain", shortfall(lines.main(mover)).abs(), 3);
        facts.flag("as-main-line", shortfall(lines.main(mover)) == 0);
        facts.amount("short-of-main-line", shortfall(lines.main(mover)), 2);
        facts.flag(
            "as-taken-out-of-turn",
            lines.first.is_some_and(|first| shortfall(&lines.wary[first.opponent()]) == 0),
        );
        facts.amount("late-moves", plan.steps.iter().filter(|step| step.is_late).count(), 1);
        for (color, subject) in self.sides() {
            facts.about(subject);
            facts.flag(
                "as-taking",
                lines.taking[color].as_ref().is_some_and(|line| shortfall(line) == 0),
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
                        step.color == color && self.field.regions.territory[color].has(step.at)
                    })
                    .count(),
                1,
            );
        }
    }

    fn setting(&self, lines: &Lines<N>, facts: &mut Facts) {
        let (field, goban, moment, whole) =
            (self.field, &self.field.goban, self.moment, lines.place.whole);
        for (color, subject) in self.sides() {
            facts.about(subject);
            facts.flag("keeps-sente", lines.is_sente(color));
            facts.flag("weak-already", lines.weak_now[color].is_some());
            facts.amount("depth-of-weakness", lines.weak_now[color].unwrap_or(0), 1);
            facts.flag("has-ko", lines.has_ko[color]);
            facts.amount("kos-on-board", self.kos[color], 1);
            facts.flag("can-take", lines.taking[color].is_some());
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
        facts.flag("odd-hot-places", self.hot_places % 2 == 1);
        facts.amount("hot-places", self.hot_places, 2);
        facts.amount("heat", lines.heat(), 2);
        facts.flag("mover-gets-here", lines.first == Some(moment.to_play));
        facts.flag("last-move-here", age == Some(0));
        facts.amount("moves-since", age.unwrap_or(99), 3);
        facts.flag("mover-played-last-here", age.is_some_and(|age| age % 2 == 1));
        facts.flag("last-stone-weak", moment.recent.first().is_some_and(|&at| whole.weak.has(at)));
        facts.flag("ko-banned-here", moment.ko.is_some_and(|(at, _)| around.has(at)));
        let border = goban.near(
            &(self.field.regions.neutral
                | (goban.near(&field.living(Color::Black)) & field.living(Color::White))),
        );
        let border =
            border | (goban.near(&field.living(Color::White)) & field.living(Color::Black));
        let inner = goban.chains_in(whole.weak).filter(|chain| !chain.stones.meets(&border));
        facts.amount("weak-chains-inside", inner.count(), 1);
        facts.flag("weak-chain-on-border", whole.weak.meets(&border));
        facts.flag("cut-short", lines.is_cut_short);
        facts.amount("parts", lines.place.parts.len(), 3);
        facts.amount("neutral-points", whole.neutral.len(), 4);
        facts.amount("loose-points", (whole.neutral & self.field.regions.loose).len(), 2);
        facts.amount("neutral-on-board", self.field.regions.neutral.len(), 10);
        facts.amount("loose-on-board", self.field.regions.loose.len(), 3);
        facts.flag("last-move-made-territory", moment.made_territory(goban, &self.field.regions));
    }

    fn defence(&self, lines: &Lines<N>, step: &Step) -> Facts {
        let (field, goban, &Step { color, at, .. }) = (self.field, &self.field.goban, step);
        let mut facts = Facts::of_kind("defence");
        for (level, name) in LEVEL_NAMES.into_iter().enumerate() {
            facts.flag(name, step.answers == Some(level));
        }
        let (point, enemy) = (Bits::single(at), color.opponent());
        let close = goban.near(&goban.near(&point));
        let is_in = |line: &Plan| {
            line.steps.iter().any(|other| {
                other.color == color
                    && close.has(other.at)
                    && self.field.regions.territory[color].has(other.at)
            })
        };
        let dislike = |color: Color| (-10.0 * field.likings[color].0[at]) as i32;
        facts.amount("disliked", dislike(color), 30);
        facts.amount("disliked-by-opponent", dislike(enemy), 30);
        facts.flag("in-own-line", is_in(&lines.wary[color]));
        facts.flag("in-opponents-line", is_in(&lines.wary[enemy]));
        facts.flag("late", step.is_late);
        facts.flag("by-mover", color == self.moment.to_play);
        facts.flag("weak-already", lines.weak_now[color].is_some());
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
                .map(|chain| (chain.liberties - self.field.regions.neutral).len())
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
        facts.amount(
            "their-liberties",
            helpers().map(|chain| chain.liberty_count).max().unwrap_or(0),
            2,
        );
        facts.amount(
            "territory-round-it",
            point.flooded(&self.field.regions.territory[color], goban.stride).len(),
            6,
        );
        facts
    }
}

/// For the answer that a threat on the finished board has to be met.
pub(super) fn of_threat<const N: usize>(
    field: &Field<N>,
    moment: &Moment,
    threat: &Threat<N>,
) -> Facts {
    let (goban, arena, mut facts) = (&field.goban, &threat.arena, Facts::of_kind("threat"));
    facts.flag("kills", threat.attacked == Fate::Dead);
    facts.flag("makes-ko", threat.attacked == Fate::Ko);
    facts.flag("is-met", threat.defended == Fate::Alive);
    facts.amount("moves", threat.moves, 4);
    facts.amount("stones", arena.key.len(), 4);
    facts.amount("liberties", (goban.near(&arena.key) & goban.empty).len(), 3);
    facts.amount("dead-stones", (arena.inside & field.dead).len(), 2);
    facts.amount("partners", threat.partners.len(), 3);
    facts.flag("ends-in-seki", threat.defended == Fate::Seki);
    facts.flag("enclosed", !goban.near(&arena.inside).meets(&arena.friends));
    let walls =
        goban.chains_in(goban.near(&arena.inside) & field.living(threat.arena.defender.opponent()));
    facts.amount("liberties-of-wall", walls.map(|wall| wall.liberty_count).min().unwrap_or(0), 2);
    facts.flag("against-mover", threat.arena.defender == moment.to_play);
    facts
}
