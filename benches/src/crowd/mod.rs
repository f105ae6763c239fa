//! A crowd of NPCs, each with six states, polled guards, a timeout and an update.

#[cfg(feature = "bevy")]
pub mod bevy_events;
#[cfg(feature = "bevy")]
pub mod bevy_threads;
mod by_hand;
mod generated;
#[cfg(feature = "bevy")]
pub mod in_bevy;
mod with_sml;
mod with_smlang;
mod with_statig;

use std::hint::black_box;

use rayon::prelude::*;

use crate::workload::{Version, Workload};

const CROWD: usize = 100_000;
const TICKS: usize = 24;
const DT: f32 = 0.25;
const IDLE_TIME: f32 = 1.5;
const PATROL_STEPS: u32 = 5;

pub fn workload() -> Workload {
    let versions = vec![
        version::<by_hand::Npc>("hand-written", CROWD),
        version::<generated::Npc>("statemachine", CROWD),
        version::<with_statig::Npc>("statig", CROWD),
        version::<with_smlang::Npc>("smlang, flattened by hand", CROWD),
        version::<with_sml::Npc>("stateforward-sml, flattened by hand", CROWD),
    ];
    Workload { name: "crowd", unit: "NPC and tick", versions }
}

pub fn sizes() -> Workload {
    let versions = vec![
        version::<generated::Npc>("100,000 NPCs", CROWD),
        version::<generated::Npc>("1,000,000 NPCs", 10 * CROWD),
    ];
    Workload { name: "crowd-size", unit: "NPC and tick", versions }
}

pub fn threads() -> Workload {
    let with_rayon =
        version_with("rayon", 10 * CROWD, |crowd: &mut [(generated::Npc, Body)], dt| {
            crowd.par_iter_mut().for_each(|(npc, body)| npc.think(dt, body));
        });
    let versions = vec![
        Version { is_counted: false, ..version::<generated::Npc>("one thread", 10 * CROWD) },
        Version { is_counted: false, ..with_rayon },
    ];
    Workload { name: "crowd-threads", unit: "NPC and tick", versions }
}

trait Brain: 'static {
    fn new(body: &mut Body) -> Self;
    fn think(&mut self, dt: f32, body: &mut Body);
}

fn version<Npc: Brain>(name: &'static str, size: usize) -> Version {
    version_with(name, size, |crowd: &mut [(Npc, Body)], dt| {
        for (npc, body) in crowd {
            npc.think(dt, body);
        }
    })
}

fn version_with<Npc: Brain>(
    name: &'static str,
    size: usize,
    tick: fn(&mut [(Npc, Body)], f32),
) -> Version {
    Version::new(name, size * TICKS, move || {
        let mut crowd: Vec<_> = bodies(size).map(|mut body| (Npc::new(&mut body), body)).collect();
        Box::new(move || {
            for _ in 0..TICKS {
                black_box(tick)(&mut crowd, black_box(DT));
            }
            let sums = crowd.iter().map(|(_, body)| body.distance * 16 + body.health);
            sums.fold(0, |sum: u64, own| sum.wrapping_mul(3) ^ own as u64)
        })
    })
}

fn bodies(size: usize) -> impl Iterator<Item = Body> {
    let mut random = fastrand::Rng::with_seed(1);
    (0..size).map(move |_| Body { distance: random.i32(0..32), health: random.i32(1..=8) })
}

pub struct Body {
    /// To the player.
    distance: i32,
    health: i32,
}

impl Body {
    #[inline]
    fn sees_player(&self) -> bool {
        self.distance < 10
    }
    #[inline]
    fn is_in_reach(&self) -> bool {
        self.distance < 2
    }
    #[inline]
    fn is_safe(&self) -> bool {
        self.distance > 16
    }
    #[inline]
    fn is_weak(&self) -> bool {
        self.health < 3
    }
    #[inline]
    fn is_spent(&self) -> bool {
        self.health < 1
    }
}
