//! A feature that a machine does not use adds no byte to it.

use statemachine::state_machine;

#[test]
fn nesting_events_conduits_and_raising_cost_nothing() {
    state_machine! {
        machine Nested {
            events { Go([u64; 8]), Back }
            initial Outer;
            conduit Pick { if is_in!(Inner) => Other; else => Inner; }
            on Go([0, ..]) => Pick do raise!(Back);
            state Outer {
                initial Middle;
                on Back => Middle;
                state Middle { initial Inner; on done => Other; state Inner { when true => Over; } final Over; }
                state Other { update(_) {} }
            }
        }
    }
    let mut nested = Nested::start();
    nested.send(NestedEvent::Go([0; 8]));
    assert_eq!(size_of_val(&nested), 1);
}

#[test]
fn states_that_exclude_each_other_share_their_space() {
    state_machine! {
        machine Npc {
            initial Idle;
            state Idle { after 2.0 => Walk; }
            state Walk { data goal: u64 = 0; when *goal > 0 => Search; }
            state Search { data turns: u32 = 0; after 5.0 => Idle; update(_) { *turns += 1; } }
        }
    }
    assert_eq!(size_of_val(&Npc::start()), 16);
}

#[test]
fn a_region_and_a_history_cost_a_byte_each() {
    state_machine! {
        machine Pair {
            events { Go }
            initial Both;
            parallel Both {
                state Left { initial history Left else A; state A { on Go => B; } state B; }
                state Right { initial C; state C { on Go => D; } state D; }
            }
        }
    }
    let mut pair = Pair::start();
    pair.send(PairEvent::Go);
    assert_eq!(size_of_val(&pair), 3);
}
