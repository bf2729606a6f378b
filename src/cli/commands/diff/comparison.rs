//! One game under several rule sets, as text and as a row.

use serde_json::{Map, Value, json};

use crate::board::Color;
use crate::check::describe_violation;
use crate::cli::counting::{confidence_text, result_text, winner_key};
use crate::cli::options::Format;
use crate::cli::text::{printable, say, table};
use crate::diagram::{Figure, plain};
use crate::record::{Action, Outcome, Record, Terms};
use crate::rules::{Counting, Points};
use crate::scoring::ledger::{Account, Cause};
use crate::scoring::legality::{Legality, Offence};
use crate::scoring::{Confidence, Doubt, Judgment};

pub struct Comparison<'a> {
    record: &'a Record<'a>,
    terms: &'a [Terms<'a>],
    pub legality: Legality,
    /// Absent if the game is not counted.
    judgment: Option<Judgment>,
    /// The least sure of the rule sets, with its doubts and its margin.
    confidence: (Confidence, Vec<Doubt>, Points),
    /// One for each rule set, or none if the game is not counted.
    pub accounts: Vec<Account>,
}

impl<'a> Comparison<'a> {
    pub fn new(
        record: &'a Record<'a>,
        terms: &'a [Terms<'a>],
        legality: Legality,
        judgment: Option<Judgment>,
    ) -> Self {
        let (mut accounts, mut confidence) = (Vec::new(), None);
        for (judgment, Terms { rules, komi, .. }) in
            judgment.iter().flat_map(|judgment| terms.iter().map(move |terms| (judgment, terms)))
        {
            let is_finished_for_all =
                terms.iter().all(|terms| judgment.finished(&terms.rules).is_some());
            let account = match judgment.finished(rules).filter(|_| !is_finished_for_all) {
                Some(finished) => Account::finished(&judgment.stood, finished, rules, *komi),
                None => Account::of(judgment.ending(rules), rules, *komi),
            };
            let (level, doubts) = judgment.confidence(rules);
            if confidence.as_ref().is_none_or(|least: &(Confidence, _, _)| level > least.0) {
                confidence = Some((level, doubts, account.count.margin));
            }
            accounts.push(account);
        }
        let confidence = confidence.unwrap_or((Confidence::Unfinished, Vec::new(), Points::ZERO));
        Comparison { record, terms, legality, judgment, confidence, accounts }
    }

    /// Whether the count decides who won. A resigned game keeps its winner under any rules.
    pub fn has_counted_winner(&self) -> bool {
        !self.record.outcome().is_some_and(Outcome::is_early_win)
    }

    pub fn winner_differs(&self) -> bool {
        self.has_counted_winner()
            && self
                .accounts
                .iter()
                .any(|account| account.count.winner != self.accounts[0].count.winner)
    }

    pub fn margin_differs(&self) -> bool {
        self.accounts.iter().any(|account| account.count.margin != self.accounts[0].count.margin)
    }

    fn name(&self, set: usize) -> String {
        printable(self.terms[set].rules.name()).into_owned()
    }

    fn move_name(&self, offence: &Offence) -> String {
        let what = match offence.action {
            Action::Play(point) if self.record.size.contains(point) => {
                self.record.size.vertex(point)
            }
            Action::Pass => "pass".to_owned(),
            _ => "?".to_owned(),
        };
        format!("move {} ({} {what})", offence.number, offence.color)
    }

    pub fn text(&self, with_boards: bool) -> String {
        let recorded = self.record.outcome().map(|outcome| format!("; recorded {outcome}"));
        let (confidence, doubts, margin) = &self.confidence;
        let state = match self.judgment {
            Some(_) => confidence_text(self.record.size, *confidence, doubts, *margin),
            None => "not counted without --estimate".to_owned(),
        };
        let mut text = format!("{state}{}\n", recorded.unwrap_or_default());
        self.write_legality(&mut text);
        let Some(base) = self.accounts.first() else { return text };
        let komi_basis = self.terms[0].komi_basis.word();
        let header = ["  rules", &format!("komi ({komi_basis})"), "result", "shift", "because of"]
            .map(String::from);
        let mut lines = vec![header.to_vec()];
        for (set, (account, terms)) in self.accounts.iter().zip(self.terms).enumerate() {
            let mut line = vec![
                format!("  {}", self.name(set)),
                terms.komi.to_string(),
                result_text(&account.count, &terms.rules),
            ];
            if set > 0 {
                let causes: Vec<_> =
                    account.against(base).into_iter().map(|term| self.term_text(term)).collect();
                let flip =
                    if account.count.winner == base.count.winner || !self.has_counted_winner() {
                        ""
                    } else {
                        "; the winner changes"
                    };
                line.extend([
                    signed(account.count.margin - base.count.margin),
                    causes.join(", ") + flip,
                ]);
            }
            lines.push(line);
        }
        text += &table(&lines, "lrlr");
        if with_boards {
            self.write_boards(&mut text);
        }
        text
    }

    fn write_legality(&self, text: &mut String) {
        let disputed = self.legality.first_disputed();
        let is_earlier =
            |first: &&Offence| disputed.is_none_or(|disputed| first.number < disputed.number);
        if let Some(first) = self.legality.first_illegal(0).filter(is_earlier) {
            say!(
                text,
                "  {} {}: illegal under all of these",
                self.move_name(first),
                describe_violation(first.violation)
            );
        }
        if let Some(disputed) = disputed {
            let names = |illegal: bool| {
                let sets = (0..self.terms.len()).filter(|&set| {
                    self.legality.offence(set, disputed.number).is_some() == illegal
                });
                sets.map(|set| self.name(set)).collect::<Vec<_>>().join(", ")
            };
            let (name, reason) = (self.move_name(disputed), describe_violation(disputed.violation));
            say!(
                text,
                "  {name} {reason}\n    illegal under {}\n    legal under {}",
                names(true),
                names(false)
            );
        }
    }

    fn term_text(&self, (cause, points): (Cause, Points)) -> String {
        match cause {
            Cause::TieRule => "the tie rule".to_owned(),
            Cause::StonesPlayed => {
                let more = if (points > Points::ZERO)
                    == (self.terms[0].rules.counting == Counting::Territory)
                {
                    Color::Black
                } else {
                    Color::White
                };
                format!("{} {more} played more stones", signed(points))
            }
            _ => format!("{} {}", signed(points), cause.key().replace('_', " ")),
        }
    }

    fn write_boards(&self, text: &mut String) {
        let (Some(judgment), Some(base)) = (&self.judgment, self.accounts.first()) else { return };
        let mut drawn = false;
        for (set, account) in self.accounts.iter().enumerate() {
            let mut figure = Figure::of(judgment.ending(&self.terms[set].rules).position.clone());
            figure.overlay_count(&account.count);
            figure.highlights = account.points_unlike(base);
            if !figure.highlights.is_empty() {
                say!(
                    text,
                    "\nUnder {}; [ ] counts differently under {}:",
                    self.name(set),
                    self.name(0)
                );
                *text += &plain::board(&figure, plain::Style::Ascii);
                drawn = true;
            }
        }
        say!(
            text,
            "{}",
            if drawn { plain::COUNT_LEGEND } else { "  Every empty point counts the same." }
        );
    }

    fn result_row(&self, set: usize) -> Value {
        let (terms, account) = (&self.terms[set], self.accounts.get(set));
        let first_illegal = self.legality.first_illegal(set);
        let causes = |account: &Account| -> Vec<Value> {
            let terms = account.against(&self.accounts[0]).into_iter();
            terms.map(|(cause, points)| json!({"term": cause.key(), "points": points})).collect()
        };
        let counted = account
            .filter(|_| self.has_counted_winner())
            .map(|account| Outcome::of_count(account.count.margin, account.count.winner));
        let result = counted.or(self.record.outcome());
        json!({
            "rules": terms.rules.name(),
            "komi": terms.komi,
            "komi_basis": terms.komi_basis,
            "legal": first_illegal.is_none(),
            "first_illegal_move": first_illegal.map(|offence| offence.number),
            "reason": first_illegal.map(|offence| describe_violation(offence.violation)),
            "margin": account.map(|account| account.count.margin),
            "winner": result.map(|result| winner_key(result.winner())),
            "result": result.map(|result| result.to_string()),
            "shift": account.map(|account| account.count.margin - self.accounts[0].count.margin),
            "terms": account.map(causes),
        })
    }
}

pub fn signed(points: Points) -> String {
    if points == Points::ZERO { "0".to_owned() } else { format!("{points:+}") }
}

/// Without a comparison, every value is null. Tables get columns for each rule set instead of a list.
pub fn row(
    comparison: Option<&Comparison<'_>>,
    names: &[String],
    format: Format,
) -> Map<String, Value> {
    let disputed = comparison.and_then(|c| c.legality.first_disputed());
    let results =
        comparison.map(|c| (0..names.len()).map(|set| c.result_row(set)).collect::<Vec<_>>());
    let mut row = crate::cli::rows::fields(&json!({
        "legality_differs": comparison.map(|_| disputed.is_some()),
        "winner_differs": comparison.map(Comparison::winner_differs),
        "margin_differs": comparison.map(Comparison::margin_differs),
        "disputed_move": disputed.map(|offence| offence.number),
        "disputed_reason": disputed.map(|offence| describe_violation(offence.violation)),
        "confidence": comparison.map(|c| c.confidence.0),
        "recorded": comparison.and_then(|c| c.record.outcome()).map(|outcome| outcome.to_string()),
        "dead": comparison.and_then(|c| Some(c.record.size.vertices(&c.judgment.as_ref()?.stood.dead))),
    }));
    if format == Format::Jsonl {
        row.insert("results".to_owned(), json!(results));
        return row;
    }
    for (set, name) in names.iter().enumerate() {
        for key in ["first_illegal_move", "margin", "winner", "terms"] {
            row.insert(
                format!("{name}_{key}"),
                results.as_ref().map_or(Value::Null, |results| results[set][key].clone()),
            );
        }
    }
    row
}
