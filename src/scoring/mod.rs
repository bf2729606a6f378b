//! From a record to a result: replays the main line, settles which stones are dead, and counts.

pub(crate) mod ledger;
pub(crate) mod legality;

use serde::Serialize;

use crate::board::{Point, Position};
use crate::count::Ending;
use crate::record::{Preferences, Record};
use crate::replay;
use crate::rules::Referee;

#[derive(Clone, Debug, Default)]
pub(crate) struct Options {
    /// Points of dead chains, as the user wrote them.
    pub dead: Option<Vec<String>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Confidence {
    Settled,
    Doubtful,
}

/// Who said which stones are dead.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum DeadFrom {
    Given,
    Marks,
    Nobody,
}

#[derive(Debug, thiserror::Error)]
pub(crate) enum Error {
    #[error("--dead names `{0}`, which is not a point of this board")]
    NoSuchPoint(String),
    #[error("--dead names {0}, where there is no stone at the end of the game")]
    NoStone(String),
}

pub(crate) struct Judgment {
    pub ending: Ending,
    pub dead_from: DeadFrom,
    pub confidence: Confidence,
}

/// A worker's tools.
#[derive(Default)]
pub(crate) struct Scorer {
    pub referee: Referee,
}

impl Scorer {
    pub fn judge(
        &mut self,
        record: &Record<'_>,
        preferences: &Preferences,
        options: &Options,
    ) -> Result<Judgment, Error> {
        let referee = &mut self.referee;
        replay::play_main_line(record, &preferences.terms(record).rules, referee);
        let position = referee.board().position();
        let (dead_from, confidence, named) = match (&options.dead, record.territory_marks()) {
            (Some(names), _) => {
                (DeadFrom::Given, Confidence::Settled, stones_named(&position, names)?)
            }
            (None, Some(marks)) => {
                let under_enemy =
                    marks.into_iter().filter(|&(at, owner)| position[at] == Some(owner.opponent()));
                (DeadFrom::Marks, Confidence::Settled, under_enemy.map(|mark| mark.0).collect())
            }
            (None, None) => (DeadFrom::Nobody, Confidence::Doubtful, Vec::new()),
        };
        let dead = whole_chains(&position, &named);
        let ending = Ending { position, dead, tally: referee.tally(), handicap: record.handicap };
        Ok(Judgment { ending, dead_from, confidence })
    }
}

fn stones_named(position: &Position, names: &[String]) -> Result<Vec<Point>, Error> {
    let stone = |name: &String| match position.size().point(name) {
        Some(point) if position[point].is_some() => Ok(point),
        Some(_) => Err(Error::NoStone(name.clone())),
        None => Err(Error::NoSuchPoint(name.clone())),
    };
    names.iter().map(stone).collect()
}

/// A chain lives or dies as one, so naming one stone of it is enough.
fn whole_chains(position: &Position, stones: &[Point]) -> Vec<Point> {
    let chains = crate::board::Color::BOTH.into_iter().flat_map(|color| position.chains(color));
    let mut dead: Vec<Point> =
        chains.filter(|chain| chain.iter().any(|p| stones.contains(p))).flatten().collect();
    dead.sort_unstable();
    dead
}
