//! All that an inspector has recorded, which its probes write and its page reads.
//!
//! A call takes only the lock of its own instance, and a reader holds that just to copy a few records.

use std::any::TypeId;
use std::collections::{BTreeMap, VecDeque};
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU32, AtomicU64, AtomicUsize};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};
use std::time::{Duration, Instant};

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
/// A page that has not been heard of for this long counts as closed, and a program as one that does not pause.
const PATIENCE: Duration = Duration::from_secs(5);

pub struct Store {
    pub settings: Settings,
    instances: Mutex<Instances>,
    charts: Mutex<Vec<Arc<Chart>>>,
    /// The bytes that each instance has for its records.
    pub room: AtomicUsize,
    /// Calls go unrecorded. In a program that pauses, a freeze comes to this only when it has.
    pub is_skipping: AtomicBool,
    /// The instance that has had the last call.
    pub latest: Apart<AtomicU64>,
    /// The one instance that breakpoints apply to, or 0 for all.
    pub breaks_only: AtomicU64,
    pub pause: Mutex<Pause>,
    /// The server stops when this is dropped.
    pub server: OnceLock<crate::server::Running>,
}

/// Every call writes it, so it shares no cache line with what every call reads.
#[repr(align(128))]
pub struct Apart<T>(pub T);

#[derive(Default)]
pub struct Pause {
    pub is_frozen: bool,
    /// The instance and the record in which a breakpoint froze the recording.
    pub hit: Option<(u64, u64)>,
    pub page_seen: Option<Instant>,
    /// When the program has last asked whether to pause.
    pub asked: Option<Instant>,
}

impl Pause {
    pub fn is_heeded(&self) -> bool {
        is_recent(self.asked)
    }
}

fn is_recent(time: Option<Instant>) -> bool {
    time.is_some_and(|time| time.elapsed() < PATIENCE)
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
    /// Its latest call was not recorded.
    pub is_stale: AtomicBool,
    pub log: Mutex<Log>,
    pub inbox: Mutex<Option<Inbox>>,
}

/// The events that the page may send.
pub struct Inbox {
    pub labels: Vec<String>,
    /// It may wait, so it is called with no other lock held.
    pub deliver: Arc<Mutex<dyn FnMut(usize) + Send>>,
}

/// A panic in the program must not take its recording along.
pub fn lock<T: ?Sized>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Store {
    pub fn new(settings: Settings) -> Self {
        Self {
            settings,
            instances: Mutex::default(),
            charts: Mutex::default(),
            room: AtomicUsize::new(0),
            is_skipping: AtomicBool::new(false),
            latest: Apart(AtomicU64::new(0)),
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
            is_stale: AtomicBool::new(false),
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
        _ = self.breaks_only.compare_exchange(instance.id, 0, Relaxed, Relaxed);
        let all = &mut *lock(&self.instances);
        all.ended.push_back(instance.id);
        // A panic ends them all at once, and any may be the one to look at.
        while all.ended.len() > MOST_ENDED && !std::thread::panicking() {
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
        if !std::mem::replace(&mut pause.is_frozen, true) {
            pause.hit = hit;
            self.is_skipping.store(!pause.is_heeded(), Relaxed);
        }
    }

    pub fn is_paused(&self) -> bool {
        let mut pause = lock(&self.pause);
        pause.asked = Some(Instant::now());
        self.is_skipping.store(pause.is_frozen, Relaxed);
        pause.is_frozen && is_recent(pause.page_seen)
    }

    pub fn resume(&self) {
        let mut pause = lock(&self.pause);
        (pause.is_frozen, pause.hit) = (false, None);
        self.is_skipping.store(false, Relaxed);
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
