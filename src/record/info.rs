//! Game information: who, when, on what terms, and with what result.

use std::borrow::Cow;

use super::{DateReading, Dialect, Komi, Outcome, Record, dialect};
use crate::board::Color;
use crate::rules::{self, Points, Rules};
use crate::sgf::{Id, Property, Tree};

impl<'a> Record<'a> {
    /// A game-information property of the main line, unless it is absent or blank.
    #[inline]
    pub fn info(&self, id: Id) -> Option<Property<'a>> {
        let standard = self.tree.first_in(self.tree.main_line(), id);
        let stand_in = || self.tree.property(Tree::ROOT, self.dialect.stand_in(id)?);
        let property = standard.or_else(stand_in)?;
        (!property.raw().trim_ascii().is_empty()).then_some(property)
    }

    pub fn info_text(&self, id: Id) -> Option<Cow<'a, str>> {
        Some(self.info(id)?.trimmed_text())
    }

    pub fn komi(&self) -> Komi {
        *self.komi.get_or_init(|| dialect::komi(self))
    }

    pub fn outcome(&self) -> Option<Outcome> {
        *self
            .outcome
            .get_or_init(|| Some(dialect::outcome(self, Outcome::read(&self.info_text(Id::RE)?)?)))
    }

    /// Black minus White, if the record says that the game was counted.
    pub fn counted_margin(&self) -> Option<Points> {
        // Fox's draws are mostly abandoned games.
        let outcome =
            self.outcome().filter(|&o| o != Outcome::Draw || self.dialect != Dialect::Fox);
        outcome?.margin()
    }

    /// `Some(None)` is a draw.
    pub fn winner(&self) -> Option<Option<Color>> {
        let winner = self.outcome()?.winner();
        (winner.is_some() || self.counted_margin().is_some()).then_some(winner)
    }

    pub fn date(&self) -> Option<DateReading> {
        Some(DateReading::of(&self.info_text(Id::DT)?))
    }

    /// The rule set that the record names, if it is one that we know.
    pub fn recorded_rules(&self) -> Option<Cow<'static, Rules>> {
        if let Some(custom) = self.custom_rules() {
            return Some(Cow::Owned(custom));
        }
        let name = self.info_text(Id::RU)?;
        rules::preset(&name)
            .map(Cow::Borrowed)
            .or_else(|| dialect::katago_rules(&name).map(Cow::Owned))
    }

    /// The standard's name of the rule set, if `RU` calls it something else.
    pub fn respelt_rules(&self) -> Option<&'static str> {
        let written = self.info_text(Id::RU).filter(|_| self.info(Id::XR).is_none())?;
        let rules = rules::preset(&written)?;
        let is_usual =
            [rules.name(), rules.sgf_name()].iter().any(|name| name.eq_ignore_ascii_case(&written));
        (!is_usual).then(|| rules.sgf_name())
    }

    /// `HA` as written, if it is a number of stones that fits the board.
    pub fn recorded_handicap(&self) -> Option<u32> {
        let stones = self.info_text(Id::HA)?.parse().ok()?;
        (stones as usize <= self.size.area()).then_some(stones)
    }

    pub(super) fn read_handicap(&self) -> u32 {
        let stones = match self.recorded_handicap() {
            Some(stones @ 2..) => stones,
            _ if self.tree.first_in(self.tree.main_line(), Id::AB).is_none() => 0,
            // Black stones alone with White to move are a handicap, whatever `HA` says.
            _ => match self.opening() {
                (setup, Some(Color::White)) if setup.iter().all(|s| s.1 == Some(Color::Black)) => {
                    setup.len() as u32
                }
                _ => 0,
            },
        };
        if stones < 2 { 0 } else { stones }
    }
}
