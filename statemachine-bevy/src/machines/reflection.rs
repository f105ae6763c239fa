//! Machines in Bevy's scenes.

use std::any::{Any, TypeId};

use bevy_app::{App, Startup};
use bevy_ecs::entity::ComponentCloneCtx;
use bevy_ecs::prelude::*;
use bevy_reflect::{
    CreateTypeData, FromReflect, GetTypeRegistration, PartialReflect, Reflect, ReflectDeserialize,
    ReflectMut, ReflectSerialize, TypePath, TypeRegistration, Typed,
};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Deserializer, Serialize, Serializer, de, ser};
use statemachine::__private::Lifecycle;
use statemachine::__private::engines::{Blueprint, Contents};
use statemachine::{Inspect, Start};

use super::component::{Origin, Stage};
use super::{ContextOf, EntityMachine, StateMachine};
use crate::EntityContext;
use crate::misuse::name_of;

/// A machine that derives `Clone`, `Reflect`, `Serialize` and `Deserialize`. Every such machine implements this.
#[diagnostic::on_unimplemented(
    message = "`StateMachine<{Self}>` cannot be reflected",
    note = "add `#[derive(Clone, Reflect, Serialize, Deserialize)]` to the machine"
)]
pub trait ReflectableMachine:
    EntityMachine
    + Inspect<State: FromReflect + Typed + GetTypeRegistration>
    + Clone
    + TypePath
    + Serialize
    + DeserializeOwned
    + Contents<dyn Reflect>
    + Blueprint<Arguments: Send + Sync, PlainArguments: Reflect + Serialize + DeserializeOwned>
    + for<'a> Start<<Self as Blueprint>::Arguments, <Self::Context as EntityContext>::Item<'a>>
{
}

#[diagnostic::do_not_recommend]
impl<M> ReflectableMachine for M where
    M: EntityMachine
        + Inspect<State: FromReflect + Typed + GetTypeRegistration>
        + Clone
        + TypePath
        + Serialize
        + DeserializeOwned
        + Contents<dyn Reflect>
        + Blueprint<Arguments: Send + Sync, PlainArguments: Reflect + Serialize + DeserializeOwned>
        + for<'a> Start<<M as Blueprint>::Arguments, <M::Context as EntityContext>::Item<'a>>
{
}

/// The form in a scene, which never changes. A running machine has a version of its own.
#[derive(Serialize, Deserialize)]
#[serde(rename = "StateMachine")]
enum Saved<Machine, Arguments> {
    Running(Machine),
    Unstarted(Arguments),
}

impl<M: ReflectableMachine> Serialize for StateMachine<M> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let stopped = || {
            ser::Error::custom(format_args!(
                "`{}` has been stopped, and cannot be saved",
                name_of::<M>()
            ))
        };
        let saved: Saved<&M, &M::PlainArguments> = match &self.0 {
            Stage::Running(machine) => Saved::Running(machine),
            Stage::Waiting(waiting) => {
                let Origin::Arguments(arguments) = &waiting.origin else { return Err(stopped()) };
                let plain = <dyn Any>::downcast_ref(arguments.as_ref());
                Saved::Unstarted(
                    plain.ok_or_else(|| ser::Error::custom(why_unstarted_fails::<M>()))?,
                )
            }
            Stage::Over => return Err(stopped()),
        };
        saved.serialize(serializer)
    }
}

impl<'de, M: ReflectableMachine> Deserialize<'de> for StateMachine<M> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        match Saved::<M, M::PlainArguments>::deserialize(deserializer)? {
            Saved::Running(machine) => Ok(Self::running(machine)),
            Saved::Unstarted(plain) => Box::<dyn Any>::downcast::<M::Arguments>(Box::new(plain))
                .map(|arguments| Self::new(*arguments))
                .map_err(|_| de::Error::custom(why_unstarted_fails::<M>())),
        }
    }
}

fn why_unstarted_fails<M>() -> String {
    format!(
        "`{}` can be in a save only once it has started, because an argument has a `serde` or `reflect` attribute",
        name_of::<M>()
    )
}

/// Brings the other type data with it. The cloner has no bounds on the machine, and gets the mapping here.
#[derive(Clone)]
pub(super) struct ReflectStateMachine {
    map_entities: fn(&mut dyn Any, &mut dyn EntityMapper),
}

impl<M: ReflectableMachine> CreateTypeData<StateMachine<M>> for ReflectStateMachine {
    fn create_type_data((): ()) -> Self {
        Self { map_entities: map_entities::<M> }
    }

    fn insert_dependencies(registration: &mut TypeRegistration) {
        let usual = <ReflectComponent as CreateTypeData<StateMachine<M>>>::create_type_data(());
        let mut functions = usual.fn_pointers().clone();
        functions.map_entities =
            |component, mapper| map_entities::<M>(component.as_any_mut(), mapper);
        functions.apply_or_insert_mapped = |entity, value, _, mapper, _| {
            let Some(mut loaded) = StateMachine::<M>::from_reflect(value) else {
                return log::error!(
                    "a `{}` is no `StateMachine<{}>`",
                    value.reflect_type_path(),
                    name_of::<M>()
                );
            };
            map_entities::<M>(&mut loaded, mapper);
            if let Stage::Waiting(waiting) = &mut loaded.0 {
                waiting.is_loaded = true;
            }
            loaded.take_the_place_on(entity);
        };
        registration.insert(ReflectComponent::new(functions));
        registration.register_type_data::<ReflectSerialize, StateMachine<M>>();
        registration.register_type_data::<ReflectDeserialize, StateMachine<M>>();
    }
}

/// Bevy leaves a component that is not registered out of a scene, and says nothing.
pub(super) fn expect_registration<M: EntityMachine>(app: &mut App) {
    if <M as Lifecycle<ContextOf<'static, M>>>::__DERIVES_REFLECT {
        app.add_systems(Startup, |world: &mut World| {
            if !world.resource::<AppTypeRegistry>().read().contains(TypeId::of::<StateMachine<M>>()) {
                let name = name_of::<M>();
                log::warn!("scenes will leave `StateMachine<{name}>` out; add `.reflect()` to `MachinePlugin<{name}>`");
            }
        });
    }
}

pub(super) fn remapped_for_clone<M: EntityMachine>(
    mut copy: StateMachine<M>,
    ctx: &mut ComponentCloneCtx,
) -> StateMachine<M> {
    let id = TypeId::of::<StateMachine<M>>();
    let own = ctx
        .type_registry()
        .and_then(|types| types.read().get_type_data::<ReflectStateMachine>(id).cloned());
    if let Some(ReflectStateMachine { map_entities }) = own {
        map_entities(&mut copy, ctx.entity_mapper());
    }
    copy
}

fn map_entities<M: ReflectableMachine>(component: &mut dyn Any, mapper: &mut dyn EntityMapper) {
    let Some(StateMachine::<M>(stage)) = component.downcast_mut() else { return };
    let machine = match stage {
        Stage::Running(machine) => machine,
        Stage::Waiting(waiting) => match &mut waiting.origin {
            Origin::Stopped(machine) => machine,
            Origin::Arguments(arguments) => {
                let plain = <dyn Any>::downcast_mut::<M::PlainArguments>(arguments.as_mut());
                return plain.into_iter().for_each(|plain| map_within(plain, mapper));
            }
        },
        Stage::Over => return,
    };
    machine.visit_contents(&mut |value| map_within(value.as_partial_reflect_mut(), mapper));
}

/// Maps every `Entity` that reflection can reach.
#[allow(clippy::match_wildcard_for_single_variants, reason = "Bevy's features add variants")]
fn map_within(value: &mut dyn PartialReflect, mapper: &mut dyn EntityMapper) {
    if let Some(entity) = value.try_downcast_mut::<Entity>() {
        // It stands for no entity, which the mapper would turn into a new one.
        if *entity != Entity::PLACEHOLDER {
            *entity = mapper.get_mapped(*entity);
        }
        return;
    }
    macro_rules! map_each {
        ($parts:ident, $count:ident, $part:ident) => {
            for index in 0..$parts.$count() {
                $parts.$part(index).into_iter().for_each(|part| map_within(part, mapper));
            }
        };
    }
    match value.reflect_mut() {
        ReflectMut::Struct(parts) => map_each!(parts, field_len, field_at_mut),
        ReflectMut::Enum(parts) => map_each!(parts, field_len, field_at_mut),
        ReflectMut::TupleStruct(parts) => map_each!(parts, field_len, field_mut),
        ReflectMut::Tuple(parts) => map_each!(parts, field_len, field_mut),
        ReflectMut::List(parts) => map_each!(parts, len, get_mut),
        ReflectMut::Array(parts) => map_each!(parts, len, get_mut),
        ReflectMut::Map(map) => {
            for (mut key, mut value) in map.drain() {
                map_within(key.as_mut(), mapper);
                map_within(value.as_mut(), mapper);
                map.insert_boxed(key, value);
            }
        }
        ReflectMut::Set(set) => {
            for mut member in set.drain() {
                map_within(member.as_mut(), mapper);
                set.insert_boxed(member);
            }
        }
        _ => {}
    }
}
