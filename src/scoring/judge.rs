//! Replays a record, and settles who is to say which stones are dead and whether it is finished.

use std::num::NonZeroU32;
use std::sync::Arc;

use super::advice::Adviser;
use super::judgment::{DeadFrom, Finishing, Judgment};
use crate::Error;
use crate::board::{Color, Point, Position};
use crate::count::Ending;
use crate::life::{self, Reading, Request, Scene};
use crate::record::{Outcome, Record, Terms};
use crate::replay;
use crate::rules::{BentFour, Counting, Referee, Rules};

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
    /// Ask the adviser even about a count that is not in doubt.
    pub ask_always: bool,
    /// Let the recorded margin steer the count.
    pub from_result: bool,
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

/// Another program's opinion. How it is reached is no business of this layer.
pub(crate) trait Engine: Send {
    fn dead_stones(&mut self, position: &Position) -> Result<Vec<Point>, Error>;
}

/// A worker's tools.
#[derive(Default)]
pub(crate) struct Counter {
    pub referee: Referee,
    pub engine: Option<Box<dyn Engine>>,
    pub adviser: Option<Arc<dyn Adviser>>,
}

impl Counter {
    /// `played` has the terms that the players used; `sets` will count the game.
    pub fn judge<'r>(
        &mut self,
        record: &Record<'_>,
        played: &'r Terms<'_>,
        sets: impl IntoIterator<Item = &'r Rules>,
        options: &Options,
    ) -> Result<Judgment, Error> {
        let played_under = &*played.rules;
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
        let sets: Vec<&Rules> =
            sets.into_iter().chain(options.from_result.then_some(played_under)).collect();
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
        let finished_under = || sets.iter().filter(|rules| finishing.applies_to(rules));
        let request = Request {
            dead: known.as_deref(),
            alive: &alive,
            finish: finished_under().next().is_some(),
            by_area: finished_under().any(|rules| rules.values_every_move()),
            effort: options.effort.map_or(1, u32::from),
            ..Request::default()
        };
        let study =
            (request.finish || known.is_none()).then(|| life::surest_study(&scene, request));
        // White's passes while Black places a handicap are no passes of the game.
        let (placed, passes) = record.handicap_moves();
        let tally = self.referee.tally_from(if passes > 0 { placed + passes } else { 0 });
        let dead = known
            .as_ref()
            .or(study.as_ref().map(|(study, _)| &study.dead))
            .cloned()
            .unwrap_or_default();
        let mut judgment = Judgment {
            stood: Ending { dead, ..Ending::of(position.clone(), tally, record.handicap_or_one()) },
            dead_from,
            study: None,
            unlisted,
            cycle: self.referee.closing_cycle(),
            recorded: record.outcome().filter(|_| is_last_position),
            is_last_position,
            finishing,
            sequels: [None, None],
            advised: None,
            followed: None,
            lacks_komi: is_last_position && record.lacks_komi(),
        };
        let request = study.as_ref().map_or(request, |(_, request)| *request);
        study.into_iter().for_each(|(study, _)| judgment.adopt(study, None));
        let recorded = record.counted_margin().filter(|_| options.from_result && is_last_position);
        let is_wanted = recorded.is_none()
            && judgment.study.is_some()
            && (options.ask_always || judgment.is_worth_asking());
        if let Some(adviser) =
            self.adviser.as_deref().filter(|adviser| is_wanted && adviser.knows(position.size()))
        {
            judgment.consult(adviser, &mut self.referee, &scene, request)?;
        }
        if options.from_result {
            judgment.follow(recorded, played, &scene, request);
        }
        Ok(judgment)
    }
}

/// Any position as it stands, with the dead stones that the analysis finds.
#[cfg(feature = "cli")]
pub(crate) fn as_it_stands(record: &Record<'_>, referee: &Referee, to_play: Color) -> Ending {
    let scene = scene(referee, to_play);
    let dead = life::study(&scene, Request::default()).dead;
    Ending { dead, ..Ending::of(scene.position, referee.tally(), record.handicap_or_one()) }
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
