use std::fmt::Write;

use bevy_app::Update;
use bevy_ecs::prelude::*;
use bevy_ecs::query::QueryData;
use bevy_ecs::system::SystemParam;
use statemachine::state_machine;
use statemachine_bevy::{
    EntityContext, EntityMachine, MachineCommands, MachinePlugin, MachineSystems, Parts,
    StateMachine,
};

use crate::guard::{Guard, GuardEvent, Health, app_and_guard};
use crate::rig::{Diary, Rig, app_with, take_log};

state_machine! {
    pub machine Fuse {
        data seconds: f32;
        initial Lit;
        state Lit { after *seconds => Out; }
        final Out;
    }
}

impl EntityMachine for Fuse {
    type Context = ();
}

#[test]
fn a_machine_without_a_context_starts_from_its_arguments() {
    let mut app = app_with(MachinePlugin::<Fuse>::new());
    let fuses = [0.25, 0.5].map(|seconds| app.spawn(StateMachine::<Fuse>::new((seconds,))));
    app.frames(2);
    let are_out = fuses.map(|fuse| app.get::<StateMachine<Fuse>>(fuse).is_in(FuseState::Out));
    assert_eq!(are_out, [true, false]);
}

#[derive(Component, Default)]
struct Label(String);

impl Write for Label {
    fn write_str(&mut self, text: &str) -> std::fmt::Result {
        self.0.write_str(text)
    }
}

state_machine! {
    machine Typist<W: Write>(out: W) {
        events = char;
        initial Typing;
        state Typing { on key @ _ do out.write_char(key).unwrap(); }
    }
}

impl EntityMachine for Typist {
    type Context = &'static mut Label;
}

state_machine! {
    machine Shouter(out: dyn Write) {
        events = char;
        initial Shouting;
        state Shouting { on key @ _ do out.write_char(key.to_ascii_uppercase()).unwrap(); }
    }
}

impl EntityContext for Label {
    type Components = &'static mut Label;
    type Resources = ();
    type Item<'a> = dyn Write + 'a;

    fn lend<R>(mut parts: Parts<Self>, call: impl FnOnce(&mut Self::Item<'_>) -> R) -> R {
        call(&mut *parts.components)
    }
}

impl EntityMachine for Shouter {
    type Context = Label;
}

#[test]
fn a_generic_and_a_dyn_context_share_an_entity_and_a_type_of_event() {
    let mut app = app_with((MachinePlugin::<Typist>::new(), MachinePlugin::<Shouter>::new()));
    let machines = (StateMachine::<Typist>::default(), StateMachine::<Shouter>::default());
    let sign = app.spawn((machines, Label::default()));
    app.command(sign, |sign| _ = sign.send::<Shouter>('h').send::<Typist>('i'));
    assert_eq!(app.get::<Label>(sign).0, "Hi");
}

#[derive(Component)]
struct Position(i32);

#[derive(Component)]
struct Speed(i32);

#[derive(Component)]
struct Prey;

#[derive(Message)]
struct Bark;

#[derive(QueryData)]
#[query_data(mutable)]
struct Legs {
    position: &'static mut Position,
    speed: Option<&'static Speed>,
}

#[derive(SystemParam)]
struct Senses<'w, 's> {
    prey: Single<'w, 's, &'static Position, (With<Prey>, Without<StateMachine<Hound>>)>,
    barks: MessageWriter<'w, Bark>,
}

struct Hunt<'a> {
    position: Mut<'a, Position>,
    speed: Option<&'a Speed>,
    prey: &'a Position,
    bark: &'a mut dyn FnMut(Bark),
}

impl EntityContext for Hunt<'static> {
    type Components = Legs;
    type Resources = Senses<'static, 'static>;
    type Item<'a> = Hunt<'a>;

    fn lend<R>(parts: Parts<Self>, call: impl FnOnce(&mut Hunt) -> R) -> R {
        let (LegsItem { position, speed }, Senses { prey, barks }) =
            (parts.components, parts.resources);
        call(&mut Hunt { position, speed, prey, bark: &mut |bark| _ = barks.write(bark) })
    }
}

state_machine! {
    machine Hound(cx: Hunt<'_>) {
        initial Chasing;
        state Chasing {
            update(_dt) { cx.position.0 += cx.speed.map_or(1, |speed| speed.0); }
            when cx.position.0 >= cx.prey.0 => Fed do (cx.bark)(Bark);
        }
        final Fed;
    }
}

impl EntityMachine for Hound {
    type Context = Hunt<'static>;
}

#[test]
fn a_context_can_have_derived_parts_optional_components_and_other_entities() {
    let mut app = app_with(MachinePlugin::<Hound>::new());
    app.init_resource::<Messages<Bark>>();
    let slow = app.spawn((StateMachine::<Hound>::default(), Position(0)));
    let fast = app.spawn((StateMachine::<Hound>::default(), Position(0), Speed(3)));
    // Without prey, `Single` skips the ticks as it would any system.
    app.frames(2);
    app.spawn((Prey, Position(6)));
    app.frames(4);
    assert_eq!([slow, fast].map(|hound| app.get::<Position>(hound).0), [4, 6]);
    assert_eq!(app.world().resource::<Messages<Bark>>().len(), 1);
    assert!(take_log().is_empty());
}

state_machine! {
    machine Drifter(legs: LegsItem<'_, '_>) {
        initial Drifting;
        state Drifting { update(_dt) { legs.position.0 += 1; } }
    }
}

impl EntityContext for Legs {
    type Components = Self;
    type Resources = ();
    type Item<'a> = LegsItem<'a, 'a>;

    fn lend<R>(mut parts: Parts<Self>, call: impl FnOnce(&mut Self::Item<'_>) -> R) -> R {
        call(&mut parts.components)
    }
}

impl EntityMachine for Drifter {
    type Context = Legs;
}

#[test]
fn a_derived_query_can_be_the_whole_context() {
    let mut app = app_with(MachinePlugin::<Drifter>::new());
    let log = app.spawn((StateMachine::<Drifter>::default(), Position(0)));
    app.frames(3);
    assert_eq!(app.get::<Position>(log).0, 3);
}

#[test]
fn a_component_behind_mut_changes_only_when_it_is_written() {
    fn watch(changed: Query<&Health, Changed<Health>>, mut diary: ResMut<Diary>) {
        changed.iter().for_each(|health| diary.note(health.0));
    }

    let (mut app, gate) = app_and_guard(MachinePlugin::new());
    app.add_systems(Update, watch.after(MachineSystems)).frames(3);
    app.command(gate, |gate| _ = gate.send::<Guard>(GuardEvent::Hit(1)));
    app.frames(3);
    assert_eq!(app.take_diary(), ["10", "9"]);
}
