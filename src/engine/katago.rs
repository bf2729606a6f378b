//! Asks KataGo's analysis engine for its opinion of a position. All workers share one process, and
//! their queries are in flight together.

use std::collections::{HashMap, HashSet};
use std::io::Write;
use std::path::PathBuf;
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender, channel};
use std::sync::{Arc, Mutex};
use std::thread;
use std::time::{Duration, Instant};

use serde::Deserialize;
use serde_json::{Value, json};

use super::process::{EngineCommand, Failure, Line, Process, locked};
use crate::Error;
use crate::go::{Color, Grid, Point, Size};
use crate::score::{Adviser, Consultation, Opinion};

/// The usual builds of KataGo take no larger board.
const LARGEST_SIDE: u8 = 19;
const LARGEST_KOMI: i32 = 150;
/// The different warnings that are passed on in one run.
const MOST_WARNINGS: usize = 10;

/// How KataGo is started. It is taken from the `PATH`.
#[derive(Clone)]
pub struct KataGoSettings {
    /// The net.
    pub model: PathBuf,
    /// For its analysis engine. Without one, a count takes one evaluation a game.
    pub config: Option<PathBuf>,
    /// How long it may go without answering anything. Tuning does not count.
    pub timeout: Duration,
    /// Tells the user of something that is no failure.
    pub notify: fn(&str),
}

/// KataGo's analysis engine, running. Threads may share it.
pub struct KataGo {
    command: EngineCommand,
    process: Mutex<Process>,
    exchange: Arc<Mutex<Exchange>>,
}

struct Exchange {
    asked: u64,
    /// By the query's id.
    waiting: HashMap<String, Waiting>,
    /// `None` while it is starting.
    last_answer: Option<Instant>,
    has_stopped: bool,
    /// What went wrong with it, so that no later game waits in vain.
    failure: Option<Failure>,
}

/// A query that is not fully answered.
struct Waiting {
    answers: Sender<Result<Value, Failure>>,
    left: usize,
    /// The visits so far, by the turn that is being searched.
    visits: HashMap<u64, u64>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Answer {
    root_info: RootInfo,
    ownership: Vec<f32>,
    /// For each point and then the pass; negative where a move is illegal.
    policy: Vec<f32>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct RootInfo {
    score_lead: f32,
}

/// One evaluation of the net unless a query asks for more, and always of the board as it is given.
fn own_configuration() -> String {
    let (batch, cores) =
        (KataGo::QUERIES_IN_FLIGHT, thread::available_parallelism().map_or(1, usize::from));
    format!(
        "numAnalysisThreads = {batch}\nnumSearchThreads = 1\nnnMaxBatchSize = {batch}\nnumEigenThreadsPerModel = {cores}\n\
         maxVisits = 1\nnnRandomize = false\nnnCacheSizePowerOfTwo = 16\nnnMutexPoolSizePowerOfTwo = 12\n"
    )
}

impl KataGo {
    /// Enough to fill a GPU's batches.
    pub const QUERIES_IN_FLIGHT: usize = 32;
    /// Where a user gets the program, and a net.
    pub const SOURCES: [&str; 2] = [
        "KataGo is at https://github.com/lightvector/KataGo/releases, and is conda-forge's package `katago`",
        "its nets are at https://katagotraining.org/networks/",
    ];

    /// Returns once it has loaded its net, so that a batch need not fail for every game.
    pub fn start(settings: &KataGoSettings) -> Result<KataGo, Error> {
        let mut command = EngineCommand {
            program: "katago".to_owned(),
            arguments: Vec::new(),
            timeout: settings.timeout,
            notify: settings.notify,
        };
        let written = tempfile::NamedTempFile::new()
            .and_then(|mut file| file.write_all(own_configuration().as_bytes()).map(|()| file));
        let written = written.map_err(|error| {
            command.error(Failure::Other(format!("cannot be given a configuration: {error}")))
        })?;
        let config = settings.config.as_deref().unwrap_or(written.path());
        command.arguments = vec![
            "analysis".into(),
            "-model".into(),
            (&settings.model).into(),
            "-config".into(),
            config.into(),
        ];
        let (process, lines) = Process::start(&command).map_err(|failure| {
            let (error, source) = (command.error(failure), KataGo::SOURCES[0]);
            Error::Engine(format!("{error}; it is looked for on the PATH. {source}"))
        })?;
        let exchange = Exchange {
            asked: 0,
            waiting: HashMap::new(),
            last_answer: None,
            has_stopped: false,
            failure: None,
        };
        let exchange = Arc::new(Mutex::new(exchange));
        let (shared, same_command) = (Arc::clone(&exchange), command.clone());
        thread::spawn(move || hand_out(lines, &shared, &same_command));
        let katago = KataGo { command, process: Mutex::new(process), exchange };
        katago.ask(json!({"action": "query_version"}), 1, |_| Some(()))?;
        Ok(katago)
    }

    /// Shows `take` each of so many answers. It returns `None` for one that lacks what was asked.
    pub(crate) fn ask(
        &self,
        mut query: Value,
        count: usize,
        mut take: impl FnMut(Value) -> Option<()>,
    ) -> Result<(), Error> {
        let ((sender, answers), since) = (channel(), Instant::now());
        let mut exchange = locked(&self.exchange);
        if let Some(failure) = &exchange.failure {
            return Err(self.command.error(failure.clone()));
        }
        exchange.asked += 1;
        let id = exchange.asked.to_string();
        if let Some(keys) = query.as_object_mut() {
            keys.shift_remove("id");
            keys.insert("id".to_owned(), id.as_str().into());
        }
        let waiting = Waiting { answers: sender, left: count, visits: HashMap::new() };
        // With no one to answer, dropping the sender ends the wait below.
        let waiting = Some((id, waiting)).filter(|_| !exchange.has_stopped);
        exchange.waiting.extend(waiting);
        drop(exchange);
        locked(&self.process).send(format!("{query}\n"));
        let unsound = || {
            Failure::Refusal(
                "gives an answer without a lead, or one that does not fit the board".to_owned(),
            )
        };
        (0..count)
            .try_for_each(|_| take(self.next_answer(&answers, since)?).ok_or_else(unsound))
            .map_err(|failure| self.command.error(failure))
    }

    fn next_answer(
        &self,
        answers: &Receiver<Result<Value, Failure>>,
        since: Instant,
    ) -> Result<Value, Failure> {
        let failure = loop {
            let left = self.deadline(since).saturating_duration_since(Instant::now());
            match answers.recv_timeout(left) {
                Ok(answer) => return answer,
                Err(RecvTimeoutError::Timeout) if left.is_zero() => {
                    break Failure::Late("did not answer in time".to_owned());
                }
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => {
                    break locked(&self.process).last_words("us");
                }
            }
        };
        Err(locked(&self.exchange).failure.get_or_insert(failure).clone())
    }

    /// For a query that was sent at `asked`. An engine that answers others is not stuck.
    fn deadline(&self, asked: Instant) -> Instant {
        let last_answer = locked(&self.exchange).last_answer;
        if let Some(last_answer) = last_answer {
            return asked.max(last_answer) + self.command.timeout;
        }
        let process = locked(&self.process);
        let usual = process.last_progress() + self.command.timeout;
        process.end_of_tuning().map_or(usual, |end| end.max(usual))
    }
}

/// The words of an error or a warning, with the field of the query that it is about.
fn complaint(reply: &Value, kind: &str) -> Option<String> {
    let field = reply["field"].as_str().map(|field| format!(" (in `{field}`)"));
    Some(reply[kind].as_str()?.to_owned() + &field.unwrap_or_default())
}

/// Gives each answer to the worker that waits for it.
fn hand_out(lines: Receiver<Line>, exchange: &Mutex<Exchange>, command: &EngineCommand) {
    let mut warnings = HashSet::new();
    for line in lines {
        let reply = match line.map(|line| serde_json::from_str::<Value>(&line)) {
            Ok(Ok(reply)) => reply,
            // A wrapper or a driver may print a banner.
            Ok(Err(_)) => continue,
            Err(failure) => {
                locked(exchange).failure = Some(failure);
                break;
            }
        };
        // The answer still follows a warning.
        if let Some(warning) = complaint(&reply, "warning") {
            if warnings.len() < MOST_WARNINGS && warnings.insert(warning.clone()) {
                (command.notify)(&command.sentence(&format!("warns: {warning}")));
            }
            continue;
        }
        let refusal = complaint(&reply, "error")
            .map(|error| Failure::Refusal(format!("refuses the position: {error}")));
        let mut exchange = locked(exchange);
        match (reply["id"].as_str(), refusal) {
            (Some(id), refusal) => {
                let Some(waiting) = exchange.waiting.get_mut(id) else { continue };
                if reply["isDuringSearch"] == true {
                    // A search that gains no visits is as stuck as one that is silent.
                    let [turn, visits] = [&reply["turnNumber"], &reply["rootInfo"]["visits"]]
                        .map(|number| number.as_u64().unwrap_or(0));
                    if waiting.visits.insert(turn, visits) == Some(visits) {
                        continue;
                    }
                } else {
                    waiting.left = if refusal.is_some() { 0 } else { waiting.left - 1 };
                    let done = (waiting.left == 0).then(|| id.to_owned());
                    let _ = waiting.answers.send(refusal.map_or(Ok(reply), Err));
                    done.and_then(|id| exchange.waiting.remove(&id));
                }
                exchange.last_answer = Some(Instant::now());
            }
            // An error without an id may be about any query, and that one will get no answer.
            (None, Some(refusal)) => {
                for (_, waiting) in exchange.waiting.drain() {
                    let _ = waiting.answers.send(Err(refusal.clone()));
                }
            }
            _ => {}
        }
    }
    let mut exchange = locked(exchange);
    exchange.has_stopped = true;
    exchange.waiting.clear();
}

fn query(Consultation { position, first, moves, komi }: &Consultation) -> Value {
    let size = position.size();
    let pair = |color: Color, point: Point| [color.letter(), size.vertex_name(point)];
    let stones = size.points().filter_map(|point| Some(pair(position[point]?, point)));
    let players = [*first, first.opponent()].into_iter().cycle();
    json!({
        "initialStones": stones.collect::<Vec<_>>(),
        "initialPlayer": first.letter(),
        "moves": players.zip(moves).map(|(color, &point)| pair(color, point)).collect::<Vec<_>>(),
        "rules": "japanese",
        "komi": komi.clamp(&-LARGEST_KOMI, &LARGEST_KOMI),
        "boardXSize": size.width(),
        "boardYSize": size.height(),
        "includeOwnership": true,
        "includePolicy": true,
        "overrideSettings": {"reportAnalysisWinratesAs": "BLACK"},
    })
}

fn opinion(answer: Value, size: Size, komi: i32) -> Option<Opinion> {
    let Answer { root_info, ownership, policy } = serde_json::from_value(answer).ok()?;
    let index =
        |point: Point| usize::from(point.y()) * usize::from(size.width()) + usize::from(point.x());
    (ownership.len() == size.area()
        && policy.len() > size.area()
        && root_info.score_lead.abs() < 10_000.0)
        .then(|| {
            let mut moves: Vec<_> =
                size.points().map(|point| (point, policy[index(point)])).collect();
            moves.sort_by(|a, b| b.1.total_cmp(&a.1));
            let lead =
                root_info.score_lead + (komi.clamp(-LARGEST_KOMI, LARGEST_KOMI) - komi) as f32;
            Opinion { lead, ownership: Grid::from_fn(size, |point| ownership[index(point)]), moves }
        })
}

impl Adviser for KataGo {
    fn knows(&self, size: Size) -> bool {
        [size.width(), size.height()].iter().all(|side| (2..=LARGEST_SIDE).contains(side))
    }

    fn opinion(&self, consultation: &Consultation) -> Result<Opinion, Error> {
        let mut found = None;
        self.ask(query(consultation), 1, |answer| {
            found = opinion(answer, consultation.position.size(), consultation.komi);
            found.as_ref().map(drop)
        })?;
        found.ok_or(Error::Internal)
    }
}
