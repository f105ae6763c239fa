//! Does what the generated guards, actions and hooks do.

use std::collections::BTreeSet;

use super::{Datum, Machine};
use crate::chart::{Amount, Code, Effect, Field, Guard, Id, Length, Moment, Reading};
use crate::feature::Feature;
use crate::rig::call::{Name, Signal};

impl Machine<'_> {
    pub(super) fn run_hooks(&mut self, id: Id, moment: Moment) {
        let hooks = self.chart.states[id].hooks.iter().filter(|it| it.moments.contains(&moment));
        self.run_all(hooks.map(|hook| &hook.code), 0);
    }

    pub(super) fn run_all<'c>(&mut self, codes: impl IntoIterator<Item = &'c Code>, n: u8) {
        for code in codes {
            let readings: Vec<_> = code.readings.iter().map(|&it| self.read(it, n)).collect();
            self.world.print(format!("{} {readings:?}", code.label));
            for &effect in &code.effects {
                match effect {
                    Effect::FailIf(bit) if self.read(Reading::Bit(bit), n) == 1 => {
                        self.call.errors.push(code.failure());
                        break;
                    }
                    _ => self.apply(effect),
                }
            }
        }
    }

    pub(super) fn evaluate(&mut self, field: &Field, n: u8) -> Datum {
        match field {
            Field::Fresh(code) => self.fresh_datum(code, n),
            Field::TakenFrom(id) => self.take_datum(*id),
        }
    }

    pub(super) fn fresh_datum(&mut self, code: &Code, n: u8) -> Datum {
        self.run_all([code], n);
        Datum { tag: code.number, bumps: 0 }
    }

    /// Prints a guard once for each selection that asks it: the most that it may really run.
    pub(super) fn passes(&mut self, guard: Option<&Guard>, n: u8) -> bool {
        let Some(guard) = guard else { return true };
        if self.asked.insert(guard.number) {
            self.world.print(format!("guard {}", guard.number));
        }
        self.read(guard.reading, n) % 2 == u64::from(guard.odd)
    }

    pub(super) fn amount(&self, amount: Amount) -> u8 {
        match amount {
            Amount::Fixed(amount) => amount,
            Amount::LowBits => self.world.bits.get() & 3,
        }
    }

    pub(super) fn length(&self, length: &Length) -> u64 {
        match length {
            Length::Fixed(units) => *units,
            Length::Changing { by, choices } => {
                let reading = usize::try_from(self.read(*by, 0)).expect("a reading is small");
                choices[reading % choices.len()]
            }
        }
        .into()
    }

    pub(super) fn seen_as_active(&self) -> BTreeSet<Id> {
        self.active_before_unwinding.clone().unwrap_or_else(|| self.active_ids())
    }

    pub(super) fn read(&self, reading: Reading, n: u8) -> u64 {
        match reading {
            Reading::Bit(bit) => u64::from((self.world.bits.get() >> bit) & 1),
            Reading::AllBits => self.world.bits.get().into(),
            Reading::IsIn(id) => self.seen_as_active().contains(&id).into(),
            Reading::IsDone(id) => {
                let is_done = self.is_done(id, &self.seen_as_active());
                self.world.saw_if(is_done, Feature::IsDoneHeld);
                is_done.into()
            }
            Reading::TimeIn(id) => self.active[&id].clock,
            Reading::Datum(id) => self.active[&id].datum.expect("it has a datum").read(),
            Reading::LiveData => self.holdings().data.len() as u64,
            Reading::MountedLeaf(id) => {
                let mounted = self.active[&id].mounted.as_ref().expect("it runs a machine");
                mounted.leaves().next().expect("a machine has a leaf") as u64
            }
            Reading::N => {
                self.world.saw(Feature::PayloadRead);
                n.into()
            }
            Reading::Dt => self.call.dt,
        }
    }

    fn apply(&mut self, effect: Effect) {
        match effect {
            Effect::Flip(bit) => self.world.bits.set(self.world.bits.get() ^ (1 << bit)),
            Effect::Bump(id) => self.live(id).datum.as_mut().expect("it has a datum").bumps += 1,
            Effect::Take(id) => {
                let taken = self.take_datum(id);
                self.world.print(format!("took [{}]", taken.read()));
            }
            Effect::Raise(event) => self.raise(event),
            Effect::FailIf(_) => {}
            Effect::Pause => self.world.saw(Feature::Paused),
            Effect::PokeMounted(id, _) => {
                self.mounted(id).signal(Signal { name: Name::Poke, n: 0 });
                // The action ignores it.
                self.world.returned.take();
                self.notice_mounted_finish(id, &self.active_ids());
            }
        }
    }

    fn take_datum(&mut self, id: Id) -> Datum {
        self.world.saw(Feature::Take);
        self.live(id).datum.take().expect("it is taken once")
    }
}

impl Datum {
    pub(super) fn read(self) -> u64 {
        self.tag * 1000 + self.bumps
    }
}
