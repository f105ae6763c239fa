//! Lays out the screen: the arena, the panel of states, and the keys.

mod arena;
mod panel;
mod projection;

use ratatui::Frame;
use ratatui::layout::Constraint::{Fill, Length};
use ratatui::layout::{Flex, Layout, Margin, Rect};
use ratatui::style::{Color, Stylize};
use ratatui::text::{Line, Span, Text};
use ratatui::widgets::{Block, BorderType, Clear, Paragraph, Wrap};

use self::projection::Projection;
use super::arrows::Quiver;
use super::controls::HELP;
use super::game::Game;
use super::geometry::Vec2;
use super::machine::ArcherState;
use super::world::HEARTS;

const MIN_WIDTH: u16 = 36;
const MIN_HEIGHT: u16 = 12;

pub fn draw(frame: &mut Frame, game: &Game) {
    let screen = frame.area();
    if !fits(screen) {
        let plea = format!("The game needs {MIN_WIDTH}x{MIN_HEIGHT} cells. Press q to quit.");
        frame.render_widget(Paragraph::new(plea).wrap(Wrap { trim: true }), screen);
        return;
    }

    let areas = Areas::of(screen);
    let footer = if game.is_paused() {
        " paused; p goes on ".black().on_yellow()
    } else if areas.panel.is_empty() {
        format!(" {} ", game.states()).light_green()
    } else {
        format!(" {} ", hint(game)).fg(Color::Reset)
    };
    let border = if game.archer.is_in(ArcherState::Orbit) { Color::Cyan } else { Color::DarkGray };
    let block = boxed(border)
        .title(supplies(game))
        .title(score(game).right_aligned())
        .title_bottom(Line::from(footer).centered());
    frame.render_widget(block, areas.arena);
    arena::draw(frame.buffer_mut(), &areas.projection(game), game);
    banner(frame, areas.arena, game);
    panel::draw(frame, areas.panel, game);
    frame.render_widget(Text::from(keys(screen.width)), areas.keys);
}

pub fn fits(screen: Rect) -> bool {
    screen.width >= MIN_WIDTH && screen.height >= MIN_HEIGHT
}

/// The point of the world that a cell of the screen shows.
pub fn point_under(screen: Rect, game: &Game, column: u16, row: u16) -> Vec2 {
    Areas::of(screen).projection(game).point_under(column, row)
}

struct Areas {
    arena: Rect,
    /// Empty if the screen has no room for it.
    panel: Rect,
    keys: Rect,
}

impl Areas {
    fn of(screen: Rect) -> Self {
        let key_rows = u16::try_from(keys(screen.width).len()).unwrap_or(u16::MAX);
        let key_rows = key_rows.min(screen.height / 6);
        let [top, keys] = Layout::vertical([Fill(1), Length(key_rows)]).areas(screen);
        let has_room = top.width >= 42 + panel::WIDTH && top.height >= panel::MIN_HEIGHT;
        let panel_width = if has_room { panel::WIDTH } else { 0 };
        let [arena, panel] = Layout::horizontal([Fill(1), Length(panel_width)]).areas(top);
        Self { arena, panel, keys }
    }

    fn projection<'a>(&self, game: &'a Game) -> Projection<'a> {
        Projection::new(self.arena.inner(Margin::new(1, 1)), &game.world.camera)
    }
}

fn boxed(border: Color) -> Block<'static> {
    Block::bordered().border_type(BorderType::Rounded).border_style(border)
}

fn supplies(game: &Game) -> Line<'static> {
    let (hearts, arrows) = (game.world.body.hearts, game.world.quiver.arrows());
    let repeat = |symbol: &str, count: u8| symbol.repeat(count.into());
    Line::from(vec![
        " ".into(),
        repeat("♥", hearts).light_red(),
        repeat("·", HEARTS - hearts).dark_gray(),
        " ".into(),
        repeat("↑", arrows).yellow(),
        repeat("·", Quiver::CAPACITY - arrows).dark_gray(),
        " ".into(),
    ])
}

fn score(game: &Game) -> Line<'static> {
    format!(" wave {} · {} shot ", game.world.wave, game.world.kills).fg(Color::Reset).into()
}

fn hint(game: &Game) -> &'static str {
    let is_in = |state| game.archer.is_in(state);
    if game.archer.is_finished() {
        "n starts a new round"
    } else if is_in(ArcherState::PrecisionAim) {
        "this arrow pierces; e lets it fly"
    } else if is_in(ArcherState::Orbit) {
        "z and c turn the camera; o leaves"
    } else if is_in(ArcherState::Empty) {
        "no bow while running; r walks"
    } else if is_in(ArcherState::FreeAim) {
        "shoot the target ◎ to open the gate"
    } else if is_in(ArcherState::AutoAim) {
        "space shoots; tab aims freely"
    } else if game.world.free_aim || game.world.auto_aim().is_some() {
        "space shoots; hit ◎ to get out"
    } else {
        "nobody to lock on to; tab aims freely"
    }
}

fn banner(frame: &mut Frame, over: Rect, game: &Game) {
    let (color, headline) = if game.archer.is_in(ArcherState::Won) {
        (Color::LightGreen, "The gate is open!")
    } else if game.archer.is_in(ArcherState::Lost) {
        (Color::LightRed, "The ghouls got you.")
    } else {
        return;
    };
    let [area] = Layout::horizontal([Length(25)]).flex(Flex::Center).areas(over);
    let [area] = Layout::vertical([Length(4)]).flex(Flex::Center).areas(area);
    let detail = format!("Ghouls shot: {}", game.world.kills);
    let lines = vec![Line::from(headline.fg(color).bold()), Line::from(detail)];
    frame.render_widget(Clear, area);
    frame.render_widget(Paragraph::new(lines).centered().block(boxed(color)), area);
}

/// Breaks lines between entries, never between a key and what it does.
fn keys(width: u16) -> Vec<Line<'static>> {
    let mut lines: Vec<Line> = Vec::new();
    for (key, effect) in HELP {
        let entry = [format!(" {key}").yellow(), Span::from(format!(" {effect} "))];
        let needed: usize = entry.iter().map(Span::width).sum();
        match lines.last_mut() {
            Some(line) if line.width() + needed <= width.into() => line.spans.extend(entry),
            _ => lines.push(Line::from_iter(entry)),
        }
    }
    lines
}
