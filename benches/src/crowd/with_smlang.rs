//! smlang runs guards before actions, so a guard that follows an update looks ahead.

use super::{Body, Brain, IDLE_TIME, PATROL_STEPS};

smlang::statemachine! {
    temporary_context: &mut Body,
    transitions: {
        *Idle(f32) + Tick(f32) [sees_from_idle] = Chase,
        Idle(f32) + Tick(f32) [is_rested] / set_out = Patrol(u32),
        Idle(f32) + Tick(f32) / wait = Idle(f32),
        Patrol(u32) + Tick(f32) [sees_on_patrol] = Chase,
        Patrol(u32) + Tick(f32) [has_patrolled] / halt = Idle(f32),
        Patrol(u32) + Tick(f32) / step = Patrol(u32),
        Chase + Tick(f32) [is_in_reach] = Attack,
        Chase + Tick(f32) / approach,
        Attack + Tick(f32) [is_spent] = Down,
        Attack + Tick(f32) [will_be_weak] / fight = Flee,
        Attack + Tick(f32) / fight,
        Flee + Tick(f32) [is_safe] / rest = Idle(f32),
        Flee + Tick(f32) / retreat,
        Down + Tick(f32) [will_recover] / heal = Flee,
        Down + Tick(f32) / heal,
    }
}

pub type Npc = StateMachine<Mind>;

pub struct Mind;

impl StateMachineContext for Mind {
    fn sees_from_idle(&self, body: &mut Body, _: &f32, _: &f32) -> Result<bool, ()> {
        Ok(body.sees_player())
    }
    fn is_rested(&self, _: &mut Body, time: &f32, dt: &f32) -> Result<bool, ()> {
        Ok(time + dt >= IDLE_TIME)
    }
    fn sees_on_patrol(&self, body: &mut Body, _: &u32, _: &f32) -> Result<bool, ()> {
        Ok(body.sees_player())
    }
    fn has_patrolled(&self, _: &mut Body, steps: &u32, _: &f32) -> Result<bool, ()> {
        Ok(*steps == PATROL_STEPS)
    }
    fn is_in_reach(&self, body: &mut Body, _: &f32) -> Result<bool, ()> {
        Ok(body.is_in_reach())
    }
    fn is_spent(&self, body: &mut Body, _: &f32) -> Result<bool, ()> {
        Ok(body.is_spent())
    }
    fn will_be_weak(&self, body: &mut Body, _: &f32) -> Result<bool, ()> {
        Ok((3..5).contains(&body.health))
    }
    fn is_safe(&self, body: &mut Body, _: &f32) -> Result<bool, ()> {
        Ok(body.is_safe())
    }
    fn will_recover(&self, body: &mut Body, _: &f32) -> Result<bool, ()> {
        Ok(body.health >= 2)
    }
    fn set_out(&mut self, _: &mut Body, _: &f32, _: f32) -> Result<u32, ()> {
        Ok(0)
    }
    fn wait(&mut self, _: &mut Body, time: &f32, dt: f32) -> Result<f32, ()> {
        Ok(time + dt)
    }
    fn halt(&mut self, _: &mut Body, _: &u32, _: f32) -> Result<f32, ()> {
        Ok(0.0)
    }
    fn step(&mut self, body: &mut Body, steps: &u32, _: f32) -> Result<u32, ()> {
        body.distance -= 1;
        Ok(steps + 1)
    }
    fn rest(&mut self, _: &mut Body, _: f32) -> Result<f32, ()> {
        Ok(0.0)
    }
    fn approach(&mut self, body: &mut Body, _: f32) -> Result<(), ()> {
        body.distance -= 2;
        Ok(())
    }
    fn fight(&mut self, body: &mut Body, _: f32) -> Result<(), ()> {
        body.health -= 2;
        Ok(())
    }
    fn retreat(&mut self, body: &mut Body, _: f32) -> Result<(), ()> {
        body.distance += 4;
        Ok(())
    }
    fn heal(&mut self, body: &mut Body, _: f32) -> Result<(), ()> {
        body.health += 1;
        Ok(())
    }
}

impl Brain for Npc {
    fn new(_: &mut Body) -> Self {
        StateMachine::new(Mind, 0.0)
    }

    #[inline]
    fn think(&mut self, dt: f32, body: &mut Body) {
        let _ = self.process_event(body, Events::Tick(dt));
    }
}
