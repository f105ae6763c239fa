//! The system parameters that several threads can use at once.

use bevy_ecs::prelude::*;
use bevy_ecs::query::{QueryFilter, ReadOnlyQueryData};
use bevy_ecs::system::SystemParam;

/// A system parameter of which each thread can have a copy, as
/// [`in_parallel`](crate::MachinePlugin::in_parallel) needs: a `Res`, a `Query` that only reads, or an
/// `Option` or a tuple of such. Implement it for a derived parameter by sharing each field.
#[diagnostic::on_unimplemented(
    message = "machines cannot tick in parallel, because their context has `{Self}`",
    note = "beside the entity's own components and `Commands`, the context may have only `Res` and queries that read"
)]
pub trait SharedParam: for<'w, 's> SystemParam<Item<'w, 's>: Sync> {
    /// The copy for one thread.
    fn share<'w, 's>(item: &Self::Item<'w, 's>) -> Self::Item<'w, 's>;
}

impl<R: Resource> SharedParam for Res<'_, R> {
    fn share<'w, 's>(item: &Self::Item<'w, 's>) -> Self::Item<'w, 's> {
        Res::clone(item)
    }
}

impl<D: ReadOnlyQueryData + 'static, F: QueryFilter + 'static> SharedParam for Query<'_, '_, D, F> {
    fn share<'w, 's>(item: &Self::Item<'w, 's>) -> Self::Item<'w, 's> {
        *item
    }
}

impl<P: SharedParam> SharedParam for Option<P> {
    fn share<'w, 's>(item: &Self::Item<'w, 's>) -> Self::Item<'w, 's> {
        item.as_ref().map(P::share)
    }
}

impl SharedParam for () {
    fn share<'w, 's>((): &Self::Item<'w, 's>) -> Self::Item<'w, 's> {}
}

macro_rules! tuples {
    () => {};
    ($first:ident $($rest:ident)*) => {
        impl<$first: SharedParam, $($rest: SharedParam),*> SharedParam for ($first, $($rest,)*) {
            #[allow(non_snake_case)]
            fn share<'w, 's>(($first, $($rest,)*): &Self::Item<'w, 's>) -> Self::Item<'w, 's> {
                ($first::share($first), $($rest::share($rest),)*)
            }
        }
        tuples!($($rest)*);
    };
}

tuples!(A B C D E F G H I J K L);
