//! The ways in which one place may be played out.

use super::field::Field;
use super::places::Place;
use super::search::{Search, Step};
use super::weakness::{KO_LEVEL, PLAIN_LEVEL};
use crate::analysis::bits::Bits;
use crate::go::{ByColor, Color};

#[derive(Clone, Default)]
pub(in crate::analysis) struct Plan {
    /// What Black gains by it.
    pub gain: i32,
    pub(super) steps: Vec<Step>,
    /// Whether it takes a threat that reading shows for an empty one.
    pub(super) leaves_weakness: bool,
}

impl Plan {
    /// `None` if a step cannot be played.
    fn of<const N: usize>(field: &mut Field<N>, steps: Vec<Step>) -> Option<Plan> {
        let (mark, before) = (field.mark(), field.lead());
        let is_played = steps.iter().all(|step| {
            let is_legal = field.goban.is_legal(step.at, step.color);
            is_legal.then(|| field.play(step.at, step.color)).is_some()
        });
        let gain = field.lead() - before;
        field.restore(mark);
        is_played.then_some(Plan { gain, steps, leaves_weakness: false })
    }
}

pub(super) struct Lines<const N: usize> {
    pub place: Place<N>,
    /// By who moves first: with every threat answered, and with those that take a ko ignored.
    pub wary: ByColor<Plan>,
    pub bold: ByColor<Plan>,
    /// For each player, the line in which he takes stones that stand in atari, as in the last ko.
    pub taking: ByColor<Option<Plan>>,
    /// Whether he has a ko to connect.
    pub has_ko: ByColor<bool>,
    /// The level at which he is weak already, before any neutral point is filled.
    pub weak_now: ByColor<Option<usize>>,
    pub has_open_border: bool,
    pub is_cut_short: bool,
    /// Who would get here first if the players took the places in turn.
    pub first: Option<Color>,
    /// How it would then go, and at which move of the ending.
    in_turn: Option<Plan>,
    pub turn: usize,
}

impl<const N: usize> Lines<N> {
    pub fn of(field: &mut Field<N>, place: Place<N>) -> Self {
        field.renew_budget();
        let whole = place.whole;
        let in_atari = |color: Color| {
            let chains = field.goban.chains_in(whole.weak & field.living(color));
            chains.filter(|chain| chain.liberty_count == 1)
        };
        let prey = ByColor::from_fn(|color| {
            in_atari(color.opponent()).max_by_key(|chain| chain.size)?.liberties.first()
        });
        let has_ko = ByColor::from_fn(|color| {
            let mut stones = in_atari(color).filter_map(|chain| chain.stones.first());
            stones.any(|stone| field.goban.can_be_taken_in_ko(stone))
        });
        let weak_now = ByColor::from_fn(|color| {
            field.weakness(color, whole.weak, KO_LEVEL).map(|weakness| weakness.level)
        });
        let both = |field: &mut Field<N>, search: &mut Search<N>| {
            ByColor::from_fn(|first| {
                let steps = search.line(field, first);
                Plan::of(field, steps).unwrap_or_default()
            })
        };
        let mut search = Search::of(field, &place, KO_LEVEL);
        let wary = both(field, &mut search);
        let is_cut_short = search.is_cut_short();
        // With the budget spent, one pair of lines has to do.
        let bold = if search.meets_ko() && field.budget > 0 {
            search = Search::of(field, &place, PLAIN_LEVEL);
            both(field, &mut search)
        } else {
            wary.clone()
        };
        let taking = ByColor::from_fn(|color| {
            let at = prey[color]?;
            let rest = field.after(at, color, |field| search.line(field, color.opponent()));
            Plan::of(field, [vec![Step::plain(color, at)], rest].concat())
        });
        Lines {
            place,
            wary,
            bold,
            taking,
            has_ko,
            weak_now,
            has_open_border: whole.neutral.meets(&field.regions.loose),
            is_cut_short,
            first: None,
            in_turn: None,
            turn: usize::MAX,
        }
    }

    /// Takes note of its share of the moves of the whole ending. There are none if no other place competes.
    pub fn play_in_turn(&mut self, field: &mut Field<N>, steps: Vec<Step>, to_play: Color) {
        self.first = Some(steps.first().map_or(to_play, |step| step.color));
        self.in_turn = Plan::of(field, steps).filter(|plan| !plan.steps.is_empty());
    }

    /// The line of the game in which the players take the places in turn.
    pub fn main(&self, to_play: Color) -> &Plan {
        self.in_turn.as_ref().unwrap_or(&self.wary[to_play])
    }

    fn steps(&self) -> impl Iterator<Item = &Step> {
        let own =
            |first| [&self.wary[first], &self.bold[first]].into_iter().chain(&self.taking[first]);
        Color::BOTH.into_iter().flat_map(own).flat_map(|plan| &plan.steps)
    }

    /// Its points, and all that some line plays.
    pub fn reach(&self) -> Bits<N> {
        Bits::from_iter(self.steps().map(|step| step.at)) | self.place.whole.extent()
    }

    /// What moving first here is worth.
    pub fn heat(&self) -> i32 {
        self.wary[Color::Black].gain - self.wary[Color::White].gain
    }

    pub fn is_threatened(&self, color: Color) -> bool {
        self.weak_now[color].is_some_and(|level| level <= PLAIN_LEVEL)
    }

    pub fn is_sente(&self, color: Color) -> bool {
        let [first, answer, ..] = self.wary[color].steps[..] else { return false };
        first.color == color
            && answer.color != color
            && answer.answers.is_some()
            && !self.is_threatened(answer.color)
    }

    pub fn collapses(&self) -> bool {
        self.steps().any(|step| step.is_late)
    }

    /// One for each gain that some line gives, by the soundest line that gives it.
    pub fn plans(&self, to_play: Color) -> Vec<Plan> {
        let first = self.first.unwrap_or(to_play);
        let (sides, nothing) = ([first, first.opponent()], Plan::default());
        let taking = sides.into_iter().flat_map(|first| &self.taking[first]);
        let wary = [self.main(to_play)].into_iter().chain(sides.map(|first| &self.wary[first]));
        let sound = wary.chain(sides.map(|first| &self.bold[first])).chain(taking);
        let idle = (!self.has_open_border).then_some((&nothing, true));
        let mut plans: Vec<Plan> = Vec::new();
        for (plan, leaves_weakness) in sound.map(|plan| (plan, false)).chain(idle) {
            if plans.iter().all(|other| other.gain != plan.gain) {
                plans.push(Plan { leaves_weakness, ..plan.clone() });
            }
        }
        plans
    }
}
