//! A random definition is edited at random between a save and its load. `rig::patched` is the judge.

mod edits;
mod tree;

use edits::Edit;
use tree::{Maker, Node};

use crate::scratch::Scratch;
use crate::setting;

const PATCHES_PER_BUILD: usize = 24;

/// The quick run has to make each of these repairs.
const REPAIRS: [&str; 14] = [
    "entered its `initial`",
    "without its region",
    "lacks the machine",
    "gave it its default",
    "which is gone; left that out",
    "cannot be active together",
    "has no place for it",
    "forgot that history",
    "remembered its `initial`",
    "forgot it in the ring",
    "forgot its frame",
    "more entries in the ring",
    "more frames on the stack",
    "more kept events",
];

#[test]
fn a_save_is_restored_after_random_edits_of_its_definition() {
    let (first_seed, count) = (setting("MODEL_SEED"), setting("MODEL_MACHINES"));
    let seeds = first_seed.unwrap_or(0)
        ..first_seed.unwrap_or(0) + count.unwrap_or(PATCHES_PER_BUILD as u64);
    let (scratch, mut repairs) = (Scratch::new("patches"), String::new());
    for batch in seeds.collect::<Vec<_>>().chunks(PATCHES_PER_BUILD) {
        let modules: String = batch.iter().map(|&seed| module(seed)).collect();
        let calls = batch.iter().map(|seed| format!("patch_{seed}::judge();")).collect::<Vec<_>>();
        repairs += &scratch.run(&format!("{modules}fn main() {{ {} }}", calls.concat()));
    }
    if first_seed.is_none() && count.is_none() {
        let missed = REPAIRS.iter().filter(|repair| !repairs.contains(*repair)).collect::<Vec<_>>();
        assert!(missed.is_empty(), "the quick run never made the repairs {missed:?}");
    }
}

fn module(seed: u64) -> String {
    let maker = &mut Maker::new(seed);
    let old = maker.machine(3);
    let mut new = old.clone();
    // Each kind of edit has its turn.
    let mut edits = vec![Edit::ALL[usize::try_from(seed).unwrap_or(0) % Edit::ALL.len()]];
    edits.extend((0..maker.random.usize(..4)).filter_map(|_| maker.random.choice(Edit::ALL)));
    edits.retain(|edit| edit.apply(&mut new, maker));

    let ids = old.all().into_iter().chain(new.all()).map(|node| node.id).collect::<Vec<_>>();
    let strands_values = edits.iter().any(|edit| edit.strands_values());
    let timers = new.all().into_iter().flat_map(|node| {
        node.timers.iter().filter(|timer| !timer.repeats).map(|timer| (node.id, timer.id))
    });
    let (timers, untouched, adopters) =
        (timers.collect::<Vec<_>>(), untouched(&old, &new), adopters(&old, &new));
    let prelude =
        "use crate::rig::patched::{*, Event::*}; use serde::*; use statemachine::state_machine;";
    let (old, new) = (old.source(""), new.source("Clone, Debug, PartialEq, Deserialize, "));
    format!(
        "// {edits:?}\nmod patch_{seed} {{\nmod old {{ {prelude}\n{old}}}\nmod new {{ {prelude}\n{new}}}\n\
         pub fn judge() {{ crate::rig::patched::Patch {{ seed: {seed}, ids: &{ids:?}, timers: &{timers:?}, \
         untouched: &{untouched:?}, adopters: &{adopters:?}, strands_values: {strands_values} }}\
         .judge::<old::M1, new::M1>(); }}\n}}\n"
    )
}

/// The states that are as they were with all inside them, and in the same place, each with those inside it.
fn untouched(old: &Node, new: &Node) -> Vec<(u32, u32)> {
    let mut pairs = Vec::new();
    for before in old.children.iter().filter(|_| old.is_parallel == new.is_parallel) {
        match new.children.iter().find(|after| after.id == before.id) {
            Some(after) if after == before => {
                pairs.extend(before.all().iter().map(|inner| (before.id, inner.id)));
            }
            Some(after) => pairs.extend(untouched(before, after)),
            None => {}
        }
    }
    pairs
}

/// The states that now have a state inside them which was elsewhere. A load makes those active without a hook.
fn adopters(old: &Node, new: &Node) -> Vec<u32> {
    let has = |outer: &Node, id| outer.all().iter().any(|inner| inner.id == id);
    let had = |outer, id| old.all().iter().any(|before| before.id == outer && has(before, id));
    let adopts =
        |node: &&Node| node.all().iter().any(|inner| has(old, inner.id) && !had(node.id, inner.id));
    new.all().into_iter().filter(adopts).map(|node| node.id).collect()
}
