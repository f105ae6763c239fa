//! One round: the archer's machine, its world, and the loop that ticks both.

use statemachine::Outcome;
use statemachine::ticking::{TickError, TickLoop};

use super::geometry::Vec2;
use super::machine::{Archer, ArcherAimingData};
use super::world::World;

pub const STEP: f32 = 0.01;
const MAX_STEPS_PER_FRAME: u32 = 25;

/// What a player can do, by key, mouse or script.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Input {
    /// Tilts the stick, which stays that way until the next `Steer`.
    Steer(Vec2),
    Run,
    Jump,
    Orbit,
    Turn(f32),
    Point(Vec2),
    FreeAim,
    Aim,
    Draw,
    Loose,
}

impl Input {
    /// The name of the delegate that this input calls.
    pub fn delegate(self) -> &'static str {
        match self {
            Self::Steer(_) => "stride",
            Self::Run => "run",
            Self::Jump => "jump",
            Self::Orbit => "orbit",
            Self::Turn(_) => "turn",
            Self::Point(_) => "point",
            Self::FreeAim => "free_aim",
            Self::Aim => "aim",
            Self::Draw => "draw",
            Self::Loose => "loose",
        }
    }
}

pub struct Game {
    pub archer: Archer,
    pub world: World,
    pub last_input: Option<(Input, Outcome)>,
    stick: Vec2,
    ticks: TickLoop,
}

impl Game {
    pub fn new() -> Result<Self, TickError> {
        let mut world = World::new();
        let archer = Archer::start(&mut world);
        let ticks = TickLoop::fixed(STEP, MAX_STEPS_PER_FRAME)?;
        Ok(Self { archer, world, last_input: None, stick: Vec2::ZERO, ticks })
    }

    /// Calls the input's delegate. What that does, if anything, is up to the active states.
    pub fn input(&mut self, input: Input) -> Outcome {
        let Self { archer, world, .. } = self;
        let outcome = match input {
            Input::Steer(stick) => {
                self.stick = stick;
                // The steps do the moving; this only finds out whether a state listens.
                archer.stride(Vec2::ZERO, world)
            }
            Input::Run => archer.run(world),
            Input::Jump => archer.jump(world),
            Input::Orbit => archer.orbit(world),
            Input::Turn(angle) => archer.turn(angle, world),
            Input::Point(at) => archer.point(at, world),
            Input::FreeAim => archer.free_aim(world),
            Input::Aim => archer.aim(world),
            Input::Draw => archer.draw(world),
            Input::Loose => archer.loose(world),
        };
        self.last_input = Some((input, outcome));
        outcome
    }

    /// Lets `elapsed` seconds of real time pass.
    pub fn advance(&mut self, elapsed: f32) -> Result<(), TickError> {
        let Self { archer, world, stick, ticks, .. } = self;
        ticks.set_scale(world.time_scale)?;
        ticks.advance(elapsed, |step| {
            if !archer.is_finished() {
                world.tick_scaled(step.scaled);
                world.tick_exempt(step.real);
                archer.stride(*stick * step.real, world);
                archer.tick(step.real, world);
            }
        })?;
        Ok(())
    }

    pub fn toggle_pause(&mut self) {
        if self.is_paused() {
            self.ticks.resume();
        } else {
            self.ticks.pause();
        }
    }

    pub fn is_paused(&self) -> bool {
        self.ticks.is_paused()
    }

    pub fn is_bow_drawn(&self) -> bool {
        self.archer.data::<ArcherAimingData>().is_some_and(|aiming| aiming.drawn)
    }

    /// The active leaves, as in `Walk + AimReady`.
    pub fn states(&self) -> String {
        self.archer.leaves().map(|leaf| leaf.to_string()).collect::<Vec<_>>().join(" + ")
    }
}
