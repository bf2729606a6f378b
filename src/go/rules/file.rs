//! Rule sets written down: as a TOML file, and on one line as `japanese+ko=positional`.

use std::path::Path;

use super::FIELDS;
use crate::go::{PRESETS, Rules, RulesError};
use crate::text::limit::Limit;

/// The version of the file format.
const FORMAT: i64 = 1;

/// Fields that the first files of this format did not have. Every preset agrees on them.
const OPTIONAL: [&str; 3] = ["button", "cleanup-phases", "friendly-pass"];

const KOMI_FIELDS: [&str; 2] = ["komi", "handicap-komi"];

impl Rules {
    /// Reads a rule file of at most 1 MB, which is in UTF-8 or starts with a byte order mark.
    pub fn from_file(path: impl AsRef<Path>) -> Result<Rules, RulesError> {
        let unreadable = |error| {
            RulesError::new(format!("cannot be read: {}", crate::text::limit::describe_io(&error)))
        };
        let bytes = Limit::SETTINGS.read(path.as_ref()).map_err(unreadable)?;
        Rules::from_toml(&encoding_rs::UTF_8.decode(&bytes).0)
    }

    /// Reads a rule file, as written by [`Rules::to_toml`]. With `base = "NAME"`, it need only
    /// list the fields that differ from that preset.
    ///
    /// ```
    /// let text = "format = 1\nname = \"club\"\nbase = \"japanese\"\nsuicide = \"allowed\"";
    /// let rules = sgfkit::Rules::from_toml(text)?;
    /// assert_eq!(sgfkit::Rules::from_toml(&rules.to_toml())?, rules);
    /// # Ok::<(), sgfkit::RulesError>(())
    /// ```
    pub fn from_toml(text: &str) -> Result<Rules, RulesError> {
        let mut table: toml::Table =
            text.parse().map_err(|error| RulesError::new(format!("{error}")))?;
        match table.remove("format").map(|format| format.as_integer()) {
            Some(Some(FORMAT)) => {}
            Some(Some(later)) if later > FORMAT => {
                return Err(RulesError::new(format!(
                    "format {later} needs a later sgfkit; this one reads format {FORMAT}"
                )));
            }
            _ => {
                return Err(RulesError::new(format!(
                    "a rule file needs the line `format = {FORMAT}`"
                )));
            }
        }
        let as_text =
            |value: toml::Value| value.as_str().map_or_else(|| value.to_string(), str::to_owned);
        let base = table.remove("base").map(as_text);
        let name = table.remove("name").map(as_text);
        let mut rules = Rules::named(base.as_deref().unwrap_or("japanese"))?;
        rules.name = name.unwrap_or_else(|| "custom".to_owned()).into();
        let mut missing: Vec<_> = FIELDS.iter().map(|field| field.key).collect();
        missing.retain(|key| !OPTIONAL.contains(key));
        for (key, value) in table {
            rules.set(&key, &as_text(value))?;
            missing.retain(|known| *known != key.replace('_', "-"));
        }
        if base.is_none() && !missing.is_empty() {
            let missing = missing.join(", ");
            return Err(RulesError::new(format!(
                "give `base = \"NAME\"`, or these fields too: {missing}"
            )));
        }
        Ok(rules)
    }

    /// A rule file with every field, its meaning and its choices.
    pub fn to_toml(&self) -> String {
        let mut text = format!("format = {FORMAT}\nname = {}\n", toml::Value::from(self.name()));
        for field in FIELDS {
            let value = (field.show)(self);
            let is_bare = value.parse::<bool>().is_ok() || value.parse::<f64>().is_ok();
            let value = if is_bare { value } else { format!("\"{value}\"") };
            text += &format!(
                "\n# {}.\n# Choices: {}\n{} = {value}\n",
                field.meaning,
                (field.choices)(),
                field.key
            );
        }
        text
    }

    /// Reads a preset's name followed by any number of `+key=value`.
    pub(crate) fn from_line(line: &str) -> Result<Rules, RulesError> {
        let mut parts = line.split('+');
        let mut rules = Rules::named(parts.next().unwrap_or_default())?;
        parts.try_for_each(|change| rules.change(change))?;
        Ok(rules)
    }

    /// Applies `key=value`, and notes it in the name. A komi that is set in this way is the one that counts.
    pub(crate) fn change(&mut self, change: &str) -> Result<(), RulesError> {
        let Some((key, value)) = change.split_once('=') else {
            return Err(RulesError::new(format!(
                "`{change}` is not FIELD=VALUE, as in ko=positional"
            )));
        };
        let before = self.clone();
        self.set(key.trim(), value.trim())?;
        if let Some(which) =
            KOMI_FIELDS.iter().position(|field| *field == key.trim().replace('_', "-"))
        {
            self.imposes_komi[which] = true;
        }
        for change in self.changes_from(&before) {
            self.name = format!("{}+{change}", self.name).into();
        }
        Ok(())
    }

    /// Makes a change, and notes it in the name. A komi that is set in this way is the one that counts.
    pub fn apply(&mut self, change: &RuleChange) {
        self.change(&change.0).expect("a change that one rule set takes, all take");
    }

    /// Every rule set that has a name of its own.
    pub fn presets() -> Vec<Rules> {
        super::all_presets()
    }

    /// The rule set that a komi was imposed on.
    pub(crate) fn without_imposed_komi(&self) -> Rules {
        let mut rules = self.clone();
        let is_komi = |part: &&str| {
            part.split_once('=').is_some_and(|change| KOMI_FIELDS.contains(&change.0))
        };
        if std::mem::take(&mut rules.imposes_komi).contains(&true) {
            let preset = self.nearest_preset().0;
            (rules.komi, rules.handicap_komi) = (preset.komi, preset.handicap_komi);
            rules.name = self
                .name
                .split('+')
                .filter(|part| !is_komi(part))
                .collect::<Vec<_>>()
                .join("+")
                .into();
        }
        rules
    }

    /// The preset that needs the fewest changes to become this rule set, and those changes.
    pub(crate) fn nearest_preset(&self) -> (&'static Rules, Vec<String>) {
        let candidates = PRESETS.iter().map(|&(preset, _)| (preset, self.changes_from(preset)));
        let nearest = candidates
            .min_by_key(|(preset, changes)| (!self.name.starts_with(preset.name()), changes.len()));
        nearest.expect("there are presets")
    }
}

/// A preset's name with any changes, as in `chinese` and `japanese+ko=positional`.
impl std::str::FromStr for Rules {
    type Err = RulesError;

    fn from_str(line: &str) -> Result<Rules, RulesError> {
        Rules::from_line(line)
    }
}

/// A change to one field of a rule set, parsed from a text such as `ko=positional`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct RuleChange(pub(crate) String);

impl std::str::FromStr for RuleChange {
    type Err = RulesError;

    fn from_str(change: &str) -> Result<RuleChange, RulesError> {
        super::JAPANESE.clone().change(change).map(|()| RuleChange(change.to_owned()))
    }
}
