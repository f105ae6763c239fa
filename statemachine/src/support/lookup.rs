//! Tells a constant from a variant, for a name such as `ESC` in a machine with `events = Key;`.
//!
//! The macro cannot see what `Key` is, so it writes code that compiles either way. That looks `ESC` up
//! in the user's module, with a `()` to fall back on. If it finds a `Key`, and `Key` has no such
//! variant, the inherent methods here apply, and the name is taken as a variant of a stand-in enum.
//! Otherwise [`NoConstant`] applies, and the name is taken as a variant of `Key`, about which rustc has
//! the usual errors.

#![allow(clippy::unused_self, clippy::mismatching_type_param_order)]

use core::marker::PhantomData;

pub struct Lookup<'a, Event, Found: ?Sized, const HAS_VARIANT: bool>(&'a Found, PhantomData<Event>);

#[inline]
pub fn lookup<Event, Found: ?Sized, const HAS_VARIANT: bool>(
    found: &Found,
) -> Lookup<'_, Event, Found, HAS_VARIANT> {
    Lookup(found, PhantomData)
}

impl<Event: Clone + PartialEq> Lookup<'_, Event, Event, false> {
    pub fn kind(self) -> [u8; CONSTANT] {
        [0]
    }

    #[inline]
    pub fn view<'v, StandIn>(
        self,
        event: &Event,
        same: &'v StandIn,
        other: &'v StandIn,
    ) -> &'v StandIn {
        if event == self.0 { same } else { other }
    }

    #[inline]
    pub fn value(self, _: impl Sized) -> Event {
        self.0.clone()
    }
}

/// For events that are references.
impl<Event: PartialEq> Lookup<'_, Event, &Event, false> {
    pub fn kind(self) -> [u8; CONSTANT] {
        [0]
    }

    #[inline]
    pub fn view<'v, StandIn>(
        self,
        event: &Event,
        same: &'v StandIn,
        other: &'v StandIn,
    ) -> &'v StandIn {
        if event == *self.0 { same } else { other }
    }
}

pub trait NoConstant<Event>: Sized {
    fn kind(self) -> [u8; VARIANT] {
        []
    }

    #[inline]
    fn view<'v, StandIn>(self, event: &'v Event, _: &StandIn, _: &StandIn) -> &'v Event {
        event
    }

    #[inline]
    fn value(self, variant: Event) -> Event {
        variant
    }
}

impl<Event, Found: ?Sized, const HAS_VARIANT: bool> NoConstant<Event>
    for Lookup<'_, Event, Found, HAS_VARIANT>
{
}

/// What the pattern `Self::ESC { .. }` matches where there is no such variant, by an associated type.
pub struct NoVariant;

pub struct Matched<T>(PhantomData<T>);

pub fn matched_by<T>(_: impl FnOnce(T)) -> Matched<T> {
    Matched(PhantomData)
}

impl Matched<NoVariant> {
    pub fn kind(self) -> [u8; CONSTANT] {
        [0]
    }
}

pub trait Variant: Sized {
    fn kind(self) -> [u8; VARIANT] {
        []
    }
}

impl<T> Variant for Matched<T> {}

const VARIANT: usize = 0;
const CONSTANT: usize = 1;

/// Turns the type that a method was found to return into a constant.
pub const fn size_of_result<T>(_: &impl FnOnce() -> T) -> usize {
    size_of::<T>()
}

pub struct Kind<const KIND: usize>;

/// The enum that has the name as a variant.
pub trait Choose<Event, StandIn> {
    type Type;
}

impl<Event, StandIn> Choose<Event, StandIn> for Kind<VARIANT> {
    type Type = Event;
}

impl<Event, StandIn> Choose<Event, StandIn> for Kind<CONSTANT> {
    type Type = StandIn;
}
