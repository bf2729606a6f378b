//! Game information: who, when, on what terms, and with what result.

use std::borrow::Cow;
use std::cell::OnceCell;

use super::{
    DateReading, Dialect, Komi, Outcome, Record, ResultReading, RuleName, Winner, dialect,
};
use crate::go::{Color, Points, Rules};
use crate::sgf::spec::{self, Role};
use crate::sgf::{Id, NodeIndex, Property, Tree};

impl<'a> Record<'a> {
    /// The first value of a game-information property that is not blank.
    #[inline(always)]
    pub fn info(&self, id: Id) -> Option<Property<'a>> {
        let tree = self.tree;
        let standard = match &self.branch {
            None => tree.filled_in(tree.main_line(), id),
            Some(nodes) => self.info_among(nodes, id),
        };
        standard.or_else(|| tree.filled_in(0..1, self.dialect.stand_in(id)?))
    }

    #[cold]
    fn info_among(&self, nodes: &[NodeIndex], id: Id) -> Option<Property<'a>> {
        nodes.iter().find_map(|&node| self.tree.filled_in(node..node + 1, id))
    }

    pub fn has_game_info(&self, node: NodeIndex) -> bool {
        let is_info = |id| spec::of(id).is_some_and(|spec| spec.role == Role::GameInfo);
        self.tree.properties(node).any(|property| is_info(property.id()))
    }

    /// The record with the game information of another line, which these nodes hold. A tree may
    /// join several games.
    pub fn on_branch(&self, nodes: impl IntoIterator<Item = NodeIndex>) -> Record<'a> {
        let mut record = Record {
            branch: Some([Tree::ROOT].into_iter().chain(nodes).collect()),
            implied_stones: self.implied_stones.clone(),
            komi: OnceCell::new(),
            outcome: OnceCell::new(),
            ..*self
        };
        let place = |record: &Record<'_>| record.info(Id::HA).map(|property| property.span());
        if place(&record) != place(self) {
            record.handicap = record.recorded_handicap().filter(|&stones| stones > 1).unwrap_or(0);
        }
        record
    }

    /// The record with the game information of this variation, if it has one.
    pub fn on_variation(self, variation: u32) -> Record<'a> {
        match self.tree.line(variation).filter(|_| variation > 0) {
            Some(line) => self.on_branch(line.into_iter().filter(|&node| self.has_game_info(node))),
            None => self,
        }
    }

    pub fn info_text(&self, id: Id) -> Option<Cow<'a, str>> {
        Some(self.info(id)?.trimmed_text())
    }

    /// Whether a server wrote it, and so filled the header with its own accounts, day and terms.
    pub fn is_from_server(&self) -> bool {
        const SERVERS: [&str; 8] =
            ["kgs", "ogs", "igs", "pandanet", "tygem", "fox", "wbaduk", "cyberoro"];
        let names_server = |place: Cow<'_, str>| {
            let mut words = place.split(|sign: char| !sign.is_alphanumeric());
            words.any(|word| SERVERS.iter().any(|server| server.eq_ignore_ascii_case(word)))
        };
        self.dialect == Dialect::Fox || self.info_text(Id::PC).is_some_and(names_server)
    }

    /// Whether the rank in `BR` or `WR` is a professional one, if the record shows that. A bare `9d`
    /// does not, unless a server gave it to one of its own players.
    pub fn has_professional_rank(&self, id: Id) -> Option<bool> {
        let text = self.info_text(id)?;
        match super::Rank::read(&text) {
            None => super::Rank::is_called_professional(&text),
            Some(super::Rank::Professional(_)) => Some(true),
            Some(super::Rank::Kyu(_)) => Some(false),
            Some(super::Rank::Dan(_)) => super::Rank::is_called_professional(&text)
                .or((self.is_from_server() && self.info(Id::EV).is_none()).then_some(false)),
        }
    }

    /// How much of the header somebody has taken trouble over. A server writes most of it anyway.
    pub fn attestation(&self) -> u8 {
        let stock = [Id::PB, Id::PW, Id::BR, Id::WR, Id::DT, Id::KM, Id::RU, Id::RE, Id::PC];
        let count = |ids: &[Id]| ids.iter().filter(|&&id| self.info(id).is_some()).count() as u8;
        let whole = count(&stock) + 2 * count(&[Id::EV, Id::RO, Id::SO]);
        if self.is_from_server() { whole.min(5) + 2 * count(&[Id::EV]) } else { 2 * whole }
    }

    pub fn komi(&self) -> Komi {
        *self.komi.get_or_init(|| dialect::komi(self))
    }

    pub fn outcome(&self) -> Option<Outcome> {
        *self.outcome.get_or_init(|| Some(dialect::outcome(self, self.written_result()?)))
    }

    /// What `RE` says, before a dialect is allowed for.
    pub fn written_result(&self) -> Option<ResultReading> {
        ResultReading::of(&self.info_text(Id::RE)?, self.size)
    }

    /// Black minus White, if the record says that the game was counted.
    pub fn counted_margin(&self) -> Option<Points> {
        // Fox's draws are mostly abandoned games.
        let outcome =
            self.outcome().filter(|&o| o != Outcome::Draw || self.dialect != Dialect::Fox);
        outcome?.margin()
    }

    /// Whether the result has half a point that only a komi could give, and none is recorded.
    pub fn lacks_komi(&self) -> bool {
        let Komi { recorded, implied, .. } = self.komi();
        recorded.or(implied).is_none()
            && self.counted_margin().is_some_and(|margin| margin.fraction() != 0)
    }

    /// KataGo starts some training games in a cleanup phase, and says so only in the first comment.
    pub fn first_cleanup_phase(&self) -> Option<u8> {
        let comment = self.tree.filled_in(0..1, Id::C)?.trimmed_text();
        let phase = comment.split(',').find_map(|note| note.strip_prefix("beganInEncorePhase="))?;
        phase.parse().ok().filter(|phase| (1..=2).contains(phase))
    }

    pub fn winner(&self) -> Option<Winner> {
        let winner = self.outcome()?.winner();
        (winner.is_some() || self.counted_margin().is_some()).then_some(Winner::of(winner))
    }

    pub fn date(&self) -> Option<DateReading> {
        Some(DateReading::of(&self.info_text(Id::DT)?))
    }

    /// `DT`, respelt if it is one plain date.
    pub fn date_text(&self) -> Option<Cow<'a, str>> {
        let written = self.info_text(Id::DT)?;
        match DateReading::of(&written) {
            DateReading::Respelt(date) => Some(date.to_string().into()),
            _ => Some(written),
        }
    }

    /// The rule set that the record names, if it is one that we know.
    pub fn recorded_rules(&self) -> Option<Cow<'static, Rules>> {
        if let Some(custom) = self.custom_rules() {
            return Some(Cow::Owned(custom));
        }
        Some(RuleName::read(&self.info_text(Id::RU)?)?.rules)
    }

    /// The standard's name of the rule set, if `RU` calls it something else and says no more.
    pub fn respelt_rules(&self) -> Option<&'static str> {
        let written = self.info_text(Id::RU).filter(|_| self.info(Id::XR).is_none())?;
        let name = RuleName::read(&written)?;
        let usual = name.standard?;
        let mut spellings = [name.rules.name(), usual].into_iter();
        (!spellings.any(|spelling| spelling.eq_ignore_ascii_case(&written))).then_some(usual)
    }

    /// `HA` as written, if it is a number of stones that fits the board.
    pub fn recorded_handicap(&self) -> Option<u32> {
        let stones = self.info_text(Id::HA)?.parse().ok()?;
        (stones as usize <= self.size.area()).then_some(stones)
    }

    /// The stones that compensation may be paid for. A game without komi is often written as a
    /// handicap of one.
    pub fn handicap_or_one(&self) -> u32 {
        self.handicap.max(u32::from(self.recorded_handicap() == Some(1)))
    }

    /// Whether `HA` denies a handicap that Black's first moves place.
    pub fn understates_handicap(&self) -> bool {
        self.recorded_handicap().is_some_and(|stones| stones < 2) && self.handicap_turns() > 0
    }

    pub(super) fn read_handicap(&self) -> u32 {
        let stones = match self.recorded_handicap() {
            Some(stones @ 2..) => stones,
            _ if self.tree.first_in(self.tree.main_line(), Id::AB).is_none() => {
                dialect::handicap_as_moves(self)
            }
            // Black stones alone with White to move are a handicap, whatever `HA` says.
            _ => match self.opening() {
                (setup, Some(Color::White)) if setup.iter().all(|s| s.1 == Some(Color::Black)) => {
                    setup.len() as u32
                }
                _ => dialect::handicap_as_moves(self),
            },
        };
        if stones < 2 { 0 } else { stones }
    }
}
