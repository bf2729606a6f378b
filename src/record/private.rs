//! Our own properties for rule sets. `docs/formats.md` lists all our properties.

use super::Record;
use crate::go::{Points, Rules, rules};
use crate::sgf::Id;

/// `XR` starts with its version.
const RULES_PREFIX: &str = "1:";

/// The value of `XR` for a rule set that is not a preset.
pub(crate) fn custom_rules_value(rules: &Rules) -> Option<String> {
    let (preset, changes) = rules.nearest_preset();
    let is_preset = changes.is_empty() && rules::preset(rules.name()).is_some();
    let parts: Vec<_> = [preset.name().to_owned()].into_iter().chain(changes).collect();
    (!is_preset).then(|| format!("{RULES_PREFIX}{}", parts.join("+")))
}

impl Record<'_> {
    /// The rule set that `XR` defines, under the name that `RU` gives it.
    pub fn custom_rules(&self) -> Option<Rules> {
        let mut rules =
            Rules::from_line(self.info_text(Id::XR)?.strip_prefix(RULES_PREFIX)?).ok()?;
        if let Some(name) = self.info_text(Id::RU).filter(|name| rules::preset(name).is_none()) {
            rules.name = name.into_owned().into();
        }
        // The komi in `XR` is the usual one, and `KM` counts.
        Some(Rules { imposes_komi: [false; 2], ..rules })
    }

    /// Whether `XH` gives a Sunjang handicap with a half stone, which frees the centre move.
    pub fn has_half_stone(&self) -> bool {
        self.info_text(Id::XH)
            .and_then(|text| Points::parse(&text))
            .is_some_and(|stones| stones.fraction() == 50)
    }
}
