//! stateforward-sml asks a leaf before its parent, so the leaves of `Calm` test its guard themselves.
//! It runs guards before actions, so a guard that follows an update looks ahead.

use super::{Body, Brain, IDLE_TIME, PATROL_STEPS};

pub struct Tick(f32);

#[derive(Default)]
pub struct Idle(f32);

pub struct Patrol(u32);

sml::sml! {
    Behaviour[temporary_context: &mut Body] {
        *state<Idle> + event<Tick> [sees_from_idle] = Chase,
        state<Idle> + event<Tick> [is_rested] / set_out = state<Patrol>,
        state<Idle> + event<Tick> / wait = state<Idle>,
        state<Patrol> + event<Tick> [sees_on_patrol] = Chase,
        state<Patrol> + event<Tick> [has_patrolled] / halt = state<Idle>,
        state<Patrol> + event<Tick> / step = state<Patrol>,
        Chase + event<Tick> [is_in_reach] = Attack,
        Chase + event<Tick> / approach,
        Attack + event<Tick> [is_spent] = Down,
        Attack + event<Tick> [will_be_weak] / fight = Flee,
        Attack + event<Tick> / fight,
        Flee + event<Tick> [is_safe] / rest = state<Idle>,
        Flee + event<Tick> / retreat,
        Down + event<Tick> [will_recover] / heal = Flee,
        Down + event<Tick> / heal,
    }
}

pub type Npc = BehaviourStateMachine<Mind>;

pub struct Mind;

impl BehaviourStateMachineContext for Mind {
    fn sees_from_idle(&self, body: &mut Body, _: &Idle, _: &Tick) -> Result<bool, ()> {
        Ok(body.sees_player())
    }
    fn is_rested(&self, _: &mut Body, Idle(time): &Idle, Tick(dt): &Tick) -> Result<bool, ()> {
        Ok(time + dt >= IDLE_TIME)
    }
    fn sees_on_patrol(&self, body: &mut Body, _: &Patrol, _: &Tick) -> Result<bool, ()> {
        Ok(body.sees_player())
    }
    fn has_patrolled(&self, _: &mut Body, Patrol(steps): &Patrol, _: &Tick) -> Result<bool, ()> {
        Ok(*steps == PATROL_STEPS)
    }
    fn is_in_reach(&self, body: &mut Body, _: &Tick) -> Result<bool, ()> {
        Ok(body.is_in_reach())
    }
    fn is_spent(&self, body: &mut Body, _: &Tick) -> Result<bool, ()> {
        Ok(body.is_spent())
    }
    fn will_be_weak(&self, body: &mut Body, _: &Tick) -> Result<bool, ()> {
        Ok((3..5).contains(&body.health))
    }
    fn is_safe(&self, body: &mut Body, _: &Tick) -> Result<bool, ()> {
        Ok(body.is_safe())
    }
    fn will_recover(&self, body: &mut Body, _: &Tick) -> Result<bool, ()> {
        Ok(body.health >= 2)
    }
    fn set_out(&mut self, _: &mut Body, _: &Idle, _: &Tick) -> Result<Patrol, ()> {
        Ok(Patrol(0))
    }
    fn wait(&mut self, _: &mut Body, Idle(time): &Idle, Tick(dt): &Tick) -> Result<Idle, ()> {
        Ok(Idle(time + dt))
    }
    fn halt(&mut self, _: &mut Body, _: &Patrol, _: &Tick) -> Result<Idle, ()> {
        Ok(Idle(0.0))
    }
    fn step(&mut self, body: &mut Body, Patrol(steps): &Patrol, _: &Tick) -> Result<Patrol, ()> {
        body.distance -= 1;
        Ok(Patrol(steps + 1))
    }
    fn rest(&mut self, _: &mut Body, _: &Tick) -> Result<Idle, ()> {
        Ok(Idle(0.0))
    }
    fn approach(&mut self, body: &mut Body, _: &Tick) -> Result<(), ()> {
        body.distance -= 2;
        Ok(())
    }
    fn fight(&mut self, body: &mut Body, _: &Tick) -> Result<(), ()> {
        body.health -= 2;
        Ok(())
    }
    fn retreat(&mut self, body: &mut Body, _: &Tick) -> Result<(), ()> {
        body.distance += 4;
        Ok(())
    }
    fn heal(&mut self, body: &mut Body, _: &Tick) -> Result<(), ()> {
        body.health += 1;
        Ok(())
    }
}

impl Brain for Npc {
    fn new(_: &mut Body) -> Self {
        BehaviourStateMachine::new(Mind)
    }

    #[inline]
    fn think(&mut self, dt: f32, body: &mut Body) {
        let _ = self.process_event(body, Tick(dt));
    }
}
