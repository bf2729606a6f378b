//! What the counts of a run add up to.

use std::collections::BTreeMap;

use crate::cli::text::{grouped, percent};
use crate::scoring::{Confidence, Score, SetApart};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Kind {
    /// With whether the recorded margin, if there is one, came out.
    Counted(Confidence, Option<bool>),
    Uncounted,
    Cause(&'static str),
    OnOtherTerms,
    SetApart(SetApart),
}

#[derive(Default)]
pub struct CountTotals(BTreeMap<Kind, u64>);

impl CountTotals {
    pub fn add(&mut self, scored: Option<&Score>) {
        let kind = scored
            .map_or(Kind::Uncounted, |scored| Kind::Counted(scored.confidence, scored.agrees));
        let mismatch = scored.and_then(|scored| scored.mismatch.as_ref());
        let cause = mismatch.map(|mismatch| Kind::Cause(mismatch.key()));
        let other_terms = scored.filter(|scored| !scored.is_comparable).map(|_| Kind::OnOtherTerms);
        let set_apart = scored.and_then(Score::set_apart).map(Kind::SetApart);
        [cause, other_terms, set_apart, Some(kind)]
            .into_iter()
            .flatten()
            .for_each(|kind| *self.0.entry(kind).or_default() += 1);
    }

    pub fn absorb(&mut self, page: CountTotals) {
        page.0.into_iter().for_each(|(kind, games)| *self.0.entry(kind).or_default() += games);
    }

    fn count(&self, wanted: impl Fn(Kind) -> bool) -> u64 {
        self.0.iter().filter(|entry| wanted(*entry.0)).map(|entry| entry.1).sum()
    }

    pub fn games(&self) -> u64 {
        self.count(|kind| matches!(kind, Kind::Counted(..) | Kind::Uncounted))
    }

    /// Of the counts that are at least so sure: those that give the recorded margin, and all that have one.
    pub fn agreement(&self, worst: Confidence) -> (u64, u64) {
        let [agreeing, others] = [true, false].map(|agrees| {
            self.count(|kind| matches!(kind, Kind::Counted(confidence, Some(found)) if confidence <= worst && found == agrees))
        });
        (agreeing, agreeing + others)
    }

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
        remarks.retain(|remark| !remark.is_empty());
        remarks
    }
}
