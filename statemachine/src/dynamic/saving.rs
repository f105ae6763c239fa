//! A save names its states, because handles mean nothing to the machine that is loaded from it.

use alloc::boxed::Box;
use alloc::format;
use alloc::string::{String, ToString};
use alloc::vec::Vec;

use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::{DynamicMachine, Handle, Nested, StateSet};
use crate::__private::saving::{Plain, Undivided};
use crate::__private::{Clock, is_step};
use crate::Time;
use crate::known_version::KnownVersion;
use crate::saving::Restorable;

/// The parameters let it borrow for saving and own for loading.
#[derive(Serialize, Deserialize)]
#[serde(rename = "DynamicMachine", deny_unknown_fields)]
struct SavedMachine<Name, Object, T, Sum> {
    version: KnownVersion<1>,
    states: Vec<(Name, Object)>,
    default: Name,
    active: Name,
    clock: Sum,
    remember: u16,
    history: Vec<(Name, T)>,
}

#[derive(Serialize, Deserialize)]
#[serde(rename = "Nested", deny_unknown_fields)]
struct SavedNested<Args, Running> {
    arguments: Args,
    machine: Running,
}

impl<B: Serialize + ?Sized, T: Time<Sum: Serialize> + Serialize> Serialize
    for DynamicMachine<B, T>
{
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let name = |state: Handle| self.states.directory.name_in(state.slot);
        let states = self.states.iter().map(|(state, name)| (name, self.states.object(state)));
        let finite = |time: T| T::from_sum(time.times(1));
        let saved = SavedMachine {
            version: KnownVersion,
            states: states.collect(),
            default: name(self.states.default_state()),
            active: name(self.active),
            clock: T::finite(self.clock.sum()),
            remember: self.remember,
            history: self.history().map(|(state, spent)| (name(state), finite(spent))).collect(),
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
        rebuild(SavedMachine::deserialize(deserializer)?).map_err(Error::custom)
    }
}

fn rebuild<B: ?Sized, T: Time>(
    saved: SavedMachine<String, Box<B>, T, T::Sum>,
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
    // A sum of valid steps can be more than one `T` holds.
    if !(T::NOTHING..=T::finite(saved.clock)).contains(&saved.clock) {
        checked(clock.time())?;
    }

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

impl<B: ?Sized, T: Time> Restorable for DynamicMachine<B, T> {
    type __Draft = Undivided<Self>;
    type __Manner = Plain;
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
