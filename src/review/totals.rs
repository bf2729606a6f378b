//! How well a player played: in one game, and over many.

use serde::Serialize;

use crate::collection::totals::groups::{self, Grouping, Groups, Total};
use crate::go::{Color, Points};
use crate::record::review::{Grade, Review, ReviewedMove};
use crate::sgf::Id;
use crate::{Absorb, Error, Game};

/// The worst moves that a game's row names for each player.
const WORST_OF_A_GAME: usize = 3;

crate::totals! {
    /// The judged moves of one side of some games.
    #[derive(Clone)]
    pub(crate) struct Tally {
        pub games: u64,
        /// In the opening, the middle game and the endgame.
        moves: [u64; 3],
        hundredths_lost: [u64; 3],
        best_moves: u64,
        doubtful: u64,
        mistakes: u64,
    }
}

/// How well a player played. A mean is `None` where there was no move to judge.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Performance {
    /// Those that were judged.
    pub moves: u64,
    /// For each of them.
    pub mean_points_lost: Option<Points>,
    /// The same for the first 50 moves of a game on 19x19. Other boards go by their area.
    pub opening: Option<Points>,
    /// The same up to move 150.
    pub middle_game: Option<Points>,
    /// The same for the rest.
    pub endgame: Option<Points>,
    /// How often the move was the engine's.
    pub best_move_percent: Option<Points>,
    /// The moves that lost two points or more, but less than four.
    pub doubtful: u64,
    /// Those that lost more.
    pub mistakes: u64,
}

/// A move of a review as a row, with its points by their names.
#[derive(Clone, Debug, Default, Serialize)]
pub struct MoveReport {
    #[serde(rename = "move")]
    number: Option<u32>,
    color: Option<&'static str>,
    point: Option<&'static str>,
    best: Option<&'static str>,
    lead: Option<Points>,
    win_rate: Option<Points>,
    points_lost: Option<Points>,
    grade: Option<&'static str>,
    line: Vec<&'static str>,
}

/// One player's part in a reviewed game, as a row.
#[derive(Clone, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct PlayerReport {
    color: Option<&'static str>,
    /// As the record has it.
    pub player: Option<String>,
    /// The figures.
    #[serde(flatten)]
    pub performance: Performance,
    worst: Vec<MoveReport>,
    /// Of the game, whoever played it.
    pub deciding_move: Option<u32>,
    net: Option<String>,
    visits: Option<u32>,
}

impl Tally {
    fn of(review: &Review, player: Color) -> Tally {
        let mut tally = Tally { games: 1, ..Tally::default() };
        for played in review.moves.iter().filter(|played| played.color == player) {
            let Some(lost) = played.points_lost else { continue };
            tally.moves[review.phase(played)] += 1;
            tally.hundredths_lost[review.phase(played)] += lost.hundredths().max(0) as u64;
            tally.best_moves += u64::from(played.is_best());
            tally.doubtful += u64::from(played.grade() == Some(Grade::Doubtful));
            tally.mistakes += u64::from(played.grade() >= Some(Grade::Mistake));
        }
        tally
    }

    pub fn performance(&self) -> Performance {
        let mean = |sum: u64, count: u64| {
            (sum + count / 2).checked_div(count).map(|mean| Points::from_hundredths(mean as i32))
        };
        let [opening, middle_game, endgame] =
            [0, 1, 2].map(|phase| mean(self.hundredths_lost[phase], self.moves[phase]));
        let moves = self.moves.iter().sum();
        Performance {
            moves,
            mean_points_lost: mean(self.hundredths_lost.iter().sum(), moves),
            opening,
            middle_game,
            endgame,
            best_move_percent: mean(10_000 * self.best_moves, moves),
            doubtful: self.doubtful,
            mistakes: self.mistakes,
        }
    }
}

impl Total for Tally {
    fn games(&self) -> u64 {
        self.games
    }

    fn absorb(&mut self, more: &Tally) {
        Absorb::absorb(self, more.clone());
    }
}

impl Review {
    /// The moves of the player whose games were asked for, or else all.
    pub fn moves_of(&self, game: &Game<'_>) -> impl Iterator<Item = &ReviewedMove> {
        let sides = Vec::from_iter(game.sides());
        self.moves.iter().filter(move |played| sides.contains(&played.color))
    }

    /// One of its moves as a row.
    pub fn move_report(&self, played: &ReviewedMove) -> MoveReport {
        let line = Vec::from_iter(played.line.iter().map(|&point| self.name(point)));
        MoveReport {
            number: Some(played.number),
            color: Some(played.color.letter()),
            point: Some(self.name(played.point)),
            best: line.first().copied(),
            lead: played.after.map(|after| after.lead),
            win_rate: played.after.map(|after| after.win_rate),
            points_lost: played.points_lost,
            grade: played.grade().map(Grade::name),
            line,
        }
    }

    /// How one side played in `game`, which this is the review of.
    pub fn player_report(&self, game: &Game<'_>, player: Color) -> PlayerReport {
        let record = game.record().ok();
        let name = record.as_ref().and_then(|it| it.info_text([Id::PB, Id::PW][player as usize]));
        let worst = self.worst(player).into_iter().take(WORST_OF_A_GAME);
        PlayerReport {
            color: Some(player.letter()),
            player: name.map(String::from),
            performance: Tally::of(self, player).performance(),
            worst: worst.map(|played| self.move_report(played)).collect(),
            deciding_move: self.deciding_move().map(|played| played.number),
            net: Some(self.net.clone()),
            visits: Some(self.visits),
        }
    }
}

/// How well some games were played, in all and in groups. Where a collection was asked for one
/// player's games, only that player's moves count.
#[derive(Default)]
pub struct Performances {
    pub(crate) whole: Tally,
    pub(crate) groups: Groups<Tally>,
}

impl Performances {
    /// Adds a game to the whole, and to its groups.
    pub fn add(&mut self, game: &Game<'_>, review: &Review, by: &Grouping) -> Result<(), Error> {
        let tally = |is_wanted: &dyn Fn(Color) -> bool| {
            let mut sum = Tally::default();
            let sides = game.sides().filter(|&side| is_wanted(side));
            sides.for_each(|side| Absorb::absorb(&mut sum, Tally::of(review, side)));
            Tally { games: sum.games.min(1), ..sum }
        };
        Absorb::absorb(&mut self.whole, tally(&|_| true));
        for (key, colors) in game.with_facts(&by.preferences, |facts| groups::keys(by, facts))? {
            let group = tally(&|side| colors[side] || !groups::is_by_player(by));
            if group.games > 0 {
                self.groups.add(key, &group);
            }
        }
        Ok(())
    }

    /// Over all the games.
    pub fn whole(&self) -> Performance {
        self.whole.performance()
    }
}

impl Absorb for Performances {
    fn absorb(&mut self, more: Performances) {
        Absorb::absorb(&mut self.whole, more.whole);
        self.groups.absorb(more.groups);
    }
}
