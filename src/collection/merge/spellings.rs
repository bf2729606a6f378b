//! The names that copies give to the master's players.

use std::collections::BTreeMap;

/// The master's name of a player, and a copy's.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Pairing {
    pub name: String,
    pub spelling: String,
    /// Whether this one game shows the spelling to be the player's, and no account that relayed it.
    pub is_sure: bool,
}

/// For each spelling in a copy, the master's names that it stood for, in how many games, and
/// whether one of them was sure.
#[derive(Default)]
pub struct Spellings(BTreeMap<String, (String, Meanings)>);

type Meanings = BTreeMap<String, (u64, bool)>;

impl Spellings {
    /// Those of all the copies of one game, which count once.
    pub fn add_game(&mut self, copies: &[super::Merged]) {
        let mut pairings: Vec<_> = copies.iter().flat_map(|copy| copy.spellings.clone()).collect();
        pairings.sort_by(|a, b| b.cmp(a));
        pairings.dedup_by(|a, b| (&a.name, &a.spelling) == (&b.name, &b.spelling));
        for Pairing { name, spelling, is_sure } in pairings {
            let names =
                &mut self.0.entry(spelling.to_lowercase()).or_insert((spelling, BTreeMap::new())).1;
            let seen = names.entry(name).or_default();
            *seen = (seen.0 + 1, seen.1 || is_sure);
        }
    }

    /// Each name, then its other spellings. One that did not mostly mean one player is left out, and
    /// so is one that is itself a name in the master, or that one relay alone has shown.
    pub fn rows(&self) -> Vec<Vec<&str>> {
        let mut known = BTreeMap::new();
        for name in self.0.values().flat_map(|paired| paired.1.keys()) {
            known.entry(name.to_lowercase()).or_insert(name);
        }
        let mut rows = BTreeMap::new();
        for (_, (spelling, names)) in self.0.iter().filter(|paired| !known.contains_key(paired.0)) {
            let all: u64 = names.values().map(|seen| seen.0).sum();
            let is_shown =
                |&(games, is_sure): &(u64, bool)| 3 * games > 2 * all && (is_sure || games > 1);
            if let Some((name, _)) = names.iter().find(|name| is_shown(name.1)) {
                let name = known[&name.to_lowercase()].as_str();
                rows.entry(name).or_insert_with(|| vec![name]).push(spelling.as_str());
            }
        }
        rows.into_values().collect()
    }
}
