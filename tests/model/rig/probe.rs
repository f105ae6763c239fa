//! What the code inside a generated machine uses: its context, data, events and time.

use std::cell::{Cell, RefCell};
use std::fmt::Debug;
use std::time::Duration;

use serde::{Deserialize, Deserializer, Serialize, Serializer};
use statemachine::{Fault, FaultKind};

use super::output::say;

/// Far more than any script prints, so that a machine in an endless loop fails and does not hang.
const MOST_LINES: u32 = 2_000_000;

thread_local! {
    static LIVE_DATA: RefCell<Vec<u64>> = const { RefCell::new(Vec::new()) };
    static LIVE_PARCELS: Cell<usize> = const { Cell::new(0) };
}

/// Starts the counts afresh, so that one machine's leak is not laid at the door of the next.
pub fn forget_leaks() {
    LIVE_DATA.take();
    LIVE_PARCELS.take();
}

/// The context. It prints the trace.
#[derive(Default)]
pub struct Probe {
    pub bits: u8,
    lines: Cell<u32>,
}

impl Probe {
    pub fn note(&self, label: &str, readings: &[u64]) {
        self.print(&format!("{label} {readings:?}"));
    }

    pub fn guard(&self, number: u64, verdict: bool) -> bool {
        self.print(&format!("guard {number}"));
        verdict
    }

    pub fn fault<Event: Debug>(&self, machine: &str, fault: &Fault<Event>) {
        self.print(&fault_line(machine, fault.kind(), fault.event().map(|e| format!("{e:?}"))));
    }

    pub fn bit(&self, bit: u8) -> bool {
        (self.bits >> bit) & 1 == 1
    }

    fn print(&self, line: &str) {
        self.lines.set(self.lines.get() + 1);
        assert!(self.lines.get() < MOST_LINES, "the machine does not come to rest");
        say(line);
    }
}

pub fn fault_line(machine: &str, kind: FaultKind, event: Option<String>) -> String {
    format!("fault {machine} {kind:?} {}", event.unwrap_or_default())
}

/// A state's data. It is neither `Clone` nor `Default`, and is on record from birth to drop.
#[derive(PartialEq)]
pub struct Datum {
    tag: u64,
    bumps: u64,
}

impl Datum {
    pub fn new(tag: u64) -> Self {
        LIVE_DATA.with_borrow_mut(|live| live.push(tag));
        Self { tag, bumps: 0 }
    }

    pub fn bump(&mut self) {
        self.bumps += 1;
    }

    pub fn read(&self) -> u64 {
        self.tag * 1000 + self.bumps
    }

    /// The tags of all data that exist, in ascending order.
    pub fn live() -> Vec<u64> {
        let mut tags = LIVE_DATA.with_borrow(Clone::clone);
        tags.sort_unstable();
        tags
    }
}

impl Serialize for Datum {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        [self.tag, self.bumps].serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Datum {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let [tag, bumps] = Deserialize::deserialize(deserializer)?;
        let mut datum = Self::new(tag);
        datum.bumps = bumps;
        Ok(datum)
    }
}

impl Drop for Datum {
    fn drop(&mut self) {
        LIVE_DATA.with_borrow_mut(|live| {
            let place = live.iter().position(|&tag| tag == self.tag);
            live.swap_remove(place.expect("a datum was dropped twice"));
        });
    }
}

/// The type behind `events = Event;`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Event {
    A,
    B,
    C,
    Num(u8),
    Gift { n: u8, parcel: Parcel },
}

/// A payload that is not `Copy`, and is counted so that an event kept too long shows.
#[derive(Debug, PartialEq)]
pub struct Parcel;

impl Parcel {
    pub fn new() -> Self {
        LIVE_PARCELS.set(LIVE_PARCELS.get() + 1);
        Self
    }

    pub fn live() -> usize {
        LIVE_PARCELS.get()
    }
}

impl Clone for Parcel {
    fn clone(&self) -> Self {
        Self::new()
    }
}

impl Serialize for Parcel {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_unit()
    }
}

impl<'de> Deserialize<'de> for Parcel {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        <()>::deserialize(deserializer).map(|()| Self::new())
    }
}

impl Drop for Parcel {
    fn drop(&mut self) {
        LIVE_PARCELS.set(LIVE_PARCELS.get() - 1);
    }
}

/// Time in whole units. Where it has seconds a unit is a quarter of one, which floats add exactly.
pub trait Units {
    fn of_units(units: i16) -> Self;
    fn units(self) -> u64;
}

impl Units for f32 {
    fn of_units(units: i16) -> Self {
        match units {
            -2 => Self::NAN,
            -3 => Self::INFINITY,
            _ => Self::from(units) / 4.0,
        }
    }

    fn units(self) -> u64 {
        Duration::from_secs_f32(self).units()
    }
}

impl Units for f64 {
    fn of_units(units: i16) -> Self {
        f32::of_units(units).into()
    }

    fn units(self) -> u64 {
        Duration::from_secs_f64(self).units()
    }
}

impl Units for Duration {
    fn of_units(units: i16) -> Self {
        Self::from_millis(u64::of_units(units) * 250)
    }

    fn units(self) -> u64 {
        let quarters = self * 4;
        assert_eq!(quarters.subsec_nanos(), 0, "{self:?} is not a whole number of units");
        quarters.as_secs()
    }
}

impl Units for u32 {
    fn of_units(units: i16) -> Self {
        units.try_into().expect("only floats get a bad `dt`")
    }

    fn units(self) -> u64 {
        self.into()
    }
}

impl Units for u64 {
    fn of_units(units: i16) -> Self {
        u32::of_units(units).into()
    }

    fn units(self) -> u64 {
        self
    }
}

/// The number in the name of the first state, such as 3 for `S3`.
pub fn first_number(mut states: impl Iterator<Item = impl ToString>) -> u64 {
    let name = states.next().expect("a machine has a leaf").to_string();
    name[1..].parse().expect("states are numbered")
}
