//! What the game asks of an entity's abilities, and what it hears back.

use bevy_ecs::prelude::*;
use statemachine::abilities::{Notice, Tag};

use crate::outbox::{Outbox, Sender};

/// A [`Notice`] of an entity's abilities: a start, a refusal, a commit or an end, or what happens to its
/// effects and the bounds of its stats.
///
/// Notices are triggered in order once the call is over. After a despawn, the entity is gone by then.
#[derive(EntityEvent, Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct AbilityNotice {
    /// The entity that has the ability.
    pub entity: Entity,
    /// What has happened.
    pub notice: Notice,
}

#[derive(Resource)]
pub(super) struct Notices(pub Outbox<AbilityNotice>);

impl Sender for Notices {
    type Event = AbilityNotice;

    fn with_outbox<R>(world: &mut World, call: impl FnOnce(&mut Outbox<AbilityNotice>) -> R) -> R {
        call(&mut world.resource_mut::<Self>().0)
    }
}

#[derive(Clone, Copy)]
pub(super) enum Action {
    Grant,
    Try,
    TryAt(Entity),
    Commit,
    End,
    Cancel,
    Revoke,
}

pub(super) trait Request: EntityEvent {
    fn action(&self) -> Action;

    fn ability(&self) -> Tag;
}

macro_rules! requests {
    ($($(#[$doc:meta])* $name:ident => $action:ident;)*) => {$(
        $(#[$doc])*
        #[derive(EntityEvent, Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub struct $name {
            /// The entity, which needs [`GrantedAbilities`](super::GrantedAbilities). If it is gone or
            /// has none, the event is dropped with a warning in the log.
            pub entity: Entity,
            /// The ability's own tag.
            pub ability: Tag,
        }

        impl Request for $name {
            fn action(&self) -> Action {
                Action::$action
            }

            fn ability(&self) -> Tag {
                self.ability
            }
        }
    )*};
}

requests! {
    /// Gives an entity one more ability. A tag that names no ability is an error.
    GrantAbility => Grant;
    /// Starts an ability if its rules allow that. An [`AbilityNotice`] has the answer.
    TryAbility => Try;
    /// Pays for a running ability and begins its cooldown, if its body does not do that itself.
    ///
    /// For an ability that is not running, the notice is `Refused`, with `Refusal::NotRunning`.
    CommitAbility => Commit;
    /// Ends an ability as finished, if it is running.
    EndAbility => End;
    /// Ends an ability as cancelled, if it is running.
    CancelAbility => Cancel;
    /// Takes an ability away, and cancels it if it is running.
    RevokeAbility => Revoke;
}

/// [`TryAbility`], for a run that is aimed at another entity. The effects that the run sends land there.
#[derive(EntityEvent, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct TryAbilityAt {
    /// The entity that has the ability.
    pub entity: Entity,
    /// The ability's own tag.
    pub ability: Tag,
    /// The entity that it is aimed at, which needs [`GrantedAbilities`](super::GrantedAbilities) to take effects.
    pub target: Entity,
}

impl Request for TryAbilityAt {
    fn action(&self) -> Action {
        Action::TryAt(self.target)
    }

    fn ability(&self) -> Tag {
        self.ability
    }
}
