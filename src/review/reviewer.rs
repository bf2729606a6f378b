//! Has KataGo go over a main line: first with few visits, and then with all of them around each move
//! that looks bad.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicI64, Ordering};

use serde::Deserialize;
use serde_json::{Value, json};

use crate::Error;
use crate::engine::katago::{KataGo, KataGoSettings};
use crate::formats::{Losses, katago};
use crate::go::{Color, Point, Points, Referee, Size};
use crate::record::review::{Evaluation, Review};
use crate::record::{Game, Preferences, Record};

/// The first pass has this fraction of the visits.
const FIRST_SHARE: u32 = 8;
const FEWEST_FIRST_VISITS: u32 = 4;
/// A move that seems to lose so many points, or percent of win rate, is looked at again. Both are
/// below what gives a move a name, so every move that is named has been confirmed.
const SUSPECT: [Points; 2] = [Points::from_hundredths(150), Points::whole(8)];
const LONGEST_LINE: usize = 10;
/// Another move is as good as the best if it is this near, on at least this share of its visits.
const NEAR: f64 = 0.7;
const LEAST_SHARE: f64 = 0.1;
/// The longest line that is reviewed, as every position of it waits in the engine's memory.
const MOST_MOVES: usize = 2000;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Answer {
    turn_number: usize,
    root_info: Root,
    #[serde(default)]
    move_infos: Vec<Candidate>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Root {
    score_lead: f64,
    winrate: f64,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Candidate {
    #[serde(rename = "move")]
    name: String,
    #[serde(default)]
    order: u32,
    #[serde(default)]
    visits: f64,
    score_lead: Option<f64>,
    #[serde(default)]
    pv: Vec<String>,
}

/// What the engine says of one position.
#[derive(Clone)]
struct Analysis {
    evaluation: Evaluation,
    line: Vec<Option<Point>>,
    also_good: Vec<Option<Point>>,
    visits: u32,
}

fn hundredths(figure: f64) -> Points {
    Points::from_hundredths((figure * 100.0).round() as i32)
}

impl Answer {
    fn read(mut self, size: Size, visits: u32) -> Option<Analysis> {
        let point = |name: &String| match name.eq_ignore_ascii_case("pass") {
            true => Some(None),
            false => size.point(name).map(Some),
        };
        let Root { score_lead, winrate } = self.root_info;
        if score_lead.abs() > 10_000.0 || !(0.0..=1.0).contains(&(winrate as f32)) {
            return None;
        }
        let evaluation =
            Evaluation { lead: hundredths(score_lead), win_rate: hundredths(100.0 * winrate) };
        self.move_infos.sort_by_key(|candidate| candidate.order);
        let Some((best, others)) = self.move_infos.split_first() else {
            return Some(Analysis { evaluation, line: Vec::new(), also_good: Vec::new(), visits });
        };
        let line = [&best.name].into_iter().chain(best.pv.iter().skip(1)).take(LONGEST_LINE);
        let is_near = |other: &&Candidate| {
            other.visits >= LEAST_SHARE * best.visits
                && other.score_lead.zip(best.score_lead).is_some_and(|(a, b)| (a - b).abs() <= NEAR)
        };
        let also_good = others.iter().filter(is_near).map(|other| point(&other.name));
        let (line, also_good) =
            (line.map(point).collect::<Option<_>>()?, also_good.collect::<Option<_>>()?);
        Some(Analysis { evaluation, line, also_good, visits })
    }
}

/// Reviews games with one KataGo, which starts with the first of them. Threads may share it, and
/// their positions are then in flight together.
///
/// ```no_run
/// use sgfkit::{Collection, KataGoSettings, Reviewer};
///
/// let timeout = std::time::Duration::from_secs(120);
/// let katago = KataGoSettings { model: "net.bin.gz".into(), config: None, timeout, notify: |_| () };
/// let reviewer = Reviewer::new(katago).visits(200);
/// for game in Collection::open("game.sgf").games() {
///     let game = game?;
///     let review = reviewer.review(&game)?;
///     println!("{:?}", review.deciding_move().map(|played| played.number));
///     std::fs::write("reviewed.sgf", game.with_review(&review)?)?;
/// }
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[must_use]
pub struct Reviewer {
    settings: KataGoSettings,
    katago: OnceLock<Result<KataGo, Error>>,
    visits: u32,
    preferences: Preferences,
    games_begun: AtomicI64,
    progress: Box<dyn Fn(u64) + Send + Sync>,
}

impl Reviewer {
    /// Those of a reviewer that is not told otherwise.
    pub const USUAL_VISITS: u32 = 200;
    /// So many games at a time keep a GPU busy, even while each has only a few moves to confirm.
    pub const GAMES_IN_FLIGHT: usize = 8;

    /// Under each record's own rules and komi.
    pub fn new(settings: KataGoSettings) -> Reviewer {
        let (katago, preferences, games_begun) = Default::default();
        let (visits, progress) = (Reviewer::USUAL_VISITS, Box::new(|_| ()));
        Reviewer { settings, katago, visits, preferences, games_begun, progress }
    }

    /// So many visits confirm a bad move. It takes two to name a better one, so those are the fewest.
    pub fn visits(self, visits: u32) -> Reviewer {
        Reviewer { visits: visits.max(2), ..self }
    }

    /// Goes by these rules and komi.
    pub fn preferences(self, preferences: Preferences) -> Reviewer {
        Reviewer { preferences, ..self }
    }

    /// Tells of each so many positions that are done. Those of a game add up to [`Reviewer::positions`].
    pub fn on_progress(self, tell: impl Fn(u64) + Send + Sync + 'static) -> Reviewer {
        Reviewer { progress: Box::new(tell), ..self }
    }

    /// How many positions a game has.
    pub fn positions(game: &Game<'_>) -> u64 {
        game.record().map_or(0, |record| record.main_line_moves().count() as u64 + 1)
    }

    /// With no opinion yet of any move.
    pub(crate) fn blank(&self, record: &Record<'_>) -> Review {
        let net = self.settings.model.file_name().unwrap_or_default().to_string_lossy();
        let terms = self.preferences.terms(record);
        Review::begin(record, (&net, self.visits), (terms.rules.name(), terms.komi))
    }

    /// Whether this is a review of the whole game, by the same net and visits and on the same terms.
    pub fn would_repeat(&self, game: &Game<'_>, review: &Review) -> bool {
        let Ok(record) = game.record() else { return false };
        let (own, terms) = (self.blank(&record), self.preferences.terms(&record));
        let asked = || katago::query(&record, &terms, &mut Referee::default(), &mut Losses::new());
        let reaches =
            |cut: u32| cut as usize > record.handicap_turns() as usize + asked().moves.len();
        (&own.net, own.visits, &own.rules, own.komi)
            == (&review.net, review.visits, &review.rules, review.komi)
            && review.fits(&record)
            && review.moves.len() == own.moves.len()
            && review.cut_at().is_none_or(reaches)
    }

    /// Asks the engine, whatever review the game already has.
    pub fn review(&self, game: &Game<'_>) -> Result<Review, Error> {
        let mut progress = Progress { tell: &self.progress, left: Reviewer::positions(game) };
        let record = game.record()?;
        let mut review = self.blank(&record);
        if review.moves.len() > MOST_MOVES {
            return Err(Error::TooLarge(format!("a review takes at most {MOST_MOVES} moves")));
        }
        let terms = self.preferences.terms(&record);
        let asked = katago::query(&record, &terms, &mut Referee::default(), &mut Losses::new());
        let mut query = json!(asked);
        // The earliest game goes first, so that a run which is stopped has finished games to keep.
        query["priority"] = (-self.games_begun.fetch_add(1, Ordering::Relaxed)).into();
        query["analysisPVLen"] = LONGEST_LINE.into();
        // A slow search must show that it is alive.
        query["reportDuringSearchEvery"] =
            (self.settings.timeout.as_secs_f64() / 4.0).clamp(0.1, 60.0).into();
        let first = (self.visits / FIRST_SHARE).max(FEWEST_FIRST_VISITS).min(self.visits);
        let placed = (record.handicap_turns() as usize).min(review.moves.len());
        let mut found = vec![None; asked.moves.len() + 1];
        let (mut turns, mut visits) = (Vec::from_iter(0..found.len()), first);
        while !turns.is_empty() {
            // Another pass may follow, so none but the only one may count all that is left.
            let mut share = if first == self.visits { progress.left } else { progress.left / 2 };
            share += if visits == first { 0 } else { share * 4 / 5 };
            self.analyse(query.clone(), (&turns, visits), review.size, &mut found, |waiting| {
                let step = share / waiting as u64;
                share -= step;
                progress.advance(step);
            })?;
            judge(&mut review, placed, &found);
            turns = suspects(&review, placed);
            turns.retain(|&turn| found[turn].as_ref().is_some_and(|it| it.visits < self.visits));
            visits = self.visits;
        }
        Ok(review)
    }

    /// `tell` hears before each answer how many are still to come.
    fn analyse(
        &self,
        mut query: Value,
        (turns, visits): (&[usize], u32),
        size: Size,
        found: &mut [Option<Analysis>],
        mut tell: impl FnMut(usize),
    ) -> Result<(), Error> {
        let katago = self.katago.get_or_init(|| KataGo::start(&self.settings));
        (query["analyzeTurns"], query["maxVisits"]) = (turns.into(), visits.into());
        let mut waiting = turns.to_vec();
        katago.as_ref().map_err(Error::clone)?.ask(query, turns.len(), |answer| {
            tell(waiting.len());
            let answer: Answer = serde_json::from_value(answer).ok()?;
            let turn = waiting.remove(waiting.binary_search(&answer.turn_number).ok()?);
            found[turn] = Some(answer.read(size, visits)?);
            Some(())
        })
    }
}

/// What is left of a game is counted when its review ends, however that ends.
struct Progress<'p> {
    tell: &'p (dyn Fn(u64) + Send + Sync),
    left: u64,
}

impl Progress<'_> {
    fn advance(&mut self, positions: u64) {
        self.left -= positions;
        (self.tell)(positions);
    }
}

impl Drop for Progress<'_> {
    fn drop(&mut self) {
        self.advance(self.left);
    }
}

/// `found` starts with the position after the `placed` turns of a handicap.
fn judge(review: &mut Review, placed: usize, found: &[Option<Analysis>]) {
    let start = found[0].as_ref().map(|start| start.evaluation);
    match placed.checked_sub(1) {
        Some(last) => review.moves[last].after = start,
        None => review.start = start,
    }
    let mut last_mover: Option<Color> = None;
    for (played, pair) in review.moves[placed..].iter_mut().zip(found.windows(2)) {
        let [Some(before), Some(after)] = pair else { continue };
        played.after = Some(after.evaluation);
        // The engine saw the position before a second move in a row with the other player to move.
        if last_mover.replace(played.color) == Some(played.color) || before.line.is_empty() {
            continue;
        }
        played.line.clone_from(&before.line);
        let [before_lead, after_lead] =
            [before, after].map(|it| it.evaluation.of(played.color).lead);
        // What the engine's own move seems to lose is the engine's own error.
        let lost = if played.is_best() { Points::ZERO } else { before_lead - after_lead };
        played.points_lost = Some(lost.max(Points::ZERO));
        let others = before.also_good.iter().filter(|&&other| other != played.point);
        played.also_good = others.copied().filter(|_| played.grade().is_some()).collect();
    }
}

/// The turns before and after each move that looks bad.
fn suspects(review: &Review, placed: usize) -> Vec<usize> {
    let moves = review.moves[placed..].iter().enumerate().filter(|(_, played)| {
        played.points_lost >= Some(SUSPECT[0]) || review.win_rate_lost(played) >= Some(SUSPECT[1])
    });
    let mut turns = Vec::from_iter(moves.flat_map(|(turn, _)| [turn, turn + 1]));
    turns.dedup();
    turns
}
