use std::fmt::Display;

use statemachine::{Describe, state_machine};

use crate::log::Log;

state_machine! {
    machine Sword {
        delegates { name() -> &str = "sheathed"; }
        data title: String;
        initial Drawn;
        state Drawn { bind name() return title; }
    }
}

state_machine! {
    machine Knight(cx: Log) {
        events { Draw, Rest, Die }
        delegates {
            animation() -> &'static str = "none";
            weapon() -> &str = "fists";
            armour(against: char, bonus: &u32) -> u32 = *bonus + cx.count;
            initial_of() -> Option<char> = None;
        }
        initial Alive;
        always if cx.count == 9 => Dead;

        parallel Alive {
            bind animation() return "alive";
            on Die => Dead;

            state Legs {
                initial Walking;
                state Walking {
                    bind animation() if cx.asks("tired", cx.open) return "stagger";
                    on Rest => Rested;
                }
                final Rested { bind animation() return "rest"; }
            }
            state Arms {
                initial Empty;
                state Empty { on Draw => Armed; }
                state Armed runs sword: Sword("Nail".into()) {
                    data block: u32 = 3;
                    bind animation() return "guard";
                    bind weapon() return sword.name();
                    bind armour('a'..='m', bonus) if is_in!(Walking | Rested) return *block + bonus;
                    bind initial_of() return sword.name().chars().nth(cx.count.try_into().ok()?);
                }
            }
        }
        final Dead { enter { cx.say("died"); } }
    }
}

#[test]
fn the_innermost_binding_of_the_first_region_gives_the_value() {
    let cx = &mut Log::default();
    let mut knight = Knight::start(cx);
    assert_eq!(knight.animation(cx), "alive");
    knight.send(KnightEvent::Draw, cx);
    assert_eq!(knight.animation(cx), "guard");
    cx.open = true;
    assert_eq!(knight.animation(cx), "stagger");
    knight.send(KnightEvent::Rest, cx);
    assert_eq!(knight.animation(cx), "rest");
    knight.send(KnightEvent::Die, cx);
    assert_eq!(knight.animation(cx), "none");
    assert_eq!(cx.take(), "tired? tired? tired? died");
}

#[test]
fn a_value_sees_arguments_data_and_the_mounted_machine_and_may_borrow() {
    let cx = &mut Log::default();
    let mut knight = Knight::start(cx);
    assert_eq!((knight.weapon(cx), knight.armour('a', &1, cx)), ("fists", 1));
    knight.send(KnightEvent::Draw, cx);
    cx.count = 1;
    assert_eq!((knight.weapon(cx), knight.initial_of(cx)), ("Nail", Some('a')));
    assert_eq!(['a', 'z'].map(|against| knight.armour(against, &10, cx)), [13, 11]);
}

#[test]
fn a_query_does_not_settle() {
    let cx = &mut Log::default();
    let knight = Knight::start(cx);
    cx.count = 9;
    assert_eq!((knight.animation(cx), knight.is_finished()), ("alive", false));
}

#[test]
fn a_diagram_shows_the_values() {
    let diagram = Knight::DESCRIPTION.dot().to_string();
    assert!(diagram.contains("bind weapon() return sword.name()"), "{diagram}");
    assert!(diagram.contains(r#"bind animation() return "rest""#), "{diagram}");
}

struct Shelf<'a, T>(&'a [T]);

state_machine! {
    async machine Picker<T: Display>(shelf: Shelf<'_, T>) {
        error std::fmt::Error;
        delegates { picked() -> Option<&T> = None; label() -> String = String::new(); }
        initial Second;
        state Second {
            bind picked() return shelf.0.get(1);
            bind label() return format!("{}!", shelf.0[1]);
        }
    }
}

#[tokio::test]
async fn a_query_is_neither_async_nor_fallible_and_may_borrow_the_context() {
    let shelf = &mut Shelf(&[1, 2]);
    let picker = Picker::start(shelf).await.unwrap();
    assert_eq!((picker.picked(shelf), picker.label(shelf)), (Some(&2), "2!".into()));
}

state_machine! {
    machine Latch(out: dyn Display) {
        typestate;
        delegates { text() -> String = out.to_string(); }
        initial Shut;
        state Shut { bind text() if false return { let text = out.to_string(); text + "?" } }
    }
}

#[test]
fn a_typed_view_answers_through_its_machine() {
    assert_eq!(LatchShut::start(&mut 1).text(&7), "7");
}
