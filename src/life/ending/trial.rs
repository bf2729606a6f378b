//! All the ways in which one site is played out.

use super::field::Field;
use super::players::{Line, Players};
use super::sites::Site;
use super::solver::Step;
use super::weakness::{LEVELS, PLAIN_LEVEL, TOP_LEVEL};
use crate::board::{ByColor, Color};
use crate::life::bits::Bits;

/// Careless orders of filling that are tried for each player moving first.
const SAMPLES: u64 = 3;

pub(in crate::life) struct Plan {
    /// What Black gains by it.
    pub gain: i32,
    pub(super) steps: Vec<Step>,
    /// Whether it takes a threat that reading shows for an empty one.
    pub(super) leaves_weakness: bool,
}

pub(super) struct Trial<const N: usize> {
    pub site: Site<N>,
    /// Black's lead before it.
    pub lead: i32,
    /// For each level of reading, by who moves first.
    pub lines: Vec<ByColor<Line>>,
    pub careless: ByColor<Vec<Line>>,
    /// For each player, the line in which he takes stones that stand in atari, as in the last ko.
    pub taking: ByColor<Option<Line>>,
    /// Whether he has a ko to connect.
    pub has_ko: ByColor<bool>,
    /// The level at which he is weak already, before any neutral point is filled.
    pub weak_now: ByColor<Option<usize>>,
    pub has_open_border: bool,
    pub exhausted: bool,
    /// Who would get here first if the players took the sites in turn.
    pub first: Option<Color>,
    /// How it would then go, and at which move of the ending.
    in_turn: Option<Line>,
    pub turn: usize,
}

impl<const N: usize> Trial<N> {
    pub fn of(field: &mut Field<N>, site: Site<N>) -> Self {
        field.renew_budget();
        let whole = site.whole;
        let in_atari = |color: Color| {
            field
                .goban
                .chains_in(whole.weak & field.living(color))
                .filter(|chain| chain.freedom == 1)
        };
        let prey = ByColor::from_fn(|color| {
            in_atari(color.opponent())
                .max_by_key(|chain| chain.size)
                .and_then(|chain| chain.liberties.first())
        });
        let has_ko = ByColor::from_fn(|color| {
            in_atari(color).any(|chain| {
                chain.size == 1
                    && chain
                        .liberties
                        .iter()
                        .all(|at| field.goban.liberties_after(at, color.opponent()).is_empty())
            })
        });
        let weak_now = ByColor::from_fn(|color| {
            field.weakness(color, whole.weak, TOP_LEVEL).map(|weakness| weakness.level)
        });
        let (mut lines, mut careless, mut taking) =
            (Vec::new(), ByColor::<Vec<Line>>::default(), ByColor::default());
        let mut exhausted = false;
        while let Some(level) = TOP_LEVEL.checked_sub(lines.len()) {
            let mut players = Players::new(field, &site, level);
            let both = ByColor::from_fn(|first| players.line(&[], first));
            // With the budget spent, one pair of lines has to do.
            let deepest = if players.has_budget() { players.deepest() } else { 0 };
            exhausted |= players.is_cut_short();
            if deepest <= PLAIN_LEVEL && careless[Color::Black].is_empty() {
                let seeds = 0..(whole.neutral.len() as u64).clamp(1, SAMPLES);
                careless = ByColor::from_fn(|first| {
                    seeds.clone().map(|seed| players.careless_line(first, seed)).collect()
                });
                taking = ByColor::from_fn(|color| {
                    let capture = Step { color, at: prey[color]?, answers: None, is_late: false };
                    Some(players.line(&[capture], color.opponent()))
                });
            }
            // These lines hold for every level down to the deepest that they needed.
            lines.resize(LEVELS.len() - deepest, both);
        }
        lines.reverse();
        let has_open_border = whole.neutral.meets(&field.regions().loose);
        Trial {
            site,
            lead: field.lead(),
            lines,
            careless,
            taking,
            has_ko,
            weak_now,
            has_open_border,
            exhausted,
            first: None,
            in_turn: None,
            turn: usize::MAX,
        }
    }

    /// Takes note of its share of the moves of the whole ending. There are none if no other site competes.
    pub fn play_in_turn(&mut self, field: &mut Field<N>, steps: Vec<Step>, to_play: Color) {
        self.first = Some(steps.first().map_or(to_play, |step| step.color));
        let mark = field.mark();
        let is_played = steps.iter().all(|step| {
            field.goban.is_legal(step.at, step.color) && {
                field.play(step.at, step.color);
                true
            }
        });
        self.in_turn = (is_played && !steps.is_empty()).then(|| Line { lead: field.lead(), steps });
        field.restore(mark);
    }

    /// The line of the game in which the players take the sites in turn.
    pub fn main_line(&self, to_play: Color) -> &Line {
        self.in_turn.as_ref().unwrap_or(self.plain(to_play))
    }

    /// Its points, and all that some line plays.
    pub fn reach(&self) -> Bits<N> {
        let lines = self.lines.iter().flat_map(|lines| Color::BOTH.map(|first| &lines[first]));
        let others = Color::BOTH
            .into_iter()
            .flat_map(|first| self.careless[first].iter().chain(&self.taking[first]));
        lines.chain(others).flat_map(|line| &line.steps).map(|step| step.at).collect::<Bits<N>>()
            | self.site.whole.extent()
    }

    pub fn plain(&self, first: Color) -> &Line {
        &self.lines[PLAIN_LEVEL][first]
    }

    /// What moving first here is worth.
    pub fn heat(&self) -> i32 {
        self.plain(Color::Black).lead - self.plain(Color::White).lead
    }

    pub fn is_threatened(&self, color: Color) -> bool {
        self.weak_now[color].is_some_and(|level| level <= PLAIN_LEVEL)
    }

    pub fn is_sente(&self, color: Color) -> bool {
        matches!(self.plain(color).steps[..], [first, answer, ..] if first.color == color && answer.color != color && answer.answers.is_some() && !self.is_threatened(answer.color))
    }

    pub fn collapses(&self) -> bool {
        self.lines
            .iter()
            .flat_map(|lines| Color::BOTH.map(|first| &lines[first]))
            .any(|line| line.steps.iter().any(|step| step.is_late))
    }

    /// One for each gain that some line gives, by the soundest line that gives it.
    pub fn plans(&self, to_play: Color) -> Vec<Plan> {
        let first = self.first.unwrap_or(to_play);
        let (sides, nothing) =
            ([first, first.opponent()], Line { lead: self.lead, steps: Vec::new() });
        let read = [PLAIN_LEVEL, TOP_LEVEL]
            .into_iter()
            .flat_map(|level| sides.map(|first| (&self.lines[level][first], false)));
        let others = sides
            .into_iter()
            .flat_map(|first| self.taking[first].iter().chain(&self.careless[first]))
            .map(|line| (line, false));
        let shallow = (0..PLAIN_LEVEL)
            .rev()
            .flat_map(|level| sides.map(|first| (&self.lines[level][first], true)));
        let mut plans: Vec<Plan> = Vec::new();
        for (line, leaves_weakness) in [(self.main_line(to_play), false)]
            .into_iter()
            .chain(read)
            .chain(others)
            .chain(shallow)
            .chain((!self.has_open_border).then_some((&nothing, true)))
        {
            let gain = line.lead - self.lead;
            if plans.iter().all(|plan| plan.gain != gain) {
                plans.push(Plan { gain, steps: line.steps.clone(), leaves_weakness });
            }
        }
        plans
    }
}
