//! Saves a whole stack. Each device is under its name, so the list of their types may change.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;
use core::any::Any;
use core::fmt;
use core::marker::PhantomData;

use serde::de::{self, DeserializeSeed, IgnoredAny, MapAccess};
use serde::ser::{self, SerializeMap};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::device_list::{DeviceList, Read, ReadList, RestoreList, SaveList};
use super::{Controller, Level};
use crate::__private::devices::Request;
use crate::__private::saving::findings::{Cause, Name, Remedy};
use crate::__private::saving::values::{Map, ReadMap};
use crate::Time;
use crate::devices::{Error, Place};
use crate::known_version::KnownVersion;
use crate::saving::{Repair, RepairKind, RestoreError};

#[derive(Serialize, Deserialize)]
struct Stack<Device> {
    version: KnownVersion<1>,
    levels: Vec<Layer<Device>>,
}

#[derive(Serialize, Deserialize)]
#[serde(rename = "Level")]
struct Layer<Device> {
    is_awaited: bool,
    device: Device,
}

/// What [`Controller::save`] wrote, as it was read. [`Controller::restore`] takes it.
///
/// `Devices` lists the types that it may hold, as for `save`.
#[derive(Deserialize)]
#[serde(transparent, bound = "Devices: ReadList<'de>")]
pub struct SavedStack<Devices>(Stack<Loaded<Devices>>);

impl<Cx: ?Sized, T: Time> Controller<Cx, T> {
    /// The whole stack, for any serde format. Load it as a [`SavedStack`].
    ///
    /// `Devices` is a tuple of all the types that may be on it, such as `(Journey, Shop, Confirm)`, and may
    /// have further tuples in it. Serializing fails if a device is not listed, or if two types have one name.
    #[must_use]
    pub fn save<Devices: SaveList>(&self) -> impl Serialize {
        let levels = self.stack.iter().map(|Level { device, is_awaited }| Layer {
            is_awaited: *is_awaited,
            device: Written::<Devices>(device.as_any(), device.any_place(), PhantomData),
        });
        Stack { version: KnownVersion, levels: levels.collect() }
    }

    /// Replaces the stack with a saved one, and gives each repair to `report`, as [`Saved::restore`] does.
    ///
    /// Restore the context first. The old devices are dropped without their `exit` hooks, which would spoil it.
    /// A device that is no longer listed, or no longer waited for, is left out with those that it has opened.
    ///
    /// # Errors
    /// [`Error::Unrestorable`], and then nothing has changed. Otherwise as `run_on`.
    ///
    /// [`Saved::restore`]: crate::saving::Saved::restore
    pub fn restore<Devices: RestoreList<Cx, T>>(
        &mut self,
        saved: SavedStack<Devices>,
        cx: &mut Cx,
        mut report: impl FnMut(Repair),
    ) -> Result<(), Error> {
        let levels = saved.0.levels;
        let mut devices = levels.iter().filter_map(|level| level.device.0.as_ref().ok());
        if let Some(obstacle) = devices.clone().find_map(|read| read.obstacle) {
            return Err(Error::Unrestorable(obstacle));
        } else if let Some(read) = devices.nth(self.max_depth) {
            let cause = Cause::StackFull { owner: "Controller", capacity: self.max_depth };
            return Err(Error::Unrestorable(RestoreError { machine: read.name, cause }));
        }
        self.stack.clear();
        self.results.clear();
        // The device of the level below is on top, and is still in the state that it was saved in.
        let mut is_opener_as_saved = false;
        for Layer { is_awaited, device: Loaded(read, _) } in levels {
            let is_wanted = !is_awaited
                || (core::mem::take(&mut is_opener_as_saved) && self.is_top_waiting(cx));
            let (machine, cause) = match read {
                Ok(mut read) if is_wanted => {
                    is_opener_as_saved = true;
                    let report = &mut |repair: Repair| {
                        is_opener_as_saved &= repair.kind() != RepairKind::Entered;
                        report(repair);
                    };
                    let device = Devices::restore(&mut read, cx, report, &mut *self.listener);
                    self.stack.extend(device.map(|device| Level { device, is_awaited }));
                    continue;
                }
                Ok(read) => (read.name, Cause::NotAwaited),
                Err(name) => ("Controller", Cause::Gone(name)),
            };
            is_opener_as_saved = false;
            report(Repair { machine, cause, remedy: Remedy::LeaveOut });
        }
        self.run_on(cx)
    }

    fn is_top_waiting(&mut self, cx: &mut Cx) -> bool {
        let answer = self
            .stack
            .last_mut()
            .map(|top| top.device.any_request(Request::Open, cx, None, &mut *self.listener));
        matches!(answer, Some(Err(Error::CannotOpen(_))))
    }
}

/// A save that had either of them could load as the other.
fn check_names<Devices: DeviceList>() -> Result<(), String> {
    let mut devices = Vec::new();
    Devices::list(&mut devices);
    devices.sort_unstable();
    devices.dedup();
    match devices.windows(2).find(|pair| pair[0].0 == pair[1].0) {
        Some(pair) => Err(format!(
            "two types in the list of devices are called `{}`; rename one of them",
            pair[0].0
        )),
        None => Ok(()),
    }
}

/// A map from the name of a device to its save.
struct Written<'a, Devices>(&'a dyn Any, Place, PhantomData<fn() -> Devices>);

impl<Devices: SaveList> Serialize for Written<'_, Devices> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        check_names::<Devices>().map_err(ser::Error::custom)?;
        let mut map = serializer.serialize_map(Some(1))?;
        let unlisted = || {
            ser::Error::custom(format_args!(
                "device `{}` is not in the list that `save` was given; add it",
                self.1.device
            ))
        };
        Devices::write(self.0, &mut map).ok_or_else(unlisted)??;
        map.end()
    }
}

/// The same as it was read, or the name of a device that is not listed.
struct Loaded<Devices>(Result<Read, Name>, PhantomData<fn() -> Devices>);

impl<'de, Devices: ReadList<'de>> Deserialize<'de> for Loaded<Devices> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        check_names::<Devices>().map_err(de::Error::custom)?;
        Map(PhantomData::<Self>).deserialize(deserializer)
    }
}

impl<'de, Devices: ReadList<'de>> ReadMap<'de> for PhantomData<Loaded<Devices>> {
    type Value = Loaded<Devices>;
    const EXPECTED: &'static str = "a map from the name of one device to its save";

    fn read<A: MapAccess<'de>>(self, mut map: A) -> Result<Self::Value, A::Error> {
        let name: String =
            map.next_key()?.ok_or_else(|| de::Error::invalid_length(0, &Self::EXPECTED))?;
        let read = match Devices::read(&name, &mut map) {
            Some(read) => Ok(read?),
            None => Err(map.next_value().map(|IgnoredAny| Name::new(&name))?),
        };
        match map.next_key::<IgnoredAny>()? {
            Some(_) => Err(de::Error::invalid_length(2, &Self::EXPECTED)),
            None => Ok(Loaded(read, PhantomData)),
        }
    }
}

/// Lists the names of the devices, from the bottom up.
impl<Devices> fmt::Debug for SavedStack<Devices> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let names =
            self.0.levels.iter().map(|level| level.device.0.as_ref().map_or("?", |read| read.name));
        f.debug_list().entries(names).finish()
    }
}
