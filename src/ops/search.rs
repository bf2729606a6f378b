//! Finds a position or a shape in games.

use serde::{Serialize, Serializer};

use super::Moment;
use crate::Error;
use crate::board::{Color, Point, Symmetry};
use crate::diagram::figures::Look;
use crate::diagram::region::Region;
use crate::diagram::{Inherited, Mark, Shape};
use crate::game::Game;
use crate::query::pattern::{Pattern, PatternError};
use crate::query::search::{Likeness, Matcher, Spot};
use crate::record::{Outcome, Winner};
use crate::rules::Referee;
use crate::sgf::Tree;

impl Game<'_> {
    /// The position at a moment, as a pattern. It is the whole board unless `region`, or else `VW`,
    /// makes it a part of one. Points marked with `MA` are wildcards.
    pub fn pattern(&self, moment: Moment, region: Option<&Region>) -> Result<Pattern, Error> {
        let (record, mut referee) = (self.record()?, Referee::default());
        let nodes = moment.reach(&record, &mut referee)?;
        let view = region.unwrap_or(&Region::Whole).on(&record)?;
        let look =
            Look { view, heeds_view: region.is_none(), with_markup: true, with_comments: false };
        let last = nodes.last().copied().unwrap_or(Tree::ROOT);
        let figure = look.position(&record, last, Inherited::along(&record, &nodes), &referee);
        let wildcards = figure.marks.points_where(|mark| *mark == Some(Mark::Shape(Shape::Cross)));
        Ok(Pattern::of_position(&figure.stones, figure.view, &wildcards.collect::<Vec<_>>()))
    }
}

/// The move after a match, in the pattern's colours and orientation.
pub(crate) type Next = Option<(Color, Spot)>;

/// Where a pattern appears in a main line.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Match {
    /// The move after which it stands; 0 is the start.
    pub move_number: u32,
    /// What turns the pattern to lie as it does in the game.
    pub orientation: Symmetry,
    /// Whether its colours are exchanged.
    pub swapped: bool,
    /// Its top left, on the game's board.
    pub corner: Point,
    /// The next move as on the pattern, as in `B C3`, `W elsewhere` and `B pass`.
    pub next: Option<String>,
    corner_name: &'static str,
    pub(super) answer: Next,
}

impl Serialize for Match {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Match { move_number, orientation, swapped, corner_name, next, .. } = self;
        let row = serde_json::json!({
            "move": move_number, "orientation": orientation, "swapped": swapped, "corner": corner_name, "next": next,
        });
        row.serialize(serializer)
    }
}

/// Looks for one pattern in game after game.
///
/// ```
/// let game = sgfkit::games(b"(;SZ[9];B[ee];W[ef];B[cc])").next().unwrap()?;
/// let mut search = sgfkit::Search::new("XO".parse()?)?;
/// assert_eq!(search.matches(&game)?[0].move_number, 2);
/// assert!(search.as_it_lies().matches(&game)?.is_empty());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[must_use]
pub struct Search {
    pub(crate) pattern: Pattern,
    likeness: Likeness,
    matcher: Matcher,
    referee: Referee,
}

impl Clone for Search {
    fn clone(&self) -> Search {
        let (pattern, matcher) = (self.pattern.clone(), self.matcher.clone());
        Search { pattern, matcher, likeness: self.likeness, referee: Referee::default() }
    }
}

impl Search {
    /// Matches in any orientation, with the colours as they are. It fails if the pattern would
    /// match everywhere.
    pub fn new(pattern: Pattern) -> Result<Search, PatternError> {
        pattern.insist_on_a_stone()?;
        let likeness = Likeness { turns: true, swaps: false };
        Ok(Search {
            matcher: Matcher::new(&pattern, likeness),
            pattern,
            likeness,
            referee: Referee::default(),
        })
    }

    fn allowing(self, likeness: Likeness) -> Search {
        Search { matcher: Matcher::new(&self.pattern, likeness), likeness, ..self }
    }

    /// Does not turn or mirror the pattern.
    pub fn as_it_lies(self) -> Search {
        let likeness = Likeness { turns: false, ..self.likeness };
        self.allowing(likeness)
    }

    /// Also matches with the colours exchanged.
    pub fn in_both_colors(self) -> Search {
        let likeness = Likeness { swaps: true, ..self.likeness };
        self.allowing(likeness)
    }

    /// A pattern that stays on the board is found once, when it appears. There are at most 1,000.
    pub fn matches(&mut self, game: &Game<'_>) -> Result<Vec<Match>, Error> {
        Ok(self.find(game)?.map(|found| found.matches).unwrap_or_default())
    }

    pub(crate) fn find(&mut self, game: &Game<'_>) -> Result<Option<Found>, Error> {
        let record = game.record()?;
        let hits = self.matcher.hits(&record, &mut self.referee);
        let mut moves: Vec<u32> = hits.iter().map(|hit| hit.number).collect();
        moves.dedup();
        let matches = hits.iter().map(|hit| Match {
            move_number: hit.number,
            orientation: hit.symmetry,
            swapped: hit.swaps,
            corner: hit.corner,
            next: move_name(hit.next, &self.pattern),
            corner_name: record.size.vertex_name(hit.corner),
            answer: hit.next,
        });
        let found = || Found {
            moves,
            matches: matches.collect(),
            result: record.outcome(),
            winner: record.winner(),
        };
        Ok((!hits.is_empty()).then(found))
    }
}

/// The matches in one game.
#[derive(Default, Serialize)]
#[cfg_attr(not(feature = "cli"), allow(dead_code))]
pub(crate) struct Found {
    pub moves: Vec<u32>,
    pub matches: Vec<Match>,
    result: Option<Outcome>,
    #[serde(skip)]
    pub winner: Option<Winner>,
}

fn move_name(next: Next, pattern: &Pattern) -> Option<String> {
    let (color, spot) = next?;
    let place = match spot {
        Spot::At(point) => pattern.frame.0.vertex_name(pattern.framed(point)),
        Spot::Elsewhere => "elsewhere",
        Spot::Pass => "pass",
    };
    Some(format!("{} {place}", color.letter()))
}
