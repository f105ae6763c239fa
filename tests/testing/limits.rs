//! Searches that cannot finish, and the random walks that follow them.

use std::hash::{Hash, Hasher};

use statemachine::state_machine;
use statemachine::testing::{Explorer, FindingKind};

use super::summary;

state_machine! {
    #[derive(Clone, PartialEq, Eq, Hash)]
    machine Counter<Cx>(_cx: Cx) {
        events { Up, Down, Reset, Flip }
        data count: u32 = 0;
        data most: u32;
        invariant *count != 40;
        on Up if *count < *most do *count += 1;
        on Down if *count > 0 do *count -= 1;
        on Reset do *count = 0;
        initial Heads;
        state Heads { on Flip => Tails; }
        state Tails { on Flip => Heads; }
    }
}

fn counter<Cx: Clone>(most: u32, mut cx: Cx) -> Explorer<Counter, Cx> {
    Explorer::new(Counter::start(most, &mut cx), cx).walks(40, 200)
}

#[test]
fn each_limit_says_not_proved_and_one_that_is_just_enough_does_not() {
    let cut = [
        (counter(30, ()).max_configurations(61), "max_configurations(61)"),
        (counter(30, ()).max_depth(30), "max_depth(30)"),
        (counter(30, ()).max_memory(1000), "max_memory(1000)"),
    ];
    for (explorer, limit) in cut {
        let (report, text) = (explorer.run(), explorer.run().to_string());
        assert!(!report.is_complete() && !report.is_proved() && report.configurations() < 62);
        assert!(
            text.starts_with("Counter: not proved")
                && text.contains(limit)
                && text.contains("40 random walks"),
            "{text}"
        );
    }
    let report = counter(30, ()).max_configurations(62).max_depth(32).run();
    assert_eq!((report.is_proved(), report.configurations()), (true, 62));
}

#[test]
fn what_a_context_has_on_the_heap_counts_as_memory() {
    let report = counter(30, vec![0_u8; 10_000]).max_memory(100_000).run();
    assert!((10..14).contains(&report.configurations()), "{report}");
}

#[test]
fn walks_find_what_lies_beyond_the_limit_and_shrink_it() {
    for seed in 0..5 {
        let report = counter(1000, ()).max_depth(5).seed(seed).run();
        assert_eq!(
            summary(&report),
            [(FindingKind::Invariant, ["Up"; 40].join(", "))],
            "seed {seed}"
        );
        assert!(report.to_string().contains("a shorter path may exist"));
    }
}

#[test]
fn walks_serve_a_context_of_floats_and_repeat_by_their_seed() {
    let explorer = |seed| {
        counter(3, 1.0_f32)
            .change("heat", |heat| *heat *= 1.5)
            .always("cool when full", |counter, &heat| {
                heat < 3.0 || !counter.is_in(CounterState::Tails)
            })
            .seed(seed)
    };
    let report = explorer(1).walk();
    // Three times the heat and a flip, and a call after those if the flip came first.
    assert!(
        !report.is_complete() && (4..=5).contains(&report.violation().unwrap().path().len()),
        "{report}"
    );
    let paths = |seed| format!("{:?}", explorer(seed).walk().covering_paths().collect::<Vec<_>>());
    assert!(paths(1) == paths(1) && paths(1) != paths(2));
}

#[derive(Clone, PartialEq, Eq)]
struct AllAlike(u16);

impl Hash for AllAlike {
    fn hash<H: Hasher>(&self, _: &mut H) {}
}

#[test]
fn configurations_with_one_hash_are_still_told_apart() {
    let report = counter(0, AllAlike(0)).change("next", |own| own.0 = (own.0 + 1) % 300).run();
    assert_eq!((report.is_proved(), report.configurations()), (true, 600));
}

#[test]
fn a_long_story_is_displayed_without_its_middle() {
    let explorer = counter(0, 0_u32).change("next", |count| *count = (*count + 1) % 200);
    let report = explorer.always("below 99", |_, &count| count < 99).run();
    let violation = report.violation().unwrap();
    assert_eq!(violation.path().len(), 100);
    assert!(
        violation
            .to_string()
            .contains("  30. next      in Heads\n      … 40 more steps\n  71. next"),
        "{violation}"
    );
}
