use statemachine::{State, state_machine};

use crate::log::Log;

state_machine! {
    machine Tree(cx: Log) {
        events { Own, Parent, Cousin, Down, Reenter, Shared, Home }
        initial A;
        enter { cx.say("+machine"); }
        exit { cx.say("-machine"); }
        on Home => A;

        state A {
            initial A1;
            enter { cx.say("+a"); }
            exit { cx.say("-a"); }
            on Down => A2;
            on Reenter => reenter A2;
            on Shared do cx.say("parent");

            state A1 {
                enter { cx.say("+a1"); }
                exit { cx.say("-a1"); }
                on Own => A1;
                on Parent => A;
                on Cousin => B11 do cx.say("action");
                on Shared if cx.open do cx.say("leaf");
            }
            state A2 { enter { cx.say("+a2"); } }
        }
        state B {
            initial B1;
            enter { cx.say("+b"); }
            exit { cx.say("-b"); }
            state B1 {
                initial B11;
                enter { cx.say("+b1"); }
                exit { cx.say("-b1"); }
                state B11 { enter | exit { cx.say("~b11"); } }
            }
        }
    }
}

fn after(event: TreeEvent) -> (Tree, Log) {
    let mut log = Log::default();
    let mut tree = Tree::start(&mut log);
    assert_eq!(log.take(), "+machine +a +a1");
    tree.send(event, &mut log);
    (tree, log)
}

#[test]
fn a_transition_exits_then_acts_then_enters() {
    assert_eq!(after(TreeEvent::Cousin).1.take(), "-a1 -a action +b +b1 ~b11");
}

#[test]
fn the_own_state_and_an_ancestor_are_entered_again() {
    assert_eq!(after(TreeEvent::Own).1.take(), "-a1 +a1");
    assert_eq!(after(TreeEvent::Parent).1.take(), "-a1 -a +a +a1");
}

#[test]
fn a_descendant_keeps_the_own_state_unless_it_says_reenter() {
    assert_eq!(after(TreeEvent::Down).1.take(), "-a1 +a2");
    assert_eq!(after(TreeEvent::Reenter).1.take(), "-a1 -a +a +a2");
}

#[test]
fn the_innermost_match_wins() {
    let (mut tree, mut log) = after(TreeEvent::Shared);
    log.open = true;
    tree.send(TreeEvent::Shared, &mut log);
    assert_eq!(log.take(), "parent leaf");
}

#[test]
fn the_rules_of_the_machine_apply_everywhere_and_do_not_exit_it() {
    let (mut tree, mut log) = after(TreeEvent::Cousin);
    log.take();
    tree.send(TreeEvent::Home, &mut log);
    assert_eq!(log.take(), "~b11 -b1 -b +a +a1");
}

#[test]
fn is_in_holds_for_the_leaf_and_its_ancestors() {
    use TreeState::{B, B1, B11};
    let (tree, _) = after(TreeEvent::Cousin);
    let active: Vec<_> =
        TreeState::ALL.iter().copied().filter(|&state| tree.is_in(state)).collect();
    assert_eq!(active, [B, B1, B11]);
    assert_eq!([B11, B1, B].map(State::parent), [Some(B1), Some(B), None]);
    assert_eq!(format!("{B1:>4}|{B1:?}"), "  B1|B1");
}

#[test]
fn is_in_sees_the_old_states_until_the_entries() {
    state_machine! {
        machine Mirror(cx: Log) {
            events { Go }
            initial Old;
            state Old {
                exit { cx.say(format!("exit:{}", is_in!(Old))); }
                on Go if is_in!(Old) => New do cx.say(format!("action:{}", is_in!(Old)));
            }
            state New {
                initial Deep;
                enter { cx.say(format!("enter:{}:{}", is_in!(Old), is_in!(Deep))); }
                state Deep;
            }
        }
    }
    let log = &mut Log::default();
    Mirror::start(log).send(MirrorEvent::Go, log);
    assert_eq!(log.take(), "exit:true action:true enter:false:true");
}
