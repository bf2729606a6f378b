//! Turns the main line of one game into arrays.

use std::ops::ControlFlow;

use super::{Array, Arrays};
use crate::Error;
use crate::go::{Color, Point, Points, Referee, Rules, Ruling, Size, Trace, Violation};
use crate::record::walk::{self, Observer, Step};
use crate::record::{Basis, Game, Preferences, Rank, Record, Terms, Winner};
use crate::score::{Confidence, Counter, Options, Score};
use crate::sgf::Id;

/// The boards of one game.
const MOST_BYTES: usize = 64 << 20;

/// Makes [`Arrays`] of game after game: the board before each move, the move, and the game's facts.
/// See [`Batcher`](super::Batcher) for an example.
#[derive(Default)]
#[must_use]
pub struct Encoder {
    pub(crate) preferences: Preferences,
    frame: Option<Size>,
    has_legal_moves: bool,
    has_ownership: bool,
    dans_are_professional: Option<bool>,
    referee: Referee,
}

impl Clone for Encoder {
    fn clone(&self) -> Encoder {
        let Encoder { frame, has_legal_moves, has_ownership, dans_are_professional, .. } = *self;
        Encoder {
            preferences: self.preferences.clone(),
            frame,
            has_legal_moves,
            has_ownership,
            dans_are_professional,
            ..Encoder::default()
        }
    }
}

/// Stops at a move that no player could make. A repeated position is left to the players.
struct FirstIllegal(Option<u32>);

impl Observer for FirstIllegal {
    const HEARS_EVERY_MOVE: bool = false;

    fn after_move(&mut self, step: &Step, referee: &Referee) -> ControlFlow<()> {
        if matches!(step.ruling, Ruling::Illegal(violation) if !matches!(violation, Violation::Superko { .. }))
        {
            self.0 = Some(referee.moves());
            return ControlFlow::Break(());
        }
        ControlFlow::Continue(())
    }
}

fn sign(stone: Option<Color>) -> u8 {
    stone.map_or(0, Color::sign) as u8
}

fn array(name: &'static str, dtype: &'static str, row_shape: &[usize], bytes: Vec<u8>) -> Array {
    Array { name, dtype, row_shape: row_shape.to_vec(), bytes }
}

/// Where a game's board lies in the arrays: at their top left.
#[derive(Clone, Copy)]
struct Frame(Size);

impl Frame {
    fn index(self, point: Point) -> usize {
        usize::from(point.y()) * usize::from(self.0.width()) + usize::from(point.x())
    }

    fn shape(self) -> [usize; 2] {
        [self.0.height().into(), self.0.width().into()]
    }
}

impl Encoder {
    /// With each record's own rules and board.
    pub fn new() -> Encoder {
        Encoder::default()
    }

    /// Judges and counts by these rules, whatever a record says.
    pub fn rules(mut self, rules: Rules) -> Encoder {
        self.preferences.rules = Some(rules);
        self
    }

    /// Judges and counts on these terms, in place of any rules that were given before.
    pub fn preferences(self, preferences: Preferences) -> Encoder {
        Encoder { preferences, ..self }
    }

    /// Puts every board at the top left of one of this size, so that sizes can be mixed.
    pub fn padded_to(self, size: Size) -> Encoder {
        Encoder { frame: Some(size), ..self }
    }

    /// Adds `legal`.
    pub fn with_legal_moves(self) -> Encoder {
        Encoder { has_legal_moves: true, ..self }
    }

    /// Adds `ownership` and `ownership_confidence`, for which each game is counted. A game that
    /// was not played to the end has no owners, and both are 0.
    pub fn with_ownership(self) -> Encoder {
        Encoder { has_ownership: true, ..self }
    }

    /// Says whose a rank such as `9d` is, where the record does not: a professional's or an amateur's.
    pub fn dans_are_professional(self, are_professional: bool) -> Encoder {
        Encoder { dans_are_professional: Some(are_professional), ..self }
    }

    /// A row for each move of the main line, up to the first that is illegal.
    pub fn encode(&mut self, game: &Game<'_>) -> Result<Arrays, Error> {
        let record = game.record()?;
        let (terms, found) = (self.preferences.terms(&record).into_owned(), record.size);
        let frame = Frame(self.frame.unwrap_or(found));
        if found.width() > frame.0.width() || found.height() > frame.0.height() {
            return Err(Error::OtherBoard { found, wanted: frame.0 });
        }
        let mut illegal = FirstIllegal(None);
        if walk::play(
            &record,
            &terms.rules,
            &mut self.referee,
            record.tree.main_line(),
            &mut illegal,
        )
        .is_break()
        {
            self.referee.undo();
        }
        let positions = self.referee.moves() as usize;
        if positions * frame.0.area() > MOST_BYTES {
            return Err(Error::TooLarge(format!(
                "its boards come to more than the limit of {} MiB",
                MOST_BYTES >> 20
            )));
        }
        let (mut arrays, mut facts) =
            (moves(&self.referee, frame), facts(&record, &terms, self.dans_are_professional));
        if self.has_legal_moves {
            arrays.push(legal_moves(&self.referee, frame, &terms.rules));
        }
        if self.has_ownership {
            let (options, mut counter) = (Options::default(), Counter::default());
            let score = (illegal.0.is_none() && options.counts(&record))
                .then(|| Score::of(&record, &terms, &self.preferences, &options, &mut counter))
                .transpose()?
                .filter(|score| score.confidence != Confidence::Unfinished);
            let owner = |point| sign(score.as_ref().and_then(|score| score.owner(point)));
            let owners = frame.0.points().map(owner).collect();
            // Only a game without owners has 0.
            let chance = score.map_or(0.0, |score| score.chance().max(0.01) as f32);
            facts.push(array("ownership", "|i1", &frame.shape(), owners));
            facts.push(array("ownership_confidence", "<f4", &[], chance.to_le_bytes().into()));
        }
        arrays.extend(
            facts.into_iter().map(|fact| Array { bytes: fact.bytes.repeat(positions), ..fact }),
        );
        let sources = vec![(0, game.path().to_owned(), game.number())];
        Ok(Arrays { size: frame.0, positions, arrays, sources, cut_at: illegal.0 })
    }
}

/// The point of a ko that this turn took, with the board after it.
fn ko_taken(trace: Trace<'_>, size: Size, stone_at: impl Fn(Point) -> u8) -> Option<Point> {
    let (color, played) = trace.played().filter(|_| trace.quiet_stone().is_none())?;
    let mut captured = trace.changes().skip(1).map(|change| change.0);
    let (taken, played) = (captured.next().filter(|_| captured.next().is_none())?, played?);
    let mut others = size.neighbors(played).filter(|&next| next != taken);
    (taken != played && others.all(|next| stone_at(next) == sign(Some(color.opponent()))))
        .then_some(taken)
}

fn moves(game: &Referee, frame: Frame) -> Vec<Array> {
    let (positions, area) = (game.moves() as usize, frame.0.area());
    let [mut boards, mut players, mut moves, mut numbers, mut kos] =
        [area, 1, 2, 4, 2].map(|bytes| Vec::with_capacity(positions * bytes));
    let (mut board, mut ko) = (vec![0; area], None);
    for trace in game.trail(0) {
        if let Some((color, point)) = trace.played() {
            boards.extend_from_slice(&board);
            players.push(sign(Some(color)));
            moves.extend((point.map_or(area, |point| frame.index(point)) as i16).to_le_bytes());
            numbers.extend(trace.moves().to_le_bytes());
            let banned = ko.filter(|&(taker, _)| taker != color);
            kos.extend(banned.map_or(-1, |(_, point)| frame.index(point) as i16).to_le_bytes());
        }
        trace.changes().for_each(|(point, stone)| board[frame.index(point)] = sign(stone));
        let taken = ko_taken(trace, game.board().size(), |point| board[frame.index(point)]);
        ko = trace.played().map(|played| played.0).zip(taken);
    }
    vec![
        array("board", "|i1", &frame.shape(), boards),
        array("to_play", "|i1", &[], players),
        array("move", "<i2", &[], moves),
        array("move_number", "<i4", &[], numbers),
        array("ko", "<i2", &[], kos),
    ]
}

fn legal_moves(game: &Referee, frame: Frame, rules: &Rules) -> Array {
    let mut referee = Referee::default();
    let (size, width, mut bytes) = (game.board().size(), frame.0.area() + 1, Vec::new());
    referee.start(size, rules);
    for trace in game.trail(1) {
        if let Some((color, _)) = trace.played() {
            let row = bytes.len();
            bytes.resize(row + width, 0);
            size.points().for_each(|point| {
                bytes[row + frame.index(point)] = referee.is_legal(color, point).into()
            });
            bytes[row + width - 1] = rules.passes.into();
        }
        referee.repeat(trace);
    }
    array("legal", "|b1", &[width], bytes)
}

/// One row of each array that is the same throughout a game.
fn facts(
    record: &Record<'_>,
    terms: &Terms<'_>,
    dans_are_professional: Option<bool>,
) -> Vec<Array> {
    let byte = |name, value: i64| array(name, "|i1", &[], vec![value as u8]);
    let points = |name, points: Option<Points>| {
        let value = points.map_or(f32::NAN, |points| points.hundredths() as f32 / 100.0);
        array(name, "<f4", &[], value.to_le_bytes().into())
    };
    let [black, white] = [Id::BR, Id::WR].map(|id| {
        let rank = record.info_text(id).and_then(|text| Rank::read(&text));
        let is_professional = record.has_professional_rank(id).or(rank.and(dans_are_professional));
        let number = match rank {
            None => 0,
            Some(Rank::Kyu(kyu)) => -i64::from(kyu.min(99)),
            Some(Rank::Dan(dan) | Rank::Professional(dan)) => {
                i64::from(dan.min(10)) + 10 * i64::from(is_professional == Some(true))
            }
        };
        [number, is_professional.map_or(0, |is_so| if is_so { 1 } else { -1 })]
    });
    let rules = Arrays::RULES.iter().position(|name| *name == terms.rules.name());
    let has_komi = terms.komi_basis != Basis::Assumed || terms.komi != Points::ZERO;
    vec![
        array("game", "<i4", &[], vec![0; 4]),
        byte("winner", record.winner().and_then(Winner::color).map_or(0, Color::sign).into()),
        points("margin", record.counted_margin()),
        points("komi", has_komi.then_some(terms.komi)),
        array("komi_assumed", "|b1", &[], vec![(terms.komi_basis == Basis::Assumed).into()]),
        byte("black_rank", black[0]),
        byte("white_rank", white[0]),
        byte("rules", rules.map_or(-1, |index| index as i64)),
        array("rules_assumed", "|b1", &[], vec![(terms.rules_basis == Basis::Assumed).into()]),
        byte("width", record.size.width().into()),
        byte("height", record.size.height().into()),
        byte("black_professional", black[1]),
        byte("white_professional", white[1]),
    ]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_game_that_was_played_to_the_end_has_owners() {
        let walls = "SZ[7]AB[da:dg]AW[ea:eg]";
        for (text, has_owners) in [
            (format!("(;{walls};B[];W[])"), true),
            (format!("(;{walls}RE[W+R];B[aa])"), false),
            (format!("(;{walls};B[aa];W[aa];B[];W[])"), false),
            ("(;RE[B+3];B[pd];W[dd];B[pp];W[dp])".to_owned(), false),
        ] {
            let game = crate::games(text.as_bytes()).next().unwrap().unwrap();
            let arrays = Encoder::new().with_ownership().encode(&game).unwrap();
            let filled = arrays.iter().filter(|array| array.name().starts_with("ownership"));
            let filled: Vec<_> =
                filled.map(|array| array.bytes().iter().any(|&byte| byte != 0)).collect();
            assert_eq!(filled, [has_owners; 2], "{text}");
        }
    }
}
