//! How a context is built from an entity and the world.

pub mod fields;
mod shared;

use bevy_ecs::component::Mutable;
use bevy_ecs::prelude::*;
use bevy_ecs::query::{IterQueryData, QueryItem};
use bevy_ecs::system::{SystemParam, SystemParamItem};

pub use shared::SharedParam;

/// Builds the context of a machine, or the world of an ability's body, for the length of one call.
///
/// `()` is no context, and `&'static mut C` or `Mut<'static, C>` is the entity's component `C`. For a
/// struct of components and resources, use [`entity_context!`](crate::entity_context). For anything else,
/// implement this trait:
///
/// ```
/// use bevy_ecs::prelude::*;
/// use statemachine_bevy::{EntityContext, Parts};
///
/// # #[derive(Component)] struct Position(f32);
/// # #[derive(Component)] struct Speed(f32);
/// # #[derive(Resource)] struct Wind(f32);
/// struct Sailor<'a> {
///     position: Mut<'a, Position>,
///     speed: &'a Speed,
///     wind: &'a Wind,
/// }
///
/// impl EntityContext for Sailor<'static> {
///     type Components = (&'static mut Position, &'static Speed);
///     type Resources = Res<'static, Wind>;
///     type Item<'a> = Sailor<'a>;
///
///     #[inline]
///     fn lend<R>(parts: Parts<Self>, call: impl FnOnce(&mut Sailor) -> R) -> R {
///         let (position, speed) = parts.components;
///         call(&mut Sailor { position, speed, wind: parts.resources })
///     }
/// }
/// ```
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be built from an entity",
    note = "use `()` for no context or `&'static mut C` for the component `C`, or declare it in `entity_context!`"
)]
pub trait EntityContext: Sized + 'static {
    /// What it needs of the entity, as in a `Query`.
    type Components: IterQueryData + 'static;

    /// What else it needs: any system parameter, or a tuple of them.
    ///
    /// Ticks, events and stops each run in a system of their own, so they do not share a `Local` or
    /// the cursor of a `MessageReader`.
    type Resources: SystemParam + 'static;

    /// The context as the machine declares it. It may be a trait object.
    ///
    /// With its one lifetime it can hold a `Res` or a `Query` by `&`, a `ResMut` or a `Query` by
    /// `reborrow()`, and what any parameter dereferences to. Lend any other parameter, such as a
    /// `MessageWriter`, through a `&mut dyn FnMut`. The item of a derived `QueryData` can be the whole
    /// context; to put it beside resources, take it apart into its fields.
    type Item<'a>: ?Sized;

    /// Builds the context from `parts`, and passes it to `call`.
    ///
    /// Mark it `#[inline]`, so that a tick pays nothing for the parts that it leaves unused.
    fn lend<R>(parts: Parts<Self>, call: impl FnOnce(&mut Self::Item<'_>) -> R) -> R;

    /// The same, for a `call` that tells whether it may have written to the context.
    #[doc(hidden)]
    #[inline]
    fn __lend_and_mark(parts: Parts<Self>, call: impl FnOnce(&mut Self::Item<'_>) -> bool) {
        Self::lend(parts, call);
    }
}

/// What an [`EntityContext`] is built from.
#[non_exhaustive]
pub struct Parts<'a, 'q, 'w: 'a, 's: 'a, C: EntityContext> {
    /// The entity that the call is for.
    pub entity: Entity,
    /// Its [`Components`](EntityContext::Components).
    pub components: QueryItem<'q, 'q, C::Components>,
    /// The [`Resources`](EntityContext::Resources).
    pub resources: &'a mut SystemParamItem<'w, 's, C::Resources>,
    /// Commands, which are applied after the call's markers and signals. One for an entity that is gone
    /// by then is dropped, and is no error.
    pub commands: Commands<'a, 'a>,
}

impl EntityContext for () {
    type Components = ();
    type Resources = ();
    type Item<'a> = ();

    #[inline]
    fn lend<R>(_: Parts<Self>, call: impl FnOnce(&mut ()) -> R) -> R {
        call(&mut ())
    }
}

impl<C: Component<Mutability = Mutable>> EntityContext for &'static mut C {
    type Components = Self;
    type Resources = ();
    type Item<'a> = C;

    #[inline]
    fn lend<R>(parts: Parts<Self>, call: impl FnOnce(&mut C) -> R) -> R {
        call(parts.components.into_inner())
    }

    #[inline]
    fn __lend_and_mark(mut parts: Parts<Self>, call: impl FnOnce(&mut C) -> bool) {
        if call(parts.components.bypass_change_detection()) {
            parts.components.set_changed();
        }
    }
}

impl<C: Component<Mutability = Mutable>> EntityContext for Mut<'static, C> {
    type Components = &'static mut C;
    type Resources = ();
    type Item<'a> = Mut<'a, C>;

    #[inline]
    fn lend<R>(mut parts: Parts<Self>, call: impl FnOnce(&mut Mut<C>) -> R) -> R {
        call(&mut parts.components)
    }
}
