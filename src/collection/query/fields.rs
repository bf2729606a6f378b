//! The named facts of a game. `info`, `--where` and summaries all go through this table.

use std::borrow::Cow;

use super::facts::{Facts, Value};
use crate::go::Color;
use crate::record::stones::{Stones, dyer_signature};
use crate::record::{Outcome, Rank, Winner};
use crate::sgf::Id;

/// How a field's values compare.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    Text,
    Number,
    Flag,
    Date,
    Rank,
    /// A property as written: a number if it looks like one.
    Raw,
}

pub(crate) struct Field {
    pub name: &'static str,
    pub kind: Kind,
    pub meaning: &'static str,
    read: for<'a> fn(&mut Facts<'a>) -> Value<'a>,
}

fn text<'a>(text: Option<impl Into<Cow<'a, str>>>) -> Value<'a> {
    text.map_or(Value::Null, |text| Value::Text(text.into()))
}

fn info<'a>(facts: &Facts<'a>, id: Id) -> Value<'a> {
    text(facts.record.info_text(id))
}

fn rank<'a>(facts: &Facts<'a>, id: Id) -> Value<'a> {
    text(facts.record.info_text(id).map(|text| Rank::respelt(&text).map_or(text, Cow::Owned)))
}

fn year(facts: &Facts<'_>) -> Option<u64> {
    Some(facts.record.date()?.first()?.year.into())
}

fn count<'a>(count: impl TryInto<u64>) -> Value<'a> {
    count.try_into().map_or(Value::Null, Value::Count)
}

macro_rules! fields {
    ($($name:literal $kind:ident $meaning:literal $read:expr;)*) => {
        pub(crate) static FIELDS: &[Field] = &[$(Field { name: $name, kind: Kind::$kind, meaning: $meaning, read: $read }),*];
    };
}

fields! {
    "path" Text "The file, with the path inside any archive" |f| text(Some(f.game.path().to_string_lossy()));
    "game" Number "From 1 within the file" |f| count(f.game.number());
    "black" Text "`PB`" |f| info(f, Id::PB);
    "black_rank" Rank "`BR`, as in `5k`, `7d`, `9p` or a pair's `3p & 9p` if it is understood" |f| rank(f, Id::BR);
    "white" Text "`PW`" |f| info(f, Id::PW);
    "white_rank" Rank "`WR`, likewise" |f| rank(f, Id::WR);
    "date" Date "`DT`, respelt if it is one plain date" |f| text(f.record.date_text());
    "year" Number "Of the first date; null unless all of `DT` is understood" |f| year(f).map_or(Value::Null, count);
    "result" Text "In the standard's short form; null unless all of `RE` is understood" |f| text(f.record.outcome().map(|outcome| outcome.to_string()));
    "winner" Text "`B`, `W` or `draw`" |f| text(f.record.winner().map(Winner::key));
    "ending" Text "`count`, `resignation`, `time`, `forfeit`, `draw` or `void`" |f| text(f.record.outcome().and_then(Outcome::ending));
    "margin" Number "Black minus White, as recorded" |f| f.record.counted_margin().map_or(Value::Null, Value::Points);
    "width" Number "Lines across" |f| count(f.record.size.width());
    "height" Number "Lines down" |f| count(f.record.size.height());
    "komi" Number "In points; null if not recorded" |f| f.record.komi().recorded.map_or(Value::Null, Value::Points);
    "handicap" Number "Stones, be they set up or played as Black's first moves; 0 in an even game" |f| count(f.record.handicap);
    "rules" Text "The rule set that applies" |f| text(Some(f.terms.rules.name()));
    "rules_basis" Text "`recorded`, `given` or `assumed`" |f| text(Some(f.terms.rules_basis.word()));
    "moves" Number "In the main line, passes included" |f| count(f.played().moves);
    "captured_by_black" Number "Stones captured in play" |f| count(f.played().prisoners[Color::Black]);
    "captured_by_white" Number "Stones captured in play" |f| count(f.played().prisoners[Color::White]);
    "legal" Flag "No move of the main line is illegal" |f| Value::Flag(f.played().is_legal);
    "damaged" Flag "Some of the record could not be read" |f| Value::Flag(f.game.is_damaged());
    "variations" Number "Lines besides the main line" |f| count(f.record.tree.line_ends().count() - 1);
    "event" Text "`EV`" |f| info(f, Id::EV);
    "round" Text "`RO`" |f| info(f, Id::RO);
    "place" Text "`PC`" |f| info(f, Id::PC);
    "name" Text "`GN`" |f| info(f, Id::GN);
    "black_team" Text "`BT`" |f| info(f, Id::BT);
    "white_team" Text "`WT`" |f| info(f, Id::WT);
    "time" Raw "`TM`" |f| info(f, Id::TM);
    "overtime" Text "`OT`" |f| info(f, Id::OT);
    "opening" Text "`ON`" |f| info(f, Id::ON);
    "comment" Text "`GC`" |f| text(f.record.info(Id::GC).map(|comment| comment.text()));
    "annotator" Text "`AN`" |f| info(f, Id::AN);
    "source" Text "`SO`" |f| info(f, Id::SO);
    "recorder" Text "`US`" |f| info(f, Id::US);
    "copyright" Text "`CP`" |f| info(f, Id::CP);
    "application" Text "`AP`" |f| all_values(f, "AP");
    "format" Text "`sgf`, `gib`, `ngf`, `ugf`, `json` or `diagram`" |f| text(Some(f.game.storage.format.name()));
    "charset" Text "The charset that the text was read in" |f| text(Some(f.game.charset().name()));
    "fingerprint" Text "Equal for the same stones in any orientation, and in every release" |f| text(Some(format!("{:016x}", Stones::of(f.record).fingerprint())));
    "dyer" Text "Dyer signatures A and B, in the orientation that sorts first" |f| text(Some(dyer_signature(f.record)));
    "raw_date" Text "`DT` as written" |f| info(f, Id::DT);
    "raw_result" Text "`RE` as written" |f| info(f, Id::RE);
    "raw_komi" Raw "`KM` as written" |f| info(f, Id::KM);
    "raw_rules" Text "`RU` as written" |f| info(f, Id::RU);
    "decade" Number "Of the first date, as in 1950" |f| year(f).map_or(Value::Null, |year| count(year / 10 * 10));
    "lacks_komi" Flag "The result has half a point, and no komi is recorded" |f| Value::Flag(f.record.lacks_komi());
    "komi_basis" Text "`recorded`, `given` or `assumed`" |f| text(Some(f.terms.komi_basis.word()));
    "finding" Text "The codes that `validate` gives. Shown only if you name it" |f| f.findings(false);
    "opponent" Text "Who played against the player of `--player`. Shown only if you name it" |f| f.game.storage.side.map_or(Value::Null, |side| info(f, if side == Color::Black { Id::PW } else { Id::PB }));
}

/// The fields that are shown unasked. The others cost time, or need an option.
pub(crate) fn usual_fields() -> impl Iterator<Item = &'static Field> {
    FIELDS.iter().filter(|field| !matches!(field.name, "finding" | "opponent"))
}

/// `finding` for a condition that asks about results, for which each game must be counted.
pub(super) static FINDING_WITH_RESULTS: Field =
    Field { name: "finding", kind: Kind::Text, meaning: "", read: |facts| facts.findings(true) };

/// Names that stand for either of two fields.
pub(crate) const PAIRS: [(&str, [&str; 2]); 3] = [
    ("player", ["black", "white"]),
    ("rank", ["black_rank", "white_rank"]),
    ("size", ["width", "height"]),
];

#[derive(Clone)]
pub(crate) enum Column {
    Field(&'static Field),
    /// All its values in the main line.
    Property(String),
}

impl Column {
    pub fn named(name: &str) -> Result<Column, String> {
        if let Some(field) = FIELDS.iter().find(|field| field.name == name) {
            return Ok(Column::Field(field));
        }
        if name.starts_with(|first: char| first.is_ascii_uppercase())
            && !name.contains(|letter: char| !matches!(letter, 'A'..='Z' | '0'..='9' | '_'))
        {
            return Ok(Column::Property(name.to_owned()));
        }
        let names = FIELDS.iter().map(|field| field.name).chain(PAIRS.map(|pair| pair.0));
        let likeness = |known: &str| {
            strsim::jaro_winkler(known, &name.chars().take(40).collect::<String>().to_lowercase())
        };
        Err(
            match names
                .max_by(|a, b| likeness(a).total_cmp(&likeness(b)))
                .filter(|known| likeness(known) > 0.8)
            {
                Some(known) => format!("there is no field `{name}`; did you mean `{known}`?"),
                None => format!("there is no field `{name}`; properties are in capitals"),
            },
        )
    }

    /// One column, or the two that a name such as `player` stands for.
    pub fn all_named(name: &str) -> Result<Vec<Column>, String> {
        let names =
            PAIRS.iter().find(|pair| pair.0 == name).map_or(vec![name], |pair| pair.1.to_vec());
        names.into_iter().map(Column::named).collect()
    }

    pub fn name(&self) -> &str {
        match self {
            Column::Field(field) => field.name,
            Column::Property(name) => name,
        }
    }

    pub fn kind(&self) -> Kind {
        if let Column::Field(field) = self { field.kind } else { Kind::Raw }
    }

    pub fn read<'a>(&self, facts: &mut Facts<'a>) -> Value<'a> {
        match self {
            Column::Field(field) => (field.read)(facts),
            Column::Property(name) => all_values(facts, name),
        }
    }
}

/// Every value of a property in the main line. A repeat within a node and an empty value beside
/// others say nothing.
fn all_values<'a>(facts: &Facts<'a>, name: &str) -> Value<'a> {
    let (tree, id) = (facts.record.tree, Id::read(name.as_bytes()));
    let is_move = matches!(id, Id::B | Id::W);
    let detailed =
        tree.detailed_nodes().iter().copied().take_while(|node| tree.main_line().contains(node));
    let nodes = tree.main_line().take(if is_move { usize::MAX } else { 0 });
    let mut values = Vec::new();
    for node in nodes.chain(detailed.take_while(|_| !is_move && tree.has(id))) {
        let start = values.len();
        for property in tree.properties(node).filter(|p| p.id() == id && p.name() == name) {
            for text in property.raw_values().map(|raw| tree.charset().text(raw)) {
                if values[start..].last() != Some(&text) {
                    values.push(text);
                }
            }
        }
    }
    let is_present = !values.is_empty();
    values.retain(|text| !text.trim().is_empty());
    match values.len() {
        0 => text(is_present.then_some("")),
        1 => text(values.pop()),
        _ => Value::Texts(values),
    }
}
