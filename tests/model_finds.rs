//! Mistakes that the random machines of `tests/model` brought to light, each cut down to its core.

mod finishing_with_a_kept_event {
    use std::sync::mpsc::{Sender, TryRecvError, channel};

    statemachine::state_machine! {
        machine Server {
            events { Ask(Sender<u8>), Quit }
            initial Booting;

            state Booting { defer Ask; after 1.0 => Serving; on Quit => Stopped; }
            state Serving { on Ask(reply) do reply.send(42).unwrap(); }
            final Stopped;
        }
    }

    #[test]
    fn drops_the_event() {
        let (reply, answer) = channel();
        let mut server = Server::start();
        server.send(ServerEvent::Ask(reply));
        assert_eq!(answer.try_recv(), Err(TryRecvError::Empty));

        server.send(ServerEvent::Quit);
        assert_eq!(answer.try_recv(), Err(TryRecvError::Disconnected));
    }
}

mod one_conduit_from_two_regions {
    statemachine::state_machine! {
        machine Engine {
            events { Check }
            initial Running;

            parallel Running {
                state Fuel { on Check => Diagnose; }
                state Oil { on Check => Diagnose; }
            }
            conduit Diagnose { else => Failed { reason: "worn".into() }; }
            state Failed { data reason: String; }
        }
    }

    #[test]
    fn gives_a_field_that_is_not_copy() {
        let mut engine = Engine::start();
        engine.send(EngineEvent::Check);
        assert_eq!(engine.data::<EngineFailedData>().unwrap().reason, "worn");
    }
}

mod forward_while_another_region_pushes {
    statemachine::state_machine! {
        machine Combat {
            events { Hit }
            initial Swinging;
            state Swinging { on Hit => Reeling; }
            state Reeling;
        }
    }

    statemachine::state_machine! {
        machine Guard {
            events = CombatEvent;
            stack 1;
            initial Awake;

            parallel Awake {
                state Arms runs Combat { forward Hit; }
                state Head { on Hit => push Stunned; }
            }
            state Stunned { when true => pop; }
        }
    }

    #[test]
    fn leaves_the_suspended_machine_alone() {
        let mut guard = Guard::start();
        guard.send(CombatEvent::Hit);
        guard.tick(0.1);
        assert_eq!(guard.mounted::<Combat>().unwrap().state(), CombatState::Swinging);
    }
}

mod resuming_a_mounted_machine_without_hooks {
    statemachine::state_machine! {
        machine Door(is_unlocked: bool) {
            initial Shut;
            state Shut { always if *is_unlocked => Open; }
            state Open;
        }
    }

    statemachine::state_machine! {
        machine Game(is_unlocked: bool) {
            events { Pause }
            stack 1;
            initial Playing;
            state Playing runs Door { on Pause => push Paused; }
            state Paused { on Pause => pop; }
        }
    }

    #[test]
    fn settles_it_all_the_same() {
        let mut game = Game::start(&mut false);
        game.send(GameEvent::Pause, &mut false);
        game.send(GameEvent::Pause, &mut true);
        assert_eq!(game.mounted::<Door>().unwrap().state(), DoorState::Open);
    }
}
