//! Effects that go from one entity to another.

use bevy_ecs::prelude::*;
use statemachine::abilities::{Application, Effects, Stats, Tag, Target};

use super::caster::{AllTargets, Setup};
use crate::disabling::Seeing;

/// The [`Target`] by which abilities and effects know `entity`.
#[must_use]
pub fn target_of(entity: Entity) -> Target {
    Target(entity.to_bits())
}

/// The entity that [`target_of`] has made `target` of, such as that of a run or the source of an effect.
#[must_use]
pub fn entity_of(target: Target) -> Option<Entity> {
    Entity::try_from_bits(target.0)
}

/// Applies an effect to an entity. An [`AbilityNotice`](super::AbilityNotice) has the answer.
///
/// ```
/// # use bevy_ecs::prelude::*;
/// # use statemachine_bevy::{AbilityRegistry, ApplyEffect};
/// fn hit(In((archer, victim)): In<(Entity, Entity)>, registry: Res<AbilityRegistry>, mut commands: Commands) {
///     commands.trigger(ApplyEffect::new(victim, registry.names()["Arrow"]).by(archer).size(12.0));
/// }
/// ```
#[derive(EntityEvent, Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
#[must_use = "an event does nothing until it is triggered"]
pub struct ApplyEffect {
    /// The entity, which needs [`GrantedAbilities`](super::GrantedAbilities). If it is gone or has none,
    /// the event is dropped with a warning in the log.
    pub entity: Entity,
    /// The effect's own tag.
    pub effect: Tag,
    /// The entity whose stats the effect reads, or `None` for `entity` itself.
    pub source: Option<Entity>,
    /// The number that [`Size::given`](statemachine::abilities::Size::given) stands for.
    pub size: Option<f32>,
}

impl ApplyEffect {
    /// An effect that `entity` applies to itself.
    pub const fn new(entity: Entity, effect: Tag) -> Self {
        Self { entity, effect, source: None, size: None }
    }

    /// Names the source. If that is gone, its stats count as zero.
    pub const fn by(self, source: Entity) -> Self {
        Self { source: Some(source), ..self }
    }

    /// Gives the effect its size.
    pub const fn size(self, size: f32) -> Self {
        Self { size: Some(size), ..self }
    }
}

/// Ends the effects on an entity that have or hold a tag or a descendant of it.
#[derive(EntityEvent, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct RemoveEffect {
    /// The entity, as for [`ApplyEffect`].
    pub entity: Entity,
    /// The tag.
    pub effect: Tag,
}

/// An effect that a run has sent to its target.
#[derive(Event)]
pub(super) struct Landing {
    entity: Entity,
    application: Application,
}

impl Landing {
    pub fn on(target: Target, application: Application) -> Option<Self> {
        let entity = entity_of(target);
        if entity.is_none() {
            log::warn!(
                "dropped an effect for {target:?}, which is no entity; make targets with `target_of`"
            );
        }
        entity.map(|entity| Self { entity, application })
    }
}

type AllStats<'w, 's, P> = Seeing<'w, 's, &'static <P as Setup>::Stats, true>;

pub(super) fn apply<P: Setup>(
    request: On<ApplyEffect>,
    mut all: ParamSet<(AllStats<P>, AllTargets<P>)>,
    registry: Res<super::AbilityRegistry<P::Context>>,
) {
    let ApplyEffect { entity, effect, source, size } = *request;
    let mut application = Application::new(effect);
    if let Some(size) = size {
        application = application.size(size);
    }
    if let Some(source) = source {
        let all_stats = all.p0();
        let stats = all_stats.query.get(source).map_or(&() as &dyn Stats, |stats| stats);
        application = application.by(target_of(source), stats, &registry);
    }
    affect(&mut all.p1(), entity, effect, |effects| _ = effects.apply(application));
}

pub(super) fn land<P: Setup>(landing: On<Landing>, mut targets: AllTargets<P>) {
    let Landing { entity, application } = *landing;
    affect(&mut targets, entity, application.effect(), |effects| _ = effects.apply(application));
}

pub(super) fn remove<P: Setup>(request: On<RemoveEffect>, mut targets: AllTargets<P>) {
    let RemoveEffect { entity, effect } = *request;
    affect(&mut targets, entity, effect, |effects| _ = effects.remove(effect));
}

fn affect<P: Setup>(
    targets: &mut AllTargets<P>,
    entity: Entity,
    effect: Tag,
    affect: impl FnOnce(&mut Effects),
) {
    if let Err(lack) = targets.affect(entity, affect) {
        let path = targets.common.registry.names().path(effect);
        lack.log_dropped(format_args!("a change of the effect `{path}`"), entity);
    }
}
