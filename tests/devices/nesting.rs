//! The rest of the language inside a device: parents, regions, conduits, stacks, events and time.

use statemachine::devices::{Device, Error};
use statemachine::{Outcome, state_machine};

fn play<D: Device<Cx>, Cx>(device: &mut D, cx: &mut Cx, lines: &[&str]) -> Vec<String> {
    let mut shown = |line| {
        device.input(line, cx).unwrap();
        device.frame(cx).unwrap().content
    };
    lines.iter().copied().map(&mut shown).collect()
}

state_machine! {
    machine House(steps: u8) {
        device;
        initial Rooms;
        show(out) { write!(out, "[{steps}] ") }

        state Rooms {
            data lamp: bool = false;
            initial Hall;
            show(out) { write!(out, "{} ", if *lamp { "lit" } else { "dark" }) }
            ask Text(1..);
            answer "lamp" do *lamp = !*lamp;
            answer _ do *steps += 1;

            state Hall {
                show(out) { write!(out, "hall") }
                answer "down" if *lamp => Cellar;
            }
            state Cellar {
                show(out) { write!(out, "cellar") }
                answer "lamp";
                answer "safe" => Safe;
            }
            state Safe {
                show(out) { write!(out, "safe") }
                ask Int(0..=99);
                answer 42 => Hall;
                answer _ => Cellar;
            }
        }
    }
}

#[test]
fn parents_show_first_and_answer_last() {
    let shown = play(&mut House::start(&mut 0), &mut 0, &["down", "lamp", "down", "lamp", "dance"]);
    assert_eq!(
        shown,
        ["[1] dark hall", "[1] lit hall", "[1] lit cellar", "[1] lit cellar", "[2] lit cellar"]
    );
}

#[test]
fn an_ask_that_replaces_an_outer_one_inherits_no_answers() {
    let (mut house, steps) = (House::start(&mut 0), &mut 0);
    play(&mut house, steps, &["lamp", "down", "safe"]);
    assert!(matches!(house.input("lamp", steps), Err(Error::Refused(_))));
    assert_eq!(play(&mut house, steps, &["42"]), ["[0] lit hall"]);
}

#[test]
fn a_parent_answers_for_children_that_ask_in_their_own_ways() {
    state_machine! {
        machine Wizard(sizes: Vec<u8>) {
            device;
            remember 1;
            initial Width;
            answer 0 => last;
            state Width { show(out) { write!(out, "width") } ask Int(0..=9); answer n @ 1.. => Height do sizes.push(n); }
            state Height { show(out) { write!(out, "height") } ask Int(0..=50); answer n @ 1.. do sizes.push(n); }
        }
    }
    let sizes = &mut Vec::new();
    assert_eq!(
        play(&mut Wizard::start(sizes), sizes, &["3", "40", "0"]),
        ["height", "height", "width"]
    );
    assert_eq!(*sizes, [3, 40]);
}

#[test]
fn one_region_asks_and_the_others_run_beside_it() {
    state_machine! {
        machine Camp {
            device;
            events { Night }
            initial Outside;
            parallel Outside {
                state Sky {
                    initial Day;
                    state Day { on Night => Dark; }
                    state Dark { show(out) { write!(out, "stars, ") } }
                }
                state Talk {
                    initial Chat;
                    state Chat {
                        show(out) { write!(out, "wait?") }
                        ask YesNo;
                        answer yes do raise!(Night);
                        answer no if is_in!(Dark) => Tent;
                        answer no;
                    }
                }
                state Fire { show(out) { write!(out, " (crackle)") } }
            }
            state Tent { show(out) { write!(out, "tent") } ask AnyKey; answer => Outside; }
        }
    }
    let shown = play(&mut Camp::start(), &mut (), &["n", "y", "n", ""]);
    assert_eq!(shown, ["wait? (crackle)", "stars, wait? (crackle)", "tent", "wait? (crackle)"]);
}

#[test]
fn answers_lead_through_conduits_stacks_and_history() {
    state_machine! {
        machine Book(notes: Vec<String>) {
            device;
            stack 1;
            initial Reading;
            state Reading {
                initial First;
                ask Text;
                answer "help" => push Help;
                answer "mark" => Marking { note: String::from("page") };
                answer _ => Turn;
                state First { show(out) { write!(out, "one") } }
                state Second { show(out) { write!(out, "two") } }
            }
            conduit Turn { if is_in!(First) => Second; else => First; }
            state Help { show(out) { write!(out, "help") } ask AnyKey; answer => pop else Reading; }
            state Marking {
                data note: String;
                show(out) { write!(out, "{note}?") }
                ask Text;
                answer more => history Reading do notes.push(take!(note) + more);
            }
        }
    }
    let notes = &mut Vec::new();
    let shown = play(&mut Book::start(notes), notes, &["", "help", "", "mark", "2", ""]);
    assert_eq!(shown, ["two", "help", "two", "page?", "two", "one"]);
    assert_eq!(*notes, ["page2"]);
}

#[test]
fn events_delegates_time_and_done_work_as_in_any_machine() {
    state_machine! {
        machine Quiz {
            device;
            typestate;
            events { Skip }
            delegates { hint(); }
            initial Round;
            state Round {
                initial Question;
                on done => Round;
                on Skip => Late;
                state Question {
                    data hints: u8 = 0;
                    show(out) { write!(out, "{hints} hints after {}s", time_in!(Question)) }
                    ask AnyKey;
                    answer => Solved;
                    bind hint() do *hints += 1;
                    after 5s => Late;
                }
                final Solved;
            }
            state Late { show(out) { write!(out, "late") } ask AnyKey; answer => Round; }
        }
    }
    let mut quiz = Quiz::start();
    quiz.hint();
    quiz.tick(2.0);
    assert_eq!(quiz.frame(&()).unwrap().content, "1 hints after 2s");
    assert_eq!(play(&mut quiz, &mut (), &[""]), ["0 hints after 0s"]);
    assert_eq!(quiz.tick(5.0), Outcome::Transitioned);
    quiz.input("", &mut ()).unwrap();
    quiz.send(QuizEvent::Skip);
    assert_eq!(quiz.frame(&()).unwrap().content, "late");
}
