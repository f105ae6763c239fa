//! What the page asks and what it gets. `page/types.d.ts` has the same shapes for its script.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Instant;

use serde::{Deserialize, Serialize, Serializer};
use serde_json::{Value, json};
use statemachine::__private::details::Call;
use statemachine::signals::Cause;

use crate::charts::Chart;
use crate::record::{Item, Record};
use crate::store::{Instance, Store, lock};
use crate::{drawing, page};

/// How many instances the page lists at a time.
pub const MOST_LISTED: usize = 100;
/// How many records of one instance the page gets at a time.
pub const MOST_RECORDS: usize = 5000;

#[derive(Deserialize)]
#[serde(tag = "ask", rename_all = "camelCase", rename_all_fields = "camelCase")]
pub enum Ask {
    Poll { search: String, known_charts: usize, instance: Option<u64>, from: u64 },
    Draw(Folding),
    Break { chart: usize, is_rule: bool, index: usize, is_set: bool },
    BreakOnly { instance: Option<u64> },
    Freeze,
    Resume,
    Send { instance: u64, event: usize },
    Save { instance: Option<u64>, folding: Option<Folding> },
}

#[derive(Deserialize)]
pub struct Folding {
    pub chart: usize,
    pub folded: Vec<usize>,
}

#[derive(Serialize)]
struct News {
    log: Option<Log>,
    overview: Value,
}

#[derive(Serialize)]
pub struct Log {
    instance: u64,
    #[serde(serialize_with = "one_at_a_time")]
    records: Vec<Record>,
    dropped: u64,
    events: Option<Vec<String>>,
}

/// As a `Value`, a record is forty times its size.
fn one_at_a_time<S: Serializer>(records: &[Record], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_seq(records.iter().map(record))
}

pub fn to_json(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect("all keys are strings")
}

pub fn answer(store: &Store, ask: Ask) -> Result<String, String> {
    let chart =
        |id: usize| store.charts().get(id).cloned().ok_or(format!("there is no chart {id}"));
    match ask {
        Ask::Poll { search, known_charts, instance, from } => {
            lock(&store.pause).page_seen = Some(Instant::now());
            // The charts come last, so that they cover all that the rest names.
            let log = instance
                .and_then(|id| store.instance(id))
                .map(|instance| log(&instance, from, MOST_RECORDS));
            let (listed, matching) = matching(store, &search, instance);
            return Ok(to_json(&News {
                log,
                overview: overview(store, &listed, matching, known_charts),
            }));
        }
        Ask::Draw(Folding { chart: id, folded }) => {
            return drawing::draw(chart(id)?.description, &folded)
                .map(|svg| to_json(&svg))
                .map_err(|error| error.to_string());
        }
        Ask::Break { chart: id, is_rule, index, is_set } => {
            let chart = chart(id)?;
            let flag = if is_rule { &chart.rule_breaks } else { &chart.state_breaks }.get(index);
            flag.ok_or(format!("chart {id} has no such state or rule"))?.store(is_set, Relaxed);
        }
        Ask::BreakOnly { instance } => store.breaks_only.store(instance.unwrap_or(0), Relaxed),
        Ask::Freeze => store.freeze(None),
        Ask::Resume => store.resume(),
        Ask::Send { instance, event } => {
            let instance = store.instance(instance).ok_or("that instance is gone")?;
            let deliver = lock(&instance.inbox)
                .as_ref()
                .filter(|inbox| event < inbox.labels.len())
                .map(|inbox| Arc::clone(&inbox.deliver))
                .ok_or("the program does not accept that event")?;
            lock(&deliver)(event);
        }
        Ask::Save { instance, folding } => {
            return Ok(to_json(&page::recording(store, instance, folding)));
        }
    }
    Ok(to_json(&()))
}

/// The first instances whose type and label have all the words of `search`, and how many do. The `selected` one is among them.
pub fn matching(store: &Store, search: &str, selected: Option<u64>) -> (Vec<Arc<Instance>>, usize) {
    let search = search.to_lowercase();
    let names: Vec<_> =
        store.charts().iter().map(|chart| chart.description.root().name().to_lowercase()).collect();
    let mut instances = store.instances().0;
    instances.retain(|instance| {
        let name = names.get(instance.chart.load(Relaxed) as usize).map_or("", String::as_str);
        search
            .split_whitespace()
            .all(|word| name.contains(word) || instance.label.to_lowercase().contains(word))
    });
    let (count, mut places) = (instances.len(), 0..MOST_LISTED);
    instances.sort_by_cached_key(|instance| instance.has_ended.load(Relaxed));
    instances.retain(|instance| places.next().is_some() || Some(instance.id) == selected);
    (instances, count)
}

pub fn overview(
    store: &Store,
    listed: &[Arc<Instance>],
    matching: usize,
    known_charts: usize,
) -> Value {
    let instances: Value = listed.iter().map(|instance| summary(instance)).collect();
    let (all, refused, forgotten) = store.instances();
    let (hit, is_heeded, is_frozen) = {
        let pause = lock(&store.pause);
        (pause.hit, pause.is_heeded(), pause.is_frozen)
    };
    let charts = store.charts();
    json!({
        "instances": instances,
        "matching": matching,
        "total": all.len(),
        "refused": refused,
        "forgotten": forgotten,
        "memory": store.settings.memory,
        "isFrozen": is_frozen,
        "isPausing": is_heeded,
        "hit": hit,
        "breaksOnly": Some(store.breaks_only.load(Relaxed)).filter(|&id| id != 0),
        "newCharts": charts.iter().skip(known_charts).map(|chart| chart.to_json()).collect::<Value>(),
        "tallies": charts.iter().map(|chart| tally(chart)).collect::<Value>(),
    })
}

fn tally(chart: &Chart) -> Value {
    let set = |flags: &[AtomicBool]| {
        (0..flags.len()).filter(|&index| flags[index].load(Relaxed)).collect::<Value>()
    };
    let counts: Value = chart.counts.iter().map(|count| count.load(Relaxed)).collect();
    json!({ "counts": counts, "stateBreaks": set(&chart.state_breaks), "ruleBreaks": set(&chart.rule_breaks) })
}

fn summary(instance: &Instance) -> Value {
    let present = lock(&instance.log).present().cloned();
    let (mut depth, mut leaves) = (0, Vec::new());
    for item in present.iter().flat_map(|record| &record.items[record.head.steps..]) {
        match item {
            Item::Into { .. } => depth += 1,
            Item::Out => depth -= 1,
            Item::Leaf(node) if depth == 0 => leaves.push(node),
            _ => {}
        }
    }
    json!({
        "id": instance.id,
        "label": instance.label,
        "chart": present.as_ref().map(|record| record.head.chart),
        "leaves": leaves,
        "hasEnded": instance.has_ended.load(Relaxed),
    "isStale": instance.is_stale.load(Relaxed),
    })
}

pub fn log(instance: &Instance, from: u64, most: usize) -> Log {
    let records = instance.records(from, most);
    let events = lock(&instance.inbox).as_ref().map(|inbox| inbox.labels.clone());
    let dropped = lock(&instance.log).dropped;
    Log { instance: instance.id, records, dropped, events }
}

fn record(record: &Record) -> Value {
    let head = record.head;
    let (kind, name) = match head.call {
        Call::Tick(_) => ("tick", "tick"),
        Call::Of(Cause::Event(name)) => ("event", name),
        Call::Of(Cause::Delegate(name)) => ("delegate", name),
        Call::Start => ("other", "start"),
        Call::Stop => ("other", "stop"),
        Call::Other(name) => ("other", name),
        Call::Of(_) => ("other", "call"),
    };
    let items = |items: &[Item]| items.iter().map(|&own| item(record, own)).collect::<Value>();
    json!({
        "number": head.number,
        "kind": kind,
        "name": name,
        "dt": if let Call::Tick(dt) = head.call { Some(dt) } else { None },
        "chart": head.chart,
        "outcome": head.outcome.map(|outcome| format!("{outcome:?}").to_lowercase()),
        "frame": head.frame,
        "time": head.time,
        "calls": head.calls,
        "isQuiet": head.is_quiet && kind == "tick",
        "isCut": head.is_cut,
        "followsGap": head.follows_gap,
        "steps": items(&record.items[..head.steps]),
        "after": items(&record.items[head.steps..]),
    })
}

fn item(record: &Record, item: Item) -> Value {
    match item {
        Item::Into { node, chart } => json!({ "is": "into", "node": node, "chart": chart }),
        Item::Out => json!({ "is": "out" }),
        Item::Rule(rule, verdict) => {
            json!({ "is": "rule", "rule": rule, "verdict": verdict.to_string() })
        }
        Item::Change(change, node) => json!({ "is": change, "node": node }),
        Item::Transition(from, to) => json!({ "is": "transition", "from": from, "to": to }),
        Item::Note(note, text) => json!({ "is": note, "text": record.text_of(text) }),
        Item::Leaf(node) => json!({ "is": "leaf", "node": node }),
        Item::Clock(node, time) => json!({ "is": "clock", "node": node, "time": time }),
        Item::Data(node, text) => {
            json!({ "is": "data", "node": node, "text": record.text_of(text) })
        }
        Item::TimeLeft(time) => json!({ "is": "left", "time": time }),
    }
}
