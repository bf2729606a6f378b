//! What the counts of a run add up to.

use std::collections::BTreeMap;

use super::text::{grouped, percent};
use crate::Absorb;
use crate::score::{Confidence, Score, SetApart};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Kind {
    /// With whether the recorded margin, if there is one, came out.
    Counted(Confidence, Option<bool>),
    Uncounted,
    /// Of a contradiction.
    Cause(&'static str),
    /// A difference from the recorded margin that shows nothing.
    Excused,
    OnOtherTerms,
    SetApart(SetApart),
}

/// What the counts of many games add up to.
#[derive(Default)]
pub struct CountTotals(BTreeMap<Kind, u64>);

impl CountTotals {
    /// `None` is a game that was not counted.
    pub fn add(&mut self, scored: Option<&Score>) {
        let kind = scored
            .map_or(Kind::Uncounted, |scored| Kind::Counted(scored.confidence, scored.agrees));
        let cause = scored.filter(|scored| scored.agrees == Some(false)).map(|scored| {
            scored.contradiction().map_or(Kind::Excused, |mismatch| Kind::Cause(mismatch.key()))
        });
        let other_terms = scored.filter(|scored| !scored.is_comparable).map(|_| Kind::OnOtherTerms);
        let set_apart = scored.and_then(Score::set_apart).map(Kind::SetApart);
        [cause, other_terms, set_apart, Some(kind)]
            .into_iter()
            .flatten()
            .for_each(|kind| *self.0.entry(kind).or_default() += 1);
    }

    fn count(&self, wanted: impl Fn(Kind) -> bool) -> u64 {
        self.0.iter().filter(|entry| wanted(*entry.0)).map(|entry| entry.1).sum()
    }

    pub(crate) fn games(&self) -> u64 {
        self.count(|kind| matches!(kind, Kind::Counted(..) | Kind::Uncounted))
    }

    /// The recorded margins that did not come out, where the difference shows no fault.
    pub fn excused(&self) -> u64 {
        self.count(|kind| kind == Kind::Excused)
    }

    /// Of the counts that are at least so sure: those that give the recorded margin, and all that have one.
    pub fn agreement(&self, worst: Confidence) -> (u64, u64) {
        let [agreeing, others] = [true, false].map(|agrees| {
            self.count(|kind| matches!(kind, Kind::Counted(confidence, Some(found)) if confidence <= worst && found == agrees))
        });
        (agreeing, agreeing + others)
    }

    /// The totals in a few phrases. A check also gives the causes of its mismatches.
    pub fn remarks(&self, is_check: bool) -> Vec<String> {
        if self.games() < 2 && !is_check {
            return Vec::new();
        }
        let with = |wanted: Confidence| {
            self.count(|kind| matches!(kind, Kind::Counted(confidence, _) if confidence == wanted))
        };
        let kinds = [
            (with(Confidence::Settled), "settled"),
            (with(Confidence::Doubtful), "doubtful"),
            (with(Confidence::Unfinished), "unfinished"),
            (self.count(|kind| kind == Kind::Uncounted), "not counted"),
        ];
        let kinds = kinds
            .into_iter()
            .filter(|kind| kind.0 > 0)
            .map(|(games, name)| format!("{} {name}", grouped(games)));
        let mut remarks = vec![kinds.collect::<Vec<_>>().join(", ")];
        let is_comparable = is_check || self.count(|kind| kind == Kind::OnOtherTerms) == 0;
        let rate = |worst: Confidence| {
            let (agreeing, all) = self.agreement(worst);
            (is_comparable && all > 0).then(|| {
                format!("{} of {} ({})", grouped(agreeing), grouped(all), percent(agreeing, all))
            })
        };
        let set_apart = self.0.iter().filter_map(|(kind, &games)| match kind {
            Kind::SetApart(why) => Some(format!("{} ({})", grouped(games), why.describe())),
            _ => None,
        });
        let set_apart: Vec<_> = set_apart.collect();
        remarks.extend(
            (!set_apart.is_empty()).then(|| format!("set apart: {}", set_apart.join(", "))),
        );
        let settled = rate(Confidence::Settled).map(|rate| format!(", among the settled {rate}"));
        remarks.extend(
            rate(Confidence::Doubtful)
                .map(|rate| format!("RE reproduced in {rate}{}", settled.unwrap_or_default())),
        );
        let cause = |(kind, games): (&Kind, &u64)| {
            if let Kind::Cause(cause) = kind {
                Some(format!("{} {cause}", grouped(*games)))
            } else {
                None
            }
        };
        let causes: Vec<_> = self.0.iter().filter_map(cause).collect();
        remarks.extend(
            (is_check && !causes.is_empty()).then(|| format!("mismatches: {}", causes.join(", "))),
        );
        remarks.extend((is_check && self.excused() > 0).then(|| {
            format!("{} within reach of the count, or on assumed terms", grouped(self.excused()))
        }));
        remarks.retain(|remark| !remark.is_empty());
        remarks
    }
}

impl Absorb for CountTotals {
    fn absorb(&mut self, page: CountTotals) {
        self.0.absorb(page.0);
    }
}
