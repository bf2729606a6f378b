//! Settles how a game ended, once for all the rule sets that will count it.

use std::num::NonZeroU32;

use serde::Serialize;

use crate::Error;
use crate::board::{Color, Point, Position};
use crate::count::{Count, Ending};
use crate::life::{self, Reading, Request, Scene, Study};
use crate::record::{Outcome, Record, Terms};
use crate::replay;
use crate::rules::{BentFour, Counting, LongCycle, Referee, Rules};

/// The last moves that may tell who wins a ko.
const RECENT_MOVES: usize = 12;

/// Whether the remaining neutral and forced moves are played before a count.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Finish {
    /// If the record stops without a pass, or a game ended by territory is counted by area.
    #[default]
    Auto,
    /// Even after two passes.
    Always,
    /// The board is counted as it stands.
    Never,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Options {
    /// Points of dead chains, as the user wrote them.
    pub dead: Option<Vec<String>>,
    /// Points of groups that live, likewise.
    pub alive: Vec<String>,
    /// Count the position after this move.
    pub move_number: Option<u32>,
    pub effort: Option<NonZeroU32>,
    pub ignore_marks: bool,
    pub finish: Finish,
    /// Count even a game that was resigned, or lost on time or by forfeit.
    pub count_all: bool,
}

impl Options {
    pub fn counts(&self, record: &Record<'_>) -> bool {
        self.count_all
            || self.dead.is_some()
            || !self.alive.is_empty()
            || self.move_number.is_some()
            || !record.outcome().is_some_and(Outcome::is_early_win)
    }
}

/// Who said which stones are dead.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum DeadFrom {
    Given,
    Marks,
    Engine,
    Analysis,
}

/// Another program's opinion. How it is reached is no business of this layer.
pub(crate) trait Engine: Send {
    fn dead_stones(&mut self, position: &Position) -> Result<Vec<Point>, Error>;
}

pub(crate) struct Judgment {
    /// Where the record stops.
    pub stood: Ending,
    pub dead_from: DeadFrom,
    /// Absent where the dead stones were known and no move was wanted.
    pub(super) study: Option<Study>,
    /// What our own analysis finds dead, where an engine has listed nothing.
    pub(super) unlisted: Vec<Point>,
    /// The points of the long cycle that the game ends in, if it does.
    pub(super) cycle: Vec<Point>,
    /// What the record says of this position, and so nothing for an earlier one.
    pub recorded: Option<Outcome>,
    pub is_last_position: bool,
    finished: Option<Ending>,
    finishing: Finishing,
}

/// The rule sets for which a game is finished before the count.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Finishing {
    None,
    /// The players left neutral points open, as they were worth nothing to them.
    AreaRules,
    All,
}

impl Finishing {
    fn applies_to(self, rules: &Rules) -> bool {
        self == Finishing::All || (self == Finishing::AreaRules && rules.counting == Counting::Area)
    }
}

impl Judgment {
    /// Whether these rules give the game no result.
    pub fn is_void(&self, rules: &Rules) -> bool {
        rules.long_cycle != LongCycle::PlayOn
            && (self.recorded == Some(Outcome::Void) || !self.cycle.is_empty())
    }

    /// The ending after the finishing moves, if this rule set wants any.
    pub fn finished(&self, rules: &Rules) -> Option<&Ending> {
        self.finished.as_ref().filter(|_| self.finishing.applies_to(rules))
    }

    pub fn ending(&self, rules: &Rules) -> &Ending {
        self.finished(rules).unwrap_or(&self.stood)
    }

    /// `None` is a pass.
    pub fn added_moves(&self, rules: &Rules) -> &[(Color, Option<Point>)] {
        self.finished(rules).and(self.study.as_ref()).map_or(&[], |study| &study.moves)
    }
}

/// A worker's tools.
#[derive(Default)]
pub(crate) struct Counter {
    pub referee: Referee,
    pub engine: Option<Box<dyn Engine>>,
}

impl Counter {
    /// `played_under` is the rule set that the players used; `sets` will count the game.
    pub fn judge<'r>(
        &mut self,
        record: &Record<'_>,
        played_under: &Rules,
        sets: impl IntoIterator<Item = &'r Rules>,
        options: &Options,
    ) -> Result<Judgment, Error> {
        // The stones fall the same way under every rule set, but the phases of the game do not.
        let last_move = options.move_number.unwrap_or(u32::MAX);
        replay::play_main_line(record, played_under, &mut self.referee);
        let moves = self.referee.moves();
        if options.move_number.is_some_and(|wanted| wanted > moves) {
            return Err(Error::NoSuchMove { wanted: last_move, moves });
        }
        let is_last_position = last_move >= moves;
        let mut to_play = record.player_after(record.tree.main_line());
        if !is_last_position {
            let nodes = record.up_to_move(record.tree.main_line().collect(), last_move);
            replay::play_until(
                record,
                played_under,
                &mut self.referee,
                nodes.iter().copied(),
                last_move,
            );
            to_play = record.player_after(nodes.into_iter());
        }
        let mut scene = scene(&self.referee, to_play);
        let marks = record.territory_marks().filter(|_| is_last_position);
        scene.passed |= marks.is_some();
        let position = &scene.position;
        let sets: Vec<&Rules> = sets.into_iter().collect();
        let is_played_out =
            sets.iter().all(|rules| !rules.friendly_pass) && self.referee.has_ended();
        let (dead_from, named) =
            match (&options.dead, marks.filter(|_| !options.ignore_marks), &mut self.engine) {
                (Some(names), ..) => (DeadFrom::Given, Some(stones_named(position, names)?)),
                (_, Some(marks), _) => {
                    let under_enemy = marks
                        .into_iter()
                        .filter(|&(at, owner)| position[at] == Some(owner.opponent()));
                    (DeadFrom::Marks, Some(under_enemy.map(|mark| mark.0).collect()))
                }
                (.., Some(engine)) => (DeadFrom::Engine, Some(engine.dead_stones(position)?)),
                _ if is_played_out => (DeadFrom::Analysis, Some(life::surely_dead(position))),
                _ => (DeadFrom::Analysis, None),
            };
        let alive = whole_chains(position, &stones_named(position, &options.alive)?);
        let mut known = named.map(|stones| whole_chains(position, &stones));
        known.iter_mut().for_each(|dead| dead.retain(|stone| !alive.contains(stone)));
        // Some engines answer with an empty list whatever the board.
        let unlisted = match dead_from == DeadFrom::Engine && known == Some(Vec::new()) {
            true => life::study(&scene, Request::default()).dead,
            false => Vec::new(),
        };
        let finishing = match options.finish {
            Finish::Never => Finishing::None,
            Finish::Auto if is_played_out => Finishing::None,
            Finish::Auto if scene.passed && played_under.counting == Counting::Area => {
                Finishing::None
            }
            Finish::Auto if scene.passed => Finishing::AreaRules,
            Finish::Auto | Finish::Always => Finishing::All,
        };
        let finish = sets.into_iter().any(|rules| finishing.applies_to(rules));
        let effort = options.effort.map_or(1, u32::from);
        let request =
            Request { dead: known.as_deref(), alive: &alive, finish, effort, ..Request::default() };
        let study = (finish || known.is_none()).then(|| life::study(&scene, request));
        // White's passes while Black places a handicap are no passes of the game.
        let (placed, passes) = record.handicap_moves();
        let stood = Ending {
            dead: known
                .or_else(|| study.as_ref().map(|study| study.dead.clone()))
                .unwrap_or_default(),
            claims: study
                .iter()
                .filter(|_| finishing == Finishing::All)
                .flat_map(|study| study.claims.clone())
                .collect(),
            tally: self.referee.tally_from(if passes > 0 { placed + passes } else { 0 }),
            taken_late: Default::default(),
            handicap: record.handicap_or_one(),
            position: scene.position,
        };
        let with_moves = study.as_ref().filter(|study| !study.moves.is_empty());
        let finished =
            with_moves.map(|study| stood.continued(&study.moves, study.dead_after.clone()));
        let (cycle, recorded) =
            (self.referee.closing_cycle(), record.outcome().filter(|_| is_last_position));
        Ok(Judgment {
            stood,
            dead_from,
            study,
            unlisted,
            cycle,
            recorded,
            is_last_position,
            finished,
            finishing,
        })
    }
}

/// The count of any position as it stands, with the dead stones that the analysis finds.
pub(crate) fn count_as_it_stands(
    record: &Record<'_>,
    terms: &Terms<'_>,
    referee: &Referee,
    to_play: Color,
) -> Count {
    let scene = scene(referee, to_play);
    let dead = life::study(&scene, Request::default()).dead;
    let ending = Ending {
        position: scene.position,
        dead,
        claims: Vec::new(),
        tally: referee.tally(),
        taken_late: Default::default(),
        handicap: record.handicap_or_one(),
    };
    Count::of(&ending, &terms.rules, terms.komi)
}

pub(crate) fn reading_under(rules: &Rules) -> Reading {
    Reading { attacker_can_wait: rules.bent_four == BentFour::Dead, ..Reading::USUAL }
}

pub(crate) fn scene(referee: &Referee, to_play: Color) -> Scene {
    let numbers = (1..=referee.moves()).rev().take(RECENT_MOVES);
    Scene {
        position: referee.board().position(),
        to_play,
        ko: referee.ko_point(),
        recent: numbers.filter_map(|number| Some(referee.stone_of_move(number)?.1)).collect(),
        passed: referee.tally().closing_passes > 0,
    }
}

fn stones_named(position: &Position, names: &[String]) -> Result<Vec<Point>, Error> {
    let stone = |name: &String| match position.size().point(name) {
        Some(point) if position[point].is_some() => Ok(point),
        Some(_) => Err(Error::NoStone(name.clone())),
        None => Err(Error::NoSuchPoint(name.clone(), position.size())),
    };
    names.iter().map(stone).collect()
}

/// A chain lives or dies as one, so naming one stone of it is enough.
fn whole_chains(position: &Position, stones: &[Point]) -> Vec<Point> {
    let chains = Color::BOTH.into_iter().flat_map(|color| position.chains(color));
    let mut dead: Vec<Point> =
        chains.filter(|chain| chain.iter().any(|p| stones.contains(p))).flatten().collect();
    dead.sort_unstable();
    dead
}
