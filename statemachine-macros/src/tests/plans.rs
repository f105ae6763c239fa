//! Selection and the order of a step, as the data that `plan` gives.

use crate::errors::Errors;
use crate::parse::{self, Configuration};
use crate::plan::duties::Visit;
use crate::plan::sharing::Family;
use crate::plan::step::{ORDER, Op, Stage};
use crate::plan::{self, Plan};
use crate::resolve::graph::{ROOT, RuleId, StateId};
use crate::{check, resolve};

fn with_plan(definition: &str, test: impl FnOnce(&Plan)) {
    let errors = &mut Errors::default();
    let parsed =
        parse::parse(definition.parse().unwrap(), &mut Configuration::new(Vec::new()), errors);
    let checked = check::check(resolve::resolve(parsed.unwrap(), errors), errors);
    assert_eq!(super::messages(errors), [""; 0]);
    test(&plan::plan(&checked));
}

fn state(plan: &Plan, name: &str) -> StateId {
    plan.graph.state_ids().find(|&id| plan.graph[id].name == name).unwrap()
}

fn rule(plan: &Plan, name: &str) -> RuleId {
    plan.graph[state(plan, name)].rules[0]
}

/// A word for each operation, and before it the state whose rule it belongs to.
fn step(plan: &Plan, lanes: &[&[RuleId]]) -> String {
    let owner = |rule: RuleId| &plan.graph[plan.graph[rule].state].name;
    let word = |op: &Op| match *op {
        Op::Visit(Visit::Own(kind, state)) => {
            format!("{}({})", kind.name(), plan.graph[state].name)
        }
        Op::Visit(Visit::Below(kind, state)) => {
            format!("{}(in {})", kind.name(), plan.graph[state].name)
        }
        _ => format!("{op:?}").split('(').next().unwrap().to_owned(),
    };
    let mut words = Vec::new();
    for stage in plan.step(lanes, &ORDER) {
        match stage {
            Stage::Once(ops) => words.extend(ops.iter().map(word)),
            Stage::Try { lane } => words.push(format!("{}:Try", owner(lanes[lane][0]))),
            Stage::Tell { .. } => {}
            Stage::Act { lane } => words.push(format!("{}:Act", owner(lanes[lane][0]))),
            Stage::ByChoice { parts, .. } => {
                for part in parts {
                    words.extend(
                        part.ops.iter().map(|op| format!("{}:{}", owner(part.rule), word(op))),
                    );
                }
            }
        }
    }
    words.join(" ")
}

const NESTED: &str = "machine Hero {
    events { Jump, Hit, Quit }
    initial Alive;
    priority on Quit => Dead;
    state Alive {
        initial Ground;
        on Hit => Dead;
        state Ground { on Jump => Dead do jump(); on Hit if armoured() => Air; }
        state Air { priority on Hit if dodges(); }
    }
    state Dead;
}";

#[test]
fn a_leaf_tries_its_own_rules_before_those_that_it_inherits_unless_they_have_priority() {
    with_plan(NESTED, |plan| {
        let owners = |family, leaf| -> Vec<String> {
            let rules = plan.selection.candidates(family, state(plan, leaf));
            rules
                .into_iter()
                .map(|rule| plan.graph[plan.graph[rule].state].name.to_string())
                .collect()
        };
        assert_eq!(owners(Family::Event, "Ground"), ["Ground", "Ground", "Alive"]);
        assert_eq!(owners(Family::Event, "Dead"), [""; 0]);
        assert_eq!(owners(Family::Priority, "Air"), ["Hero", "Air"]);
    });
}

#[test]
fn a_leaf_sends_each_event_to_the_first_state_that_has_a_rule_for_it() {
    let definition = NESTED.replace("priority on Quit", "on Quit");
    with_plan(&definition, |plan| {
        let branch = &plan.selection.branches(Family::Event, ROOT)[0];
        let states: Vec<StateId> = branch.by_event.iter().map(|&(.., state)| state).collect();
        assert_eq!(states, ["Ground", "Ground", "Hero"].map(|name| state(plan, name)));
        assert_eq!(branch.otherwise, None);
    });
}

#[test]
fn a_transition_exits_acts_builds_signals_and_enters() {
    with_plan(NESTED, |plan| {
        assert_eq!(
            step(plan, &[&[rule(plan, "Ground")]]).replace("Ground:", ""),
            "Commit exit(Ground) exit(Alive) Act Build Signal enter(Dead)"
        );
    });
}

#[test]
fn a_push_checks_for_room_before_anything_else() {
    let definition = "machine Guard { events { Hit } stack 1; initial Idle;
        state Idle { on Hit => push Stunned; } state Stunned { on Hit => pop; } }";
    with_plan(definition, |plan| {
        assert_eq!(
            step(plan, &[&[rule(plan, "Idle")]]).replace("Idle:", ""),
            "CheckRoom Commit suspend(Idle) Build Signal enter(Stunned)"
        );
    });
}

#[test]
fn in_a_shared_step_each_phase_ends_before_the_next_and_exits_run_backwards() {
    let definition = "machine Pair { events { Go } initial Both; parallel Both {
        state Left { initial A; state A { on Go => B; } state B; }
        state Right { initial C; state C { on Go => D; } state D; }
    } }";
    with_plan(definition, |plan| {
        assert_eq!(
            step(plan, &[&[rule(plan, "A")], &[rule(plan, "C")]]),
            "Commit C:exit(C) A:exit(A) A:Act C:Act A:Build C:Build A:Signal C:Signal A:enter(B) C:enter(D)"
        );
    });
}
