//! Asks KataGo's analysis engine for its opinion of a position. All workers share one process, and
//! their queries are in flight together.

use std::collections::HashMap;
use std::io::Write;
use std::path::PathBuf;
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender, channel};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

use serde::Deserialize;
use serde_json::{Value, json};

use super::process::{EngineCommand, IN_TIME, Process};
use crate::Error;
use crate::board::{Color, Grid, Point, Size};
use crate::scoring::{Adviser, Consultation, Opinion};

/// The usual builds of KataGo take no larger board.
const LARGEST_SIDE: u8 = 19;
const LARGEST_KOMI: i32 = 150;

pub(crate) struct KataGoSettings {
    pub model: PathBuf,
    pub config: Option<PathBuf>,
    /// How long it may go without answering anything, its start included.
    pub timeout: Duration,
}

pub(crate) struct KataGo {
    command: EngineCommand,
    process: Mutex<Process>,
    exchange: Arc<Mutex<Exchange>>,
}

struct Exchange {
    asked: u64,
    /// By the query's id.
    waiting: HashMap<String, Sender<Value>>,
    last_answer: Instant,
    has_stopped: bool,
    /// What went wrong with it, so that no later game waits in vain.
    failure: Option<String>,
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

fn locked<T>(shared: &Mutex<T>) -> MutexGuard<'_, T> {
    shared.lock().unwrap_or_else(PoisonError::into_inner)
}

/// One evaluation of the net for each query, always of the board as it is given.
fn own_configuration() -> String {
    let (batch, cores) =
        (KataGo::QUERIES_IN_FLIGHT, thread::available_parallelism().map_or(1, usize::from));
    format!(
        "numAnalysisThreads = {batch}\nnumSearchThreads = 1\nnnMaxBatchSize = {batch}\nnumEigenThreadsPerModel = {cores}\n\
         maxVisits = 1\nnnRandomize = false\nnnCacheSizePowerOfTwo = 12\nnnMutexPoolSizePowerOfTwo = 8\n"
    )
}

impl KataGo {
    /// Enough to fill a GPU's batches.
    pub const QUERIES_IN_FLIGHT: usize = 32;

    /// Returns once it has loaded its net, so that a batch need not fail for every game.
    pub fn start(settings: &KataGoSettings) -> Result<KataGo, Error> {
        let mut command = EngineCommand {
            program: "katago".to_owned(),
            arguments: Vec::new(),
            timeout: settings.timeout,
        };
        let written = tempfile::NamedTempFile::new()
            .and_then(|mut file| file.write_all(own_configuration().as_bytes()).map(|()| file));
        let written = written
            .map_err(|error| command.error(format!("cannot be given a configuration: {error}")))?;
        let config = settings.config.as_deref().unwrap_or(written.path());
        command.arguments = vec![
            "analysis".into(),
            "-model".into(),
            (&settings.model).into(),
            "-config".into(),
            config.into(),
        ];
        let (process, lines) = Process::start(&command)
            .map_err(|what| command.error(format!("{what}; it is looked for on the PATH")))?;
        let exchange = Exchange {
            asked: 0,
            waiting: HashMap::new(),
            last_answer: Instant::now(),
            has_stopped: false,
            failure: None,
        };
        let exchange = Arc::new(Mutex::new(exchange));
        let shared = Arc::clone(&exchange);
        thread::spawn(move || hand_out(lines, &shared));
        let katago = KataGo { command, process: Mutex::new(process), exchange };
        katago
            .ask(json!({"action": "query_version"}))
            .map_err(|what| katago.command.error(what))?;
        Ok(katago)
    }

    fn ask(&self, mut query: Value) -> Result<Value, String> {
        let ((sender, answer), since) = (channel(), Instant::now());
        let mut exchange = locked(&self.exchange);
        if let Some(failure) = &exchange.failure {
            return Err(failure.clone());
        }
        exchange.asked += 1;
        let id = exchange.asked.to_string();
        query["id"] = id.as_str().into();
        // With no one to answer, dropping the sender ends the wait below.
        let sender = (!exchange.has_stopped).then_some(sender);
        exchange.waiting.extend(sender.map(|sender| (id, sender)));
        drop(exchange);
        locked(&self.process).send(format!("{query}\n"));
        let failure = loop {
            let deadline = since.max(locked(&self.exchange).last_answer) + self.command.timeout;
            let Some(left) = deadline.checked_duration_since(Instant::now()) else {
                break format!("did not answer{IN_TIME}");
            };
            match answer.recv_timeout(left) {
                Ok(answer) => match answer["error"].as_str() {
                    Some(error) => return Err(format!("refuses the position: {error}")),
                    None => return Ok(answer),
                },
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => {
                    break locked(&self.process).last_words("us");
                }
            }
        };
        Err(locked(&self.exchange).failure.get_or_insert(failure).clone())
    }
}

/// Gives each answer to the worker that waits for it.
fn hand_out(lines: Receiver<String>, exchange: &Mutex<Exchange>) {
    for answer in lines.into_iter().filter_map(|line| serde_json::from_str::<Value>(&line).ok()) {
        let mut exchange = locked(exchange);
        let id = answer["id"].as_str().filter(|_| answer.get("warning").is_none());
        if let Some(waiting) = id.and_then(|id| exchange.waiting.remove(id)) {
            exchange.last_answer = Instant::now();
            let _ = waiting.send(answer);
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
        let read = |answer| {
            opinion(answer, consultation.position.size(), consultation.komi).ok_or_else(|| {
                "gives an answer without a lead, ownership and policy for the board".to_owned()
            })
        };
        self.ask(query(consultation)).and_then(read).map_err(|what| self.command.error(what))
    }
}
