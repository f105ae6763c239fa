//! All that an inspector has recorded, which its probes write and its page reads.
//!
//! A call takes only the lock of its own instance, and a reader holds that just to copy a few records.

use std::any::TypeId;
use std::collections::{BTreeMap, VecDeque};
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU32, AtomicU64, AtomicUsize};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};
use std::time::Instant;

use statemachine::diagram::{AnyState, Description};

use crate::Settings;
use crate::charts::Chart;
use crate::log::Log;
use crate::record::{Record, narrow};

/// The least memory that an instance gets, which limits their number.
pub const LEAST_SHARE: usize = 4096;
/// What an instance and its probe take of their share, apart from the records.
const OVERHEAD: usize = 1024;
const MOST_ENDED: usize = 200;
const RECORDS_PER_LOCK: usize = 64;

pub struct Store {
    pub settings: Settings,
    instances: Mutex<Instances>,
    charts: Mutex<Vec<Arc<Chart>>>,
    /// The bytes that each instance has for its records.
    pub room: AtomicUsize,
    pub is_frozen: AtomicBool,
    /// The one instance that breakpoints apply to, or 0 for all.
    pub breaks_only: AtomicU64,
    pub pause: Mutex<Pause>,
    /// The server stops when this is dropped.
    pub server: OnceLock<crate::server::Running>,
}

#[derive(Default)]
pub struct Pause {
    /// The instance and the record in which a breakpoint froze the recording.
    pub hit: Option<(u64, u64)>,
    pub page_seen: Option<Instant>,
    /// The program has asked whether to pause.
    pub is_heeded: bool,
}

#[derive(Default)]
struct Instances {
    by_id: BTreeMap<u64, Arc<Instance>>,
    last_id: u64,
    ended: VecDeque<u64>,
    /// The memory is cut into this many shares.
    shares: usize,
    refused: u64,
    forgotten: u64,
}

pub struct Instance {
    pub id: u64,
    pub label: String,
    /// That of its latest call, or `u32::MAX`.
    pub chart: AtomicU32,
    pub has_ended: AtomicBool,
    pub log: Mutex<Log>,
    pub inbox: Mutex<Option<Inbox>>,
}

/// The events that the page may send.
pub struct Inbox {
    pub labels: Vec<String>,
    pub deliver: Box<dyn FnMut(usize) + Send>,
}

/// A panic in the program must not take its recording along.
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Store {
    pub fn new(settings: Settings) -> Self {
        Self {
            settings,
            instances: Mutex::default(),
            charts: Mutex::default(),
            room: AtomicUsize::new(0),
            is_frozen: AtomicBool::new(false),
            breaks_only: AtomicU64::new(0),
            pause: Mutex::default(),
            server: OnceLock::new(),
        }
    }

    /// Gives `None` if the memory has no share left.
    pub fn add_instance(&self, label: String) -> Option<Arc<Instance>> {
        let all = &mut *lock(&self.instances);
        let most = self.settings.memory / LEAST_SHARE;
        if all.by_id.len() >= most && !all.forget_one() {
            all.refused += 1;
            return None;
        }
        all.last_id += 1;
        let instance = Arc::new(Instance {
            id: all.last_id,
            label,
            chart: AtomicU32::new(u32::MAX),
            has_ended: AtomicBool::new(false),
            log: Mutex::default(),
            inbox: Mutex::default(),
        });
        all.by_id.insert(instance.id, Arc::clone(&instance));
        self.share_out(all);
        Some(instance)
    }

    pub fn end_instance(&self, instance: &Instance) {
        instance.has_ended.store(true, Relaxed);
        *lock(&instance.inbox) = None;
        let all = &mut *lock(&self.instances);
        all.ended.push_back(instance.id);
        if all.ended.len() > MOST_ENDED {
            all.forget_one();
            self.share_out(all);
        }
    }

    /// The shares change by halves, so that trimming every log is rare.
    fn share_out(&self, all: &mut Instances) {
        let count = all.by_id.len();
        if count <= all.shares && count >= all.shares / 4 {
            return;
        }
        all.shares = count.next_power_of_two().min(self.settings.memory / LEAST_SHARE);
        // An eighth is for the record that the probe puts together.
        let room = (self.settings.memory / all.shares - OVERHEAD) / 8 * 7;
        if self.room.swap(room, Relaxed) > room {
            for instance in all.by_id.values() {
                lock(&instance.log).trim(room);
            }
        }
    }

    /// All of them, oldest first, with how many found no room and how many that had ended are forgotten.
    pub fn instances(&self) -> (Vec<Arc<Instance>>, u64, u64) {
        let all = lock(&self.instances);
        (all.by_id.values().cloned().collect(), all.refused, all.forgotten)
    }

    pub fn instance(&self, id: u64) -> Option<Arc<Instance>> {
        lock(&self.instances).by_id.get(&id).cloned()
    }

    pub fn chart(&self, identity: TypeId, description: Description<AnyState>) -> Arc<Chart> {
        let mut charts = lock(&self.charts);
        let place =
            charts.iter().position(|chart| chart.identity == identity).unwrap_or(charts.len());
        if place == charts.len() {
            charts.push(Arc::new(Chart::new(narrow(place), identity, description)));
        }
        Arc::clone(&charts[place])
    }

    pub fn charts(&self) -> Vec<Arc<Chart>> {
        lock(&self.charts).clone()
    }

    /// The first breakpoint that is hit stays the one to show.
    pub fn freeze(&self, hit: Option<(u64, u64)>) {
        let mut pause = lock(&self.pause);
        if !self.is_frozen.swap(true, Relaxed) {
            pause.hit = hit;
        }
    }

    pub fn resume(&self) {
        let mut pause = lock(&self.pause);
        pause.hit = None;
        self.is_frozen.store(false, Relaxed);
    }
}

impl Instances {
    fn forget_one(&mut self) -> bool {
        let is_forgotten = self.ended.pop_front().and_then(|id| self.by_id.remove(&id)).is_some();
        self.forgotten += u64::from(is_forgotten);
        is_forgotten
    }
}

impl Instance {
    /// Copies of its records from `number` on, but at most the newest `most`.
    pub fn records(&self, number: u64, most: usize) -> Vec<Record> {
        let end = lock(&self.log).end();
        let (mut next, mut records) = (number.max(end.saturating_sub(most as u64)), Vec::new());
        while next < end {
            records.reserve(RECORDS_PER_LOCK);
            let log = lock(&self.log);
            if log.dropped > next {
                records.clear();
            }
            records.extend(log.starting_at(next).take(RECORDS_PER_LOCK).cloned());
            next = records.last().map_or(end, |last| last.head.number + 1);
        }
        records
    }
}
