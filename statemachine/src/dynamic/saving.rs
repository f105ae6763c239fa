//! A save names its states, because handles mean nothing to the machine that is loaded from it.

use alloc::boxed::Box;
use alloc::format;
use alloc::string::{String, ToString};
use alloc::vec::Vec;

use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::{DynamicMachine, Handle, Nested, StateSet};
use crate::__private::{Clock, is_step};
use crate::Time;
use crate::record::{KnownVersion, record};

const VERSION: u32 = 1;

record!(SavedMachine as "DynamicMachine" {
    version: Version,
    states: States,
    default: DefaultName,
    active: ActiveName,
    clock: Sum,
    remember: Capacity,
    history: Entries,
});

record!(SavedNested as "Nested" { arguments: Args, machine: Running });

type Loaded<B, T, Sum> = SavedMachine<
    KnownVersion<VERSION>,
    Vec<(String, Box<B>)>,
    String,
    String,
    Sum,
    u16,
    Vec<(String, T)>,
>;

impl<B: Serialize + ?Sized, T: Time<Sum: Serialize> + Serialize> Serialize
    for DynamicMachine<B, T>
{
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let name = |state: Handle| self.states.directory.name_in(state.slot);
        let states = self.states.iter().map(|(state, name)| (name, self.states.object(state)));
        let saved = SavedMachine {
            version: VERSION,
            states: states.collect::<Vec<_>>(),
            default: name(self.states.default_state()),
            active: name(self.active),
            clock: self.clock.sum(),
            remember: self.remember,
            history: self.history().map(|(state, spent)| (name(state), spent)).collect::<Vec<_>>(),
        };
        saved.serialize(serializer)
    }
}

impl<'de, B: ?Sized, T> Deserialize<'de> for DynamicMachine<B, T>
where
    Box<B>: Deserialize<'de>,
    T: Time<Sum: Deserialize<'de>> + Deserialize<'de>,
{
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        rebuild(Loaded::deserialize(deserializer)?).map_err(Error::custom)
    }
}

fn rebuild<B: ?Sized, T: Time>(
    saved: Loaded<B, T, T::Sum>,
) -> Result<DynamicMachine<B, T>, String> {
    let SavedMachine { mut states, remember, history, .. } = saved;
    let unknown = |name: &str| format!("the save refers to a state `{name}` that it does not hold");
    let checked = |time: T| {
        is_step(time).then_some(time).ok_or_else(|| {
            format!("the save has a time of {time:?}; it must be finite and not negative")
        })
    };
    if history.len() > remember.into() {
        return Err(format!("the history has {} entries, and room for {remember}", history.len()));
    }
    let clock = Clock::from_sum(saved.clock);
    checked(clock.time())?;

    let default = states.iter().position(|(name, _)| *name == saved.default);
    let (name, object) = states.remove(default.ok_or_else(|| unknown(&saved.default))?);
    let mut machine = DynamicMachine::new(StateSet::new(&name, object), remember, clock);
    for (name, object) in states {
        machine.states.add(&name, object).map_err(|error| error.to_string())?;
    }
    let find = |name: &str| machine.states.find(name).ok_or_else(|| unknown(name));
    machine.active = find(&saved.active)?;
    for (name, spent) in history {
        machine.history.push_back((find(&name)?, checked(spent)?));
    }
    Ok(machine)
}

impl<M: Serialize, Args: Serialize> Serialize for Nested<M, Args> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        SavedNested { arguments: &self.arguments, machine: &self.machine }.serialize(serializer)
    }
}

impl<'de, M: Deserialize<'de>, Args: Deserialize<'de>> Deserialize<'de> for Nested<M, Args> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let SavedNested { arguments, machine } = SavedNested::deserialize(deserializer)?;
        Ok(Self { arguments, machine })
    }
}
