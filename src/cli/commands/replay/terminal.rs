//! Holds the terminal for the viewer, and gives it back on any exit.

use std::io::{self, Write};
use std::time::Duration;

use anyhow::{Context, Result};
use crossterm::event::{self, Event, KeyCode, KeyEventKind, KeyModifiers};
use crossterm::terminal::{self, Clear, ClearType};
use crossterm::{cursor, execute, queue};
use sgfkit::report::{Key, Viewer};
use sgfkit::{Game, Moment, Preferences, TextStyle};

use crate::cli::signals;

const KEYS: [(KeyCode, Key); 10] = [
    (KeyCode::Left, Key::Left),
    (KeyCode::Right, Key::Right),
    (KeyCode::Up, Key::Up),
    (KeyCode::Down, Key::Down),
    (KeyCode::PageUp, Key::PageUp),
    (KeyCode::PageDown, Key::PageDown),
    (KeyCode::Home, Key::Home),
    (KeyCode::End, Key::End),
    (KeyCode::Enter, Key::Enter),
    (KeyCode::Backspace, Key::Backspace),
];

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

    fn show(&self, viewer: &Viewer<'_>, style: TextStyle) -> io::Result<()> {
        let (width, height) = terminal::size()?;
        let mut frame = Vec::new();
        for (row, line) in (0..).zip(viewer.screen((width.into(), height.into()), style)) {
            queue!(frame, cursor::MoveTo(0, row), Clear(ClearType::CurrentLine))?;
            frame.extend(line.bytes());
        }
        io::stdout().write_all(&frame).and_then(|()| io::stdout().flush())
    }

    /// Returns the step to the next game to show, or `None` to quit.
    fn run(&self, viewer: &mut Viewer<'_>, style: TextStyle) -> io::Result<Option<isize>> {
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
                KeyCode::Char(letter) => viewer.press(Key::Char(letter)),
                code => KEYS.iter().filter(|key| key.0 == code).for_each(|key| viewer.press(key.1)),
            }
        }
    }
}

pub fn view(
    games: &[Game<'_>],
    start: Moment,
    preferences: &Preferences,
    style: TextStyle,
) -> Result<()> {
    let screen = FullScreen::enter()
        .context("cannot take over the terminal; --format text prints the moves")?;
    let mut index = 0;
    loop {
        let game = &games[index];
        let name = if games.len() > 1 {
            format!("{}/{}  {}", index + 1, games.len(), game.place())
        } else {
            game.place().to_string()
        };
        let Some(step) =
            Viewer::open(game, &name, start, preferences, |viewer| screen.run(viewer, style))??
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
