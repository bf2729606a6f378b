//! The analysis that other programs leave in a record.

use std::sync::LazyLock;

use regex_lite::Regex;

use crate::sgf::{GameTree, Id, Rewritten, escape};

/// What Lizzie, LizzieYzy and KaTrain store, which names points and sides in ways of its own.
const OPAQUE: [&str; 6] = ["LZ", "LZ2", "LZOP", "LZOP2", "DZ", "KT"];
/// Sabaki's win rate and lead, and the version of KaTrain's analysis.
const FIGURES: [&str; 3] = ["SBKV", "SBKS", "KTV"];

/// KaTrain parts the sections of a comment with the first, and ends its own with the second.
const KATRAIN: [&str; 2] = ["\u{3164}\u{3164}", "\u{3164}\u{200B}"];

/// The whole lines that Lizzie, analyze-sgf and KataGo's self-play put into comments.
static GENERATED: LazyLock<Regex> = LazyLock::new(|| {
    let lines = [
        r"(Black|White)('s winrate)?: [0-9.-]+% ?(\([0-9.+-]+%\))? *\n\([^()\n]*/ ?[0-9.]+[kmKM]? playouts\)",
        r"\* (Win rate|Score lead|Win rate drop|Score drop|Visits): ([BW] )?⇣?-?[0-9.]+%?",
        r"([01]\.[0-9]+ ){3}-?[0-9]+\.[0-9]+ v=[0-9]+( [a-zA-Z]+=[^ \n]+)*",
    ];
    Regex::new(&format!("(?m)^({}) *(\n|$)", lines.join("|"))).expect("the pattern is valid")
});

/// What a person wrote in a comment, if a program wrote some of it.
fn own_words(comment: &str) -> Option<String> {
    let sections = comment.split(KATRAIN[0]).filter(|section| !section.contains(KATRAIN[1]));
    let rest = Vec::from_iter(sections).join(KATRAIN[0]);
    let rest = GENERATED.replace_all(&rest, "");
    (rest != comment).then(|| rest.trim().to_owned())
}

impl GameTree {
    /// Whether this property holds analysis that no longer fits a game once that is turned.
    pub(crate) fn is_opaque_analysis(name: &str) -> bool {
        OPAQUE.contains(&name)
    }

    /// Takes out our own review, and the figures and comments of Sabaki, Lizzie, KaTrain,
    /// analyze-sgf and KataGo. Their marks and variations stay, as nothing tells those from a person's.
    pub fn remove_analysis(&mut self) {
        self.remove_review();
        // Other text could not be written back as it was.
        let is_utf8 = self.view().charset().is_utf8() && self.view().has_sure_text();
        self.rewrite_all(
            |color, point| (color, point),
            |property| {
                let name = property.name();
                if OPAQUE.contains(&&*name) || FIGURES.contains(&&*name) {
                    return Some(Rewritten::default());
                }
                let is_plain =
                    property.value_count() == 1 && (is_utf8 || property.raw().is_ascii());
                let rest =
                    (property.id() == Id::C && is_plain).then(|| own_words(&property.text()))??;
                Some((name.into(), Vec::from_iter((!rest.is_empty()).then(|| escape(&rest)))))
            },
        );
    }
}
