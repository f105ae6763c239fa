use super::{Body, Brain, IDLE_TIME, PATROL_STEPS};

pub enum Npc {
    Idle { time: f32 },
    Patrol { steps: u32 },
    Chase,
    Attack,
    Flee,
    Down,
}

impl Brain for Npc {
    fn new(_: &mut Body) -> Self {
        Self::Idle { time: 0.0 }
    }

    #[inline]
    fn think(&mut self, dt: f32, body: &mut Body) {
        match self {
            Self::Idle { .. } | Self::Patrol { .. } if body.sees_player() => *self = Self::Chase,
            Self::Idle { time } => {
                *time += dt;
                if *time >= IDLE_TIME {
                    *self = Self::Patrol { steps: 0 };
                }
            }
            Self::Patrol { steps: PATROL_STEPS } => *self = Self::Idle { time: 0.0 },
            Self::Patrol { steps } => {
                *steps += 1;
                body.distance -= 1;
            }
            Self::Chase if body.is_in_reach() => *self = Self::Attack,
            Self::Chase => body.distance -= 2,
            Self::Attack if body.is_spent() => *self = Self::Down,
            Self::Attack => {
                body.health -= 2;
                if body.is_weak() && !body.is_spent() {
                    *self = Self::Flee;
                }
            }
            Self::Flee if body.is_safe() => *self = Self::Idle { time: 0.0 },
            Self::Flee => body.distance += 4,
            Self::Down => {
                body.health += 1;
                if !body.is_weak() {
                    *self = Self::Flee;
                }
            }
        }
    }
}
