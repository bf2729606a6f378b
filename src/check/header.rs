//! Whether the game information makes sense, by itself and against the stones.

use super::{Code, Findings, quote_property};
use crate::go::{Color, Points, Rules};
use crate::record::{Basis, DateReading, Record, Terms, is_standard_result};
use crate::sgf::{Id, Property, Span, Tree, spec, value};

pub(super) fn check(record: &Record<'_>, terms: &Terms<'_>, findings: &mut Findings<'_>) {
    Header { record, findings, from: 0 }.handicap(&terms.rules);
    check_from(0, record, terms, findings);
}

pub(super) fn require(record: &Record<'_>, name: &str, findings: &mut Findings<'_>) {
    let (tree, id) = (record.tree, Id::read(name.as_bytes()));
    let is_filled = |found: Property<'_>| found.name() == name && !found.trimmed_text().is_empty();
    let is_there = match id {
        Id::KM => record.komi().recorded.is_some(),
        _ if spec::of(id).is_some() => record.info(id).is_some(),
        _ => tree.properties(Tree::ROOT).any(is_filled),
    };
    if !is_there {
        let start = tree.node_span(Tree::ROOT).start as usize;
        findings.add(Code::MissingRequired, Span::new(start, start), || {
            format!("{name} is required, and is not recorded")
        });
    }
}

/// The values that are written from this offset on.
pub(super) fn check_from(
    from: u32,
    record: &Record<'_>,
    terms: &Terms<'_>,
    findings: &mut Findings<'_>,
) {
    let mut header = Header { record, findings, from };
    header.date();
    header.komi();
    header.result(terms);
    if let Some(time) = record.info(Id::TM).filter(|time| !value::is_real(time.raw())) {
        header.add(Code::NonstandardValue, &time, || "is not a number of seconds".to_owned());
    }
    if let Some(custom) = record.info(Id::XR).filter(|_| record.custom_rules().is_none()) {
        header.add(Code::BadValue, &custom, || {
            "is not a rule set that this sgfkit can read".to_owned()
        });
    }
    if let Some((usual, name)) = record.respelt_rules().zip(record.info(Id::RU)) {
        header.add(Code::NonstandardValue, &name, || format!("is read as {usual}"));
    }
    if terms.rules_basis == Basis::Assumed
        && let Some(name) = record.info(Id::RU)
    {
        header.add(Code::NonstandardValue, &name, || {
            format!("names no known rule set; {} rules are assumed", terms.rules.name())
        });
    }
}

struct Header<'h, 'p> {
    record: &'h Record<'h>,
    findings: &'h mut Findings<'p>,
    from: u32,
}

impl Header<'_, '_> {
    fn add(&mut self, code: Code, property: &Property<'_>, predicate: impl FnOnce() -> String) {
        let message = || format!("{} {}", quote_property(self.record.tree, property), predicate());
        if property.span().start >= self.from {
            self.findings.add(code, property.span(), message);
        }
    }

    fn date(&mut self) {
        let Some(property) = self.record.info(Id::DT) else { return };
        match DateReading::of(&property.trimmed_text()) {
            DateReading::Standard(_) => {}
            DateReading::Respelt(date) => {
                self.add(Code::NonstandardValue, &property, || format!("is read as {date}"))
            }
            DateReading::Loose(None) => {
                self.add(Code::NonstandardValue, &property, || "is not understood".to_owned())
            }
            DateReading::Loose(Some(_)) => {
                self.add(Code::NonstandardValue, &property, || "is not a plain date".to_owned())
            }
            DateReading::Impossible(date) => {
                self.add(Code::ImpossibleDate, &property, || {
                    format!("is impossible: there is no {date}")
                });
            }
        }
    }

    fn komi(&mut self) {
        let Some(property) = self.record.info(Id::KM) else { return };
        let komi = self.record.komi();
        let as_written = str::from_utf8(property.raw()).ok().and_then(Points::parse);
        match (komi.recorded, komi.implied) {
            (Some(points), _) if as_written == Some(points) && value::is_real(property.raw()) => {}
            (Some(points), _) => self.add(Code::NonstandardValue, &property, || format!("is read as {points} points")),
            (None, Some(usual)) => self.add(Code::NonstandardValue, &property, || {
                format!("in an even Fox game means that the komi was not recorded; it is usually {usual}")
            }),
            (None, None) => self.add(Code::UnreadableValue, &property, || "is not a komi".to_owned()),
        }
    }

    fn result(&mut self, terms: &Terms<'_>) {
        let Some(property) = self.record.info(Id::RE) else { return };
        let outcome = self.record.outcome();
        let reread = || self.record.written_result().map(|written| written.outcome) != outcome;
        if !is_standard_result(property.raw()) || reread() {
            self.add(Code::NonstandardValue, &property, || match outcome {
                Some(outcome) => format!("is read as {outcome}"),
                None => "is not understood".to_owned(),
            });
        }
        let Some(margin) = self.record.counted_margin() else { return };
        if (margin + terms.komi + terms.rules.button_value()).fraction() == 0
            || terms.komi_basis == Basis::Given
        {
            return;
        }
        let (code, which) = match terms.komi_basis {
            Basis::Assumed => (Code::MissingKomi, "the assumed"),
            _ => (Code::ImpossibleMargin, "a"),
        };
        self.add(code, &property, || {
            format!("cannot be counted with {which} komi of {}", terms.komi)
        });
    }

    fn handicap(&mut self, rules: &Rules) {
        let record = self.record;
        let Some(property) = record.info(Id::HA) else { return };
        let Some(stated) = record.recorded_handicap() else {
            let code = if value::is_real(property.raw()) {
                Code::UnreadableValue
            } else {
                Code::NonstandardValue
            };
            return self.add(code, &property, || "is not a number of stones".to_owned());
        };
        if !record.implied_stones.is_empty() {
            return self.add(Code::ImpliedHandicap, &property, || {
                format!(
                    "has no stones; they are supplied at {}",
                    record.size.vertices(&record.implied_stones).join(" ")
                )
            });
        }
        if record.handicap == 0 {
            return;
        }
        if record.understates_handicap() {
            return self.add(Code::NonstandardValue, &property, || {
                format!("is read as {0}, as Black plays the first {0} moves", record.handicap)
            });
        }
        let (setup, first_mover) = record.opening();
        let count = |color| setup.iter().filter(|stone| stone.1 == Some(color)).count() as i64;
        let (black, white) = (count(Color::Black), count(Color::White));
        // Free placement is often written as moves, and old openings have stones of both colours.
        let (placed, passes) = record.handicap_moves();
        // KataGo sets up all the stones but the last.
        let as_moves = black + i64::from(placed);
        let abandoned = setup.is_empty()
            && (first_mover.is_none()
                || record.main_line_moves().count() as u32 == placed + passes);
        let past_opening = rules
            .opening
            .stones(record.size)
            .map_or(black, |stones| black - stones[Color::Black].len() as i64);
        if !abandoned
            && ![black, black - white, past_opening, as_moves].contains(&i64::from(stated))
        {
            self.add(Code::HandicapMismatch, &property, || match black {
                1 => "does not match the 1 black stone set up".to_owned(),
                _ => format!("does not match the {black} black stones set up"),
            });
        }
    }
}
