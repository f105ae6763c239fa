//! statig asks a leaf before its parent, so the leaves of `Calm` test its guard themselves.

use statig::blocking::InitializedStateMachine;
use statig::prelude::*;

use super::{Body, Brain, IDLE_TIME, PATROL_STEPS};

pub type Npc = InitializedStateMachine<Mind>;

pub struct Mind;

#[state_machine(initial = "State::idle(0.0)")]
impl Mind {
    #[state]
    fn idle(time: &mut f32, event: &f32, context: &mut Body) -> Outcome<State> {
        if context.sees_player() {
            return Transition(State::chase());
        }
        *time += event;
        if *time >= IDLE_TIME { Transition(State::patrol(0)) } else { Handled }
    }

    #[state]
    fn patrol(steps: &mut u32, context: &mut Body) -> Outcome<State> {
        if context.sees_player() {
            return Transition(State::chase());
        }
        if *steps == PATROL_STEPS {
            return Transition(State::idle(0.0));
        }
        *steps += 1;
        context.distance -= 1;
        Handled
    }

    #[state]
    fn chase(context: &mut Body) -> Outcome<State> {
        if context.is_in_reach() {
            return Transition(State::attack());
        }
        context.distance -= 2;
        Handled
    }

    #[state]
    fn attack(context: &mut Body) -> Outcome<State> {
        if context.is_spent() {
            return Transition(State::down());
        }
        context.health -= 2;
        if context.is_weak() && !context.is_spent() { Transition(State::flee()) } else { Handled }
    }

    #[state]
    fn flee(context: &mut Body) -> Outcome<State> {
        if context.is_safe() {
            return Transition(State::idle(0.0));
        }
        context.distance += 4;
        Handled
    }

    #[state]
    fn down(context: &mut Body) -> Outcome<State> {
        context.health += 1;
        if context.is_weak() { Handled } else { Transition(State::flee()) }
    }
}

impl Brain for Npc {
    fn new(body: &mut Body) -> Self {
        Mind.uninitialized_state_machine().init_with_context(body)
    }

    #[inline]
    fn think(&mut self, dt: f32, body: &mut Body) {
        self.handle_with_context(&dt, body);
    }
}
