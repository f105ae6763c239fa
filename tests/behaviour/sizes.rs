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

#[test]
fn one_byte_holds_256_leaves() {
    macro_rules! wide {
        ($($parent:ident: $first:ident $($leaf:ident)*;)*) => {
            state_machine! {
                #[allow(unreachable_state)]
                machine Wide {
                    initial Outer;
                    state Outer {
                        initial P;
                        $(state $parent { initial $first; state $first; $(state $leaf;)* })*
                    }
                }
            }
        };
    }
    wide! {
        A: A0 A1 A2 A3 A4 A5 A6 A7 A8 A9 A10 A11 A12 A13 A14 A15;
        B: B0 B1 B2 B3 B4 B5 B6 B7 B8 B9 B10 B11 B12 B13 B14 B15;
        C: C0 C1 C2 C3 C4 C5 C6 C7 C8 C9 C10 C11 C12 C13 C14 C15;
        D: D0 D1 D2 D3 D4 D5 D6 D7 D8 D9 D10 D11 D12 D13 D14 D15;
        E: E0 E1 E2 E3 E4 E5 E6 E7 E8 E9 E10 E11 E12 E13 E14 E15;
        F: F0 F1 F2 F3 F4 F5 F6 F7 F8 F9 F10 F11 F12 F13 F14 F15;
        G: G0 G1 G2 G3 G4 G5 G6 G7 G8 G9 G10 G11 G12 G13 G14 G15;
        H: H0 H1 H2 H3 H4 H5 H6 H7 H8 H9 H10 H11 H12 H13 H14 H15;
        I: I0 I1 I2 I3 I4 I5 I6 I7 I8 I9 I10 I11 I12 I13 I14 I15;
        J: J0 J1 J2 J3 J4 J5 J6 J7 J8 J9 J10 J11 J12 J13 J14 J15;
        K: K0 K1 K2 K3 K4 K5 K6 K7 K8 K9 K10 K11 K12 K13 K14 K15;
        L: L0 L1 L2 L3 L4 L5 L6 L7 L8 L9 L10 L11 L12 L13 L14 L15;
        M: M0 M1 M2 M3 M4 M5 M6 M7 M8 M9 M10 M11 M12 M13 M14 M15;
        N: N0 N1 N2 N3 N4 N5 N6 N7 N8 N9 N10 N11 N12 N13 N14 N15;
        O: O0 O1 O2 O3 O4 O5 O6 O7 O8 O9 O10 O11 O12 O13 O14 O15;
        P: P0 P1 P2 P3 P4 P5 P6 P7 P8 P9 P10 P11 P12 P13 P14 P15;
    }
    assert_eq!(<WideState as statemachine::State>::ALL.len(), 256 + 16 + 1);
    assert_eq!(size_of_val(&Wide::start()), 1);
}

#[test]
fn a_stack_costs_its_frames() {
    state_machine! {
        machine Menu {
            events { Open, Close }
            stack 3;
            initial Top;
            state Top { on Open => push Sub; }
            state Sub { on Open => push Sub; on Close => pop; }
        }
    }
    let mut menu = Menu::start();
    menu.send(MenuEvent::Open);
    menu.send(MenuEvent::Close);
    assert_eq!(size_of_val(&menu), 1 + 3);
}

#[test]
fn a_machine_is_send_though_its_context_and_events_are_not() {
    use std::rc::Rc;
    state_machine! {
        machine Courier(cx: Rc<u8>) {
            events { Take(Rc<u8>) }
            initial Waiting;
            state Waiting { on Take(parcel) => Carrying { load: vec![*parcel, **cx] }; }
            state Carrying { pub data load: Vec<u8>; }
        }
    }
    let cx = &mut Rc::new(2);
    let mut courier = Courier::start(cx);
    courier.send(CourierEvent::Take(Rc::new(1)), cx);
    let elsewhere =
        std::thread::spawn(move || courier.data::<CourierCarryingData>().unwrap().load.clone());
    assert_eq!(elsewhere.join().unwrap(), [1, 2]);
}
