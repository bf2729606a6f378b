//! The facts by which the outcomes of a fight are weighed.

use super::bits::Bits;
use super::goban::{Cell, Goban};
use super::model::{Facts, Question};
use super::playout::Playouts;
use super::regions::Regions;
use super::tactics::Tactics;
use crate::board::Color;

/// The positions read to tell whether a group can be captured, and whether it can escape.
const READING: i64 = 300;

/// Chains that live or die together.
#[derive(Clone, Copy)]
pub(super) struct Group<const N: usize> {
    pub stones: Bits<N>,
    pub color: Color,
    /// A bit for each playout.
    pub lived: u128,
    pub survival: f32,
}

pub(super) struct Evidence<'f, const N: usize> {
    fight: &'f [Group<N>],
    /// What holds of each group whatever the outcome.
    constant: Vec<Facts>,
    /// For each outcome. Bit `n` of its index says that group `n` is dead.
    regions: Vec<Regions<N>>,
}

fn casualties<const N: usize>(fight: &[Group<N>], outcome: usize) -> Bits<N> {
    let dead = fight.iter().enumerate().filter(|(index, _)| outcome >> index & 1 != 0);
    dead.fold(Bits::EMPTY, |all, (_, group)| all | group.stones)
}

impl<'f, const N: usize> Evidence<'f, N> {
    pub fn gather(
        goban: &mut Goban<N>,
        playouts: &Playouts<N>,
        fight: &'f [Group<N>],
        dead: Bits<N>,
        passed: bool,
    ) -> Self {
        let elsewhere = dead - casualties(fight, usize::MAX);
        let regions = (0..1 << fight.len())
            .map(|outcome| Regions::of(goban, elsewhere | casualties(fight, outcome)))
            .collect();
        let constant = fight.iter().map(|group| describe(goban, playouts, group, passed)).collect();
        Evidence { fight, constant, regions }
    }

    pub fn outcomes(&self) -> Vec<Bits<N>> {
        (0..self.regions.len()).map(|outcome| casualties(self.fight, outcome)).collect()
    }

    pub fn question(&self, goban: &Goban<N>, playouts: &Playouts<N>) -> Question {
        let mut question: Question =
            (0..self.regions.len()).map(|outcome| vec![self.overall(outcome, playouts)]).collect();
        for (index, group) in self.fight.iter().enumerate() {
            for lives in (0..self.regions.len()).filter(|outcome| outcome >> index & 1 == 0) {
                let dies = lives | 1 << index;
                let mut facts = self.constant[index].clone();
                compare(goban, group, &self.regions[lives], &self.regions[dies], &mut facts);
                question[dies].push(facts.as_kind("dead"));
                question[lives].push(facts);
            }
        }
        question
    }

    fn overall(&self, outcome: usize, playouts: &Playouts<N>) -> Facts {
        let mut facts = Facts::of_kind("outcome");
        let agrees = |(index, group): (usize, &Group<N>)| {
            if outcome >> index & 1 == 0 { group.lived } else { !group.lived }
        };
        let seen = self
            .fight
            .iter()
            .enumerate()
            .map(agrees)
            .fold(playouts.all(), |all, runs| all & runs)
            .count_ones();
        facts.share("playouts-agreeing", seen as f32 / playouts.played as f32);
        facts.amount("playouts-agreeing-at-all", seen, 2);
        let excess = |measure: &dyn Fn(&Regions<N>) -> usize| {
            measure(&self.regions[outcome]) - self.regions.iter().map(measure).min().unwrap_or(0)
        };
        let (neutral, loose) =
            (excess(&|regions| regions.neutral.len()), excess(&|regions| regions.loose.len()));
        facts.amount("more-neutral-points", neutral, 4);
        facts.amount("more-loose-points", loose, 2);
        facts.amount("many-more-loose-points", loose, 15);
        facts
    }
}

fn describe<const N: usize>(
    goban: &mut Goban<N>,
    playouts: &Playouts<N>,
    group: &Group<N>,
    passed: bool,
) -> Facts {
    let Group { stones, color, lived, survival } = *group;
    let mut facts = Facts::of_kind("alive");
    let share = |runs: u128| runs.count_ones() as f32 / playouts.played as f32;
    facts.flag("players-passed", passed);
    facts.share("survival", 2.0 * survival - 1.0);
    facts.amount("playouts-lived", lived.count_ones(), 4);
    facts.amount("playouts-died", (playouts.all() & !lived).count_ones(), 4);
    facts.share("lived-moving-first", 2.0 * share(lived & playouts.started_by(color)));
    facts.share("shared-liberties-in-playouts", share(playouts.shared_liberties_in(&stones)));
    facts.share("stones-kept", playouts.kept(&stones));
    let liberties = goban.near(&stones) & goban.empty;
    facts.share("hold-on-liberties", playouts.hold(&liberties, color));
    facts.amount("stones", stones.len(), 2);
    facts.amount("many-stones", stones.len(), 12);
    facts.amount("further-chains", goban.chains_in(stones).count() - 1, 2);
    facts.amount("liberties", liberties.len(), 4);
    facts.amount("eyes", liberties.iter().filter(|&at| goban.is_eye(at, color)).count(), 1);
    facts.amount(
        "liberties-enemy-cannot-fill",
        liberties.iter().filter(|&at| goban.is_self_atari(at, color.opponent())).count(),
        1,
    );
    facts.amount(
        "liberties-owner-cannot-fill",
        liberties.iter().filter(|&at| goban.is_self_atari(at, color)).count(),
        1,
    );
    facts.amount(
        "stones-on-edge",
        stones.iter().filter(|&at| goban.count(goban.around(at), Cell::Edge) > 0).count(),
        2,
    );
    let rivals = goban.chains_near(&stones, color.opponent());
    facts.share(
        "weakest-rival-survival",
        rivals.map(|rival| share(playouts.lived_in(&rival.stones))).fold(1.0, f32::min),
    );
    let main =
        goban.chains_in(stones).max_by_key(|chain| chain.size).map_or(stones, |chain| chain.stones);
    let freedom = (goban.near(&main) & goban.empty).len();
    facts.flag("in-atari", freedom == 1);
    facts.amount("main-chain-liberties", freedom, 3);
    let mut tactics = main.first().and_then(|stone| Tactics::new(goban, stone, READING));
    let mut caught = tactics.as_mut().and_then(|tactics| tactics.capture().map(|_| tactics));
    facts.flag("can-be-captured", caught.is_some());
    facts.flag("cannot-escape", caught.take().is_some_and(|tactics| tactics.escape().is_none()));
    facts
}

/// What the board looks like around `group` if it lives, and if it dies.
fn compare<const N: usize>(
    goban: &Goban<N>,
    group: &Group<N>,
    lives: &Regions<N>,
    dies: &Regions<N>,
    facts: &mut Facts,
) {
    let (stones, color, enemy) = (group.stones, group.color, group.color.opponent());
    let touched = goban.near(&stones);
    let body = lives.body(goban, stones, color);
    let links = goban.near(&body) & lives.neutral;
    let linked = lives.body(goban, body | (goban.near(&links) & lives.living[color]), color);
    let reach = linked
        .flooded(&(lives.living[color] | lives.territory[color] | lives.neutral), goban.stride);
    for (subject, part) in [("body", body), ("linked", linked), ("reach", reach)] {
        facts.about(subject);
        facts.share("eye-space", lives.half_eyes(goban, part, color) as f32 / 6.0);
        facts.amount("territory", (part & lives.territory[color]).len(), 5);
    }
    facts.about("");
    facts.amount("friends-joined", ((body & lives.living[color]) - stones).len(), 5);
    facts.amount("territory-touched", (touched & lives.territory[color]).len(), 2);
    facts.amount("neutral-touched", (touched & lives.neutral).len(), 2);
    facts.amount("loose-touched", (touched & lives.loose).len(), 2);
    facts.amount("neutral-points-made", (lives.neutral - dies.neutral).len(), 5);
    facts.amount("loose-points-made", (lives.loose - dies.loose).len(), 2);
    facts.amount("many-loose-points-made", (lives.loose - dies.loose).len(), 12);
    facts.amount("loose-points-if-dead", (dies.loose - lives.loose - stones).len(), 3);
    facts.amount(
        "dead-enemies-touched",
        ((touched & goban.stones[enemy]) - lives.living[enemy]).len(),
        2,
    );
    facts.flag("dead-in-neutral", stones.meets(&dies.neutral));
    facts.flag("dead-in-own-territory", stones.meets(&dies.territory[color]));
    facts.amount(
        "territory-given-if-dead",
        stones.flooded(&dies.territory[enemy], goban.stride).len() - stones.len(),
        6,
    );

    let shared = goban.near(&(touched & lives.neutral));
    let rivals = || goban.chains_in((touched | shared) & lives.living[enemy]);
    facts.amount(
        "fewest-rival-liberties",
        rivals().map(|rival| rival.freedom).min().unwrap_or(9),
        3,
    );
    let (mut unseen, mut poorest) = ((touched | shared) & lives.living[enemy], (6, Bits::EMPTY));
    while let Some(stone) = unseen.first() {
        let seed = goban.chain(stone).stones;
        let rival = lives.body(goban, seed, enemy);
        let links = (goban.near(&rival) & lives.neutral) - touched;
        let rival = lives.body(goban, rival | (goban.near(&links) & lives.living[enemy]), enemy);
        let eyes = lives.half_eyes(goban, rival, enemy);
        if eyes < poorest.0 {
            poorest = (eyes, rival);
        }
        unseen -= rival;
    }
    let (eyes, rival) = poorest;
    let (ours, theirs) =
        (touched & goban.empty, goban.near(&(rival & lives.living[enemy])) & goban.empty);
    facts.share("rival-eye-space", eyes as f32 / 6.0);
    facts.amount("rival-stones", (rival & lives.living[enemy]).len(), 4);
    facts.amount("shared-liberties", (ours & theirs).len(), 2);
    facts.amount("rival-outside-liberties", (theirs - ours).len(), 2);
    facts.amount(
        "liberty-lead",
        if rival.is_empty() { 0 } else { ours.len() as i32 - theirs.len() as i32 },
        2,
    );
    let captors = dies.body(goban, touched & dies.living[enemy], enemy);
    facts.share("captor-eye-space", dies.half_eyes(goban, captors, enemy) as f32 / 6.0);
}
