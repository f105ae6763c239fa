//! The arena and all that is in it: the context that the archer's machine works on.

use std::f32::consts::TAU;

use super::aiming;
use super::arrows::{Arrow, ArrowKind, Quiver};
use super::enemy::Enemy;
use super::geometry::{Vec2, vec2};

pub const ARENA_RADIUS: f32 = 10.0;
pub const TARGET: Vec2 = vec2(4.0, 8.0);
pub const WALK_SPEED: f32 = 3.0;
pub const RUN_SPEED: f32 = 7.0;
pub const JUMP_TIME: f32 = 0.6;
pub const HEARTS: u8 = 5;
const TIME_BETWEEN_WAVES: f32 = 3.0;

pub struct World {
    pub body: Body,
    pub quiver: Quiver,
    pub camera: Camera,
    pub pointer: Vec2,
    pub free_aim: bool,
    pub time_scale: f64,
    pub enemies: Vec<Enemy>,
    pub arrows: Vec<Arrow>,
    pub gate_is_open: bool,
    pub wave: u16,
    pub kills: u32,
    /// How long the arena has been without enemies.
    calm_for: f32,
}

impl World {
    pub fn new() -> Self {
        let mut world = Self {
            body: Body { at: vec2(0.0, -3.0), height: 0.0, hearts: HEARTS, shielded_for: 0.0 },
            quiver: Quiver::FULL,
            camera: Camera { angle: 0.0, goal: 0.0 },
            pointer: vec2(0.0, 2.0),
            free_aim: false,
            time_scale: 1.0,
            enemies: Vec::new(),
            arrows: Vec::new(),
            gate_is_open: false,
            wave: 0,
            kills: 0,
            calm_for: 0.0,
        };
        world.raise_wave();
        world
    }

    /// Moves the archer by an offset that is given as the camera sees it.
    pub fn move_archer(&mut self, offset: Vec2) {
        self.body.at = (self.body.at + self.camera.to_world(offset)).within(ARENA_RADIUS - 0.8);
    }

    pub fn point_at(&mut self, at: Vec2) {
        self.pointer = at.within(ARENA_RADIUS);
    }

    /// Where the enemy stands that auto-aim picks, if any lives.
    pub fn auto_aim(&self) -> Option<Vec2> {
        let living = self.enemies.iter().filter(|enemy| enemy.is_alive());
        aiming::pick(self.body.at, self.pointer, living.map(|enemy| enemy.at))
    }

    pub fn shoot_enemy(&mut self) {
        if let Some(enemy) = self.auto_aim() {
            self.shoot(enemy, ArrowKind::Plain);
        }
    }

    pub fn shoot_pointer(&mut self) {
        self.shoot(self.pointer, ArrowKind::Plain);
    }

    pub fn shoot_piercing(&mut self) {
        self.shoot(self.pointer, ArrowKind::Piercing);
    }

    fn shoot(&mut self, at: Vec2, kind: ArrowKind) {
        self.quiver.take();
        self.arrows.push(Arrow::new(self.body.at, at, kind));
    }

    /// Advances what slow motion leaves alone.
    pub fn tick_exempt(&mut self, dt: f32) {
        self.body.shielded_for = (self.body.shielded_for - dt).max(0.0);
        self.camera.swing(dt);
    }

    /// Advances what slow motion slows.
    pub fn tick_scaled(&mut self, dt: f32) {
        self.fly_arrows(dt);
        for enemy in &mut self.enemies {
            enemy.tick(dt, &mut self.body);
        }
        self.enemies.retain(|enemy| !enemy.ghoul.is_finished());

        self.calm_for = if self.enemies.is_empty() { self.calm_for + dt } else { 0.0 };
        if self.calm_for >= TIME_BETWEEN_WAVES {
            self.raise_wave();
        }
    }

    fn fly_arrows(&mut self, dt: f32) {
        for arrow in &mut self.arrows {
            arrow.fly(dt);
            for enemy in &mut self.enemies {
                if enemy.is_alive() && arrow.hits(enemy.at) {
                    enemy.shoot(&mut self.body);
                    self.kills += 1;
                    arrow.is_spent = arrow.kind == ArrowKind::Plain;
                }
            }
            self.gate_is_open |= arrow.hits(TARGET);
        }
        self.arrows.retain(|arrow| !arrow.is_spent && arrow.at.length() < ARENA_RADIUS);
    }

    /// Each wave is larger and faster than the last, and rises along the wall.
    fn raise_wave(&mut self) {
        self.wave += 1;
        let count = 1 + 2 * self.wave;
        for index in 0..count {
            let angle = TAU * f32::from(index) / f32::from(count) + 2.0 * f32::from(self.wave);
            let speed = 0.6 + 0.25 * f32::from(self.wave) + 0.15 * f32::from(index % 3);
            let at = Vec2::polar(ARENA_RADIUS - 1.0, angle);
            self.enemies.push(Enemy::rise(at, speed, &mut self.body));
        }
    }
}

/// The archer, as far as the world is concerned.
pub struct Body {
    pub at: Vec2,
    /// From 0 on the ground to 1 at the top of a jump.
    pub height: f32,
    pub hearts: u8,
    /// A wound shields from the next for a moment, or a crowd would take every heart at once.
    pub shielded_for: f32,
}

impl Body {
    pub fn leap(&mut self, time_in_air: f32) {
        let progress = time_in_air / JUMP_TIME;
        self.height = 4.0 * progress * (1.0 - progress);
    }

    pub fn wound(&mut self) {
        if self.height <= 0.0 && self.shielded_for <= 0.0 {
            self.hearts = self.hearts.saturating_sub(1);
            self.shielded_for = 0.8;
        }
    }
}

/// Looks down on the arena, and swings smoothly to where it was turned.
pub struct Camera {
    pub angle: f32,
    goal: f32,
}

impl Camera {
    pub fn turn(&mut self, angle: f32) {
        self.goal += angle;
    }

    pub fn to_world(&self, seen: Vec2) -> Vec2 {
        seen.rotated(self.angle)
    }

    pub fn to_view(&self, point: Vec2) -> Vec2 {
        point.rotated(-self.angle)
    }

    fn swing(&mut self, dt: f32) {
        const RADIANS_PER_SECOND: f32 = 4.0;
        let most = RADIANS_PER_SECOND * dt;
        self.angle += (self.goal - self.angle).clamp(-most, most);
    }
}
