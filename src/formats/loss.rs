//! What a conversion could not carry over.

use std::collections::BTreeSet;

/// What a conversion could not carry over.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[allow(missing_docs, reason = "`describe` says it")]
pub enum Loss {
    Variations,
    Annotations,
    OutsideText,
    LineBreaks,
    DamagedTextKept,
    DamagedTextReplaced,
    GuessedCharset,
    SetupAsMoves,
    Rectangle,
    LargeBoard,
    Rules,
    Komi,
    Handicap,
    Result,
    PrivatePoints,
    Analysis,
    Prisoners,
    /// The line is cut before this move.
    IllegalMove(u32),
    /// The line is cut after this move.
    LateSetup(u32),
}

pub(crate) type Losses = BTreeSet<Loss>;

impl Loss {
    /// Whether the game itself came out changed, so that it should be named.
    pub fn is_grave(self) -> bool {
        matches!(self, Loss::IllegalMove(_) | Loss::LateSetup(_) | Loss::Komi | Loss::Result)
    }

    /// In a phrase.
    pub fn describe(self) -> String {
        match self {
            Loss::Variations => "variations left out",
            Loss::Annotations => "comments, markup or game information left out",
            Loss::OutsideText => "text outside the game left out",
            Loss::LineBreaks => "line breaks in text turned into spaces",
            Loss::DamagedTextKept => "bytes that are not UTF-8 kept",
            Loss::DamagedTextReplaced => "damaged characters replaced",
            Loss::GuessedCharset => "text kept as its bytes, in a charset that is not known",
            Loss::SetupAsMoves => "setup stones written as moves",
            Loss::Rectangle => "a rectangular board, which only KataGo's GTP takes",
            Loss::LargeBoard => "a board over 19 lines, which standard builds of KataGo refuse",
            Loss::Rules => "the nearest rules that KataGo has",
            Loss::Komi => "komi rounded to one that KataGo takes",
            Loss::Handicap => "HA left out, as the stones are now White's",
            Loss::Result => "RE is not understood, so its winner is not swapped",
            Loss::PrivatePoints => "points in private properties not turned",
            Loss::Analysis => "stored analysis left out, as it no longer fits the game",
            Loss::Prisoners => "prisoners that a setup cannot hold",
            Loss::IllegalMove(number) => {
                return format!("cut before move {number}, which an engine would refuse");
            }
            Loss::LateSetup(number) => {
                return format!("cut after move {number}, where stones are added or removed");
            }
        }
        .to_owned()
    }
}
