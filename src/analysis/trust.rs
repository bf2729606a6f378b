//! The facts by which a count is judged to be right or in doubt.

use super::bits::Bits;
use super::ending::{Decision, Ending, Field, Moment};
use super::model::{Facts, Question};
use super::regions::Regions;
use super::status::Status;
use crate::go::{ByColor, Color};

pub(super) struct Grounds<'g, const N: usize> {
    /// The board where the record stops.
    pub before: &'g Regions<N>,
    pub status: &'g Status<N>,
    /// The chance that the net has judged every group rightly.
    pub status_certainty: f32,
    pub has_unsettled: bool,
    /// Whether the prover has found a group to be other than it looks.
    pub has_surprise: bool,
    pub ending: Option<&'g Ending<N>>,
    pub moment: &'g Moment,
    pub gaps: usize,
    pub is_finished: bool,
    pub is_open: bool,
    pub passed: bool,
    /// Black's lead by area as the net sees it.
    pub estimate: i32,
}

impl<const N: usize> Grounds<'_, N> {
    fn decisions(&self) -> &[Decision<N>] {
        self.ending.map_or(&[], |ending| &ending.decisions)
    }

    /// The answers are that the count is right, a little out, and far out. `field` is the board that is counted.
    pub fn question(&self, field: &Field<N>) -> Question {
        let Grounds { before, status, moment, status_certainty, .. } = *self;
        let decisions = self.decisions();
        let mut facts = Facts::of_kind("count");
        facts.amount("positions-read", field.positions_read() / 1000, 15);
        let lost = self.ending.iter().flat_map(|ending| &ending.lost);
        facts.amount(
            "stones-past-saving",
            lost.map(|threat| threat.arena.key.len()).sum::<usize>(),
            4,
        );
        facts.flag("seki-found", self.ending.is_some_and(|ending| !ending.revived.is_empty()));
        let goban = &field.goban;
        facts.flag("finished", self.is_finished);
        facts.flag("open", self.is_open);
        facts.flag("players-passed", self.passed);
        facts.amount("gaps", self.gaps, 1);
        facts.amount("contested-points", before.contested(goban).len(), 4);
        facts.flag("group-unsettled", self.has_unsettled);
        facts.flag("group-overruled", self.has_surprise);
        facts.amount("heat", decisions.iter().map(|decision| decision.heat.abs()).sum::<i32>(), 2);
        facts.amount("dame-left", field.dame().len(), 2);
        facts.amount("dead-stones-in-neutral", (status.dead & before.neutral).len(), 2);
        let place_certainty: f32 =
            decisions.iter().map(|decision| decision.choice.certainty()).product();
        for (subject, certainty) in [("statuses", status_certainty), ("places", place_certainty)] {
            facts.about(subject);
            facts.share("certainty", 2.0 * certainty - 1.0);
            facts.amount("doubt", (1000.0 * (1.0 - certainty)) as i32, 30);
        }
        facts.about("");
        let count = |wanted: &dyn Fn(&Decision<N>) -> bool| {
            decisions.iter().filter(|decision| wanted(decision)).count()
        };
        facts.amount(
            "places-with-two-answers",
            count(&|decision| decision.choice.answers.len() > 1),
            2,
        );
        facts.amount(
            "places-with-more-answers",
            count(&|decision| decision.choice.answers.len() > 2),
            1,
        );
        facts.amount("kos", count(&|decision| decision.is_ko), 1);
        facts.amount("collapses", count(&|decision| decision.collapses), 1);
        facts.amount("neutral-points", before.neutral.len(), 10);
        facts.amount("loose-points", before.loose.len(), 3);
        facts.amount("neutral-points-left", field.neutral().len(), 2);
        facts.amount("dead-stones", status.dead.len(), 10);
        facts.amount(
            "large-dead-chains",
            goban
                .chains_in(field.dead)
                .filter(|chain| chain.liberty_count > 2 && chain.size > 3)
                .count(),
            1,
        );
        facts.flag("last-move-made-territory", moment.made_territory(goban, before));
        facts.amount("places-cut-short", count(&|decision| decision.is_cut_short), 1);
        facts.amount(
            "gains",
            decisions.iter().map(|decision| decision.choice.chosen().gain.abs()).sum::<i32>(),
            2,
        );
        let captors = goban.chains_in(goban.near(&field.dead) & (goban.occupied() - field.dead));
        facts.amount(
            "captors-short-of-liberties",
            captors.filter(|chain| chain.liberty_count <= 3).count(),
            2,
        );
        facts.amount("empty-percent", goban.empty.len() * 100 / goban.size.area(), 30);
        let walls = goban.near(&field.living(Color::Black))
            & goban.near(&field.living(Color::White))
            & (goban.occupied() - field.dead);
        for (liberty_count, subject) in
            (1..).zip(["walls-in-atari", "walls-of-two-liberties", "walls-of-three-liberties"])
        {
            facts.about(subject);
            facts.amount(
                "chains",
                goban.chains_in(walls).filter(|chain| chain.liberty_count == liberty_count).count(),
                liberty_count as i16,
            );
        }
        facts.about("");
        let shaky = |color: Color| {
            let is_shaky = |&at: &usize| status.owners.hold(&Bits::<N>::single(at), color) < 0.4;
            before.territory[color].iter().filter(is_shaky).count()
        };
        facts.amount("shaky-territory", shaky(Color::Black) + shaky(Color::White), 8);
        self.ending(field, &mut facts);
        self.dead_stones(field, &mut facts);
        self.against_the_net(field, &mut facts);
        let far = facts.as_kind("far");
        vec![vec![facts], Vec::new(), vec![far]]
    }

    fn against_the_net(&self, field: &Field<N>, facts: &mut Facts) {
        let Regions { living, territory, .. } = field.regions;
        let areas = ByColor::from_fn(|color| living[color] | territory[color]);
        facts.about("net");
        facts.amount(
            "points-apart",
            (areas.map(|area| area.len() as i32).lead() - self.estimate).abs(),
            4,
        );
        for (name, least) in
            [("points-denied", -0.3), ("points-doubted", 0.3), ("points-not-sure", 0.7)]
        {
            let doubted = |color: Color| {
                let points = (areas[color] - self.before.neutral).iter();
                points
                    .filter(|&at| self.status.owners.0[at] * (color.sign() as f32) < least)
                    .count()
            };
            facts.amount(name, doubted(Color::Black) + doubted(Color::White), 4);
        }
        for (name, least) in [("moves-liked", -1.0), ("moves-thought-of", -3.0)] {
            let likings = &self.status.likings[self.moment.to_play].0;
            let liked = self.before.neutral.iter().filter(|&at| likings[at] > least).count();
            facts.share(name, liked as f32 / self.before.neutral.len().max(1) as f32);
        }
    }

    fn ending(&self, field: &Field<N>, facts: &mut Facts) {
        let (goban, before) = (&field.goban, self.before);
        let homes = before.territory[Color::Black] | before.territory[Color::White];
        let defences = (homes - self.status.dead) & goban.occupied();
        facts.amount("defences", defences.len(), 2);
        facts.amount(
            "defences-by-dead-stones",
            (defences & goban.near(&goban.near(&self.status.dead))).len(),
            1,
        );
        facts.amount("places", self.decisions().len(), 4);
        facts.amount(
            "hot-places",
            self.decisions().iter().filter(|decision| decision.heat != 0).count(),
            1,
        );
        facts.amount(
            "largest-place",
            self.decisions()
                .iter()
                .map(|decision| (decision.extent & before.neutral).len())
                .max()
                .unwrap_or(0),
            8,
        );
        facts.share(
            "least-certainty",
            self.decisions().iter().map(|decision| decision.choice.certainty()).fold(1.0, f32::min),
        );
        facts.flag(
            "against-main-line",
            self.decisions().iter().any(|decision| decision.choice.best != 0),
        );
        facts.amount("attacks-given-up", field.given_up, 30);
        let regions = field.regions;
        facts.amount(
            "points-made",
            ((regions.territory[Color::Black] | regions.territory[Color::White]) & before.neutral)
                .len(),
            1,
        );
        let false_eyes = |color: Color| {
            let points = goban.falsified_by(field.living(color.opponent()))
                & regions.territory[color]
                & goban.empty;
            let is_pressed = |&at: &usize| {
                goban.chains_near(&Bits::single(at), color).any(|chain| chain.liberty_count <= 2)
            };
            points.iter().filter(is_pressed).count()
        };
        facts.amount("false-eyes-left", false_eyes(Color::Black) + false_eyes(Color::White), 2);
        let last: Bits<N> = self.moment.recent.iter().copied().take(1).collect();
        facts.flag("ko-just-taken", self.moment.ko.is_some());
        facts.flag("last-move-by-neutral-point", goban.near(&last).meets(&before.neutral));
        facts.flag("last-move-on-edge", last.meets(&goban.rim));
    }

    fn dead_stones(&self, field: &Field<N>, facts: &mut Facts) {
        let goban = &field.goban;
        let leads: Vec<_> = goban
            .chains_in(field.dead)
            .filter_map(|chain| {
                let walls =
                    goban.chains_in((goban.near(&chain.stones) & goban.occupied()) - field.dead);
                Some((
                    i32::from(walls.map(|wall| wall.liberty_count).min()?)
                        - i32::from(chain.liberty_count),
                    chain.size,
                ))
            })
            .collect();
        for (most, subject) in
            [(0, "level-races"), (1, "races-won-by-one"), (2, "races-won-by-two")]
        {
            facts.about(subject);
            facts.amount("chains", leads.iter().filter(|race| race.0 <= most).count(), 2);
            facts.amount(
                "largest",
                leads.iter().filter(|race| race.0 <= most).map(|race| race.1).max().unwrap_or(0),
                4,
            );
        }
        facts.about("dead");
        let dead = self.status.dead;
        let groups = || (goban.near(&dead) & goban.board()).components(goban.stride);
        facts.amount("groups", groups().count(), 6);
        facts.amount("lone-stones", groups().filter(|group| (*group & dead).len() == 1).count(), 3);
        facts.amount(
            "largest-group",
            groups().map(|group| (group & dead).len()).max().unwrap_or(0),
            8,
        );
        facts.amount(
            "in-atari",
            goban.chains_in(field.dead).filter(|chain| chain.liberty_count == 1).count(),
            2,
        );
        let in_eyes = goban.chains_in(goban.occupied() - field.dead).filter(|chain| {
            chain.stones.first().and_then(|at| goban.color(at)).is_some_and(|color| {
                let around = goban.near(&(chain.stones | chain.liberties)) & goban.occupied();
                chain.liberty_count <= 2
                    && (around - chain.stones - field.dead).is_empty()
                    && around.meets(&goban.stones[color.opponent()])
            })
        });
        facts.amount("captors-in-their-eyes", in_eyes.count(), 1);
    }
}
