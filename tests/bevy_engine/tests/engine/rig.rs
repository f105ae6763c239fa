//! An app whose frames have a set length, and its scenes as text.

use std::cell::RefCell;
use std::time::Duration;

use bevy_app::{App, Plugins, TaskPoolOptions, TaskPoolPlugin};
use bevy_asset::{AssetPlugin, AssetServer};
use bevy_ecs::entity::EntityHashMap;
use bevy_ecs::prelude::*;
use bevy_time::{TimePlugin, TimeUpdateStrategy};
use bevy_world_serialization::serde::WorldDeserializer;
use bevy_world_serialization::{DynamicWorld, DynamicWorldBuilder};
use serde::de::DeserializeSeed;

pub fn app_with<Marker>(plugins: impl Plugins<Marker>) -> App {
    // Only the first test's call succeeds.
    _ = log::set_logger(&Logger);
    log::set_max_level(log::LevelFilter::Warn);

    let mut task_pool_options = TaskPoolOptions::default();
    task_pool_options.compute.min_threads = 4;
    let mut app = App::new();
    app.add_plugins((
        TaskPoolPlugin { task_pool_options },
        AssetPlugin::default(),
        TimePlugin,
        plugins,
    ));
    app.insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_millis(125))).update();
    app
}

pub fn frames(app: &mut App, count: usize) {
    (0..count).for_each(|_| app.update());
}

fn types(app: &App) -> AppTypeRegistry {
    app.world().resource::<AppTypeRegistry>().clone()
}

pub fn extract(app: &App, world: &World, entities: &[Entity]) -> DynamicWorld {
    DynamicWorldBuilder::from_world(world, &types(app).read())
        .extract_entities(entities.iter().copied())
        .build()
}

pub fn to_text(app: &App, scene: &DynamicWorld) -> Result<String, String> {
    scene.serialize(&types(app).read()).map_err(|error| error.to_string())
}

pub fn save(app: &App, entities: &[Entity]) -> String {
    to_text(app, &extract(app, app.world(), entities)).unwrap()
}

pub fn read(app: &App, text: &str) -> Result<DynamicWorld, String> {
    let types = types(app);
    let load_from_path = &mut app.world().resource::<AssetServer>();
    let reader = WorldDeserializer { type_registry: &types.read(), load_from_path };
    reader
        .deserialize(&mut ron::Deserializer::from_str(text).unwrap())
        .map_err(|error| error.to_string())
}

/// Spawns the scene with other ids than it had, and returns them in the order of the old ones.
pub fn spawn<const N: usize>(app: &mut App, scene: &DynamicWorld) -> [Entity; N] {
    app.world_mut().spawn_batch([(); 1000]);
    let mut map = EntityHashMap::new();
    scene.write_to_world(app.world_mut(), &mut map).unwrap();
    let mut old: Vec<_> = scene.entities.iter().map(|saved| saved.entity).collect();
    old.sort_by_key(|entity| entity.index());
    old.iter().map(|old| map[old]).collect::<Vec<_>>().try_into().unwrap()
}

pub fn load<const N: usize>(app: &mut App, text: &str) -> [Entity; N] {
    let scene = read(app, text).unwrap();
    spawn(app, &scene)
}

/// Writes the scene onto the entities that it was made of.
pub fn quickload(app: &mut App, text: &str) {
    let scene = read(app, text).unwrap();
    let mut map = scene.entities.iter().map(|saved| (saved.entity, saved.entity)).collect();
    scene.write_to_world(app.world_mut(), &mut map).unwrap();
}

thread_local! {
    static LOG: RefCell<Vec<String>> = const { RefCell::new(Vec::new()) };
}

pub fn take_log() -> Vec<String> {
    LOG.take()
}

struct Logger;

impl log::Log for Logger {
    fn enabled(&self, _: &log::Metadata) -> bool {
        true
    }

    fn log(&self, record: &log::Record) {
        LOG.with_borrow_mut(|log| log.push(record.args().to_string()));
    }

    fn flush(&self) {}
}
