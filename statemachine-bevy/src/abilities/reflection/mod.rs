//! The components of abilities in Bevy's scenes.
//!
//! A tag is an id that changes from one build to the next, so a scene has names. Serializing gets them from a
//! copy in the type registry. A scene may be read before the game has defined its abilities, so deserializing
//! leaves them as they are, and they are looked up when the scene is spawned.

mod by_name;
mod parts;

use std::any::{Any, TypeId};
use std::sync::{Arc, PoisonError, RwLock};

use bevy_app::{App, First, Last};
use bevy_ecs::prelude::*;
use bevy_reflect::serde::{ReflectDeserializeWithRegistry, ReflectSerializeWithRegistry};
use bevy_reflect::{CreateTypeData, PartialReflect, TypeRegistry};
use serde::ser::Error;
use serde::{Serialize, Serializer};
use statemachine::abilities::Names;

use super::caster::{Granted, Setup};
use super::components::Fit;
use super::updating::take_in_copies;
use super::{AbilityRegistry, AbilitySystems, HeldTags, ItemCounts, StatAmounts};
use crate::misuse::name_of;
use crate::{EntityContext, TimeScale};
use by_name::{ByName, Unresolved};
use parts::{Part, Resolve};

/// The registry's names. The type registry is locked while a scene is spawned, so they have a lock of their own.
#[derive(Resource, Clone)]
struct KnownNames(Arc<RwLock<Names>>);

type AnyPart<P> = (Granted<P>, HeldTags, StatAmounts, ItemCounts);

pub(super) fn install<P: Setup>(app: &mut App) {
    let names = app.world().resource::<AbilityRegistry<P::Context>>().names().clone();
    let known = KnownNames(Arc::new(RwLock::new(names)));
    app.register_type::<ByName>().register_type::<TimeScale>();
    register::<P, Granted<P>>(app, &known);
    register::<P, HeldTags>(app, &known);
    register::<P, StatAmounts>(app, &known);
    register::<P, ItemCounts>(app, &known);

    let on_insert = |_: On<Insert<AnyPart<P>>>, registry: Res<_>, known: Res<_>| {
        copy_names::<P::Context>(registry, known);
    };
    app.insert_resource(known)
        .add_observer(on_insert)
        .add_systems(First, take_in_copies::<P>)
        .add_systems(Last, copy_names::<P::Context>.after(AbilitySystems));
}

fn copy_names<C: EntityContext>(registry: Res<AbilityRegistry<C>>, known: Res<KnownNames>) {
    if registry.is_changed() {
        known.0.write().unwrap_or_else(PoisonError::into_inner).clone_from(registry.names());
    }
}

fn register<P: Setup, T: Resolve<P::Context>>(app: &mut App, known: &KnownNames) {
    let usual = <ReflectComponent as CreateTypeData<T>>::create_type_data(());
    let mut functions = usual.fn_pointers().clone();
    functions.insert = |entity, value, _| load::<P, T>(entity, value, &mut ());
    functions.apply_or_insert_mapped =
        |entity, value, _, mapper, _| load::<P, T>(entity, value, mapper);

    let types = app.register_type::<T>().world().resource::<AppTypeRegistry>();
    let mut types = types.write();
    let own = types.get_mut(TypeId::of::<T>()).expect("it has just been registered");
    own.insert(ReflectComponent::new(functions));
    own.insert(known.clone());
    own.register_type_data::<ReflectSerializeWithRegistry, T>();
    own.register_type_data::<ReflectDeserializeWithRegistry, Unresolved<T>>();
}

fn serialize<T: Part, S: Serializer>(
    part: &T,
    serializer: S,
    types: &TypeRegistry,
) -> Result<S::Ok, S::Error> {
    let refuse = |why| Error::custom(format_args!("`{}` cannot be saved: {why}", name_of::<T>()));
    let known = types.get_type_data::<KnownNames>(TypeId::of::<T>());
    let known = known.ok_or_else(|| refuse("the app has no `AbilitiesPlugin`"))?;
    let names = known.0.read().unwrap_or_else(PoisonError::into_inner);
    if part.tags().max() > names.iter().last() {
        return Err(refuse(
            "it has a tag that was registered in this very frame; save in the next one",
        ));
    }
    part.by_name(&names).serialize(serializer)
}

/// A component that the entity has is overwritten, so no run is cancelled and no body is stopped.
fn load<P: Setup, T: Resolve<P::Context>>(
    entity: &mut EntityWorldMut,
    value: &dyn PartialReflect,
    mut mapper: &mut dyn EntityMapper,
) {
    let id = entity.id();
    let loaded = match (
        value.try_downcast_ref::<ByName>(),
        entity.get_resource_mut::<AbilityRegistry<P::Context>>(),
    ) {
        (Some(saved), Some(mut registry)) => T::resolve(saved, &mut registry, &mut |why| {
            log::error!("left a part of the `{}` of {id} out: {why}", name_of::<T>());
        }),
        _ => T::from_reflect(value),
    };
    let Some(mut loaded) = loaded else {
        return log::error!(
            "the `{}` of {id} can be loaded only into a world with an `AbilitiesPlugin`",
            name_of::<T>()
        );
    };
    T::map_entities(&mut loaded, &mut mapper);
    if let Some(granted) = <dyn Any>::downcast_mut::<Granted<P>>(&mut loaded) {
        granted.fit = Fit::Loaded;
    } else if let Some(mut granted) = entity.get_mut::<Granted<P>>() {
        granted.fit = Fit::Loaded;
    }
    match entity.get_mut::<T>() {
        Some(mut old) => *old = loaded,
        None => _ = entity.insert(loaded),
    }
}
