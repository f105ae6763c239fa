//! Copies a machine, or moves it to another entity. Neither runs a hook.

use std::mem;

use bevy_ecs::entity::{ComponentCloneCtx, SourceComponent};
use bevy_ecs::prelude::*;
use statemachine::__private::Lifecycle;

use super::component::{Origin, Stage};
use super::{ContextOf, EntityMachine, StateMachine, markers};
use crate::misuse::name_of;

/// # Panics
///
/// If the machine has yet to start, and has a generic argument without the bound `Clone`.
impl<M: EntityMachine + Clone> Clone for StateMachine<M> {
    fn clone(&self) -> Self {
        let copy = self.copy_by(|machine| Some(machine.clone()));
        copy.unwrap_or_else(|| panic!("{}", why_uncopied::<M>()))
    }
}

impl<M: EntityMachine> StateMachine<M> {
    /// The calls that wait for the start stay with the original.
    fn copy_by(&self, copy: fn(&M) -> Option<M>) -> Option<Self> {
        Some(match &self.0 {
            Stage::Running(machine) => Self::running(copy(machine)?),
            Stage::Waiting(waiting) => Self::waiting(match &waiting.origin {
                Origin::Arguments(arguments) => Origin::Arguments(arguments.as_ref().copy()?),
                Origin::Stopped(machine) => Origin::Stopped(copy(machine)?),
            }),
            Stage::Over => Self(Stage::Over),
        })
    }
}

/// Bevy's cloner calls this for any machine, whether it is `Clone` or not.
pub(super) fn clone_onto_entity<M: EntityMachine>(
    source: &SourceComponent,
    ctx: &mut ComponentCloneCtx,
) {
    let (from, to) = (ctx.source(), ctx.target());
    if ctx.moving() {
        return ctx.queue_deferred(move |world, _| move_to_entity::<M>(from, to, world));
    }
    let Some(original) = source.read::<StateMachine<M>>() else { return };
    if let Some(copy) = original.copy_by(<M as Lifecycle<ContextOf<'static, M>>>::__copy) {
        #[cfg(feature = "reflect")]
        let copy = super::reflection::remapped_for_clone(copy, ctx);
        ctx.write_target_component(copy);
    } else {
        log::warn!("{to}, a clone of {from}, has no machine: {}", why_uncopied::<M>());
        // The markers are written after this.
        ctx.queue_deferred(move |world, _| {
            world.commands().queue(move |world: &mut World| markers::refresh::<M>(to, world));
        });
    }
}

/// The cloner then removes what is left, which has no hooks to run.
fn move_to_entity<M: EntityMachine>(from: Entity, to: Entity, world: &mut World) {
    if let Some(mut left) = world.get_mut::<StateMachine<M>>(from) {
        let moved = mem::replace(&mut *left, StateMachine(Stage::Over));
        world.entity_mut(to).insert(moved);
    }
}

fn why_uncopied<M>() -> String {
    format!(
        "`{}` cannot be copied; derive `Clone` on it, and give its generic parameters the bound `Clone`",
        name_of::<M>()
    )
}
