//! Between the world and the screen, whose cells are two Braille dots wide and four high.

use ratatui::layout::{Position, Rect};

use super::super::geometry::{Vec2, vec2};
use super::super::world::{ARENA_RADIUS, Camera};

const DOTS_ACROSS: u16 = 2;
const DOTS_DOWN: u16 = 4;

/// Fits the whole arena into an area of the screen, as the camera sees it.
pub struct Projection<'a> {
    area: Rect,
    camera: &'a Camera,
    /// In dots from the area's top left corner.
    center: Vec2,
    pub dots_per_unit: f32,
}

/// One of the eight dots of a cell.
pub struct Dot {
    pub cell: Position,
    pub column: usize,
    pub row: usize,
}

impl<'a> Projection<'a> {
    pub fn new(area: Rect, camera: &'a Camera) -> Self {
        let center = in_dots(f32::from(area.width), f32::from(area.height)) * 0.5;
        let dots_per_unit = (center.x.min(center.y) - 1.0).max(1.0) / ARENA_RADIUS;
        Self { area, camera, center, dots_per_unit }
    }

    #[allow(clippy::cast_possible_truncation, clippy::cast_sign_loss)]
    pub fn dot(&self, point: Vec2) -> Option<Dot> {
        let seen = self.camera.to_view(point) * self.dots_per_unit;
        let (x, y) = (self.center.x + seen.x, self.center.y - seen.y);
        if x < 0.0 || y < 0.0 {
            return None;
        }
        let (x, y) = (x as u16, y as u16);
        let cell = Position::new(self.area.x + x / DOTS_ACROSS, self.area.y + y / DOTS_DOWN);
        let (column, row) = ((x % DOTS_ACROSS).into(), (y % DOTS_DOWN).into());
        self.area.contains(cell).then_some(Dot { cell, column, row })
    }

    pub fn point_under(&self, column: u16, row: u16) -> Vec2 {
        let middle = |cell, first| f32::from(cell) - f32::from(first) + 0.5;
        let offset = in_dots(middle(column, self.area.x), middle(row, self.area.y)) - self.center;
        self.camera.to_world(vec2(offset.x, -offset.y) * self.dots_per_unit.recip())
    }

    /// The offset in the world that moves a point by whole cells, to the right and up.
    pub fn cells(&self, right: f32, up: f32) -> Vec2 {
        self.camera.to_world(in_dots(right, up) * self.dots_per_unit.recip())
    }
}

fn in_dots(columns: f32, rows: f32) -> Vec2 {
    vec2(columns * f32::from(DOTS_ACROSS), rows * f32::from(DOTS_DOWN))
}
