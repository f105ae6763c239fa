//! The types of device that a saved stack may hold: one type, or a tuple of such lists.

use alloc::boxed::Box;
use alloc::vec::Vec;
use core::any::{Any, TypeId};

use serde::de::MapAccess;
use serde::ser::SerializeMap;
use serde::{Deserialize, Serialize};

use crate::__private::relay;
use crate::Time;
use crate::devices::boxed::{AnyDevice, Listener, Stacked};
use crate::diagram::Describe;
use crate::saving::{Repair, Restorable, Restore, RestoreError, Saved};

#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a device, or a tuple of up to 12 devices or tuples"
)]
pub trait DeviceList {
    fn list(devices: &mut Vec<(&'static str, TypeId)>);
}

pub trait SaveList: DeviceList {
    /// Writes `device` under its name, if it is listed.
    fn write<M: SerializeMap>(device: &dyn Any, map: &mut M) -> Option<Result<(), M::Error>>;
}

pub trait ReadList<'de>: DeviceList {
    /// Reads the next value as the device of that `name`, if one is listed.
    fn read<A: MapAccess<'de>>(name: &str, map: &mut A) -> Option<Result<Read, A::Error>>;
}

pub trait RestoreList<Cx: ?Sized, T: Time>: DeviceList {
    /// Takes the device out of `read`, if it is listed.
    fn restore(
        read: &mut Read,
        cx: &mut Cx,
        report: &mut dyn FnMut(Repair),
        listener: &mut Listener,
    ) -> Option<Stacked<Cx, T>>;
}

/// A device as it was read.
pub struct Read {
    pub name: &'static str,
    pub obstacle: Option<RestoreError>,
    /// An `Option` of its `Saved`.
    saved: Box<dyn Any + Send>,
}

fn name<D: Describe>() -> &'static str {
    D::DESCRIPTION.root().name()
}

impl<D: Restorable + Describe + 'static> DeviceList for D {
    fn list(devices: &mut Vec<(&'static str, TypeId)>) {
        devices.push((name::<D>(), TypeId::of::<D>()));
    }
}

impl<D: Restorable + Describe + Serialize + 'static> SaveList for D {
    fn write<M: SerializeMap>(device: &dyn Any, map: &mut M) -> Option<Result<(), M::Error>> {
        Some(map.serialize_entry(name::<D>(), device.downcast_ref::<D>()?))
    }
}

impl<'de, D: Restorable + Describe + 'static> ReadList<'de> for D
where
    Saved<D>: Deserialize<'de> + Send,
{
    fn read<A: MapAccess<'de>>(saved_name: &str, map: &mut A) -> Option<Result<Read, A::Error>> {
        let read = |saved: Saved<D>| Read {
            name: name::<D>(),
            obstacle: saved.obstacle,
            saved: Box::new(Some(saved)),
        };
        (saved_name == name::<D>()).then(|| map.next_value().map(read))
    }
}

impl<D, Cx: ?Sized, T: Time> RestoreList<Cx, T> for D
where
    D: Restore<Cx> + Describe + AnyDevice<Cx, T> + 'static,
{
    fn restore(
        read: &mut Read,
        cx: &mut Cx,
        report: &mut dyn FnMut(Repair),
        listener: &mut Listener,
    ) -> Option<Stacked<Cx, T>> {
        let saved = read.saved.downcast_mut::<Option<Saved<D>>>()?.take()?;
        Some(Box::new(saved.restore_observed(cx, report, &mut relay(read.name, listener)).ok()?))
    }
}

macro_rules! tuples {
    () => {};
    ($first:ident $($rest:ident)*) => {
        tuples!($($rest)*);

        impl<$first: DeviceList, $($rest: DeviceList),*> DeviceList for ($first, $($rest,)*) {
            fn list(devices: &mut Vec<(&'static str, TypeId)>) {
                $first::list(devices);
                $($rest::list(devices);)*
            }
        }

        impl<$first: SaveList, $($rest: SaveList),*> SaveList for ($first, $($rest,)*) {
            fn write<M: SerializeMap>(device: &dyn Any, map: &mut M) -> Option<Result<(), M::Error>> {
                $first::write(device, map)$(.or_else(|| $rest::write(device, map)))*
            }
        }

        impl<'de, $first: ReadList<'de>, $($rest: ReadList<'de>),*> ReadList<'de> for ($first, $($rest,)*) {
            fn read<A: MapAccess<'de>>(name: &str, map: &mut A) -> Option<Result<Read, A::Error>> {
                $first::read(name, map)$(.or_else(|| $rest::read(name, map)))*
            }
        }

        impl<Cx: ?Sized, T: Time, $first: RestoreList<Cx, T>, $($rest: RestoreList<Cx, T>),*> RestoreList<Cx, T> for ($first, $($rest,)*) {
            fn restore(read: &mut Read, cx: &mut Cx, report: &mut dyn FnMut(Repair), listener: &mut Listener) -> Option<Stacked<Cx, T>> {
                $first::restore(read, cx, report, listener)$(.or_else(|| $rest::restore(read, cx, report, listener)))*
            }
        }
    };
}

tuples!(D1 D2 D3 D4 D5 D6 D7 D8 D9 D10 D11 D12);
