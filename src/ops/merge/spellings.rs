//! The names that copies give to the master's players.

use std::collections::BTreeMap;

/// For each spelling in a copy, the master's names that it stood for, and how often.
#[derive(Default)]
pub(crate) struct Spellings(BTreeMap<String, (String, BTreeMap<String, u64>)>);

impl Spellings {
    pub fn add(&mut self, [name, spelling]: [String; 2]) {
        let names =
            &mut self.0.entry(spelling.to_lowercase()).or_insert((spelling, BTreeMap::new())).1;
        *names.entry(name).or_default() += 1;
    }

    /// Each name, then its other spellings. One that did not mostly mean one player is left out, and
    /// so is one that is itself a name in the master.
    pub fn rows(&self) -> Vec<Vec<&str>> {
        let mut known = BTreeMap::new();
        self.0
            .values()
            .flat_map(|paired| paired.1.keys())
            .for_each(|name| _ = known.entry(name.to_lowercase()).or_insert(name));
        let mut rows = BTreeMap::new();
        for (spelling, names) in
            self.0.iter().filter(|paired| !known.contains_key(paired.0)).map(|paired| paired.1)
        {
            let games: u64 = names.values().sum();
            if let Some((name, _)) = names.iter().find(|name| 3 * name.1 > 2 * games) {
                let name = known[&name.to_lowercase()].as_str();
                rows.entry(name).or_insert_with(|| vec![name]).push(spelling.as_str());
            }
        }
        rows.into_values().collect()
    }
}
