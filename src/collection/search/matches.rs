//! Finds a position or a shape in games.

use std::borrow::Cow;
use std::ops::RangeInclusive;

use serde::ser::SerializeStruct;
use serde::{Serialize, Serializer};

use super::pattern::{Pattern, PatternError};
use super::{Likeness, Matcher, Scope, Spot};
use crate::Error;
use crate::go::{Color, Point, Referee, Symmetry};
use crate::record::moment::Moment;
use crate::record::{Game, Outcome, Winner};
use crate::render::figures::Look;
use crate::render::region::Region;
use crate::render::{Inherited, Mark, Shape};
use crate::sgf::{Id, Tree};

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

/// Where a pattern appears in a game.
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
    /// The first line that has it; 0 is the main line.
    pub variation: u32,
    /// In a [local](Search::local) search, whether other moves came before `next`.
    pub elsewhere_first: bool,
    /// Whether another match stands for the same shape on the same points, as when a ko remakes it.
    pub remade: bool,
    corner_name: &'static str,
    pub(super) answer: Next,
}

impl Serialize for Match {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut row = serializer.serialize_struct("Match", 8)?;
        row.serialize_field("move", &self.move_number)?;
        row.serialize_field("orientation", &self.orientation)?;
        row.serialize_field("swapped", &self.swapped)?;
        row.serialize_field("corner", self.corner_name)?;
        row.serialize_field("next", &self.next)?;
        row.serialize_field("variation", &self.variation)?;
        row.serialize_field("elsewhere_first", &self.elsewhere_first)?;
        row.serialize_field("remade", &self.remade)?;
        row.end()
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
    scope: Scope,
    matcher: Matcher,
    referee: Referee,
}

impl Clone for Search {
    fn clone(&self) -> Search {
        let (pattern, matcher) = (self.pattern.clone(), self.matcher.clone());
        let (likeness, scope) = (self.likeness, self.scope.clone());
        Search { pattern, matcher, likeness, scope, referee: Referee::default() }
    }
}

impl Search {
    /// Matches in any orientation, with the colours as they are unless the pattern is a joseki. It
    /// fails if the pattern would match everywhere.
    pub fn new(pattern: Pattern) -> Result<Search, PatternError> {
        pattern.insist_on_a_stone()?;
        let likeness = Likeness { turns: true, swaps: pattern.is_joseki };
        Ok(Search {
            matcher: Matcher::new(&pattern, likeness),
            pattern,
            likeness,
            scope: Scope::default(),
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

    /// Also searches the variations.
    pub fn with_variations(mut self) -> Search {
        self.scope.variations = true;
        self
    }

    /// Only where it is this player's turn, in the pattern's colours.
    pub fn with_to_play(mut self, player: Color) -> Search {
        self.scope.to_play = Some(player);
        self
    }

    /// Only where the pattern appears at one of these moves.
    pub fn during(mut self, moves: RangeInclusive<u32>) -> Search {
        self.scope.moves = moves;
        self
    }

    /// Takes as `next` the next move inside the pattern's area, however much later it comes.
    pub fn local(mut self) -> Search {
        self.scope.is_local = true;
        self
    }

    /// Says which part of the board is searched for, and in which colours.
    pub fn describe(&self) -> String {
        let Pattern { cells, edges, frame: (size, _), .. } = &self.pattern;
        let (last_x, last_y) = (cells.size().width() - 1, cells.size().height() - 1);
        let name = |x, y| size.vertex_name(self.pattern.framed(Point::new(x, y)));
        let lines = format!("{}:{}", name(0, last_y), name(last_x, 0));
        let is_corner = edges[0] != edges[2] && edges[1] != edges[3];
        let what = match () {
            () if *edges == [true; 4] => "the whole board".to_owned(),
            () if *size == cells.size() => "a shape".to_owned(),
            () if is_corner && self.likeness.turns => format!("{lines} in any corner"),
            () => format!("the part {lines}"),
        };
        what + if self.likeness.swaps { ", for either player" } else { "" }
    }

    /// Whether the pattern was taken for a joseki because its moves lie in one corner.
    pub fn is_for_joseki(&self) -> bool {
        self.pattern.is_joseki
    }

    /// A pattern that stays on the board is found once, when it appears. There are at most 1,000.
    pub fn matches(&mut self, game: &Game<'_>) -> Result<Vec<Match>, Error> {
        Ok(self.find(game)?.map(|found| found.matches).unwrap_or_default())
    }

    /// The matches with the facts of their game, if there are any.
    pub fn find(&mut self, game: &Game<'_>) -> Result<Option<Occurrences>, Error> {
        let record = game.record()?;
        let hits = self.matcher.hits(&record, &self.scope, &mut self.referee);
        if hits.is_empty() {
            return Ok(None);
        }
        let mut moves: Vec<u32> = hits.iter().map(|hit| hit.number).collect();
        moves.dedup();
        let matches = hits.iter().map(|hit| Match {
            move_number: hit.number,
            orientation: hit.symmetry,
            swapped: hit.swaps,
            corner: hit.corner,
            next: move_name(hit.next, &self.pattern),
            variation: hit.variation,
            elsewhere_first: hit.elsewhere_first,
            remade: hit.is_remade,
            corner_name: record.size.vertex_name(hit.corner),
            answer: hit.next,
        });
        let [black, white] = [Id::PB, Id::PW].map(|id| record.info_text(id).map(Cow::into_owned));
        Ok(Some(Occurrences {
            moves,
            matches: matches.collect(),
            result: record.outcome(),
            black,
            white,
            date: record.date_text().map(Cow::into_owned),
            winner: record.winner(),
            year: record.date().and_then(|date| date.first()).map(|date| date.year),
        }))
    }
}

/// The matches in one game.
#[derive(Default, Serialize)]
pub struct Occurrences {
    /// The numbers of the moves after which it stands.
    pub moves: Vec<u32>,
    /// Each with its orientation and its next move.
    pub matches: Vec<Match>,
    /// As recorded.
    pub result: Option<Outcome>,
    /// Black's name.
    pub black: Option<String>,
    /// White's name.
    pub white: Option<String>,
    /// As recorded.
    pub date: Option<String>,
    #[serde(skip)]
    pub(crate) winner: Option<Winner>,
    #[serde(skip)]
    pub(crate) year: Option<u32>,
}

fn move_name(next: Next, pattern: &Pattern) -> Option<String> {
    let (color, spot) = next?;
    let place = match spot {
        Spot::At(point) => pattern.frame.0.vertex_name(pattern.framed(point)),
        Spot::Elsewhere => "elsewhere",
        Spot::Pass => "pass",
    };
    Some([color.letter(), " ", place].concat())
}
