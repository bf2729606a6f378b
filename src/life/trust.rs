//! The facts by which a count is judged to be right or in doubt.

use super::bits::Bits;
use super::ending::{Decision, Field, Moment};
use super::model::{Facts, Question};
use super::regions::Regions;
use super::second_look::Objection;
use super::status::Status;
use crate::board::Color;

/// Positions read in search of a weakness that the finishing moves left.
const LAST_LOOK: i32 = 8_000;

pub(super) struct Grounds<'g, const N: usize> {
    /// The board where the record stops.
    pub before: &'g Regions<N>,
    pub status: &'g Status<N>,
    pub objections: &'g [Objection<N>],
    pub decisions: &'g [Decision<N>],
    pub moment: &'g Moment,
    pub gaps: usize,
    pub is_finished: bool,
    pub is_open: bool,
    pub passed: bool,
}

impl<const N: usize> Grounds<'_, N> {
    /// The first answer is that the count is right. `field` is the board that is counted.
    pub fn question(&self, field: &mut Field<N>) -> Question {
        let Grounds { before, status, decisions, moment, .. } = *self;
        let mut facts = Facts::of_kind("count");
        facts.amount("positions-read", field.positions_read() / 1000, 15);
        field.budget = LAST_LOOK;
        let left = Color::BOTH
            .into_iter()
            .filter_map(|color| field.weakness(color, field.living(color), 2));
        let left = left.min_by_key(|weakness| weakness.level);
        facts.flag("weakness-left", left.is_some());
        facts.amount(
            "weak-stones",
            left.map_or(0, |weakness| field.goban.chain(weakness.stone).size),
            2,
        );
        facts.amount("last-look-effort", (LAST_LOOK - field.budget) / 10, 100);
        let goban = &field.goban;
        facts.flag("finished", self.is_finished);
        facts.flag("open", self.is_open);
        facts.flag("players-passed", self.passed);
        facts.amount("gaps", self.gaps, 1);
        facts.amount("contested-points", before.contested(goban).len(), 4);
        facts.flag("group-unsettled", self.objections.iter().any(|group| group.fate.is_none()));
        facts.flag("group-overruled", self.objections.iter().any(|group| group.fate.is_some()));
        facts.amount("heat", decisions.iter().map(|decision| decision.heat.abs()).sum::<i32>(), 2);
        facts.amount("dame-left", field.dame().len(), 2);
        facts.amount("dead-stones-in-neutral", (status.dead & before.neutral).len(), 2);
        let status_certainty: f32 = status.fights.iter().map(|fight| fight.certainty()).product();
        let site_certainty: f32 =
            decisions.iter().map(|decision| decision.choice.certainty()).product();
        for (subject, certainty) in [("statuses", status_certainty), ("sites", site_certainty)] {
            facts.about(subject);
            facts.share("certainty", 2.0 * certainty - 1.0);
            facts.amount("doubt", (1000.0 * (1.0 - certainty)) as i32, 30);
        }
        facts.about("");
        let count = |wanted: &dyn Fn(&Decision<N>) -> bool| {
            decisions.iter().filter(|decision| wanted(decision)).count()
        };
        facts.amount(
            "sites-with-two-answers",
            count(&|decision| decision.choice.answers.len() > 1),
            2,
        );
        facts.amount(
            "sites-with-more-answers",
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
            goban.chains_in(field.dead).filter(|chain| chain.freedom > 2 && chain.size > 3).count(),
            1,
        );
        facts.flag("last-move-made-territory", moment.made_territory(goban, before));
        facts.amount("sites-cut-short", count(&|decision| decision.exhausted), 1);
        facts.amount(
            "gains",
            decisions.iter().map(|decision| decision.choice.chosen().gain.abs()).sum::<i32>(),
            2,
        );
        let captors = goban.chains_in(goban.near(&field.dead) & (goban.occupied() - field.dead));
        facts.amount(
            "captors-short-of-liberties",
            captors.filter(|chain| chain.freedom <= 3).count(),
            2,
        );
        facts.amount("empty-percent", goban.empty.len() * 100 / goban.size.area(), 30);
        let walls = goban.near(&field.living(Color::Black))
            & goban.near(&field.living(Color::White))
            & (goban.occupied() - field.dead);
        for (freedom, subject) in
            (1..).zip(["walls-in-atari", "walls-of-two-liberties", "walls-of-three-liberties"])
        {
            facts.about(subject);
            facts.amount(
                "chains",
                goban.chains_in(walls).filter(|chain| chain.freedom == freedom).count(),
                freedom as i16,
            );
        }
        facts.about("");
        let shaky = |color: Color| {
            let is_shaky = |&at: &usize| status.playouts.hold(&Bits::single(at), color) < 0.4;
            before.territory[color].iter().filter(is_shaky).count()
        };
        facts.amount("shaky-territory", shaky(Color::Black) + shaky(Color::White), 8);
        self.ending(field, &mut facts);
        self.dead_stones(field, &mut facts);
        vec![vec![facts], Vec::new()]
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
        facts.amount("sites", self.decisions.len(), 4);
        facts.amount(
            "hot-sites",
            self.decisions.iter().filter(|decision| decision.heat != 0).count(),
            1,
        );
        facts.amount(
            "largest-site",
            self.decisions
                .iter()
                .map(|decision| (decision.extent & before.neutral).len())
                .max()
                .unwrap_or(0),
            8,
        );
        facts.share(
            "least-certainty",
            self.decisions.iter().map(|decision| decision.choice.certainty()).fold(1.0, f32::min),
        );
        facts.flag(
            "against-main-line",
            self.decisions.iter().any(|decision| decision.choice.best != 0),
        );
        facts.amount("attacks-given-up", field.given_up, 30);
        let regions = field.regions();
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
                goban.chains_near(&Bits::single(at), color).any(|chain| chain.freedom <= 2)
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
                    i32::from(walls.map(|wall| wall.freedom).min()?) - i32::from(chain.freedom),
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
            goban.chains_in(field.dead).filter(|chain| chain.freedom == 1).count(),
            2,
        );
        let in_eyes = goban.chains_in(goban.occupied() - field.dead).filter(|chain| {
            chain.stones.first().and_then(|at| goban.color(at)).is_some_and(|color| {
                let around = goban.near(&(chain.stones | chain.liberties)) & goban.occupied();
                chain.freedom <= 2
                    && (around - chain.stones - field.dead).is_empty()
                    && around.meets(&goban.stones[color.opponent()])
            })
        });
        facts.amount("captors-in-their-eyes", in_eyes.count(), 1);
    }
}
