//! Settles the game information of copies. The best attested value stands, and `XO` keeps the rest.

use std::collections::{HashMap, HashSet};

use super::Conflict;
use super::notes::{self, Carrier};
use super::spellings::Pairing;
use crate::Error;
use crate::collection::copies::kinship::{Evidence, is_damaged, is_placeholder};
use crate::collection::query::properties::RECORDED;
use crate::go::JAPANESE;
use crate::record::changes::{self, Displaced};
use crate::record::stones::Stones;
use crate::record::{Outcome, Preferences, Rank, Record, WonBy, standard_form};
use crate::sgf::{GameTree, Id};

/// What a server writes over any game that it shows, whatever the game's own were.
const STOCK: [&str; 10] = ["PB", "PW", "BR", "WR", "DT", "KM", "RU", "TM", "OT", "PC"];

/// What a record surely says, in standard form if it has one.
fn reading(record: &Record<'_>, name: &str) -> Option<String> {
    let id = Id::read(name.as_bytes());
    let text = if id == Id::GC {
        record.info(id)?.text().trim().to_owned()
    } else {
        record.info_text(id)?.into_owned()
    };
    match id {
        Id::KM => record.komi().recorded.map(|komi| komi.to_string()),
        Id::RE => (record.outcome())
            .filter(|&outcome| record.winner().is_some() || outcome == Outcome::Void)
            .map(|outcome| outcome.to_string()),
        Id::HA => (record.handicap > 0).then(|| record.handicap.to_string()),
        Id::PB | Id::PW | Id::BR | Id::WR if is_placeholder(&text) => None,
        Id::BR | Id::WR => Some(Rank::read_bare(&text).map_or(text, |rank| rank.to_string())),
        // Servers write this where they do not know the time.
        Id::TM if text == "0" => None,
        _ if is_damaged(&text)
            || text.contains("??")
            || text.chars().all(|mark| "?-".contains(mark)) =>
        {
            None
        }
        _ => Some(standard_form(name, &text, None).unwrap_or(text)),
    }
}

fn agree(name: &str, ours: &str, theirs: &str) -> bool {
    // A professional's rank is often written as a plain dan.
    let as_dan = |rank: &str| rank.replace('p', "d");
    let is_vague = |text| matches!(Outcome::read(text), Some(Outcome::Win(_, WonBy::Unknown)));
    match name {
        "BR" | "WR" => as_dan(ours) == as_dan(theirs),
        "DT" => ours.starts_with(theirs),
        "RE" if is_vague(theirs) => ours.starts_with(theirs),
        _ => ours == theirs,
    }
}

/// Servers write their default rule set even beside a komi that only area scoring has.
fn belies_komi(master: &Record<'_>, copy: &Record<'_>) -> bool {
    let counting = |record| Preferences::default().terms(record).rules.counting;
    counting(master) != JAPANESE.counting && counting(copy) == JAPANESE.counting
}

fn are_swapped(master: &Record<'_>, copy: &Record<'_>) -> bool {
    let is_same = |ours, theirs| {
        master.info_text(ours).is_some_and(|name| Some(name) == copy.info_text(theirs))
    };
    (is_same(Id::PB, Id::PW) || is_same(Id::PW, Id::PB)) && !is_same(Id::PB, Id::PB)
}

/// Whether `copy` shows the game of `original` again, under other accounts or on another day.
fn is_rebroadcast(copy: &Record<'_>, original: &Record<'_>) -> bool {
    let [ours, theirs] = [original, copy].map(Evidence::of_header);
    let (has_other_players, has_other_date) =
        (ours.has_other_players(&theirs), ours.has_other_date(&theirs));
    let rank = |record: &Record<'_>, id| Rank::read(&record.info_text(id)?);
    let is_demoted = [Id::BR, Id::WR].into_iter().any(|id| {
        matches!(
            (rank(original, id), rank(copy, id)),
            (Some(Rank::Professional(_)), Some(Rank::Kyu(_)))
        )
    });
    let is_of_an_event = original.info(Id::EV).is_some() && !original.is_from_server();
    match copy.is_from_server() {
        true => has_other_players || has_other_date || is_of_an_event,
        false => has_other_players && (has_other_date || is_demoted),
    }
}

struct Witness<'w> {
    record: &'w Record<'w>,
    is_rebroadcast: bool,
    stones: usize,
}

/// The keeper, and then its copies.
pub(super) struct Witnesses<'w> {
    all: Vec<Witness<'w>>,
    /// Whether the keeper's values stand, since its owner may have corrected them.
    is_master: bool,
}

/// What became of one copy's game information.
#[derive(Default)]
pub(super) struct Verdict {
    pub filled: Vec<(&'static str, String)>,
    pub conflicts: Vec<Conflict>,
    pub values_kept: usize,
    pub spellings: Vec<Pairing>,
}

impl<'w> Witnesses<'w> {
    pub fn hear(keeper: &'w Record<'w>, copies: &'w [Record<'w>], is_master: bool) -> Self {
        let records = || [keeper].into_iter().chain(copies);
        let best = records().min_by_key(|record| std::cmp::Reverse(record.attestation()));
        // A master with no header cannot tell a rebroadcast from the original.
        let original = if is_master && keeper.info(Id::PB).is_some() {
            keeper
        } else {
            best.unwrap_or(keeper)
        };
        let witness = |record: &'w Record<'w>| Witness {
            record,
            is_rebroadcast: !std::ptr::eq(record, original) && is_rebroadcast(record, original),
            stones: Stones::to_compare(record).moves.len(),
        };
        Witnesses { all: records().map(witness).collect(), is_master }
    }

    /// Whether the game may go on as this copy has it, although the keeper has a result.
    pub fn may_outlast_result(&self, copy: usize) -> bool {
        let (keeper, copy) = (&self.all[0], &self.all[copy + 1]);
        match [keeper, copy].map(|witness| reading(witness.record, "RE")) {
            [None, _] => true,
            [Some(_), None] => false,
            [Some(ours), Some(theirs)] => {
                agree("RE", &ours, &theirs)
                    || (keeper.record.counted_margin().is_none()
                        && (keeper.is_rebroadcast || !copy.is_rebroadcast))
            }
        }
    }

    /// Whether a witness's value is evidence for the game as `united` has it so far.
    fn is_evidence(
        &self,
        witness: &Witness<'_>,
        name: &str,
        united: &Record<'_>,
        stones: usize,
    ) -> bool {
        let copy = witness.record;
        let differ = |name| {
            reading(united, name)
                .zip(reading(copy, name))
                .is_some_and(|(a, b)| !agree(name, &a, &b))
        };
        let komi = copy.komi().recorded;
        !(witness.is_rebroadcast && STOCK.contains(&name))
            && match name {
                // Its stones and its players are the other way round from each other.
                "KM" | "RE" if are_swapped(united, copy) => false,
                // The clock was the relay's.
                "RE" if witness.is_rebroadcast
                    && matches!(
                        copy.outcome(),
                        Some(Outcome::Win(_, WonBy::Time | WonBy::Forfeit))
                    ) =>
                {
                    false
                }
                "KM" => copy.counted_margin().is_none() || !differ("RE"),
                "RU" => {
                    !differ("KM")
                        && (!copy.is_from_server() || komi.is_some())
                        && !belies_komi(united, copy)
                }
                // The moves that fill neutral points come after a count, but none after a resignation.
                "RE" if copy.counted_margin().is_some() => {
                    10 * witness.stones >= 9 * stones && !differ("KM")
                }
                "RE" => witness.stones >= stones,
                "HA" => united.handicap == copy.handicap,
                "PB" | "BR" | "BT" | "PW" | "WR" | "WT" => !are_swapped(united, copy),
                _ => true,
            }
    }

    /// The witness whose value stands, if any does.
    fn winner(
        &self,
        name: &str,
        values: &[Option<String>],
        united: &Record<'_>,
        whole: Option<usize>,
    ) -> Option<usize> {
        let (keeper, id) = (&self.all[0], Id::read(name.as_bytes()));
        let stones = self.all[whole.map_or(0, |copy| copy + 1)].stones;
        if let (Some(copy), "RE", Some(ours)) = (whole, name, &values[0]) {
            let is_outlived =
                values[copy + 1].as_ref().is_some_and(|theirs| !agree(name, ours, theirs));
            return Some(if is_outlived { copy + 1 } else { 0 });
        }
        // A text that is not understood may still be right.
        let is_unread = keeper.record.info(id).is_some()
            && match id {
                Id::RE => keeper.record.outcome().is_none(),
                Id::KM => keeper.record.komi() == Default::default(),
                _ => false,
            };
        if is_unread || (self.is_master && values[0].is_some()) {
            return Some(0);
        }
        // For each value, how many attest it, and the best of them.
        let mut votes = HashMap::<&str, (usize, u8, std::cmp::Reverse<usize>)>::new();
        for (index, (witness, value)) in self.all.iter().zip(values).enumerate() {
            let Some(value) = value else { continue };
            let counts = match index {
                0 => !(witness.is_rebroadcast && STOCK.contains(&name)),
                _ => {
                    standard_form(name, value, None).is_ok()
                        && self.is_evidence(witness, name, united, stones)
                }
            };
            if counts {
                let own = (0, witness.record.attestation(), std::cmp::Reverse(index));
                let vote = votes.entry(value).or_insert(own);
                *vote = (vote.0 + 1, vote.1.max(own.1), vote.2);
            }
        }
        let (chosen, _) = votes.iter().max_by_key(|vote| vote.1)?;
        // `1978-03-01` says all that `1978` does.
        let finest = votes.iter().filter(|vote| {
            vote.0 == chosen || (vote.0.len() > chosen.len() && agree(name, vote.0, chosen))
        });
        finest.max_by_key(|vote| (vote.0.len(), vote.1)).map(|vote| vote.1.2.0)
    }

    /// `whole` is the copy whose main line the game takes. Only `wanted` gaps are filled, if any are named.
    pub fn settle(
        &self,
        tree: &mut GameTree,
        whole: Option<usize>,
        wanted: &[String],
        carrier: &Carrier<'_>,
    ) -> Result<Vec<Verdict>, Error> {
        let mut verdicts: Vec<_> = self.all[1..].iter().map(|_| Verdict::default()).collect();
        if verdicts.is_empty() {
            return Ok(verdicts);
        }
        let mut known: HashSet<String> =
            HashSet::from_iter(tree.get::<Vec<String>>(tree.root(), "XO").unwrap_or_default());
        let mut outweighed = Vec::new();
        for (field, name) in RECORDED {
            let id = Id::read(name.as_bytes());
            let values: Vec<_> =
                self.all.iter().map(|witness| reading(witness.record, name)).collect();
            let mut winner = self.winner(name, &values, &Record::read(tree.view())?, whole);
            let is_gap = values[0].is_none();
            if is_gap && !wanted.is_empty() && !wanted.iter().any(|wanted| wanted == name) {
                winner = None;
            }
            let mut standing = values[0].clone();
            let is_writable = |index: usize| {
                self.all[index]
                    .record
                    .info(id)
                    .is_some_and(|found| carrier.takes(self.all[index].record.tree, found.raw()))
            };
            let new = winner
                .filter(|&index| index == 0 || is_writable(index))
                .and_then(|index| values[index].clone());
            let must_go = winner.is_none() && !is_gap;
            if (must_go || (new.is_some() && new != standing))
                && replace(tree, name, new.as_deref())?
            {
                let verdict = &mut verdicts[winner.map_or(0, |index| index.saturating_sub(1))];
                verdict.filled.extend(new.clone().map(|value| (field, value)));
                verdict.values_kept += usize::from(!is_gap);
                let old = std::mem::replace(&mut standing, new);
                verdict.conflicts.extend(old.map(|copy| Conflict {
                    field,
                    master: standing.clone(),
                    copy,
                }));
            }
            for ((witness, value), verdict) in
                self.all[1..].iter().zip(&values[1..]).zip(&mut verdicts)
            {
                let (copy, keeper) = (witness.record, self.all[0].record);
                let Some(property) = copy.info(id) else { continue };
                for raw in further_values(copy, id) {
                    let (text, raw) = carrier.original(copy.tree, name, raw);
                    let is_own = || {
                        further_values(keeper, id)
                            .any(|own| carrier.original(keeper.tree, name, own).0 == text)
                    };
                    if !is_own() && known.insert(text) {
                        outweighed.push(raw);
                        verdict.values_kept += 1;
                    }
                }
                let is_same_text = keeper.info(id).is_some_and(|own| own.raw() == property.raw())
                    && standing == values[0];
                // What is not read is still somebody's writing, unless it is a server's blank.
                let is_written = value.is_some()
                    || (id == Id::RE && copy.outcome().is_none())
                    || !property.raw().is_ascii();
                let agrees = standing
                    .as_ref()
                    .zip(value.as_ref())
                    .is_some_and(|(ours, theirs)| agree(name, ours, theirs));
                if is_same_text || agrees || !is_written {
                    continue;
                }
                let (text, raw) = carrier.original(copy.tree, name, property.raw());
                if known.insert(text) {
                    outweighed.push(raw);
                    verdict.values_kept += 1;
                }
                let copy = value.clone().unwrap_or_else(|| property.trimmed_text().into());
                verdict.conflicts.push(Conflict { field, master: standing.clone(), copy });
            }
        }
        for (witness, verdict) in self.all[1..].iter().zip(&mut verdicts).filter(|_| self.is_master)
        {
            verdict.spellings = self.pairings(witness);
        }
        notes::prepare(tree, &outweighed);
        tree.push_originals(outweighed.into_iter());
        Ok(verdicts)
    }

    fn pairings(&self, witness: &Witness<'_>) -> Vec<Pairing> {
        let (master, copy) = (self.all[0].record, witness.record);
        let names = ["PB", "PW"].map(|name| reading(master, name).zip(reading(copy, name)));
        let pairing = |(own, other): (usize, usize)| {
            let (name, spelling) = names[own].clone().filter(|_| !are_swapped(master, copy))?;
            let has_same_opponent =
                names[other].as_ref().is_some_and(|(ours, theirs)| ours == theirs);
            let is_sure = !witness.is_rebroadcast
                && (has_same_opponent || name.is_ascii() != spelling.is_ascii());
            Some(Pairing { name, spelling, is_sure })
        };
        [(0, 1), (1, 0)].into_iter().filter_map(pairing).collect()
    }
}

/// The values of a property that a record has beside the one that is read.
fn further_values<'r>(record: &Record<'r>, id: Id) -> impl Iterator<Item = &'r [u8]> {
    let (tree, first) = (record.tree, record.info(id).map(|property| property.raw()));
    let properties = tree.detailed_nodes().iter().flat_map(move |&node| tree.properties(node));
    let values =
        properties.filter(move |found| found.id() == id).flat_map(|found| found.raw_values());
    values.filter(move |&raw| !raw.trim_ascii().is_empty() && Some(raw) != first)
}

/// Returns false, and changes nothing, if anything else would then read otherwise.
fn replace(tree: &mut GameTree, name: &str, new: Option<&str>) -> Result<bool, Error> {
    let mut changed = tree.clone();
    if changes::change(&mut changed, &[(name, new.map(str::to_owned))], Displaced::Kept).is_err() {
        return Ok(false);
    }
    let (before, after) = (Record::read(tree.view())?, Record::read(changed.view())?);
    let is_kept = |&(_, other): &(&str, &str)| {
        other == name || reading(&before, other) == reading(&after, other)
    };
    let keeps_the_rest =
        before.implied_stones == after.implied_stones && RECORDED.iter().all(is_kept);
    if keeps_the_rest {
        *tree = changed;
    }
    Ok(keeps_the_rest)
}
