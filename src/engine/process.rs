//! An engine's process, which never outlives ours.

use std::ffi::OsString;
use std::io::{BufRead, BufReader, Read, Write};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{Receiver, Sender, channel, sync_channel};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

use crate::Error;

/// The most that one line may hold. A deep search by KataGo answers with a few megabytes.
const LINE_BYTES: usize = 16 << 20;
/// Of a line on an engine's standard error, so much is quoted.
const QUOTED_CHARACTERS: usize = 300;
/// The longest that an engine may take to tune itself.
const LONGEST_START: Duration = Duration::from_secs(60 * 60);
/// KataGo says one of these when it starts to fit itself to a GPU, with OpenCL or with TensorRT.
const SIGNS_OF_TUNING: [&str; 3] = ["tuning", "timing cache", "may take a"];

/// How an engine is started.
#[derive(Clone, Debug)]
pub struct EngineCommand {
    /// Its name or its path.
    pub program: String,
    /// Those that make it speak GTP.
    pub arguments: Vec<OsString>,
    /// For one game.
    pub timeout: Duration,
    /// Tells the user of something that is no failure.
    pub notify: fn(&str),
}

/// What went wrong with an engine, in words that follow its name.
#[derive(Clone)]
pub(super) enum Failure {
    Late(String),
    /// Of one question only.
    Refusal(String),
    Other(String),
}

/// A line of an engine's output, unless it is past the limit.
pub(super) type Line = Result<String, Failure>;

/// What an engine has written to its standard error.
struct Log {
    last_line: String,
    last_written: Instant,
    is_tuning: bool,
}

pub(super) struct Process {
    child: Child,
    input: Sender<String>,
    started: Instant,
    log: Arc<Mutex<Log>>,
}

/// The process groups of the engines that are running. A wrapper script's children are in them.
static RUNNING: Mutex<Vec<u32>> = Mutex::new(Vec::new());

pub(super) fn locked<T>(shared: &Mutex<T>) -> MutexGuard<'_, T> {
    shared.lock().unwrap_or_else(PoisonError::into_inner)
}

fn stop_group(_leader: u32) {
    #[cfg(unix)]
    if let Some(group) = rustix::process::Pid::from_raw(_leader as i32) {
        let _ = rustix::process::kill_process_group(group, rustix::process::Signal::KILL);
    }
}

/// For a program that is about to end without unwinding. No engine can be started after it.
pub fn stop_engines() {
    let running = locked(&RUNNING);
    running.iter().copied().for_each(stop_group);
    std::mem::forget(running);
}

impl Drop for Process {
    fn drop(&mut self) {
        locked(&RUNNING).retain(|&leader| leader != self.child.id());
        stop_group(self.child.id());
        let _ = self.child.kill().and_then(|()| self.child.wait());
    }
}

fn each_line(
    stream: impl Read + Send + 'static,
    mut take: impl FnMut(Line) -> bool + Send + 'static,
) {
    thread::spawn(move || {
        let (mut stream, mut bytes) = (BufReader::new(stream), Vec::new());
        while let Ok(1..) = stream.by_ref().take(LINE_BYTES as u64).read_until(b'\n', &mut bytes) {
            let line = match bytes.len() < LINE_BYTES {
                true => Ok(String::from_utf8_lossy(&bytes).trim().to_owned()),
                false => Err(Failure::Other(format!(
                    "writes a line longer than the limit of {} MiB",
                    LINE_BYTES >> 20
                ))),
            };
            if !take(line) {
                return;
            }
            bytes.clear();
        }
    });
}

impl EngineCommand {
    pub(super) fn error(&self, failure: Failure) -> Error {
        match failure {
            Failure::Late(what) => Error::EngineTimeout(self.sentence(&what)),
            Failure::Refusal(what) => Error::EngineRefusal(self.sentence(&what)),
            Failure::Other(what) => Error::Engine(self.sentence(&what)),
        }
    }

    pub(super) fn sentence(&self, what: &str) -> String {
        format!("the engine `{}` {what}", self.program)
    }
}

impl Log {
    /// Returns whether this is the line that tells of tuning.
    fn add(&mut self, line: &str) -> bool {
        self.last_line = line.chars().take(QUOTED_CHARACTERS).collect();
        self.last_written = Instant::now();
        // KataGo also names the file of an earlier tuning, when it only loads that.
        let words = self.last_line.to_lowercase();
        let starts_tuning = !self.is_tuning
            && !words.contains("loaded tuning")
            && !words.contains("existing timing")
            && SIGNS_OF_TUNING.iter().any(|sign| words.contains(sign));
        self.is_tuning |= starts_tuning;
        starts_tuning
    }
}

impl Process {
    /// Also gives the lines that it prints.
    pub fn start(command: &EngineCommand) -> Result<(Process, Receiver<Line>), Failure> {
        let mut process = Command::new(&command.program);
        process
            .args(&command.arguments)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped());
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(&mut process, 0);
        let mut running = locked(&RUNNING);
        let mut child = process.spawn().map_err(|error| {
            Failure::Other(format!(
                "cannot be started: {}",
                crate::text::limit::describe_io(&error)
            ))
        })?;
        running.push(child.id());
        drop(running);
        let (Some(mut pipe), Some(output), Some(errors)) =
            (child.stdin.take(), child.stdout.take(), child.stderr.take())
        else {
            unreachable!("all three were piped")
        };
        // Written by another thread, so that an engine that stops reading cannot hold us up.
        let (input, texts) = channel::<String>();
        thread::spawn(move || texts.iter().try_for_each(|text| pipe.write_all(text.as_bytes())));
        let (sender, lines) = sync_channel(64);
        each_line(output, move |line| sender.send(line).is_ok());
        let started = Instant::now();
        let log = Log { last_line: String::new(), last_written: started, is_tuning: false };
        let (log, command) = (Arc::new(Mutex::new(log)), command.clone());
        let shared = Arc::clone(&log);
        each_line(errors, move |line| {
            if line.is_ok_and(|line| !line.is_empty() && locked(&shared).add(&line)) {
                (command.notify)(&command.sentence("is tuning itself, which can take minutes"));
            }
            true
        });
        Ok((Process { child, input, started, log }, lines))
    }

    /// Until when its first answer is awaited, if it has said that it is tuning itself.
    pub fn end_of_tuning(&self) -> Option<Instant> {
        locked(&self.log).is_tuning.then(|| self.started + LONGEST_START)
    }

    /// When it last reported progress with its start.
    pub fn last_progress(&self) -> Instant {
        locked(&self.log).last_written.min(self.started + LONGEST_START)
    }

    /// If the engine is gone, the wait for its answer says so.
    pub fn send(&self, text: String) {
        let _ = self.input.send(text);
    }

    pub fn last_words(&mut self, question: &str) -> Failure {
        // Its standard error is read by another thread, which may be a moment behind.
        thread::sleep(Duration::from_millis(50));
        let status = self.child.try_wait().ok().flatten().map(|status| format!(" ({status})"));
        let line = &locked(&self.log).last_line;
        let said = if line.is_empty() { String::new() } else { format!(": {line}") };
        Failure::Other(format!(
            "stopped before answering {question}{}{said}",
            status.unwrap_or_default()
        ))
    }
}
