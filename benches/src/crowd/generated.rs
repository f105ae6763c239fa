use statemachine::state_machine;

use super::{Body, Brain, IDLE_TIME, PATROL_STEPS};

state_machine! {
    pub machine Npc(body: Body) {
        initial Calm;

        state Calm {
            initial Idle;
            when body.sees_player() => Chase;

            state Idle { after IDLE_TIME => Patrol; }
            state Patrol {
                data steps: u32 = 0;
                when *steps == PATROL_STEPS => Idle;
                update(_dt) { *steps += 1; body.distance -= 1; }
            }
        }
        state Chase {
            when body.is_in_reach() => Attack;
            update(_dt) { body.distance -= 2; }
        }
        state Attack {
            when body.is_spent() => Down;
            update(_dt) { body.health -= 2; }
            when body.is_weak() && !body.is_spent() => Flee;
        }
        state Flee {
            when body.is_safe() => Calm;
            update(_dt) { body.distance += 4; }
        }
        state Down {
            update(_dt) { body.health += 1; }
            when !body.is_weak() => Flee;
        }
    }
}

const _: () = assert!(size_of::<Npc>() == 16);

impl Brain for Npc {
    fn new(body: &mut Body) -> Self {
        Self::start(body)
    }

    #[inline]
    fn think(&mut self, dt: f32, body: &mut Body) {
        self.tick(dt, body);
    }
}
