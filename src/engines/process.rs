//! An engine's process, which never outlives ours.

use std::ffi::OsString;
use std::io::{BufRead, BufReader, Read, Write};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{Receiver, Sender, channel, sync_channel};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::Duration;

use crate::Error;

/// The most that one answer may hold.
pub(super) const ANSWER_BYTES: usize = 1 << 16;
pub(super) const IN_TIME: &str = " in time";

#[derive(Clone, Debug)]
pub(crate) struct EngineCommand {
    pub program: String,
    pub arguments: Vec<OsString>,
    /// For one game, the engine's start included.
    pub timeout: Duration,
}

pub(super) struct Process {
    child: Child,
    input: Sender<String>,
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
    pub(super) fn error(&self, what: String) -> Error {
        let is_late = what.ends_with(IN_TIME);
        let message = format!("the engine `{}` {what}", self.program);
        if is_late { Error::EngineTimeout(message) } else { Error::Engine(message) }
    }
}

impl Process {
    /// Also gives the lines that it prints.
    pub fn start(command: &EngineCommand) -> Result<(Process, Receiver<String>), String> {
        let mut process = Command::new(&command.program);
        process
            .args(&command.arguments)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped());
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(&mut process, 0);
        let mut running = running();
        let mut child = process
            .spawn()
            .map_err(|error| format!("cannot be started: {}", crate::error::describe_io(&error)))?;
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
        let complaint = Arc::new(Mutex::new(String::new()));
        let latest = Arc::clone(&complaint);
        each_line(errors, move |line| {
            line.is_empty() || latest.lock().map(|mut latest| *latest = line).is_ok()
        });
        Ok((Process { child, input, complaint }, lines))
    }

    /// If the engine is gone, the wait for its answer says so.
    pub fn send(&self, text: String) {
        let _ = self.input.send(text);
    }

    pub fn last_words(&mut self, question: &str) -> String {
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
            "stopped before answering {question}{}{}",
            status.unwrap_or_default(),
            said.unwrap_or_default()
        )
    }
}
