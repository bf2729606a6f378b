//! One group of copies, as rows or as text.

use serde::Serialize;

use super::spool::{FACTS, Spooled};
use crate::batch::Place;
use crate::cli::options::Format;
use crate::cli::rows;
use crate::cli::text::{game_name, plural, printable, say};
use crate::query::alignment::Alignment;
use crate::query::copies::Kind;

#[derive(Default, Serialize)]
pub struct Row {
    group: Option<u64>,
    /// `best`, or how this copy stands to the best.
    kind: Option<&'static str>,
    /// Whether it came from `--against`.
    against: Option<bool>,
    /// What turns the best copy into this one.
    orientation: Option<&'static str>,
    /// Without passes.
    moves: Option<usize>,
    differing_moves: Option<usize>,
    /// With the best copy, where both have a value.
    disagrees: Vec<&'static str>,
    black: Option<String>,
    white: Option<String>,
    date: Option<String>,
    komi: Option<serde_json::Number>,
    result: Option<String>,
}

impl Spooled {
    pub fn place(&self) -> Place<'_> {
        Place {
            game: Some(self.game),
            is_only_game: self.is_only_game,
            ..Place::whole_file(self.path.as_ref())
        }
    }
}

pub struct Group<'g> {
    pub number: u64,
    pub best: &'g Spooled,
    pub format: Format,
}

impl Group<'_> {
    /// Writes one member, and returns its kind unless it is the best.
    pub fn write(
        &self,
        copy: &Spooled,
        is_best: bool,
        against: bool,
        out: &mut String,
    ) -> Option<Kind> {
        let alignment = Alignment::of(&self.best.stones, &copy.stones).unwrap_or_default();
        let kind = (!is_best).then(|| Kind::of(&alignment, &copy.stones, &self.best.stones));
        let pairs = FACTS.iter().zip(copy.facts.iter().zip(&self.best.facts));
        let disagreements: Vec<_> = pairs
            .filter(|(_, (own, best))| own != best && !own.is_empty() && !best.is_empty())
            .collect();
        let [black, white, date, komi, result] =
            copy.facts.clone().map(|fact| Some(fact).filter(|fact| !fact.is_empty()));
        let row = Row {
            group: Some(self.number),
            kind: Some(kind.map_or("best", Kind::name)),
            against: Some(against),
            orientation: Some(alignment.symmetry.name()),
            moves: Some(copy.stones.moves.len()),
            differing_moves: Some(alignment.differences()),
            disagrees: disagreements.iter().map(|(name, _)| **name).collect(),
            black,
            white,
            date,
            komi: komi.and_then(|komi| komi.parse().ok()),
            result,
        };
        if self.format != Format::Text {
            rows::write(self.format, copy.place(), &row, None, out);
            return kind;
        }
        let mut remarks = Vec::from_iter(against.then(|| "in --against".to_owned()));
        remarks.extend(
            matches!(kind, None | Some(Kind::Truncated))
                .then(|| plural(copy.stones.moves.len() as u64, "move")),
        );
        remarks.extend(
            (kind == Some(Kind::Near))
                .then(|| plural(alignment.differences() as u64, "move") + " unlike"),
        );
        remarks.extend(row.orientation.filter(|&name| name != "same").map(str::to_owned));
        remarks.extend(disagreements.iter().map(|(name, (own, best))| {
            printable(&format!("{name} {own:.40}, not {best:.40}")).into_owned()
        }));
        let remarks =
            if remarks.is_empty() { String::new() } else { format!("  ({})", remarks.join("; ")) };
        say!(
            out,
            "{}{:<9}  {}{remarks}",
            if is_best && self.number > 1 { "\n" } else { "" },
            row.kind.unwrap_or_default(),
            game_name(copy.place())
        );
        kind
    }
}
