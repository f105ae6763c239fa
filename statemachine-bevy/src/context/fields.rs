//! Contexts that are built field by field.

use bevy_ecs::component::Mutable;
use bevy_ecs::prelude::*;
use bevy_ecs::query::{IterQueryData, QueryData, QueryFilter, QueryItem};
use bevy_ecs::system::{SystemParam, SystemParamItem};

/// Declares a struct and makes it an [`EntityContext`](crate::EntityContext). The type of each field says
/// where the field comes from.
///
/// | Field | Is |
/// |---|---|
/// | `&'a C`, `Ref<'a, C>`, `Mut<'a, C>`, `&'a mut C` | a component of the entity |
/// | `Res<'a, R>`, `ResMut<'a, R>` | a resource; the struct holds a `ResMut` as a `Mut`, since Bevy cannot lend one on |
/// | an `Option` of any of those | the same, if it is there |
/// | `Query<'a, 'a, D, F>` | other entities; write `&'static C` in `D` |
/// | `Entity` | the entity itself |
/// | `Commands<'a, 'a>` | commands, in at most one field |
///
/// Prefer `Mut` to `&mut`, which counts as changed by every call. To write messages, take
/// `ResMut<'a, Messages<M>>`.
///
/// ```
/// use bevy_ecs::prelude::*;
/// use statemachine_bevy::entity_context;
///
/// # #[derive(Component)] struct Position(f32);
/// # #[derive(Component)] struct Speed(f32);
/// # #[derive(Resource)] struct Wind(f32);
/// entity_context! {
///     struct Sailor<'a> {
///         position: Mut<'a, Position>,
///         speed: &'a Speed,
///         wind: Res<'a, Wind>,
///     }
/// }
/// ```
#[macro_export]
macro_rules! entity_context {
    ($(#[$attribute:meta])* $visibility:vis struct $name:ident<$lifetime:lifetime> { $($fields:tt)* }) => {
        $crate::__entity_context! { [$(#[$attribute])* $visibility struct $name<$lifetime>] [] $($fields)* }
    };
    ($($other:tt)*) => {
        ::core::compile_error! {
            "`entity_context!` takes one struct with named fields and exactly one lifetime, as in `struct Body<'a> { … }`; use that lifetime twice in `Query` and `Commands`"
        }
    };
}

/// Goes through the fields, and notes the type that each has in the struct beside the written one.
#[doc(hidden)]
#[macro_export]
macro_rules! __entity_context {
    ($head:tt [$($done:tt)*] $(#[$note:meta])* $visibility:vis $field:ident: ResMut<$own:lifetime, $resource:ty> $(, $($rest:tt)*)?) => {
        $crate::__entity_context! {
            $head [$($done)* [$(#[$note])* $visibility] $field: $crate::__private::Mut<$own, $resource>, ResMut<$own, $resource>;] $($($rest)*)?
        }
    };
    ($head:tt [$($done:tt)*] $(#[$note:meta])* $visibility:vis $field:ident: Option<ResMut<$own:lifetime, $resource:ty>> $(, $($rest:tt)*)?) => {
        $crate::__entity_context! {
            $head [$($done)* [$(#[$note])* $visibility] $field: Option<$crate::__private::Mut<$own, $resource>>, Option<ResMut<$own, $resource>>;] $($($rest)*)?
        }
    };
    ($head:tt [$($done:tt)*] $(#[$note:meta])* $visibility:vis $field:ident: $ty:ty $(, $($rest:tt)*)?) => {
        $crate::__entity_context! { $head [$($done)* [$(#[$note])* $visibility] $field: $ty, $ty;] $($($rest)*)? }
    };
    (
        [$(#[$attribute:meta])* $visibility:vis struct $name:ident<$lifetime:lifetime>]
        [$([$($before:tt)*] $field:ident: $held:ty, $ty:ty;)*]
    ) => {
        $(#[$attribute])*
        $visibility struct $name<$lifetime> {
            $($($before)* $field: $held,)*
        }

        // The bound lets the types of the fields stand here as they were written.
        #[allow(redundant_lifetimes)]
        impl<$lifetime: 'static> $crate::EntityContext for $name<$lifetime> {
            type Components = <$crate::__pairs!($($ty)*) as $crate::__private::Field>::Components;
            type Resources = <$crate::__pairs!($($ty)*) as $crate::__private::Field>::Resources;
            type Item<'__item> = $name<'__item>;

            #[inline]
            fn lend<__R>(
                parts: $crate::Parts<Self>,
                call: impl ::core::ops::FnOnce(&mut Self::Item<'_>) -> __R,
            ) -> __R {
                let $crate::__pairs!($($field)*) = <$crate::__pairs!($($ty)*) as $crate::__private::Field>::build(
                    parts.entity,
                    parts.components,
                    parts.resources,
                    &mut ::core::option::Option::Some(parts.commands),
                );
                call(&mut $name { $($field),* })
            }
        }
    };
}

/// Nested pairs, which unlike a tuple have no limit to their length.
#[doc(hidden)]
#[macro_export]
macro_rules! __pairs {
    () => { () };
    ($first:tt $($rest:tt)*) => { ($first, $crate::__pairs!($($rest)*)) };
}

/// The `'static` form of a field of [`entity_context!`].
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be a field of an `entity_context!`",
    note = "a field is `&'a C`, `&'a mut C`, `Ref<'a, C>`, `Mut<'a, C>`, `Res<'a, R>`, `ResMut<'a, R>`, an `Option` of one, `Query<'a, 'a, D, F>`, `Entity` or `Commands<'a, 'a>`",
    note = "for any other system parameter, implement `EntityContext`"
)]
#[allow(missing_docs)]
pub trait Field {
    type Components: IterQueryData + 'static;
    type Resources: SystemParam + 'static;
    type Item<'a>;

    fn build<'a, 'q: 'a>(
        entity: Entity,
        components: QueryItem<'q, 'q, Self::Components>,
        resources: &'a mut SystemParamItem<Self::Resources>,
        commands: &mut Option<Commands<'a, 'a>>,
    ) -> Self::Item<'a>;
}

macro_rules! fields {
    ($([$($generics:tt)*] $field:ty as $item:ty, from $components:ty, $resources:ty: |$($part:pat_param),*| $build:expr;)*) => {$(
        impl<$($generics)*> Field for $field {
            type Components = $components;
            type Resources = $resources;
            type Item<'a> = $item;

            #[inline]
            fn build<'a, 'q: 'a>(
                entity: Entity,
                components: QueryItem<'q, 'q, Self::Components>,
                resources: &'a mut SystemParamItem<Self::Resources>,
                commands: &mut Option<Commands<'a, 'a>>,
            ) -> Self::Item<'a> {
                let ($($part,)* ..) = (components, resources, entity, commands);
                $build
            }
        }
    )*};
}

fields! {
    [] () as (), from (), (): |()| ();
    [] Entity as Entity, from (), (): |(), (), entity| entity;
    [] Commands<'static, 'static> as Commands<'a, 'a>, from (), (): |(), (), _, commands| {
        commands.take().expect("a context can have only one field of `Commands`")
    };

    [C: Component] &'static C as &'a C, from Self, (): |component| component;
    [C: Component] Ref<'static, C> as Ref<'a, C>, from Self, (): |component| component;
    [C: Component<Mutability = Mutable>] Mut<'static, C> as Mut<'a, C>, from &'static mut C, (): |component| component;
    [C: Component<Mutability = Mutable>] &'static mut C as &'a mut C, from Self, (): |component| component.into_inner();
    [C: Component] Option<&'static C> as Option<&'a C>, from Self, (): |component| component;
    [C: Component] Option<Ref<'static, C>> as Option<Ref<'a, C>>, from Self, (): |component| component;
    [C: Component<Mutability = Mutable>] Option<Mut<'static, C>> as Option<Mut<'a, C>>, from Option<&'static mut C>, (): |component| component;
    [C: Component<Mutability = Mutable>] Option<&'static mut C> as Option<&'a mut C>, from Self, (): |component| component.map(Mut::into_inner);

    [R: Resource] Res<'static, R> as Res<'a, R>, from (), Self: |(), resource| Res::clone(resource);
    [R: Resource] Option<Res<'static, R>> as Option<Res<'a, R>>, from (), Self: |(), resource| resource.as_ref().map(Res::clone);
    [R: Resource<Mutability = Mutable>] ResMut<'static, R> as Mut<'a, R>, from (), Self: |(), resource| resource.reborrow();
    [R: Resource<Mutability = Mutable>] Option<ResMut<'static, R>> as Option<Mut<'a, R>>, from (), Self: |(), resource| resource.as_mut().map(ResMut::reborrow);
    [D: QueryData + 'static, F: QueryFilter + 'static] Query<'static, 'static, D, F> as Query<'a, 'a, D, F>, from (), Self: |(), query| query.reborrow();

    [A: Field, B: Field] (A, B) as (A::Item<'a>, B::Item<'a>), from (A::Components, B::Components), (A::Resources, B::Resources):
        |components, resources, entity, commands| (
            A::build(entity, components.0, &mut resources.0, commands),
            B::build(entity, components.1, &mut resources.1, commands),
        );
}
