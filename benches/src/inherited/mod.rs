//! A delivery robot with 11 leaves, three levels deep, and 14 events. Of its 37 rules, 24 are on
//! parents, and each of those has an action.

mod by_hand;
mod generated;
mod with_sml;
mod with_smlang;
mod with_statig;

use crate::workload::{Checksum, Workload};

pub fn workload() -> Workload {
    use Input::{
        Arrive, Block, Bump, Cancel, Charge, Clear, Drain, Honk, Next, Order, Ping, Reset, Scan,
        Steer,
    };
    Workload::of_events(
        "inherited",
        &[
            Next,
            Next,
            Block,
            Clear,
            Arrive,
            Cancel,
            Ping,
            Honk,
            Scan,
            Reset,
            Order(1),
            Order(3),
            Steer(2),
            Drain(3),
            Charge(4),
            Bump(2),
        ],
        &[
            ("hand-written", by_hand::run),
            ("statemachine", generated::run),
            ("statig", with_statig::run),
            ("smlang, flattened by hand", with_smlang::run),
            ("stateforward-sml, flattened by hand", with_sml::run),
        ],
    )
}

#[derive(Clone, Copy)]
pub enum Input {
    Next,
    Block,
    Clear,
    Arrive,
    Cancel,
    Ping,
    Honk,
    Scan,
    Reset,
    Order(u8),
    Steer(u8),
    Drain(u8),
    Charge(u8),
    Bump(u8),
}

pub struct Robot {
    hooks: Checksum,
    /// A sum of their own, since statig runs an action before the exits.
    actions: Checksum,
    battery: u32,
    damage: u32,
    parcels: u32,
}

impl Robot {
    const FULL_BATTERY: u32 = 20;
    const MOST_DAMAGE: u32 = 12;

    fn new() -> Self {
        let (hooks, actions) = Default::default();
        Self { hooks, actions, battery: Self::FULL_BATTERY, damage: 0, parcels: 0 }
    }

    #[inline]
    fn note(&mut self, hook: u64) {
        self.hooks.note(hook);
    }
    #[inline]
    fn act(&mut self, action: u64) {
        self.actions.note(action);
    }
    #[inline]
    fn is_loaded(&self) -> bool {
        self.parcels > 0
    }
    #[inline]
    fn is_drained_by(&self, amount: u8) -> bool {
        self.battery <= amount.into()
    }
    #[inline]
    fn is_broken_by(&self, force: u8) -> bool {
        self.damage + u32::from(force) > Self::MOST_DAMAGE
    }
    #[inline]
    fn drain(&mut self, amount: u8) {
        self.battery -= u32::from(amount);
    }
    #[inline]
    fn charge(&mut self, amount: u8) {
        self.battery = Self::FULL_BATTERY.min(self.battery + u32::from(amount));
    }
    #[inline]
    fn dent(&mut self, force: u8) {
        self.damage += u32::from(force);
    }
    #[inline]
    fn load(&mut self, parcels: u8) {
        self.parcels += u32::from(parcels);
    }
    #[inline]
    fn mend(&mut self) {
        (self.battery, self.damage) = (Self::FULL_BATTERY, 0);
    }

    fn result(&self) -> u64 {
        let levels = self.battery ^ (self.damage << 8) ^ (self.parcels << 16);
        self.hooks.0 ^ self.actions.0.rotate_left(32) ^ u64::from(levels)
    }
}
