//! The properties that a user means by a name: a field's, or one in any letter case.

use super::fields::{Column, FIELDS, PAIRS};
use crate::sgf::Id;
use crate::sgf::spec::{self, Role};

/// The fields that are one property of the game information.
pub(crate) const RECORDED: [(&str, &str); 23] = [
    ("black", "PB"),
    ("black_rank", "BR"),
    ("white", "PW"),
    ("white_rank", "WR"),
    ("date", "DT"),
    ("komi", "KM"),
    ("result", "RE"),
    ("handicap", "HA"),
    ("rules", "RU"),
    ("event", "EV"),
    ("round", "RO"),
    ("place", "PC"),
    ("name", "GN"),
    ("black_team", "BT"),
    ("white_team", "WT"),
    ("time", "TM"),
    ("overtime", "OT"),
    ("opening", "ON"),
    ("comment", "GC"),
    ("annotator", "AN"),
    ("source", "SO"),
    ("recorder", "US"),
    ("copyright", "CP"),
];

impl Column {
    /// As [`Column::named`], for a name that is typed or heads a column of a spreadsheet.
    pub fn typed(name: &str) -> Result<Column, String> {
        let (name, upper) = (name.trim(), name.trim().to_ascii_uppercase());
        let lower = name.to_lowercase().replace([' ', '-'], "_");
        let is_near = |field: &str| name.len() > 3 && strsim::jaro_winkler(field, &lower) > 0.9;
        if upper.len() <= 2 && spec::of(Id::read(upper.as_bytes())).is_some() {
            return Column::named(&upper);
        }
        if let Some((_, [a, b])) = PAIRS.iter().find(|pair| pair.0 == lower) {
            return Err(format!("`{lower}` stands for two fields, `{a}` and `{b}`; name one"));
        }
        // A slip in capitals must not become a private property.
        let means_a_field = name != upper || FIELDS.iter().any(|field| is_near(field.name));
        Column::named(if means_a_field { &lower } else { name })
    }

    /// The one property that it is read from, if that is so simple.
    pub fn property(&self) -> Option<&str> {
        match self {
            Column::Property(name) => Some(name),
            Column::Field(field) if field.name == "application" => Some("AP"),
            Column::Field(field) => {
                RECORDED.iter().find(|pair| pair.0 == field.name).map(|pair| pair.1)
            }
        }
    }

    /// Its property, if that is game information or private, and so says nothing of the play.
    pub fn game_information(&self) -> Option<&str> {
        self.property().filter(|name| {
            let id = Id::read(name.as_bytes());
            id == Id::AP || spec::of(id).is_none_or(|spec| spec.role == Role::GameInfo)
        })
    }
}
