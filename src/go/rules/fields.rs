//! The fields of a rule set by name. Rule files, overrides and tables all go through this list.

use super::setting::Setting;
use crate::go::Rules;

/// A rule set's name, field, value or file was not understood. The message lists the choices.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{message}")]
pub struct RulesError {
    message: String,
}

impl RulesError {
    pub(super) fn new(message: String) -> RulesError {
        RulesError { message }
    }
}

pub(crate) struct Field {
    pub key: &'static str,
    pub meaning: &'static str,
    pub show: fn(&Rules) -> String,
    pub choices: fn() -> String,
    read: fn(&mut Rules, &str) -> Option<()>,
}

macro_rules! fields {
    ($($key:literal $field:ident $meaning:literal)*) => {
        pub(crate) static FIELDS: &[Field] = &[$(Field {
            key: $key,
            meaning: $meaning,
            show: |rules| rules.$field.show(),
            choices: || choices_for(|rules| &rules.$field),
            read: |rules, text| Setting::read(text).map(|value| rules.$field = value),
        }),*];
    };
}

fn choices_for<T: Setting>(_field: fn(&Rules) -> &T) -> String {
    T::choices()
}

fields! {
    "ko" ko "What is forbidden besides retaking a ko at once"
    "long-cycle" long_cycle "What custom makes of a position that comes round again"
    "suicide" suicide "Whether a move may take its own stones off"
    "passes" passes "Whether a player may pass"
    "stone-supply" stone_supply "How many stones each player may put down"
    "counting" counting "Territory and prisoners, stones and territory, or territory with inner stones lifted"
    "remove-dead" remove_dead "Whether dead stones come off before the count"
    "friendly-pass" friendly_pass "Whether a game may end with dead stones left to agreement; if not, only those in pass-alive territory come off"
    "bent-four" bent_four "Whether bent four in the corner is dead whatever the ko threats"
    "seki-eyes" seki_eyes "Whether eyes in a seki count"
    "group-tax" group_tax "Whether each living group pays two points"
    "pass-stones" pass_stones "Whether a pass costs a prisoner and White must pass last"
    "button" button "Whether the first player to pass gets half a point"
    "cleanup-phases" cleanup_phases "Whether play goes on after two passes, and after two more at no cost, as in KataGo's territory rules"
    "corner-bonus" corner_bonus "20 points for all four corners, and 5 more with the centre"
    "komi" komi "The usual komi in an even game"
    "handicap-komi" handicap_komi "The usual komi in a handicap game"
    "compensation" compensation "What White gets for N handicap stones, on top of komi; only n-from-one pays for a handicap of one"
    "tie" tie "Who wins a level count"
    "result-in-stones" result_in_stones "Whether margins are also given in stones (zi), of two points each"
    "opening" opening "The stones on the board before the first move"
    "placement" placement "Whether handicap stones must stand on the customary points"
}

impl Rules {
    /// Changes one field, named and spelt as in a rule file: `set("suicide", "allowed")`.
    pub fn set(&mut self, key: &str, value: &str) -> Result<(), RulesError> {
        let Some(field) = FIELDS.iter().find(|field| field.key == key.replace('_', "-")) else {
            let keys: Vec<_> = FIELDS.iter().map(|field| field.key).collect();
            let message =
                format!("a rule set has no field `{key}`; choose from {}", keys.join(", "));
            return Err(RulesError::new(message));
        };
        (field.read)(self, &value.to_ascii_lowercase()).ok_or_else(|| {
            let choices = (field.choices)();
            RulesError::new(format!("`{key}` cannot be `{value}`; it takes: {choices}"))
        })
    }

    /// The fields in which this rule set departs from `base`, as `key=value`.
    pub(crate) fn changes_from(&self, base: &Rules) -> Vec<String> {
        let changed = FIELDS.iter().filter(|field| (field.show)(self) != (field.show)(base));
        changed.map(|field| format!("{}={}", field.key, (field.show)(self))).collect()
    }
}
