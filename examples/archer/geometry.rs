//! Points and directions on the ground. `x` is east, `y` north, and angles run anticlockwise.

use std::ops::{Add, AddAssign, Mul, Sub};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Vec2 {
    pub x: f32,
    pub y: f32,
}

pub const fn vec2(x: f32, y: f32) -> Vec2 {
    Vec2 { x, y }
}

impl Vec2 {
    pub const ZERO: Self = vec2(0.0, 0.0);
    pub const UP: Self = vec2(0.0, 1.0);
    pub const DOWN: Self = vec2(0.0, -1.0);
    pub const LEFT: Self = vec2(-1.0, 0.0);
    pub const RIGHT: Self = vec2(1.0, 0.0);

    pub fn polar(length: f32, angle: f32) -> Self {
        vec2(length, 0.0).rotated(angle)
    }

    pub fn length(self) -> f32 {
        self.x.hypot(self.y)
    }

    pub fn distance(self, other: Self) -> f32 {
        (other - self).length()
    }

    /// The unit vector toward `other`; north if the two are in the same place.
    pub fn toward(self, other: Self) -> Self {
        let distance = self.distance(other);
        if distance > f32::EPSILON { (other - self) * distance.recip() } else { Self::UP }
    }

    /// The angle between two directions, from 0 to π.
    pub fn angle_to(self, other: Self) -> f32 {
        let cross = self.x * other.y - self.y * other.x;
        let dot = self.x * other.x + self.y * other.y;
        cross.atan2(dot).abs()
    }

    pub fn rotated(self, angle: f32) -> Self {
        let (sin, cos) = angle.sin_cos();
        vec2(self.x * cos - self.y * sin, self.x * sin + self.y * cos)
    }

    /// The nearest point that is at most `radius` from the origin.
    pub fn within(self, radius: f32) -> Self {
        self * (radius / self.length()).min(1.0)
    }
}

impl Add for Vec2 {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        vec2(self.x + other.x, self.y + other.y)
    }
}

impl AddAssign for Vec2 {
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

impl Sub for Vec2 {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        vec2(self.x - other.x, self.y - other.y)
    }
}

impl Mul<f32> for Vec2 {
    type Output = Self;

    fn mul(self, factor: f32) -> Self {
        vec2(self.x * factor, self.y * factor)
    }
}
