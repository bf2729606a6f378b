//! Chooses how each site would have been played out.
//!
//! A site is solved with each player moving first, at each depth of reading. The lines mostly
//! agree. Where they do not, a learned judge weighs them: it knows, for one, how often the player
//! who took the last ko also won it.

use super::bits::Bits;
use super::field::{Field, LEVELS};
use super::goban::{Cell, Goban};
use super::model::{Choice, Facts, Net};
use super::regions::Regions;
use super::sites::Site;
use super::solver::{Line, Solver};
use crate::board::{ByColor, Color};

/// Careless orders of filling tried for each player moving first.
const SAMPLES: u64 = 4;

/// What is known of the game's last moments.
pub(super) struct Moment {
    pub to_play: Color,
    pub ko: Option<(usize, Color)>,
    /// The points of the last moves, the latest first.
    pub recent: Vec<usize>,
}

impl Moment {
    /// If the last stone touches no territory, the players had begun on the neutral points.
    pub fn made_territory<const N: usize>(&self, goban: &Goban<N>, regions: &Regions<N>) -> bool {
        let last: Bits<N> = self.recent.iter().copied().take(1).collect();
        Color::BOTH.iter().any(|&color| goban.near(&last).meets(&regions.territory[color]))
    }
}

#[derive(Clone)]
pub(super) struct Plan {
    /// What Black gains by it.
    pub gain: i32,
    pub moves: Vec<(Color, usize)>,
}

pub(super) struct Decision {
    /// A point to call the site by.
    pub at: usize,
    pub choice: Choice<Plan>,
    pub is_ko: bool,
    pub collapses: bool,
    /// Whether reading was cut short.
    pub exhausted: bool,
}

struct Solved<const N: usize> {
    site: Site<N>,
    /// For each level of reading, by who moves first.
    lines: Vec<ByColor<Line>>,
    /// The level at which each player is weak already, before any neutral point is filled.
    weak_now: ByColor<Option<usize>>,
    exhausted: bool,
    samples: ByColor<Vec<Line>>,
    /// Who would get here first if the players took the sites in turn.
    first: Option<Color>,
}

impl<const N: usize> Solved<N> {
    fn of(field: &mut Field<N>, site: Site<N>, moment: &Moment) -> Self {
        field.renew_budget();
        let mut solved = Solved {
            site,
            lines: Vec::new(),
            weak_now: ByColor::default(),
            exhausted: false,
            samples: ByColor::default(),
            first: None,
        };
        let mut level = (site.level + 1).min(LEVELS.len() - 1);
        while solved.lines.len() < LEVELS.len() {
            let mut solver = Solver::new(field, &site, level, moment.ko);
            let lines = ByColor::from_fn(|first| solver.solve(first));
            if solved.lines.is_empty() {
                solved.weak_now = ByColor::from_fn(|color| {
                    solver.weakness_now(color).map(|weakness| weakness.level)
                });
                solved.exhausted = solver.effort < 0;
            }
            let deepest = solver.deepest;
            if deepest <= 2 && solved.samples[Color::Black].is_empty() {
                let count = (site.neutral.len() as u64).clamp(1, SAMPLES);
                solved.samples = ByColor::from_fn(|first| {
                    (0..count).map(|seed| solver.sample(first, 2 * seed + first as u64)).collect()
                });
            }
            // These lines hold for every level down to the deepest that they needed.
            solved.lines.resize(LEVELS.len() - deepest, lines);
            level = deepest.saturating_sub(1);
        }
        solved.lines.reverse();
        solved
    }

    /// What moving first here is worth.
    fn heat(&self) -> i32 {
        self.lines[2][Color::Black].lead - self.lines[2][Color::White].lead
    }

    fn has_ko(&self, field: &Field<N>, color: Color) -> bool {
        let goban = &field.goban;
        goban.chains_in(self.site.weak & field.living(color)).any(|chain| {
            chain.size == 1
                && chain.freedom == 1
                && chain
                    .liberties
                    .iter()
                    .all(|at| goban.liberties_after(at, color.opponent()).is_empty())
        })
    }
}

pub(super) fn decide<const N: usize>(
    field: &mut Field<N>,
    moment: &Moment,
    net: &Net,
) -> Vec<Decision> {
    let lead = field.lead();
    field.renew_budget();
    let mut sites: Vec<_> =
        field.sites().into_iter().map(|site| Solved::of(field, site, moment)).collect();
    sites.sort_by_key(|solved| -solved.heat());
    let hot = sites.iter().filter(|solved| solved.heat() > 0).count();
    take_in_turn(&mut sites, moment.to_play);
    let mut decisions = Vec::new();
    for solved in &sites {
        let mut plans: Vec<Plan> = Vec::new();
        let order = [2, 1, 3, 0].into_iter().flat_map(|level| {
            [moment.to_play, moment.to_play.opponent()].map(|first| &solved.lines[level][first])
        });
        let nothing = Line { lead, ..Line::default() };
        for line in order
            .chain(&solved.samples[Color::Black])
            .chain(&solved.samples[Color::White])
            .chain([&nothing])
        {
            if plans.iter().all(|plan| plan.gain != line.lead - lead) {
                plans.push(Plan {
                    gain: line.lead - lead,
                    moves: line.moves.iter().rev().copied().collect(),
                });
            }
        }
        let question = plans
            .iter()
            .map(|plan| vec![describe(field, solved, moment, lead, plan, hot)])
            .collect();
        let is_ko = Color::BOTH.into_iter().any(|color| solved.has_ko(field, color));
        let collapses = solved
            .lines
            .iter()
            .any(|lines| lines[Color::Black].collapses || lines[Color::White].collapses);
        let choice = Choice::by(net, plans, question);
        let territory = field.regions().territory;
        let costly = choice
            .answers
            .iter()
            .flat_map(|plan| &plan.moves)
            .find(|&&(color, at)| territory[color].has(at));
        let at = costly.map(|played| played.1).or(solved.site.extent().first()).unwrap_or_default();
        decisions.push(Decision { at, choice, is_ko, collapses, exhausted: solved.exhausted });
    }
    decisions
}

/// Threats are answered, forcing moves come next, and then the largest of the rest.
fn take_in_turn<const N: usize>(sites: &mut [Solved<N>], mut color: Color) {
    loop {
        let open = sites.iter_mut().filter(|solved| solved.first.is_none());
        let urgency = |solved: &Solved<N>| {
            let [ours, theirs] =
                [color, color.opponent()].map(|first| solved.lines[2][first].forced);
            let is_hot = solved.heat() > 0;
            (ours[0] && !is_hot, is_hot && ours[1], solved.heat(), is_hot && theirs[1])
        };
        let Some(next) = open
            .filter(|solved| urgency(solved) > (false, false, 0, false))
            .max_by_key(|solved| urgency(solved))
        else {
            return;
        };
        let keeps_turn = urgency(next).1;
        next.first = Some(color);
        color = if keeps_turn { color } else { color.opponent() };
    }
}

/// Sides and signs are those of the player to move.
fn describe<const N: usize>(
    field: &Field<N>,
    solved: &Solved<N>,
    moment: &Moment,
    lead: i32,
    plan: &Plan,
    hot: usize,
) -> Facts {
    let (goban, site) = (&field.goban, &solved.site);
    let sides = [moment.to_play, moment.to_play.opponent()];
    let named = [(sides[0], "mover"), (sides[1], "other")];
    let sign = moment.to_play.sign();
    let mut facts = Facts::of_kind("site");
    let levels = ["ataris", "one-quiet-move", "two-quiet-moves", "with-ko", "three-quiet-moves"];
    let turns =
        [["as-mover-first", "short-of-mover-first"], ["as-other-first", "short-of-other-first"]];
    for (level, lines) in levels.into_iter().zip(&solved.lines) {
        facts.about(level);
        for (first, [same, short]) in sides.into_iter().zip(turns) {
            let shortfall = lines[first].lead - lead - plan.gain;
            facts.flag(same, shortfall == 0);
            facts.amount(short, sign * shortfall, 2);
        }
        facts.flag("collapses", sides.iter().any(|&first| lines[first].collapses));
    }
    facts.about("");
    facts.flag("no-gain", plan.gain == 0);
    facts.amount("gain", sign * plan.gain, 2);
    facts.amount("size-of-gain", plan.gain.abs(), 2);
    facts.flag(
        "as-taken-in-turn",
        solved.first.is_some_and(|first| solved.lines[2][first].lead - lead == plan.gain),
    );
    facts.flag(
        "as-taken-out-of-turn",
        solved
            .first
            .is_some_and(|first| solved.lines[2][first.opponent()].lead - lead == plan.gain),
    );
    for (first, subject) in named {
        facts.about(subject);
        let samples = &solved.samples[first];
        let shortfalls = samples.iter().map(|line| sign * (line.lead - lead - plan.gain).signum());
        facts.share(
            "samples-agreeing",
            shortfalls.clone().filter(|&shortfall| shortfall == 0).count() as f32
                / samples.len() as f32,
        );
        facts.share("samples-better", shortfalls.sum::<i32>() as f32 / samples.len() as f32);
        facts.flag("keeps-sente", solved.lines[2][first].forced[1]);
        let threats = goban
            .chains_in(field.living(first.opponent()))
            .filter(|chain| chain.freedom == 2 && chain.size > 1);
        facts.amount("ko-threats", threats.count(), 4);
    }
    facts.about("");
    let regions = field.regions();
    let territory = regions.territory;
    let worst = ByColor::from_fn(|color| (site.defences[color] & territory[color]).len() as i32);
    facts.flag("as-worst-cases", plan.gain == -worst.lead());
    facts.amount("over-worst-cases", sign * (plan.gain + worst.lead()), 1);
    facts.flag("no-weak-stones", site.weak.is_empty());
    facts.flag("odd-hot-sites", hot % 2 == 1);
    facts.amount("hot-sites", hot, 2);
    facts.amount("heat", solved.heat(), 2);
    for (color, subject) in named {
        facts.about(subject);
        facts.flag("weak-already", solved.weak_now[color].is_some());
        facts.amount("depth-of-weakness", solved.weak_now[color].unwrap_or(0), 1);
        facts.flag("has-ko", solved.has_ko(field, color));
        facts.amount("defences", site.defences[color].len(), 1);
        facts.amount("weak-stones", (site.weak & field.living(color)).len(), 4);
        facts.amount(
            "dead-helpers",
            (goban.near(&(site.zone | site.weak)) & field.dead & goban.stones[color]).len(),
            2,
        );
    }
    facts.about("");
    let around = goban.near(&(site.extent() | site.zone));
    let age = moment.recent.iter().position(|&at| around.has(at));
    facts.flag("last-move-here", age == Some(0));
    facts.amount("moves-since", age.unwrap_or(99), 3);
    facts.flag("mover-played-last-here", age.is_some_and(|age| age % 2 == 1));
    facts.flag("last-stone-weak", moment.recent.first().is_some_and(|&at| site.weak.has(at)));
    facts.flag("ko-banned-here", moment.ko.is_some_and(|(at, _)| around.has(at)));
    facts.flag("cut-short", solved.exhausted);
    facts.amount("neutral-points", site.neutral.len(), 3);
    facts.amount("zone", site.zone.len(), 4);
    facts.amount("smallest-chain", site.smallest, 2);
    facts.amount("helpers", site.helpers, 1);
    facts.amount("depth", site.level, 1);
    facts.amount(
        "on-edge",
        site.extent().iter().filter(|&at| goban.count(goban.around(at), Cell::Edge) > 0).count(),
        2,
    );
    facts.amount("loose-points", (site.neutral & regions.loose).len(), 1);
    facts.amount("neutral-on-board", regions.neutral.len(), 10);
    facts.amount("loose-on-board", regions.loose.len(), 3);
    facts.flag("last-move-made-territory", moment.made_territory(goban, &regions));
    for (color, subject) in named {
        facts.about(subject);
        facts.amount(
            "moves-inside",
            plan.moves
                .iter()
                .filter(|&&(player, at)| player == color && territory[color].has(at))
                .count(),
            1,
        );
    }
    facts
}
