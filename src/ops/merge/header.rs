//! Fills the gaps in a master's game information from a copy, and notes where they disagree.

use super::{Conflict, Merged};
use crate::Error;
use crate::formats::header::{self, Displaced};
use crate::query::properties::RECORDED;
use crate::record::{Outcome, Preferences, Rank, Record, WonBy, standard_form};
use crate::rules::JAPANESE;
use crate::sgf::{GameTree, Id};

/// Whether characters have been lost, in decoding or before.
pub(super) fn is_damaged(text: &str) -> bool {
    let is_lost =
        |letter: char| matches!(letter, '\u{FFFD}' | '\u{80}'..='\u{9F}' | '\u{E000}'..='\u{F8FF}');
    text.contains(is_lost) || text.contains("锟斤拷")
}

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

/// Whether a value of the copy's would be as true of the master's game.
fn carries_over(name: &str, master: &Record<'_>, copy: &Record<'_>) -> bool {
    let (komi, its_komi) = (master.komi().recorded, copy.komi().recorded);
    let differ = |name| {
        reading(master, name).zip(reading(copy, name)).is_some_and(|(a, b)| !agree(name, &a, &b))
    };
    match name {
        "KM" => !differ("RE"),
        "RU" => komi.is_some() && komi == its_komi && !differ("RE") && !belies_komi(master, copy),
        "RE" => copy.counted_margin().is_none() || !differ("KM"),
        "HA" => master.handicap == copy.handicap,
        "PB" | "BR" | "BT" | "PW" | "WR" | "WT" => !are_swapped(master, copy),
        _ => true,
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

/// Whether the master reads as it did, but for what was missing.
fn keeps_its_reading(before: &Record<'_>, after: &Record<'_>) -> bool {
    let is_kept = |&(_, name): &(&str, &str)| {
        let id = Id::read(name.as_bytes());
        before.info(id).is_none()
            || (before.info_text(id) == after.info_text(id)
                && reading(before, name) == reading(after, name))
    };
    before.implied_stones == after.implied_stones && RECORDED.iter().all(is_kept)
}

/// Only the `wanted` properties are filled, if any are named.
pub(super) fn fill(
    tree: &mut GameTree,
    (copy, wanted): (&Record<'_>, &[String]),
    report: &mut Merged,
) -> Result<(), Error> {
    for (field, name) in RECORDED {
        let Some(theirs) = reading(copy, name) else { continue };
        let (master, id) = (Record::read(tree.view())?, Id::read(name.as_bytes()));
        let ours = reading(&master, name).or(master.info_text(id).map(String::from));
        if let Some(ours) =
            ours.as_ref().filter(|_| matches!(id, Id::PB | Id::PW) && !are_swapped(&master, copy))
        {
            report.spellings.extend((!is_damaged(ours)).then(|| [ours.clone(), theirs.clone()]));
        }
        let is_wanted = wanted.is_empty() || wanted.iter().any(|wanted| wanted == name);
        if ours.as_ref().map_or(!is_wanted, |ours| agree(name, ours, &theirs)) {
            continue;
        }
        if ours.is_none()
            && standard_form(name, &theirs, None).is_ok()
            && carries_over(name, &master, copy)
        {
            let mut filled = tree.clone();
            header::change(&mut filled, &[(name, Some(theirs.clone()))], Displaced::Kept);
            if keeps_its_reading(&master, &Record::read(filled.view())?) {
                *tree = filled;
                report.filled.push(field);
                report.filled_with.push(theirs);
                continue;
            }
        }
        report.conflicts.push(Conflict { field, master: ours, copy: theirs });
    }
    Ok(())
}
