//! Definitions that a `macro_rules!` writes, with each kind of fragment.

use std::fmt::Write;

use statemachine::{Describe, Outcome, state_machine};

use crate::log::Log;

#[test]
fn an_expression_is_one_operand() {
    macro_rules! machine {
        ($either:expr, $sum:expr, $negative:expr, $literal:literal, $closure:expr) => {
            state_machine! {
                machine Sums(cx: Log) {
                    events { Ask, Act }
                    time u32;
                    data twice: i32 = $sum * 2;
                    initial Asking;
                    state Asking {
                        on Ask if !$either => Wrong;
                        on Ask if $either && false => Wrong;
                        on Act => Done { value: 10 - $sum } do cx.count = $sum * 2;
                        after $sum * 2 => Wrong;
                    }
                    state Done {
                        data value: i32;
                        enter {
                            cx.say(*twice * *value);
                            cx.say(i32::from(is_in!(Done)) * $sum);
                            cx.say(format!("{} {} {}", $negative.pow(2), $literal.abs(), is_in!(Done)));
                            cx.say($closure(is_in!(Done)));
                        }
                    }
                    state Wrong;
                }
            }
        };
    }
    machine!(1 < 2 || 2 < 1, 1 + 2, -3_i32, -4_i32, |yes: bool| !yes);
    let log = &mut Log::default();
    let mut sums = Sums::start(log);
    assert_eq!(
        (sums.send(SumsEvent::Ask, log), sums.tick(5, log)),
        (Outcome::Ignored, Outcome::Handled)
    );
    sums.send(SumsEvent::Act, log);
    assert_eq!((log.count, log.take().as_str()), (6, "42 3 9 4 true false"));
    let diagram = Sums::DESCRIPTION.dot().to_string();
    assert!(
        diagram.contains("if !(1 < 2 || 2 < 1)") && diagram.contains("after (1 + 2) * 2"),
        "{diagram}"
    );
}

#[test]
fn a_field_is_called_and_a_struct_is_compared_as_outside() {
    #[derive(PartialEq)]
    struct Callback {
        call: u8,
    }
    struct Holder {
        run: fn() -> u32,
    }
    const HOLDER: Holder = Holder { run: || 7 };
    macro_rules! machine {
        ($field:expr, $literal:expr, $reference:expr) => {
            state_machine! {
                machine Calls(cx: Log) {
                    events { Go }
                    initial Idle;
                    state Idle { on Go if 6 &$reference == 2 => Pick do cx.count = $field(); }
                    conduit Pick if (Callback { call: 1 }) == $literal { else => Done; }
                    state Done;
                }
            }
        };
    }
    machine!(HOLDER.run, Callback { call: 1 }, &3);
    let log = &mut Log::default();
    assert_eq!(
        (Calls::start(log).send(CallsEvent::Go, log), log.count),
        (Outcome::Transitioned, 7)
    );
}

#[test]
fn statements_items_and_blocks_stand_beside_an_intrinsic() {
    macro_rules! machine {
        ($cx:ident, $item:item, $block:block, $last:stmt, $($statement:stmt);*) => {
            state_machine! {
                machine Script($cx: Log) {
                    events { Go }
                    initial Idle;
                    state Idle {
                        enter { $item $($statement)* $block $cx.say(is_in!(Idle)); }
                        on Go do $last;
                        exit $block
                    }
                }
            }
        };
    }
    machine!(
        cx,
        fn double(value: u32) -> u32 { value * 2 },
        { cx.say("block"); },
        cx.count += 1,
        let two = double(1); cx.say(two); if two > 1 { cx.say("more"); }; cx.count = two
    );
    let log = &mut Log::default();
    Script::start(log).send(ScriptEvent::Go, log);
    assert_eq!((log.take().as_str(), log.count), ("2 more block true", 3));
}

#[test]
fn types_paths_and_lifetimes_work_wherever_a_type_does() {
    struct Buffer<const N: usize>;
    impl<const N: usize> Buffer<N> {
        const SIZE: usize = N;
    }
    macro_rules! machine {
        ($life:lifetime, $bound:path, $context:ty, $time:ty, $object:ty, $small:ty, $lent:ty, $function:path, $size:expr, $($derive:path),*) => {
            state_machine! {
                #[derive($($derive),*)]
                machine Typed<$life, T: Copy + $bound>(cx: $context) {
                    events = &$life str;
                    delegates { count(total: $lent); }
                    time $time;
                    data seed: T;
                    initial Idle;
                    state Idle {
                        data name: &$life str = "";
                        data object: Option<&'static $object> = None;
                        on text if text.len() as $small < 9 && object.is_none() do *name = text;
                        bind count(total) do *total += $function() + Buffer::<$size>::SIZE;
                        bind count(total) do write!(cx, "{name} {total} {}", (*seed).into()).unwrap();
                    }
                }
            }
        };
    }
    machine!('text, Into<u32>, dyn Write, std::time::Duration, dyn std::fmt::Debug + Sync, usize, &mut usize, size_of<u16>, 1 + 2, std::fmt::Debug, Clone);
    let mut out = String::new();
    let mut typed = Typed::start(1_u8, &mut out);
    typed.send("short", &mut out);
    typed.count(&mut 0, &mut out);
    assert_eq!(out, "short 5 1");
    assert!(format!("{:?}", typed.clone()).contains("short"));
}

#[test]
fn patterns_targets_and_machines_can_be_fragments() {
    state_machine! {
        machine Inner<T> { data _value: T; initial Idle; state Idle; }
    }
    macro_rules! machine {
        ($low:expr, $high:literal, $few:pat, $variant:pat, $target:expr, $state:path, $raised:expr, $inner:ty) => {
            state_machine! {
                machine Parts(cx: Log) {
                    events { Number(i8), Hit { damage: u8 }, Stop }
                    initial $state;
                    state Idle {
                        on Number($low..=$high) do raise!($raised);
                        on Number(number @ $few) do cx.say(number);
                        on $variant | Stop => $target;
                    }
                    state Hurt runs $inner(5) { data wounds: u8; enter { cx.say(wounds); } }
                }
            }
        };
    }
    machine!(
        i8::MIN,
        -1,
        1 | 2,
        Hit { damage: 1.. },
        Hurt { wounds: 1 + 2 },
        Idle,
        Hit { damage: 1 },
        Inner<u8>
    );
    let log = &mut Log::default();
    let mut parts = Parts::start(log);
    for event in [PartsEvent::Number(2), PartsEvent::Number(3), PartsEvent::Number(-7)] {
        parts.send(event, log);
    }
    assert_eq!(log.take(), "2 3");
    assert_eq!(parts.send(PartsEvent::Stop, log), Outcome::Ignored);
}
