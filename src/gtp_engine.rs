//! Asks a GTP engine for the dead stones.

use std::io::{BufRead, BufReader, Read, Write};
use std::process::{Child, ChildStdin, Command, Stdio};
use std::sync::mpsc::{Receiver, RecvTimeoutError, sync_channel};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

use crate::board::{Point, Position};
use crate::{Error, scoring};

/// The most that one answer may hold.
const ANSWER_BYTES: usize = 1 << 16;
const IN_TIME: &str = " in time";

#[derive(Clone, Debug)]
pub(crate) struct EngineCommand {
    pub program: String,
    pub arguments: Vec<String>,
    /// For one game, the engine's start included.
    pub timeout: Duration,
}

/// An engine that is started when it is first asked. One that fails is stopped, so the next game
/// gets a fresh one.
pub(crate) struct GtpEngine {
    command: EngineCommand,
    running: Option<Process>,
}

struct Process {
    child: Child,
    input: ChildStdin,
    lines: Receiver<String>,
    /// The last line on its standard error.
    complaint: Arc<Mutex<String>>,
}

/// The process groups of the engines that are running. A wrapper script's children are in them.
static RUNNING: Mutex<Vec<u32>> = Mutex::new(Vec::new());

fn running() -> MutexGuard<'static, Vec<u32>> {
    RUNNING.lock().unwrap_or_else(PoisonError::into_inner)
}

fn stop_group(_leader: u32) {
    #[cfg(unix)]
    if let Some(group) = rustix::process::Pid::from_raw(_leader as i32) {
        let _ = rustix::process::kill_process_group(group, rustix::process::Signal::KILL);
    }
}

/// For a program that is about to end without unwinding. No engine can be started after it.
pub(crate) fn stop_engines() {
    let running = running();
    running.iter().copied().for_each(stop_group);
    std::mem::forget(running);
}

impl Drop for Process {
    fn drop(&mut self) {
        running().retain(|&leader| leader != self.child.id());
        stop_group(self.child.id());
        let _ = self.child.kill().and_then(|()| self.child.wait());
    }
}

fn each_line(
    stream: impl Read + Send + 'static,
    mut take: impl FnMut(String) -> bool + Send + 'static,
) {
    thread::spawn(move || {
        let (mut stream, mut line) = (BufReader::new(stream), Vec::new());
        while stream
            .by_ref()
            .take(ANSWER_BYTES as u64)
            .read_until(b'\n', &mut line)
            .is_ok_and(|read| read > 0)
            && take(String::from_utf8_lossy(&line).trim().to_owned())
        {
            line.clear();
        }
    });
}

impl EngineCommand {
    fn error(&self, what: String) -> Error {
        let is_late = what.ends_with(IN_TIME);
        let message = format!("the engine `{}` {what}", self.program);
        if is_late { Error::EngineTimeout(message) } else { Error::Engine(message) }
    }

    /// Fails if the program cannot be started, so that a batch need not say so for every game.
    pub fn check(&self) -> Result<(), Error> {
        Process::start(self).map(drop).map_err(|what| self.error(what))
    }

    pub fn engine(&self) -> GtpEngine {
        GtpEngine { command: self.clone(), running: None }
    }
}

impl scoring::Engine for GtpEngine {
    fn dead_stones(&mut self, position: &Position) -> Result<Vec<Point>, Error> {
        let (command, deadline) = (&self.command, Instant::now() + self.command.timeout);
        let process = self.running.take().map_or_else(|| Process::start(command), Ok);
        let mut process = process.map_err(|what| command.error(what))?;
        let dead = process.judge(position, deadline).map_err(|what| command.error(what))?;
        self.running = Some(process);
        Ok(dead)
    }
}

impl Process {
    fn start(command: &EngineCommand) -> Result<Process, String> {
        let mut process = Command::new(&command.program);
        process
            .args(&command.arguments)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped());
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(&mut process, 0);
        let mut running = running();
        let mut child =
            process.spawn().map_err(|error| format!("cannot be started: {}", error.kind()))?;
        running.push(child.id());
        drop(running);
        let (Some(input), Some(output), Some(errors)) =
            (child.stdin.take(), child.stdout.take(), child.stderr.take())
        else {
            unreachable!("all three were piped")
        };
        let (sender, lines) = sync_channel(64);
        each_line(output, move |line| sender.send(line).is_ok());
        let complaint = Arc::new(Mutex::new(String::new()));
        let latest = Arc::clone(&complaint);
        each_line(errors, move |line| {
            line.is_empty() || latest.lock().map(|mut latest| *latest = line).is_ok()
        });
        Ok(Process { child, input, lines, complaint })
    }

    fn judge(&mut self, position: &Position, deadline: Instant) -> Result<Vec<Point>, String> {
        let size = position.size();
        match (size.width(), size.height()) {
            (width, height) if width == height => self.ask(&format!("boardsize {width}"), deadline),
            (width, height) => {
                self.ask(&format!("rectangular_boardsize {width} {height}"), deadline)
            }
        }?;
        self.ask("clear_board", deadline)?;
        // Only the final stones are sent, so a move that the engine's rules forbid does no harm.
        for (point, color) in size.points().filter_map(|point| Some((point, position[point]?))) {
            self.ask(&format!("play {} {}", color.letter(), size.vertex(point)), deadline)?;
        }
        let stone = |name: &str| {
            size.point(name)
                .filter(|&point| position[point].is_some())
                .ok_or_else(|| format!("calls `{name}` dead, where there is no stone"))
        };
        self.ask("final_status_list dead", deadline)?.split_whitespace().map(stone).collect()
    }

    fn ask(&mut self, question: &str, deadline: Instant) -> Result<String, String> {
        // If the engine is gone, the wait below says so.
        let _ = self.input.write_all(format!("{question}\n").as_bytes());
        let mut answer = String::new();
        loop {
            let left = deadline.saturating_duration_since(Instant::now());
            match self.lines.recv_timeout(left) {
                Err(RecvTimeoutError::Disconnected) => return Err(self.last_words(question)),
                _ if Instant::now() >= deadline => {
                    return Err(format!("did not answer `{question}`{IN_TIME}"));
                }
                Ok(line) if line.is_empty() && !answer.is_empty() => break,
                // Some engines print a banner first.
                Ok(line) if !answer.is_empty() || line.starts_with(['=', '?']) => {
                    answer = answer + &line + " "
                }
                _ => {}
            }
            if answer.len() > ANSWER_BYTES {
                return Err(format!("does not end its answer to `{question}`"));
            }
        }
        match answer.split_at(1) {
            ("=", text) => Ok(text.to_owned()),
            (_, text) => Err(format!("refuses `{question}`: {}", text.trim())),
        }
    }

    fn last_words(&mut self, question: &str) -> String {
        // Its standard error is read by another thread, which may be a moment behind.
        thread::sleep(Duration::from_millis(50));
        let status = self.child.try_wait().ok().flatten().map(|status| format!(" ({status})"));
        let said = self
            .complaint
            .lock()
            .ok()
            .filter(|line| !line.is_empty())
            .map(|line| format!(": {line}"));
        format!(
            "stopped before answering `{question}`{}{}",
            status.unwrap_or_default(),
            said.unwrap_or_default()
        )
    }
}
