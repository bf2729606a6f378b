//! Replays a record, and settles who is to say which stones are dead and whether it is finished.

use std::num::NonZeroU32;
use std::sync::Arc;

use super::advice::Adviser;
use super::count::Ending;
use super::following::goes_by_parity;
use super::judgment::{DeadFrom, Finishing, Judgment};
use super::named::NamedStones;
use crate::Error;
use crate::analysis::{self, Depth, Request, Scene};
use crate::go::{BentFour, Color, Counting, Point, Position, Referee, Rules};
use crate::record::{Basis, Outcome, Record, Terms, walk};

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
    pub named: NamedStones,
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
    /// Only the margins are wanted of that, and not a board that gives them.
    pub wants_margins: bool,
}

impl Options {
    pub fn counts(&self, record: &Record<'_>) -> bool {
        self.count_all
            || !self.named.is_empty()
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
        walk::play_main_line(record, played_under, &mut self.referee);
        let moves = self.referee.moves();
        if options.move_number.is_some_and(|wanted| wanted > moves) {
            return Err(Error::NoSuchMove { wanted: last_move, moves });
        }
        let is_last_position = last_move >= moves;
        let mut to_play = record.player_after(record.tree.main_line());
        if !is_last_position {
            let nodes = record.up_to_move(record.tree.main_line().collect(), last_move);
            walk::play_until(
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
        let named = options.named.on(position)?;
        let (dead_from, listed) =
            match (&named.dead, marks.filter(|_| !options.ignore_marks), &mut self.engine) {
                (Some(dead), ..) => (DeadFrom::Given, Some(dead.clone())),
                (_, Some(marks), _) => {
                    let under_enemy = marks
                        .into_iter()
                        .filter(|&(at, owner)| position[at] == Some(owner.opponent()));
                    (DeadFrom::Marks, Some(under_enemy.map(|mark| mark.0).collect()))
                }
                (.., Some(engine)) => (DeadFrom::Engine, Some(engine.dead_stones(position)?)),
                _ if is_played_out => (DeadFrom::Analysis, Some(analysis::surely_dead(position))),
                _ => (DeadFrom::Analysis, None),
            };
        let known = listed.map(|stones| named.amend(position, &stones));
        // People overlook stones, and some engines list none whatever the board.
        let unlisted = match (dead_from, &known) {
            (DeadFrom::Given | DeadFrom::Engine, Some(known)) => named.left_out_of(known, &scene),
            _ => Vec::new(),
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
        let recorded = record.counted_margin().filter(|_| options.from_result && is_last_position);
        let request = Request {
            is_hasty: options.wants_margins
                && named.also_dead.is_empty()
                && recorded.is_some_and(|margin| goes_by_parity(margin, played, &sets)),
            alive: &named.alive,
            finish: finished_under().next().is_some(),
            by_area: finished_under().any(|rules| rules.values_every_move()),
            effort: options.effort.map_or(1, u32::from),
            ..Request::default()
        };
        let found = (known.is_none() && !named.also_dead.is_empty())
            .then(|| analysis::study(&scene, request));
        let known = known.or(found.as_ref().map(|found| named.amend(position, &found.dead)));
        let request = Request { dead: known.as_deref(), ..request };
        let mut study = (request.finish || known.is_none() || found.is_some())
            .then(|| analysis::study(&scene, request));
        if let Some((found, study)) = found.zip(study.as_mut()) {
            named.carry_doubts(found, study);
        }
        // White's passes while Black places a handicap are no passes of the game.
        let (placed, passes) = record.handicap_moves();
        let tally = self.referee.tally_from(if passes > 0 { placed + passes } else { 0 });
        let dead =
            known.as_ref().or(study.as_ref().map(|study| &study.dead)).cloned().unwrap_or_default();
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
            missing_komi: None,
        };
        study.into_iter().for_each(|study| judgment.adopt(study, None));
        let is_wanted = recorded.is_none()
            && judgment.study.is_some()
            && (options.ask_always || judgment.is_worth_asking());
        if let Some(adviser) =
            self.adviser.as_deref().filter(|adviser| is_wanted && adviser.knows(position.size()))
        {
            judgment.consult(adviser, &mut self.referee, &scene, request)?;
        }
        let lacks_komi = record.lacks_komi()
            && played.komi_basis == Basis::Assumed
            && played.komi.fraction() == 0;
        let unexplained = record.counted_margin().filter(|_| lacks_komi);
        judgment.missing_komi = unexplained.map(|margin| judgment.stand_in_komi(margin, played));
        if options.from_result {
            judgment.follow(recorded, played, &scene, request);
        }
        Ok(judgment)
    }
}

/// Any position as it stands, with the dead stones that the analysis finds.
pub(crate) fn as_it_stands(record: &Record<'_>, referee: &Referee, to_play: Color) -> Ending {
    let scene = scene(referee, to_play);
    let dead = analysis::study(&scene, Request::default()).dead;
    Ending { dead, ..Ending::of(scene.position, referee.tally(), record.handicap_or_one()) }
}

pub(crate) fn depth_under(rules: &Rules) -> Depth {
    Depth { attacker_can_wait: rules.bent_four == BentFour::Dead, ..Depth::USUAL }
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
