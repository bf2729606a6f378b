//! Asks a GTP engine for the dead stones.

use std::sync::mpsc::{Receiver, RecvTimeoutError};
use std::time::{Duration, Instant};

use super::process::{EngineCommand, Failure, Line, Process};
use crate::go::{Point, Position};
use crate::{Error, score};

/// The most that one answer may hold. Every point of the largest board takes a sixth of it.
const ANSWER_BYTES: usize = 1 << 16;

/// An engine that is started when it is first asked. One that fails is stopped, so the next game
/// gets a fresh one.
pub(crate) struct GtpEngine {
    command: EngineCommand,
    running: Option<Conversation>,
}

struct Conversation {
    process: Process,
    lines: Receiver<Line>,
    /// For each game.
    timeout: Duration,
    deadline: Instant,
    has_answered: bool,
}

impl EngineCommand {
    /// Fails if the program cannot be started, so that a batch need not say so for every game.
    pub fn check(&self) -> Result<(), Error> {
        Process::start(self).map(drop).map_err(|what| self.error(what))
    }

    pub(super) fn engine(&self) -> GtpEngine {
        GtpEngine { command: self.clone(), running: None }
    }
}

impl score::Engine for GtpEngine {
    fn dead_stones(&mut self, position: &Position) -> Result<Vec<Point>, Error> {
        let command = &self.command;
        let running = self.running.take().map_or_else(|| Conversation::start(command), Ok);
        let mut running = running.map_err(|what| command.error(what))?;
        let dead = running.judge(position).map_err(|what| command.error(what))?;
        self.running = Some(running);
        Ok(dead)
    }
}

impl Conversation {
    fn start(command: &EngineCommand) -> Result<Conversation, Failure> {
        let ((process, lines), timeout) = (Process::start(command)?, command.timeout);
        Ok(Conversation { process, lines, timeout, deadline: Instant::now(), has_answered: false })
    }

    fn judge(&mut self, position: &Position) -> Result<Vec<Point>, Failure> {
        self.deadline = Instant::now() + self.timeout;
        let size = position.size();
        match (size.width(), size.height()) {
            (width, height) if width == height => self.ask(&format!("boardsize {width}")),
            (width, height) => self.ask(&format!("rectangular_boardsize {width} {height}")),
        }?;
        self.ask("clear_board")?;
        // Only the final stones are sent, so a move that the engine's rules forbid does no harm.
        for (point, color) in size.points().filter_map(|point| Some((point, position[point]?))) {
            self.ask(&format!("play {} {}", color.letter(), size.vertex(point)))?;
        }
        let stone = |name: &str| {
            size.point(name).filter(|&point| position[point].is_some()).ok_or_else(|| {
                Failure::Other(format!("calls `{name}` dead, where there is no stone"))
            })
        };
        self.ask("final_status_list dead")?.split_whitespace().map(stone).collect()
    }

    fn ask(&mut self, question: &str) -> Result<String, Failure> {
        self.process.send(format!("{question}\n"));
        let mut answer = String::new();
        loop {
            let tuning = self.process.end_of_tuning().filter(|_| !self.has_answered);
            let deadline = tuning.map_or(self.deadline, |end| end.max(self.deadline));
            let Some(left) = deadline.checked_duration_since(Instant::now()) else {
                return Err(Failure::Late(format!("did not answer `{question}` in time")));
            };
            let line = match self.lines.recv_timeout(left) {
                Ok(line) => line?,
                Err(RecvTimeoutError::Timeout) => continue,
                Err(RecvTimeoutError::Disconnected) => {
                    return Err(self.process.last_words(&format!("`{question}`")));
                }
            };
            if line.is_empty() && !answer.is_empty() {
                break;
            }
            // Some engines print a banner first.
            if !answer.is_empty() || line.starts_with(['=', '?']) {
                answer = answer + &line + " ";
            }
            if answer.len() > ANSWER_BYTES {
                return Err(Failure::Other(format!("does not end its answer to `{question}`")));
            }
        }
        // The engine's start takes nothing from the time for the first game.
        if !std::mem::replace(&mut self.has_answered, true) {
            self.deadline = Instant::now() + self.timeout;
        }
        match answer.split_at(1) {
            ("=", text) => Ok(text.to_owned()),
            (_, text) => Err(Failure::Other(format!("refuses `{question}`: {}", text.trim()))),
        }
    }
}
