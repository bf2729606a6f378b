use std::borrow::Cow;

use super::setting::choices;
use crate::go::{ByColor, Color, Points};

/// A rule set: independent choices about play and counting. Names are presets over them.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Rules {
    pub(crate) name: Cow<'static, str>,
    pub(crate) ko: Ko,
    pub(crate) long_cycle: LongCycle,
    pub(crate) suicide: Suicide,
    pub(crate) passes: bool,
    pub(crate) stone_supply: Option<ByColor<u32>>,
    pub(crate) counting: Counting,
    pub(crate) remove_dead: bool,
    pub(crate) friendly_pass: bool,
    pub(crate) bent_four: BentFour,
    pub(crate) seki_eyes: bool,
    pub(crate) group_tax: bool,
    pub(crate) pass_stones: bool,
    pub(crate) button: bool,
    pub(crate) cleanup_phases: bool,
    pub(crate) corner_bonus: bool,
    pub(crate) komi: Points,
    pub(crate) handicap_komi: Points,
    pub(crate) compensation: Compensation,
    pub(crate) tie: Tie,
    pub(crate) result_in_stones: bool,
    pub(crate) opening: Opening,
    pub(crate) placement: Placement,
    /// Whether `komi` counts whatever a record says, and likewise `handicap_komi`.
    pub(crate) imposes_komi: [bool; 2],
}

choices! {
    /// What is forbidden besides retaking a ko at once.
    Ko {
        Basic = "basic",
        Positional = "positional",
        Situational = "situational",
        NaturalSituational = "natural-situational",
        Vacated = "vacated",
    }
    /// What custom makes of a position that comes round again.
    LongCycle { NoResult = "no-result", Referee = "referee", PlayOn = "play-on" }
    Suicide { Forbidden = "forbidden", MultiStone = "multi-stone", Allowed = "allowed" }
    Counting { Territory = "territory", Area = "area", Lifted = "lifted" }
    BentFour { Dead = "dead", PlayedOut = "played-out" }
    Compensation { None = "none", PerStone = "n", PerStoneButOne = "n-1", FromOneStone = "n-from-one" }
    Tie { Draw = "draw", Black = "black", White = "white" }
    Opening { Empty = "empty", Corners = "corners", Sunjang = "sunjang", Tibetan = "tibetan" }
    Placement { Fixed = "fixed", Free = "free" }
}

impl Rules {
    /// The preset's name, or the name that a rule file gives.
    pub fn name(&self) -> &str {
        &self.name
    }

    pub(crate) fn usual_komi(&self, handicap: u32) -> Points {
        if handicap > 0 { self.handicap_komi } else { self.komi }
    }

    /// The komi that `NAME+komi=N` has set. It holds in handicap games too, unless they have their own.
    pub(crate) fn imposed_komi(&self, handicap: u32) -> Option<Points> {
        let [in_any_game, with_handicap] = self.imposes_komi;
        (with_handicap && handicap > 0)
            .then_some(self.handicap_komi)
            .or(in_any_game.then_some(self.komi))
    }

    /// Whether the two give any board the same margin, komi apart.
    pub(crate) fn counts_like(&self, other: &Rules) -> bool {
        let method = |rules: &Rules| {
            let Rules {
                counting,
                remove_dead,
                bent_four,
                seki_eyes,
                group_tax,
                pass_stones,
                corner_bonus,
                ..
            } = *rules;
            (counting, remove_dead, bent_four, seki_eyes, group_tax, pass_stones, corner_bonus)
        };
        method(self) == method(other)
    }

    /// As a result is told: `B+3.5`, `draw`, `W+5 (2.5 zi)`.
    pub(crate) fn describe_margin(&self, margin: Points) -> String {
        let Some(winner) = self.winner(margin) else { return "draw".to_owned() };
        let result = format!("{}+{}", winner.letter(), margin.abs());
        match margin {
            Points::ZERO => format!("{result} (wins ties)"),
            _ if self.result_in_stones => format!("{result} ({} zi)", margin.halved().abs()),
            _ => result,
        }
    }

    pub(crate) fn differs_only_in_komi(&self, other: &Rules) -> bool {
        let Rules { komi, handicap_komi, imposes_komi, .. } = *other;
        Rules { name: other.name.clone(), komi, handicap_komi, imposes_komi, ..self.clone() }
            == *other
    }

    /// Whether a neutral point is worth playing, or a pass costs a point.
    pub(crate) fn values_every_move(&self) -> bool {
        self.counting == Counting::Area || self.pass_stones
    }

    /// What White gets for Black's handicap stones, on top of komi.
    pub(crate) fn compensation_for(&self, handicap: u32) -> i32 {
        match self.compensation {
            Compensation::FromOneStone => handicap as i32,
            _ if handicap < 2 => 0,
            Compensation::None => 0,
            Compensation::PerStone => handicap as i32,
            Compensation::PerStoneButOne => handicap as i32 - 1,
        }
    }

    /// What the first player to pass gets.
    pub(crate) fn button_value(&self) -> Points {
        Points::from_hundredths(if self.button { 50 } else { 0 })
    }

    pub(crate) fn winner(&self, margin: Points) -> Option<Color> {
        match (margin.hundredths().signum(), self.tie) {
            (1, _) | (0, Tie::Black) => Some(Color::Black),
            (-1, _) | (0, Tie::White) => Some(Color::White),
            _ => None,
        }
    }
}
