//! Passing slots on.

use core::pin::{Pin, pin};

use super::slots::Slots;
use super::{Answer, Route};
use crate::errors::Fallible;

/// What goes on once there are slots for the machine `M`, whose error is `E`.
pub trait Then<M, Cx: ?Sized, O, R, E> {
    type Output;

    async fn go<S>(self, slots: Pin<&mut S>) -> Self::Output
    where
        S: Slots<M, Cx, Answer: Answer<M, Cx, O, R, E>>;
}

/// The core of the machine `M`, whose code makes the slots.
pub trait HasSlots<M: Fallible<Cx>, Cx: ?Sized> {
    fn with_slots<O, R: Route<M::State, O>, K: Then<M, Cx, O, R, M::Error>>(
        then: K,
    ) -> impl Future<Output = K::Output>;
}

/// As an argument, the slots themselves would take their room twice.
pub async fn with_slots<M, Cx: ?Sized, O, R, E, K: Then<M, Cx, O, R, E>, S>(
    then: K,
    make: impl FnOnce() -> S,
) -> K::Output
where
    S: Slots<M, Cx, Answer: Answer<M, Cx, O, R, E>>,
{
    let slots = pin!(make());
    then.go(slots).await
}
