//! Draws the arena: lines in Braille dots, and figures as characters on top.

use std::f32::consts::{FRAC_PI_2, TAU};
use std::iter::successors;

use ratatui::buffer::Buffer;
use ratatui::style::{Color, Style, Stylize};
use ratatui::symbols::braille;

use super::super::arrows::ArrowKind;
use super::super::enemy::GhoulState;
use super::super::game::Game;
use super::super::geometry::Vec2;
use super::super::machine::ArcherState;
use super::super::world::{ARENA_RADIUS, Body, TARGET, World};
use super::projection::Projection;

/// Half the gate's width, as an angle from due north.
const GATE_ANGLE: f32 = 0.2;

pub fn draw(buffer: &mut Buffer, projection: &Projection, game: &Game) {
    let mut painter = Painter { buffer, projection };
    let world = &game.world;
    let lock = world.auto_aim().filter(|_| game.archer.is_in(ArcherState::AutoAim));

    grass(&mut painter, game.archer.is_in(ArcherState::Orbit));
    sight(&mut painter, game, lock);
    wall(&mut painter, world.gate_is_open);
    for arrow in &world.arrows {
        let tail = arrow.at - arrow.direction * 1.2;
        painter.line(arrow.at, tail, 0.5, arrow_color(arrow.kind));
    }
    painter.glyph(world.pointer, '+', Style::new().light_cyan().bold());
    painter.bracket(TARGET, ['(', ')'], Style::new().light_red());
    painter.glyph(TARGET, '◎', Style::new().light_yellow().bold());
    if let Some(lock) = lock {
        painter.bracket(lock, ['[', ']'], Style::new().light_yellow());
    }
    enemies(&mut painter, world);
    archer(&mut painter, &world.body);
    painter.highlight(world.pointer);
}

/// The tufts show how the camera turns. The golden angle spreads them evenly.
fn grass(painter: &mut Painter, slowed: bool) {
    const TUFTS: u8 = 24;
    let style = Style::new().fg(if slowed { Color::Cyan } else { Color::Green }).dim();
    for (index, tuft) in (0..TUFTS).zip([',', '"', '\''].into_iter().cycle()) {
        let index = f32::from(index) + 0.5;
        let distance = (ARENA_RADIUS - 1.0) * (index / f32::from(TUFTS)).sqrt();
        painter.glyph(Vec2::polar(distance, index * 2.4), tuft, style);
    }
}

fn wall(painter: &mut Painter, gate_is_open: bool) {
    let on_wall = |angle: f32| Vec2::polar(ARENA_RADIUS, FRAC_PI_2 + angle);
    let stride = 0.9 / (ARENA_RADIUS * painter.projection.dots_per_unit);
    for angle in steps(GATE_ANGLE, TAU - GATE_ANGLE, stride) {
        painter.dot(on_wall(angle), Color::Gray);
    }
    if !gate_is_open {
        for angle in steps(-GATE_ANGLE, GATE_ANGLE, stride) {
            painter.glyph(on_wall(angle), '╫', Style::new().yellow());
        }
    }
    let posts = if gate_is_open { Color::LightGreen } else { Color::Gray };
    for angle in [-GATE_ANGLE, GATE_ANGLE] {
        painter.glyph(on_wall(angle), '█', Style::new().fg(posts));
    }
}

/// Shows where an arrow would fly.
fn sight(painter: &mut Painter, game: &Game, lock: Option<Vec2>) {
    let (kind, spacing) = if game.archer.is_in(ArcherState::PrecisionAim) {
        (ArrowKind::Piercing, 0.5)
    } else if game.archer.is_in(ArcherState::Aiming) {
        (ArrowKind::Plain, if game.is_bow_drawn() { 2.0 } else { 4.0 })
    } else {
        return;
    };
    let from = game.world.body.at;
    let to = from + from.toward(lock.unwrap_or(game.world.pointer)) * (2.0 * ARENA_RADIUS);
    painter.line(from, to, spacing, arrow_color(kind));
}

fn arrow_color(kind: ArrowKind) -> Color {
    match kind {
        ArrowKind::Plain => Color::Yellow,
        ArrowKind::Piercing => Color::LightMagenta,
    }
}

fn enemies(painter: &mut Painter, world: &World) {
    for enemy in &world.enemies {
        let (glyph, style) = ghoul_look(enemy.ghoul.state());
        painter.glyph(enemy.at, glyph, style);
    }
}

pub fn ghoul_look(state: GhoulState) -> (char, Style) {
    match state {
        GhoulState::Rising => ('g', Style::new().red()),
        GhoulState::Alive | GhoulState::Chasing => ('G', Style::new().light_red().bold()),
        GhoulState::Striking => ('G', Style::new().white().on_red().bold()),
        GhoulState::Dying | GhoulState::Gone => ('*', Style::new().light_yellow()),
    }
}

fn archer(painter: &mut Painter, body: &Body) {
    let style = if body.shielded_for > 0.0 {
        Style::new().white().on_red().bold()
    } else {
        Style::new().light_green().bold()
    };
    let lift = painter.projection.cells(0.0, (2.0 * body.height).ceil());
    painter.glyph(body.at, '_', Style::new().gray());
    painter.glyph(body.at + lift, '@', style);
}

fn steps(from: f32, to: f32, stride: f32) -> impl Iterator<Item = f32> {
    successors(Some(from), move |at| Some(at + stride)).take_while(move |&at| at <= to)
}

struct Painter<'a> {
    buffer: &'a mut Buffer,
    projection: &'a Projection<'a>,
}

impl Painter<'_> {
    fn glyph(&mut self, at: Vec2, glyph: char, style: Style) {
        if let Some(dot) = self.projection.dot(at) {
            self.buffer[dot.cell].set_char(glyph).set_style(Style::reset().patch(style));
        }
    }

    fn bracket(&mut self, at: Vec2, [left, right]: [char; 2], style: Style) {
        self.glyph(at + self.projection.cells(-1.0, 0.0), left, style);
        self.glyph(at + self.projection.cells(1.0, 0.0), right, style);
    }

    /// Keeps a point visible whatever has been drawn over it.
    fn highlight(&mut self, at: Vec2) {
        if let Some(dot) = self.projection.dot(at) {
            self.buffer[dot.cell].set_bg(Color::DarkGray);
        }
    }

    /// Adds a dot to those that its cell already has.
    fn dot(&mut self, at: Vec2, color: Color) {
        let Some(dot) = self.projection.dot(at) else { return };
        let blank = u32::from(braille::BLANK);
        let drawn = self.buffer[dot.cell].symbol().chars().map(u32::from).next();
        let dots = drawn.filter(|code| code & !0xff == blank).unwrap_or(blank);
        let glyph = char::from_u32(dots | u32::from(braille::DOTS[dot.row][dot.column]));
        self.glyph(at, glyph.unwrap_or(' '), Style::new().fg(color));
    }

    /// A line inside the wall, with `spacing` dots from one dot to the next.
    fn line(&mut self, from: Vec2, to: Vec2, spacing: f32, color: Color) {
        let stride = spacing / self.projection.dots_per_unit;
        for distance in steps(0.0, from.distance(to), stride) {
            let at = from + from.toward(to) * distance;
            if at.length() < ARENA_RADIUS {
                self.dot(at, color);
            }
        }
    }
}
