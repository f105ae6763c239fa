//! Plays a machine, saves it, restores it into a patched definition, and judges what comes of that.

use std::collections::BTreeSet;
use std::fmt::Debug;

use fastrand::Rng;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use statemachine::saving::{Repair, RepairKind, Restore, Saved};
use statemachine::{Inspect, Receive, Start};

/// What has run, with the number of its state or timer.
pub type Log = Vec<(&'static str, u32)>;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Event {
    To(Way, u32),
    Keep,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Way {
    Enter,
    Back,
    Push,
    Pop,
    Last,
}

pub trait Subject: Start<(), Log> + Receive<Event, Log> + Inspect<Time = u32> + Serialize {}

impl<M: Start<(), Log> + Receive<Event, Log> + Inspect<Time = u32> + Serialize> Subject for M {}

pub struct Patch {
    pub seed: u64,
    pub ids: &'static [u32],
    /// Each `after` of the new definition, behind its state.
    pub timers: &'static [(u32, u32)],
    pub untouched: &'static [(u32, u32)],
    pub adopters: &'static [u32],
    pub strands_values: bool,
}

fn count(log: &[(&str, u32)], what: &str, id: u32) -> usize {
    log.iter().filter(|&&entry| entry == (what, id)).count()
}

fn live(log: &[(&str, u32)], id: u32) -> usize {
    count(log, "enter", id) - count(log, "exit", id)
}

impl Patch {
    /// It prints each repair once.
    pub fn judge<Old: Subject, New>(&self)
    where
        New: Subject + Restore<Log> + Clone + Debug + PartialEq + DeserializeOwned,
        Saved<New>: DeserializeOwned,
    {
        let (random, mut seen) = (&mut Rng::with_seed(self.seed), BTreeSet::new());
        for round in 0..60 {
            let place = &format!("seed {}, round {round}", self.seed);
            let before = &mut Log::new();
            let mut old = Old::start((), before);
            self.play(&mut old, round * 3, random, before);
            let (text, sorted) =
                (serde_json::to_string(&old).unwrap(), serde_json::to_value(&old).unwrap());
            let restore = |saved: Saved<New>| {
                let (mut log, mut repairs) = (Log::new(), Vec::new());
                (saved.restore(&mut log, |repair| repairs.push(repair)).expect(place), log, repairs)
            };

            let (new, during, repairs) = restore(serde_json::from_str(&text).expect(place));
            let others = [
                Some(serde_json::from_str(&sorted.to_string()).expect(place)),
                postcard::from_bytes(&postcard::to_stdvec(&old).unwrap()).ok(),
            ];
            assert!(others[1].is_some() || self.strands_values, "{place}: postcard refuses {text}");
            for (other, log, _) in others.into_iter().flatten().map(restore) {
                assert_eq!(
                    (&other, &log),
                    (&new, &during),
                    "{place}: the formats disagree on {text}"
                );
            }
            match serde_json::from_str::<New>(&text) {
                Ok(strict) => assert!(
                    strict == new && during.is_empty() && repairs.is_empty(),
                    "{place}: {repairs:?}"
                ),
                Err(error) => {
                    assert!(!repairs.is_empty(), "{place}: nothing was repaired, though {error}");
                }
            }
            let has = |kind| repairs.iter().any(|repair| repair.kind() == kind);
            assert_eq!(
                has(RepairKind::Entered),
                !during.is_empty(),
                "{place}: {repairs:?} ran {during:?}"
            );

            let resaved = serde_json::to_value(&new).unwrap();
            assert_eq!(
                serde_json::from_str::<New>(&resaved.to_string()).expect(place),
                new,
                "{place}"
            );
            self.check_untouched(&sorted, &resaved, place);
            self.check_timers(new.clone(), before, &during, place);
            self.check_hooks(new, [before, &during], has(RepairKind::Dropped), random, place);
            seen.extend(repairs.iter().map(Repair::to_string));
        }
        for repair in seen {
            println!("{repair}");
        }
    }

    fn play(&self, machine: &mut impl Subject, calls: usize, random: &mut Rng, log: &mut Log) {
        for _ in 0..calls {
            let way = random
                .choice([
                    Way::Enter,
                    Way::Enter,
                    Way::Back,
                    Way::Push,
                    Way::Push,
                    Way::Pop,
                    Way::Last,
                ])
                .unwrap();
            match random.u8(..40) {
                0 => machine.send(Event::Keep, log),
                1..8 => machine.tick(random.u32(..30), log),
                _ => machine.send(Event::To(way, *random.choice(self.ids).unwrap()), log),
            };
        }
    }

    fn check_untouched(&self, old: &Value, new: &Value, place: &str) {
        for (outer, id) in self.untouched {
            let name = format!("S{id}");
            let is_active = !old["states"][format!("S{outer}")].is_null();
            for key in ["history", "deep history"].into_iter().chain(is_active.then_some("states"))
            {
                assert_eq!(
                    old[key][&name], new[key][&name],
                    "{place}: `{key}` of {name} in\n{old}\n{new}"
                );
            }
        }
    }

    /// Each `after` of an active state fires once in all.
    fn check_timers(&self, mut machine: impl Subject, before: &Log, during: &Log, place: &str) {
        let after = &mut Log::new();
        machine.tick(100, after);
        for &(state, timer) in
            self.timers.iter().filter(|(state, _)| count(after, "update", *state) > 0)
        {
            // The log does not say which of two entries a timer belongs to.
            if (0..=before.len())
                .filter(|&end| end > 0 && before[end - 1] == ("enter", state))
                .any(|end| live(&before[..end], state) > 1)
                || (live(before, state) > 0
                    && (count(during, "enter", state) > 0 || self.adopters.contains(&state)))
            {
                continue;
            }
            let entry = before
                .iter()
                .rposition(|&entry| entry == ("enter", state))
                .filter(|_| live(before, state) > 0);
            let earlier = entry.map_or(0, |entry| count(&before[entry..], "after", timer));
            assert_eq!(
                earlier + count(after, "after", timer),
                1,
                "{place}: timer {timer} of S{state}"
            );
        }
    }

    /// Whatever follows, no state exits or resumes that was not entered or suspended, and none is left entered.
    fn check_hooks(
        &self,
        mut machine: impl Subject,
        [before, during]: [&Log; 2],
        has_dropped: bool,
        random: &mut Rng,
        place: &str,
    ) {
        let after = &mut during.clone();
        self.play(&mut machine, 80, random, after);
        machine.stop(after);
        for &id in self.ids {
            let inherited = count(after, "exit", id).checked_sub(count(after, "enter", id));
            let inherited = inherited.unwrap_or_else(|| panic!("{place}: S{id} is never exited"));
            assert!(
                has_dropped || inherited >= live(before, id),
                "{place}: S{id} is lost without a word"
            );
            if !self.adopters.contains(&id) {
                assert!(inherited <= live(before, id), "{place}: S{id} exits and was not entered");
                let [suspended, resumed] = ["suspend", "resume"]
                    .map(|hook| count(before, hook, id) + count(after, hook, id));
                assert!(resumed <= suspended, "{place}: S{id} resumes and was not suspended");
            }
        }
    }
}
