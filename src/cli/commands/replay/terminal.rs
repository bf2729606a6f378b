//! Holds the terminal for the viewer, and gives it back on any exit.

use std::io::{self, Write};
use std::time::Duration;

use anyhow::{Context, Result};
use crossterm::event::{self, Event, KeyCode, KeyEventKind, KeyModifiers};
use crossterm::terminal::{self, Clear, ClearType};
use crossterm::{cursor, execute, queue};

use super::viewer::Viewer;
use crate::cli::signals;
use crate::cli::text::game_name;
use crate::diagram::plain::Style;
use crate::game::Game;
use crate::ops::Moment;
use crate::record::Preferences;
use crate::rules::Referee;

struct FullScreen;

fn restore() {
    // If the terminal has gone, there is nothing to restore.
    let _ = execute!(
        io::stdout(),
        terminal::EnableLineWrap,
        cursor::Show,
        terminal::LeaveAlternateScreen
    );
    let _ = terminal::disable_raw_mode();
}

impl FullScreen {
    fn enter() -> io::Result<FullScreen> {
        signals::on_termination(restore);
        terminal::enable_raw_mode()?;
        let screen = FullScreen;
        execute!(
            io::stdout(),
            terminal::EnterAlternateScreen,
            cursor::Hide,
            terminal::DisableLineWrap
        )?;
        Ok(screen)
    }

    fn show(&self, viewer: &Viewer<'_>, style: Style) -> io::Result<()> {
        let (width, height) = terminal::size()?;
        let mut frame = Vec::new();
        for (row, line) in (0..).zip(viewer.screen((width.into(), height.into()), style)) {
            queue!(frame, cursor::MoveTo(0, row), Clear(ClearType::CurrentLine))?;
            frame.extend(line.bytes());
        }
        io::stdout().write_all(&frame).and_then(|()| io::stdout().flush())
    }

    /// Returns the step to the next game to show, or `None` to quit.
    fn run(&self, viewer: &mut Viewer<'_>, style: Style) -> io::Result<Option<isize>> {
        loop {
            // A key held down must not queue up frames.
            if !event::poll(Duration::ZERO)? {
                self.show(viewer, style)?;
            }
            let Event::Key(key) = event::read()? else { continue };
            match key.code {
                _ if key.kind == KeyEventKind::Release => {}
                KeyCode::Char('c' | 'd') if key.modifiers.contains(KeyModifiers::CONTROL) => {
                    return Ok(None);
                }
                KeyCode::Char('q') | KeyCode::Esc => return Ok(None),
                KeyCode::Char('n') => return Ok(Some(1)),
                KeyCode::Char('p') => return Ok(Some(-1)),
                code => viewer.press(code),
            }
        }
    }
}

pub fn view(
    games: &[Game<'_>],
    start: Moment,
    preferences: &Preferences,
    style: Style,
) -> Result<()> {
    let screen = FullScreen::enter()
        .context("cannot take over the terminal; --format text prints the moves")?;
    let (mut referee, mut index) = (Referee::default(), 0);
    loop {
        let game = &games[index];
        let record = game.record()?.on_variation(start.variation);
        let terms = preferences.terms(&record);
        let name = if games.len() > 1 {
            format!("{}/{}  {}", index + 1, games.len(), game_name(game.place()))
        } else {
            game_name(game.place()).into_owned()
        };
        let Some(step) =
            screen.run(&mut Viewer::new(&name, &record, &terms, start, &mut referee), style)?
        else {
            return Ok(());
        };
        index = (index as isize + step).rem_euclid(games.len() as isize) as usize;
    }
}

impl Drop for FullScreen {
    fn drop(&mut self) {
        restore();
    }
}
