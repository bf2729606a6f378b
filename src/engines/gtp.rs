//! Asks a GTP engine for the dead stones.

use std::sync::mpsc::{Receiver, RecvTimeoutError};
use std::time::Instant;

use super::process::{ANSWER_BYTES, EngineCommand, IN_TIME, Process};
use crate::board::{Point, Position};
use crate::{Error, scoring};

/// An engine that is started when it is first asked. One that fails is stopped, so the next game
/// gets a fresh one.
pub(crate) struct GtpEngine {
    command: EngineCommand,
    running: Option<Conversation>,
}

struct Conversation {
    process: Process,
    lines: Receiver<String>,
}

impl EngineCommand {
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
        let process = self.running.take().map_or_else(
            || Process::start(command).map(|(process, lines)| Conversation { process, lines }),
            Ok,
        );
        let mut process = process.map_err(|what| command.error(what))?;
        let dead = process.judge(position, deadline).map_err(|what| command.error(what))?;
        self.running = Some(process);
        Ok(dead)
    }
}

impl Conversation {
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
        self.process.send(format!("{question}\n"));
        let mut answer = String::new();
        loop {
            let left = deadline.saturating_duration_since(Instant::now());
            match self.lines.recv_timeout(left) {
                Err(RecvTimeoutError::Disconnected) => {
                    return Err(self.process.last_words(&format!("`{question}`")));
                }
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
}
