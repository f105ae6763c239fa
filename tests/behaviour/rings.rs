use statemachine::state_machine;

state_machine! {
    machine Menu {
        events { Title, Options, Audio, Popup, Call, Back, Revert(usize), Hang, Reset }
        time u32;
        initial Screens;
        state Screens {
            remember 3;
            stack 1;
            initial Title;
            on Title => Title;
            on Options => Options;
            on Audio => Audio;
            on Popup => Popup;
            on Call => push Phone;
            on Hang => pop;
            on Back => last;
            on Revert(steps) => revert(steps) else Popup;
            on Reset => Screens;

            state Title;
            state Options { initial Video; state Video; state Audio; }
            #[forget]
            state Popup;
            state Phone;
        }
    }
}

use MenuEvent::{Audio, Back, Call, Hang, Options, Popup, Reset, Revert, Title};

/// Sends each event after a tick of 1, 2, 3 and so on.
fn after<const N: usize>(events: [MenuEvent; N]) -> Menu {
    let mut menu = Menu::start();
    for (event, dt) in events.into_iter().zip(1..) {
        menu.tick(dt);
        menu.send(event);
    }
    menu
}

fn ring(menu: &Menu) -> Vec<(MenuState, u32)> {
    menu.history_in(MenuState::Screens).collect()
}

#[test]
fn the_ring_holds_the_newest_leaves_and_the_time_spent() {
    let menu = after([Options, Audio, Title, Options]);
    assert_eq!(ring(&menu), [(MenuState::Title, 4), (MenuState::Audio, 3), (MenuState::Video, 2)]);
    assert_eq!(menu.history().count() + menu.history_in(MenuState::Title).count(), 0);
}

#[test]
fn last_twice_toggles() {
    assert_eq!(after([Audio, Title, Back]).state(), MenuState::Audio);
    assert_eq!(after([Audio, Title, Back, Back]).state(), MenuState::Title);
}

#[test]
fn revert_counts_before_its_own_entry_and_falls_back_out_of_range() {
    assert_eq!(after([Audio, Options, Revert(2)]).state(), MenuState::Title);
    for steps in [0, 3, usize::MAX] {
        assert_eq!(after([Audio, Options, Revert(steps)]).state(), MenuState::Popup);
    }
    assert_eq!(after([Back]).state(), MenuState::Title);
}

#[test]
fn forgotten_children_and_interruptions_are_not_recorded() {
    assert_eq!(ring(&after([Popup, Audio, Call, Options, Hang])), [(MenuState::Title, 1)]);
}

#[test]
fn the_ring_is_cleared_when_its_owner_exits() {
    assert_eq!(ring(&after([Audio, Reset])), []);
}

#[test]
fn the_machine_has_a_ring_of_its_own_which_stops_at_a_parallel() {
    state_machine! {
        machine Game {
            events { Step, Pause }
            remember 1;
            initial Playing;
            parallel Playing {
                on Pause => Paused;
                state Legs { initial Stand; state Stand { on Step => Walk; } state Walk; }
            }
            state Paused { on Pause => last; }
        }
    }
    let mut game = Game::start();
    game.send(GameEvent::Step);
    game.tick(0.5);
    game.send(GameEvent::Pause);
    assert_eq!(game.history().collect::<Vec<_>>(), [(GameState::Playing, 0.5)]);
    game.send(GameEvent::Pause);
    assert!(game.is_in(GameState::Stand));
}

#[test]
fn the_machines_own_final_is_never_gone_back_to_and_needs_no_defaults() {
    state_machine! {
        machine Quiz {
            events { Next, Back, Score(u8) }
            remember 2;
            initial First;
            state First { on Next => Second; }
            state Second { on Back => last; on Score(points) => Over { points }; }
            final Over { pub data points: u8; }
        }
    }
    let mut quiz = Quiz::start();
    for event in [QuizEvent::Next, QuizEvent::Back, QuizEvent::Next, QuizEvent::Score(3)] {
        quiz.send(event);
    }
    assert_eq!(quiz.data::<QuizOverData>().unwrap().points, 3);
}
