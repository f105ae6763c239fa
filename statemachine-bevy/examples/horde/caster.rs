//! The caster: one ability with a cost, a cooldown and a machine as its body.

use bevy_app::{App, Startup, Update};
use bevy_ecs::prelude::*;
use statemachine::abilities::{Cast, Definition, MachineBody};
use statemachine::state_machine;
use statemachine_bevy::{
    AbilitiesPlugin, AbilityRegistry, AbilitySystems, GrantedAbilities, HeldTags, MachineCommands,
    MachineSystems, StatAmounts, entity_context,
};

use crate::ghoul::{Distance, Ghoul, GhoulEvent, Hunting, Tally};

const NOVA_RADIUS: f32 = 15.0;

entity_context! {
    /// What a spell can reach.
    pub struct Field<'a> {
        hunters: Query<'a, 'a, (Entity, &'static Distance), With<Hunting>>,
        commands: Commands<'a, 'a>,
    }
}

pub type Spells = AbilityRegistry<Field<'static>>;

impl Field<'_> {
    fn freeze(&mut self) {
        for (ghoul, _) in self.hunters.iter().filter(|(_, distance)| distance.0 < NOVA_RADIUS) {
            self.commands.entity(ghoul).send::<Ghoul>(GhoulEvent::Frost);
        }
    }
}

state_machine! {
    machine Nova(cx: Cast<'_, Field<'_>>) {
        initial Chanting;
        state Chanting {
            after 0.75s => Done do match cx.commit() {
                Ok(()) => cx.world.freeze(),
                Err(_) => cx.cancel(),
            };
        }
        final Done;
    }
}

pub fn plugin(app: &mut App) {
    app.add_plugins(AbilitiesPlugin::<Field>::new())
        .configure_sets(Update, AbilitySystems.after(MachineSystems))
        .add_systems(Startup, spawn)
        .add_systems(Update, flinch.after(MachineSystems).before(AbilitySystems));
}

fn spawn(mut spells: ResMut<Spells>, mut commands: Commands) -> Result {
    spells.set_body("nova", || Box::new(MachineBody::<Nova>::new(())));
    let nova = Definition::new("Ability.Nova").body("nova").canceled_by(["Status.Flinching"]);
    let nova = spells.define(nova.stat_cost("Mana", 30.0).cooldown(1.0))?;
    let stats = StatAmounts::new([(spells.names()["Mana"], 100.0)]);
    commands.spawn((GrantedAbilities::<Field>::new([nova]), stats));
    Ok(())
}

/// The first bite breaks the caster's chant.
fn flinch(
    mut tags: Single<&mut HeldTags>,
    mut has_flinched: Local<bool>,
    tally: Res<Tally>,
    spells: Res<Spells>,
) {
    if tally.bites > 0 && !std::mem::replace(&mut *has_flinched, true) {
        tags.add_for(spells.names()["Status.Flinching"], 0.25, spells.names());
    }
}
