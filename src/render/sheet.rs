use super::Figure;
use crate::record::{Record, dates_in_words};
use crate::sgf::Id;

/// The figures of one game.
pub(crate) struct Sheet<'a> {
    pub header: &'a Heading,
    pub figures: &'a [Figure],
}

/// Plain text, a line each; a back end escapes it.
#[derive(Default)]
pub(crate) struct Heading {
    pub title: Option<String>,
    pub details: Vec<String>,
}

impl Heading {
    pub fn of(record: &Record<'_>) -> Heading {
        const LONGEST: usize = 200;
        let text =
            |id| record.info_text(id).map(|text| String::from_iter(text.chars().take(LONGEST)));
        let player = |color: &str, name, rank| {
            let rank = text(rank).map(|rank| format!(" {rank}")).unwrap_or_default();
            text(name).map(|name| format!("{name}{rank} ({color})"))
        };
        let joined = |parts: &[Option<String>], gap: &str| {
            let parts: Vec<&str> = parts.iter().flatten().map(String::as_str).collect();
            (!parts.is_empty()).then(|| parts.join(gap))
        };
        let terms = [
            text(Id::DT).map(|date| dates_in_words(&date).unwrap_or(date)),
            text(Id::PC),
            (record.handicap > 0).then(|| format!("{} stones", record.handicap)),
            record
                .komi()
                .recorded
                .filter(|&komi| komi != crate::go::Points::ZERO)
                .map(|komi| format!("komi {komi}")),
            record
                .outcome()
                .map(|outcome| outcome.to_string())
                .or(text(Id::RE))
                .map(|result| format!("result {result}")),
        ];
        let round = text(Id::RO).map(|round| {
            if round.parse::<u32>().is_ok() { format!("round {round}") } else { round }
        });
        let name = text(Id::GN).filter(|name| Some(name) != text(Id::EV).as_ref());
        let mut lines = [
            joined(&[player("Black", Id::PB, Id::BR), player("White", Id::PW, Id::WR)], " - "),
            joined(&[name, text(Id::EV), round], ", "),
            joined(&terms, ", "),
            text(Id::AN).map(|name| format!("Commentary by {name}")),
        ]
        .into_iter()
        .flatten();
        Heading { title: lines.next(), details: lines.collect() }
    }

    pub fn lines(&self) -> impl Iterator<Item = &str> {
        self.title.iter().chain(&self.details).map(String::as_str)
    }
}

/// Longer notes must break somewhere, but not beside their `=`.
#[cfg(feature = "pictures")]
pub(super) fn unbreakable(note: &str) -> String {
    note.replace(" = ", "\u{A0}=\u{A0}")
}

impl Figure {
    /// The comments a line at a time, each after the number of its move.
    pub fn comment_lines(&self) -> impl Iterator<Item = String> + '_ {
        self.comments.iter().flat_map(|(number, text)| {
            let mut lead = number.map(|number| format!("{number}: "));
            text.lines().map(move |line| lead.take().unwrap_or_default() + line)
        })
    }
}
