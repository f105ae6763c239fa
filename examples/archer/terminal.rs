//! Plays rounds in the terminal until the player quits.

use std::error::Error;
use std::io::{self, stdout};
use std::time::Duration;

use ratatui::DefaultTerminal;
use ratatui::crossterm::event::{
    self, DisableMouseCapture, EnableMouseCapture, Event, KeyCode, KeyEventKind, KeyModifiers,
};
use ratatui::crossterm::execute;
use statemachine::ticking::RealTime;

use super::game::Game;
use super::{controls, view};

pub fn run() -> Result<(), Box<dyn Error>> {
    let mut screen = Screen::open()?;
    let mut game = Game::new()?;
    let mut frames = RealTime::new(Duration::from_secs(1) / 60)?;
    loop {
        let area = screen.0.draw(|frame| view::draw(frame, &game))?.area;
        let elapsed = frames.wait();
        // The ghouls must not attack a player who cannot see them.
        if view::fits(area) {
            game.advance(elapsed)?;
        }

        while event::poll(Duration::ZERO)? {
            match event::read()? {
                Event::Key(key) if key.kind == KeyEventKind::Press => match lowercase(key.code) {
                    KeyCode::Char('c') if key.modifiers == KeyModifiers::CONTROL => return Ok(()),
                    KeyCode::Char('q') | KeyCode::Esc => return Ok(()),
                    KeyCode::Char('n') => game = Game::new()?,
                    KeyCode::Char('p') => game.toggle_pause(),
                    key if !game.is_paused() => controls::press_key(&mut game, key),
                    _ => {}
                },
                Event::Mouse(mouse) if !game.is_paused() => {
                    let at = view::point_under(area, &game, mouse.column, mouse.row);
                    controls::use_mouse(&mut game, mouse.kind, at);
                }
                _ => {}
            }
        }
    }
}

fn lowercase(key: KeyCode) -> KeyCode {
    if let KeyCode::Char(letter) = key { KeyCode::Char(letter.to_ascii_lowercase()) } else { key }
}

/// Puts the terminal back as it was, however the game ends.
struct Screen(DefaultTerminal);

impl Screen {
    fn open() -> io::Result<Self> {
        let screen = Self(ratatui::try_init()?);
        execute!(stdout(), EnableMouseCapture)?;
        Ok(screen)
    }
}

impl Drop for Screen {
    fn drop(&mut self) {
        // A terminal that cannot be written to has no mouse left to release.
        let _ = execute!(stdout(), DisableMouseCapture);
        ratatui::restore();
    }
}
