use std::{fmt, mem};

use bevy_ecs::component::Components;
use bevy_ecs::prelude::*;

use super::{EntityMachine, StateMachine};
use crate::misuse::name_of;

/// The active leaves of the entity's machine `M`, which
/// [`track_states`](super::MachinePlugin::track_states) keeps on the entity.
///
/// It counts as changed only when a call ends in other leaves than it began in, so
/// `Changed<ActiveStates<M>>` is a filter on a change of state.
#[derive(Component)]
// Neither a clone nor a scene brings its own, since it follows from the machine.
#[component(clone_behavior = Ignore)]
#[cfg_attr(
    feature = "reflect",
    derive(bevy_reflect::Reflect),
    reflect(Component, Debug),
    type_path = "statemachine_bevy"
)]
pub struct ActiveStates<M: EntityMachine> {
    #[cfg_attr(feature = "reflect", reflect(skip_serializing))]
    leaves: Vec<M::State>,
}

impl<M: EntityMachine> ActiveStates<M> {
    /// The leaves in written order. A machine without regions has one.
    #[must_use]
    pub fn leaves(&self) -> &[M::State] {
        &self.leaves
    }

    /// A query registers its components, and one for this would never match. Tells whether it has warned.
    pub(super) fn warn_if_queried(components: &Components) -> bool {
        let is_queried = components.component_id::<Self>().is_some();
        if is_queried {
            let name = name_of::<M>();
            log::warn!(
                "no entity will have `ActiveStates<{name}>`; add `.track_states()` to `MachinePlugin<{name}>`"
            );
        }
        is_queried
    }

    pub(super) fn refresh(entity: &mut EntityWorldMut) {
        let own = entity.get_mut::<Self>();
        let taken = own.map(|mut own| mem::take(&mut own.bypass_change_detection().leaves));
        let Some(machine) = entity.get::<StateMachine<M>>().and_then(StateMachine::get) else {
            entity.remove::<Self>();
            return;
        };
        let mut leaves = taken.unwrap_or_default();
        let is_same = machine.leaves().eq(leaves.iter().copied());
        leaves.clear();
        leaves.extend(machine.leaves());

        match entity.get_mut::<Self>() {
            Some(mut own) if is_same => own.bypass_change_detection().leaves = leaves,
            Some(mut own) => own.leaves = leaves,
            None => _ = entity.insert(Self { leaves }),
        }
    }
}

impl<M: EntityMachine> fmt::Debug for ActiveStates<M> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("ActiveStates").field(&self.leaves).finish()
    }
}
