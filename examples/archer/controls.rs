//! What the keys and the mouse do. Most terminals report no key releases, so keys are toggles.

use std::f32::consts::FRAC_PI_8;

use ratatui::crossterm::event::{KeyCode, MouseButton, MouseEventKind};

use super::game::{Game, Input};
use super::geometry::Vec2;
use super::machine::ArcherState;

/// The keys as the screen lists them, the most needed first.
pub const HELP: &[(&str, &str)] = &[
    ("q", "quit"),
    ("space", "shoot"),
    ("f", "aim"),
    ("wasd", "move"),
    ("x", "stop"),
    ("arrows/mouse", "point"),
    ("e", "hold shot"),
    ("tab", "free aim"),
    ("r", "run"),
    ("j", "jump"),
    ("o", "orbit"),
    ("z/c", "turn camera"),
    ("p", "pause"),
    ("n", "new round"),
];

pub fn press_key(game: &mut Game, key: KeyCode) {
    let nudge = |way| Input::Point(game.world.pointer + game.world.camera.to_world(way));
    let input = match key {
        KeyCode::Char('w') => Input::Steer(Vec2::UP),
        KeyCode::Char('a') => Input::Steer(Vec2::LEFT),
        KeyCode::Char('s') => Input::Steer(Vec2::DOWN),
        KeyCode::Char('d') => Input::Steer(Vec2::RIGHT),
        KeyCode::Char('x') => Input::Steer(Vec2::ZERO),
        KeyCode::Char('r') => Input::Run,
        KeyCode::Char('j') => Input::Jump,
        KeyCode::Char('o') => Input::Orbit,
        KeyCode::Char('z') => Input::Turn(FRAC_PI_8),
        KeyCode::Char('c') => Input::Turn(-FRAC_PI_8),
        KeyCode::Up => nudge(Vec2::UP),
        KeyCode::Left => nudge(Vec2::LEFT),
        KeyCode::Down => nudge(Vec2::DOWN),
        KeyCode::Right => nudge(Vec2::RIGHT),
        KeyCode::Tab => Input::FreeAim,
        KeyCode::Char('f') => Input::Aim,
        KeyCode::Char('e') if game.is_bow_drawn() => Input::Loose,
        KeyCode::Char('e') => return draw(game),
        KeyCode::Char(' ') => {
            draw(game);
            Input::Loose
        }
        _ => return,
    };
    game.input(input);
}

/// `at` is the point of the world that lies under the mouse.
pub fn use_mouse(game: &mut Game, action: MouseEventKind, at: Vec2) {
    game.input(Input::Point(at));
    let input = match action {
        MouseEventKind::Down(MouseButton::Right) => Input::Aim,
        MouseEventKind::Down(MouseButton::Left) => return draw(game),
        MouseEventKind::Up(MouseButton::Left) => Input::Loose,
        _ => return,
    };
    game.input(input);
}

/// Raises the bow first if need be: auto-aim lowers it after every wave.
fn draw(game: &mut Game) {
    if game.archer.is_in(ArcherState::AimReady) {
        game.input(Input::Aim);
    }
    game.input(Input::Draw);
}
