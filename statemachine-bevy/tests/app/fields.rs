//! Contexts that `entity_context!` declares.

use bevy_ecs::prelude::*;
use statemachine::state_machine;
use statemachine_bevy::{
    AbilitiesPlugin, EntityMachine, MachinePlugin, StatAmounts, StateMachine, entity_context,
};

use crate::guard::{Health, Post};
use crate::rig::{Diary, Rig, app_with, assert_logged_once, take_log};

#[derive(Component)]
struct Rations(u32);

#[derive(Component)]
struct Rank(u32);

#[derive(Component)]
struct Horse;

#[derive(Component)]
struct Relieved;

#[derive(Resource)]
struct Password(&'static str);

#[derive(Resource)]
struct Alarm;

#[derive(Message)]
struct Report(Entity);

entity_context! {
    /// It has a field of each kind.
    struct Watch<'a> {
        me: Entity,
        post: &'a Post,
        health: Mut<'a, Health>,
        rations: &'a mut Rations,
        rank: Option<Ref<'a, Rank>>,
        horse: Option<Mut<'a, Horse>>,
        password: Res<'a, Password>,
        alarm: Option<ResMut<'a, Alarm>>,
        /// Any field can have attributes.
        pub(self) diary: ResMut<'a, Diary>,
        reports: ResMut<'a, Messages<Report>>,
        posts: Query<'a, 'a, &'static Post, With<Rank>>,
        commands: Commands<'a, 'a>
    }
}

state_machine! {
    machine Sentry(cx: Watch<'_>) {
        initial Standing;
        state Standing {
            enter {
                cx.health.0 += cx.rank.as_ref().map_or(0, |rank| rank.0);
                cx.rations.0 -= 1;
                let absent = (cx.horse.is_none(), cx.alarm.is_none());
                cx.diary.note(format!("{} {} {} {absent:?}", cx.post.0, cx.password.0, cx.posts.count()));
                cx.reports.write(Report(cx.me));
                cx.commands.entity(cx.me).insert(Relieved);
            }
        }
    }
}

impl EntityMachine for Sentry {
    type Context = Watch<'static>;
}

#[test]
fn each_field_comes_from_where_its_type_says() {
    let mut app = app_with(MachinePlugin::<Sentry>::new());
    app.insert_resource(Password("swordfish")).init_resource::<Messages<Report>>();
    app.spawn((Post("wall"), Rank(1)));
    let gate = app.spawn((
        StateMachine::<Sentry>::default(),
        Post("gate"),
        Health(1),
        Rations(3),
        Rank(4),
    ));

    assert_eq!(app.take_diary(), ["gate swordfish 2 (true, true)"]);
    assert_eq!((app.get::<Health>(gate).0, app.get::<Rations>(gate).0), (5, 2));
    assert!(app.world().entity(gate).contains::<Relieved>());
    let reports = app
        .world_mut()
        .resource_mut::<Messages<Report>>()
        .drain()
        .map(|it| it.0)
        .collect::<Vec<_>>();
    assert_eq!(reports, [gate]);
}

#[test]
fn a_missing_component_is_logged_with_those_that_the_context_has() {
    let mut app = app_with(MachinePlugin::<Sentry>::new());
    let gate = app.spawn(StateMachine::<Sentry>::default());
    app.frames(1);
    assert_logged_once(&format!(
        "ERROR `StateMachine<Sentry>` of {gate} cannot run: the entity lacks a component of \
         `(&Post, &mut Health, &mut Rations, Option<Ref<Rank>>, Option<&mut Horse>)`"
    ));
}

#[test]
fn a_resource_that_is_written_as_a_component_is_logged_as_one() {
    entity_context! { struct Slip<'a> { #[allow(dead_code)] password: &'a Password } }
    state_machine! { machine Door(cx: Slip<'_>) { initial Shut; state Shut; } }
    impl EntityMachine for Door {
        type Context = Slip<'static>;
    }

    let mut app = app_with(MachinePlugin::<Door>::new());
    app.spawn(StateMachine::<Door>::default());
    app.frames(1);
    assert!(take_log()[0].ends_with("which is a resource and needs `Res` or `ResMut`)"));
}

entity_context! {
    #[allow(dead_code)]
    struct Greedy<'a> {
        health: Mut<'a, Health>,
        others: Query<'a, 'a, &'static Health>,
    }
}

#[test]
#[should_panic = "the context `Greedy` borrows something twice. Each call borrows the `StateMachine<Leech>` of its entity, \
    and `(&mut Health)`, so `(Query<&Health>)` cannot read what those write"]
fn a_query_that_reads_what_the_context_writes() {
    state_machine! { machine Leech(cx: Greedy<'_>) { initial Feeding; state Feeding; } }
    impl EntityMachine for Leech {
        type Context = Greedy<'static>;
    }

    _ = app_with(MachinePlugin::<Leech>::new());
}

#[test]
#[should_panic = "the context `Spy` borrows something twice. Each call borrows `GrantedAbilities`, `HeldTags`, the stats"]
fn a_world_of_bodies_that_reads_stats() {
    entity_context! { #[allow(dead_code)] struct Spy<'a> { stats: Query<'a, 'a, &'static StatAmounts> } }
    _ = app_with(AbilitiesPlugin::<Spy>::new());
}
