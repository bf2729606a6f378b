//! The facts by which a count is judged to be right or in doubt.

use super::bits::Bits;
use super::endgame::{Decision, Moment};
use super::field::Field;
use super::model::{Facts, Question};
use super::regions::Regions;
use super::status::Status;
use crate::board::Color;

/// Positions read in search of a weakness that the finishing moves left.
const LAST_LOOK: i32 = 8_000;

/// The first answer is that the count is right. `before` is the board where the record stops.
pub(super) fn question<const N: usize>(
    field: &mut Field<N>,
    before: &Regions<N>,
    status: &Status<N>,
    decisions: &[Decision],
    moment: &Moment,
    finished: bool,
) -> Question {
    let mut facts = Facts::of_kind("count");
    facts.amount("positions-read", field.positions_read() / 1000, 15);
    field.budget = LAST_LOOK;
    let left =
        Color::BOTH.into_iter().filter_map(|color| field.weakness(color, field.living(color), 2));
    let left = left.min_by_key(|weakness| weakness.level);
    facts.flag("weakness-left", left.is_some());
    facts.amount(
        "weak-stones",
        left.map_or(0, |weakness| field.goban.chain(weakness.stone).size),
        2,
    );
    facts.amount("last-look-effort", (LAST_LOOK - field.budget) / 10, 100);
    let goban = &field.goban;
    facts.flag("finished", finished);
    let status_certainty: f32 = status.fights.iter().map(|fight| fight.certainty()).product();
    let site_certainty: f32 =
        decisions.iter().map(|decision| decision.choice.certainty()).product();
    for (subject, certainty) in [("statuses", status_certainty), ("sites", site_certainty)] {
        facts.about(subject);
        facts.share("certainty", 2.0 * certainty - 1.0);
        facts.amount("doubt", (1000.0 * (1.0 - certainty)) as i32, 30);
    }
    facts.about("");
    let count = |wanted: &dyn Fn(&Decision) -> bool| {
        decisions.iter().filter(|decision| wanted(decision)).count()
    };
    facts.amount("sites-with-two-answers", count(&|decision| decision.choice.answers.len() > 1), 2);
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
    vec![vec![facts], Vec::new()]
}
