//! What the standard says about each property of a Go record.

use super::Id;

/// Where a property may stand.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Role {
    Move,
    Setup,
    Root,
    GameInfo,
    Anywhere,
}

/// The form of a property's values.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum ValueType {
    Empty,
    Number,
    Real,
    Double,
    Color,
    Move,
    Size,
    /// One line of text.
    SimpleText,
    Text,
    /// `name:version`.
    Program,
    /// Nothing, or `flags:title`.
    Figure,
    Points,
    PointsOrNone,
    /// A list of `point:text`.
    Labels,
    /// A list of `point:point`.
    Lines,
    /// Dropped from the standard; its values are not looked into.
    Opaque,
}

impl ValueType {
    pub fn is_list(self) -> bool {
        matches!(
            self,
            ValueType::Points
                | ValueType::PointsOrNone
                | ValueType::Labels
                | ValueType::Lines
                | ValueType::Opaque
        )
    }

    pub fn holds_text(self) -> bool {
        use ValueType::*;
        matches!(self, SimpleText | Text | Program | Figure | Labels | Opaque)
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Spec {
    pub role: Role,
    pub value_type: ValueType,
    /// The first and last values of `FF` that have the property.
    pub since: u8,
    pub until: u8,
}

/// `None` for a private or unknown property.
#[inline]
pub(crate) fn of(id: Id) -> Option<Spec> {
    TABLE[id.index()]
}

/// Whether the property belongs at the head of a game.
pub(crate) fn is_header(id: Id) -> bool {
    of(id).is_some_and(|spec| matches!(spec.role, Role::Root | Role::GameInfo))
}

static TABLE: [Option<Spec>; Id::COUNT] = {
    use {Role as R, ValueType as F};
    let rows: &[(&[&str], Role, ValueType, u8, u8)] = &[
        (&["B", "W"], R::Move, F::Move, 1, 4),
        (&["KO", "DO", "IT"], R::Move, F::Empty, 3, 4),
        (&["BM", "TE"], R::Move, F::Double, 1, 4),
        (&["MN", "OB", "OW"], R::Move, F::Number, 3, 4),
        (&["BL", "WL"], R::Move, F::Real, 1, 4),
        (&["AB", "AW", "AE"], R::Setup, F::Points, 1, 4),
        (&["PL"], R::Setup, F::Color, 1, 4),
        (&["FF", "GM"], R::Root, F::Number, 1, 4),
        (&["ST"], R::Root, F::Number, 4, 4),
        (&["SZ"], R::Root, F::Size, 1, 4),
        (&["CA"], R::Root, F::SimpleText, 4, 4),
        (&["AP"], R::Root, F::Program, 4, 4),
        (&["PB", "PW", "BR", "WR", "EV", "RO", "PC", "GN"], R::GameInfo, F::SimpleText, 1, 4),
        (&["DT", "RE", "SO", "US"], R::GameInfo, F::SimpleText, 1, 4),
        (&["BT", "WT", "RU", "ON", "AN", "CP"], R::GameInfo, F::SimpleText, 3, 4),
        (&["OT"], R::GameInfo, F::SimpleText, 4, 4),
        (&["GC"], R::GameInfo, F::Text, 1, 4),
        (&["HA"], R::GameInfo, F::Number, 1, 4),
        (&["KM", "TM"], R::GameInfo, F::Real, 1, 4),
        // Ours: see `record::private`.
        (&["XA", "XD", "XH", "XO", "XR", "XS"], R::Anywhere, F::Opaque, 1, 4),
        (&["C"], R::Anywhere, F::Text, 1, 4),
        (&["N"], R::Anywhere, F::SimpleText, 1, 4),
        (&["V"], R::Anywhere, F::Real, 1, 4),
        (&["GB", "GW"], R::Anywhere, F::Double, 1, 4),
        (&["DM", "UC", "HO"], R::Anywhere, F::Double, 3, 4),
        (&["SL"], R::Anywhere, F::Points, 1, 4),
        (&["CR", "MA", "TR"], R::Anywhere, F::Points, 3, 4),
        (&["SQ"], R::Anywhere, F::Points, 4, 4),
        (&["LB"], R::Anywhere, F::Labels, 3, 4),
        (&["AR", "LN"], R::Anywhere, F::Lines, 4, 4),
        (&["TB", "TW", "VW"], R::Anywhere, F::PointsOrNone, 1, 4),
        (&["DD"], R::Anywhere, F::PointsOrNone, 4, 4),
        (&["FG"], R::Anywhere, F::Figure, 1, 4),
        (&["PM"], R::Anywhere, F::Number, 4, 4),
        (&["L", "M"], R::Anywhere, F::Points, 1, 2),
        (&["EL", "EX"], R::Anywhere, F::Opaque, 1, 2),
        (&["BS", "WS", "CH", "RG", "SC"], R::Anywhere, F::Opaque, 1, 3),
        (&["ID", "LT", "OM", "OP", "OV", "SE", "SI", "TC"], R::Anywhere, F::Opaque, 3, 3),
    ];
    let mut table = [None; Id::COUNT];
    let mut row = 0;
    while row < rows.len() {
        let (names, role, value_type, since, until) = rows[row];
        let mut name = 0;
        while name < names.len() {
            table[Id::of(names[name]).index()] = Some(Spec { role, value_type, since, until });
            name += 1;
        }
        row += 1;
    }
    table
};
