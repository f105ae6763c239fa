//! An app whose frames have a set length, and the log lines of the present test.

use std::cell::RefCell;
use std::time::Duration;

use bevy_app::{App, Plugins};
use bevy_ecs::prelude::*;
use bevy_time::{Time, TimePlugin, TimeUpdateStrategy, Virtual};

pub const FRAME: Duration = Duration::from_millis(125);

/// The first frame, in which no time passes, is over.
pub fn app_with<Marker>(plugins: impl Plugins<Marker>) -> App {
    // Only the first test's call succeeds.
    _ = log::set_logger(&Logger);
    log::set_max_level(log::LevelFilter::Warn);
    take_log();

    let mut app = App::new();
    app.add_plugins((TimePlugin, plugins));
    app.insert_resource(TimeUpdateStrategy::ManualDuration(FRAME));
    app.init_resource::<Diary>().update();
    app
}

pub trait Rig {
    fn frames(&mut self, count: usize);
    fn spawn(&mut self, bundle: impl Bundle) -> Entity;
    /// Queues commands for `entity`, and applies them.
    fn command(&mut self, entity: Entity, queue: impl FnOnce(&mut EntityCommands));
    fn get<C: Component>(&self, entity: Entity) -> &C;
    fn clock(&mut self) -> Mut<'_, Time<Virtual>>;
    /// Whether `C` of `entity` counts as changed by `action`.
    fn changes<C: Component>(&mut self, entity: Entity, action: impl FnOnce(&mut Self)) -> bool;
    fn take_diary(&mut self) -> Vec<String>;
}

impl Rig for App {
    fn frames(&mut self, count: usize) {
        (0..count).for_each(|_| self.update());
    }

    fn spawn(&mut self, bundle: impl Bundle) -> Entity {
        self.world_mut().spawn(bundle).id()
    }

    fn command(&mut self, entity: Entity, queue: impl FnOnce(&mut EntityCommands)) {
        queue(&mut self.world_mut().commands().entity(entity));
        self.world_mut().flush();
    }

    fn get<C: Component>(&self, entity: Entity) -> &C {
        self.world().get(entity).unwrap()
    }

    fn clock(&mut self) -> Mut<'_, Time<Virtual>> {
        self.world_mut().resource_mut()
    }

    fn changes<C: Component>(&mut self, entity: Entity, action: impl FnOnce(&mut Self)) -> bool {
        let changed_at =
            |app: &Self| app.world().entity(entity).get_change_ticks::<C>().unwrap().changed;
        let before = changed_at(self);
        self.world_mut().increment_change_tick();
        action(self);
        changed_at(self) != before
    }

    fn take_diary(&mut self) -> Vec<String> {
        std::mem::take(&mut self.world_mut().resource_mut::<Diary>().0)
    }
}

/// What hooks and observers have seen, in order.
#[derive(Resource, Default)]
pub struct Diary(Vec<String>);

impl Diary {
    pub fn note(&mut self, line: impl ToString) {
        self.0.push(line.to_string());
    }
}

thread_local! {
    static LOG: RefCell<Vec<String>> = const { RefCell::new(Vec::new()) };
}

pub fn take_log() -> Vec<String> {
    LOG.take()
}

/// Checks that one line was logged, which starts with `start`. The rest depends on Bevy's features.
#[track_caller]
pub fn assert_logged_once(start: &str) {
    let log = take_log();
    assert!(matches!(&log[..], [line] if line.starts_with(start)), "{log:#?}");
}

struct Logger;

impl log::Log for Logger {
    fn enabled(&self, _: &log::Metadata) -> bool {
        true
    }

    fn log(&self, record: &log::Record) {
        LOG.with_borrow_mut(|log| log.push(format!("{} {}", record.level(), record.args())));
    }

    fn flush(&self) {}
}
