//! Rust means in a definition what it means outside.

use statemachine::{Outcome, state_machine};

use crate::log::Log;

struct Point {
    x: u32,
}

#[test]
fn casts_and_patterns_do_not_end_an_expression() {
    state_machine! {
        machine Counter(cx: (u32, Vec<Point>)) {
            events { Go }
            initial Idle;
            state Idle {
                data double: Box<dyn Fn(u32) -> u32> = Box::new(|x: u32| x * 2) as Box<dyn Fn(u32) -> u32>;
                data nothing: Option<Result<u8, u8>> = None as Option<Result<u8, u8>>;
                on Go if nothing.is_none() do for Point { x } in &cx.1 { cx.0 += double(*x) };
                when !(&raw const cx.0).is_null() do *if cx.1.is_empty() { &mut cx.0 } else { &mut cx.1[0].x } += 1;
                when true do match cx.1.len() { 0 => &mut cx.0, _ => &mut cx.1[0].x }.clone_from(&9);
            }
        }
    }
    let cx = &mut (0, vec![Point { x: 1 }, Point { x: 2 }]);
    let mut counter = Counter::start(cx);
    counter.send(CounterEvent::Go, cx);
    counter.tick(0.0, cx);
    assert_eq!((cx.0, cx.1[0].x), (6, 9));
}

#[test]
fn self_is_allowed_where_rust_allows_it() {
    use statemachine::devices::Device;
    state_machine! {
        machine Report(cx: String) {
            device;
            initial Asking;
            state Asking {
                show(out) {
                    let quote = |out: &mut String| -> std::fmt::Result {
                        use std::fmt::Write;
                        write!(out, "?")?;
                        Ok(())
                    };
                    let mut text = String::new();
                    quote(&mut text).unwrap();
                    write!(out, "{text}");
                }
                ask AnyKey;
                answer do {
                    use std::fmt::{self, Write};
                    struct Name;
                    impl fmt::Display for Name {
                        fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
                            let Self = self;
                            out.write_str(stringify!(self))
                        }
                    }
                    write!(cx, "{Name} {}", stringify!(self)).unwrap();
                }
            }
        }
    }
    let mut text = String::new();
    let mut report = Report::start(&mut text);
    report.input("", &mut text).unwrap();
    assert_eq!((report.frame(&text).unwrap().content.as_str(), text.as_str()), ("?", "self self"));
}

#[test]
fn a_local_may_have_the_name_of_a_field_that_is_out_of_sight() {
    macro_rules! with {
        ($name:ident, $body:expr) => {{
            let $name = &1;
            $body
        }};
    }
    state_machine! {
        machine Names(cx: Log) {
            events { Go }
            initial Idle;
            state Idle {
                on Go if [1].iter().any(|speed| *speed > 0) => Moving do {
                    cx.count += with!(speed, *speed);
                }
                enter { for (_, speed) in &[(0, 1), (1, 0)] { cx.count += *speed; } }
                enter { match &Some(1) { Some(speed) if *speed > 0 => cx.count += *speed, _ => {} } }
                enter { cx.say(stringify!(speed.x)); }
            }
            state Moving { data speed: u32 = 0; enter { cx.count += *speed; } }
        }
    }
    let log = &mut Log::default();
    assert_eq!(
        (Names::start(log).send(NamesEvent::Go, log), log.count),
        (Outcome::Transitioned, 3)
    );
}

#[test]
fn when_takes_a_chain_of_lets_and_conditions() {
    struct World {
        foes: Vec<(String, Option<u32>)>,
        is_awake: bool,
        hits: Vec<u32>,
    }
    state_machine! {
        machine Guard(cx: World) {
            initial Watching;
            state Watching {
                when cx.is_awake
                    && let Some((name, health)) = cx.foes.first()
                    && (name == "orc" || name == "imp")
                    && let Some(health) = *health
                    && let mut rolls = 1..health
                    && rolls.next().is_some()
                    do cx.hits.extend(rolls);
                when let (ref name, None) = cx.foes[usize::from(matches!(cx.hits[..], [_]))] && name.is_empty() => Fooled;
            }
            state Fooled;
        }
    }
    let outcome = |is_awake, name: &str, health| {
        let world =
            &mut World { foes: vec![(name.to_owned(), health)], is_awake, hits: Vec::new() };
        (Guard::start(world).tick(0.0, world), world.hits.clone())
    };
    assert_eq!(outcome(true, "orc", Some(4)), (Outcome::Handled, vec![2, 3]));
    for miss in
        [outcome(false, "orc", Some(4)), outcome(true, "elf", Some(4)), outcome(true, "imp", None)]
    {
        assert_eq!(miss, (Outcome::Handled, vec![]));
    }
    assert_eq!(outcome(true, "", None).0, Outcome::Transitioned);
}

#[test]
fn a_macro_in_an_action_does_not_hide_the_fault_of_a_mounted_machine() {
    state_machine! {
        machine Inner { fault(_) {} initial Idle; state Idle; }
    }
    state_machine! {
        machine Outer {
            events { Go }
            initial Running;
            state Running runs inner: Inner { on Go do inner.tick(if cfg!(test) { -1.0 } else { 1.0 }); }
        }
    }
    assert_eq!(Outer::start().send(OuterEvent::Go), Outcome::Faulted);
}
