use statemachine::state_machine;

use super::Input;
use crate::workload::Checksum;

state_machine! {
    machine Player(log: Checksum) {
        events = Input;
        initial Empty;

        state Empty {
            on OpenClose => Open do log.note(1);
            on Detect => Stopped do log.note(2);
        }
        state Open {
            on OpenClose => Empty do log.note(3);
        }
        state Stopped {
            on Play => Playing do log.note(4);
            on OpenClose => Open do log.note(1);
            on Stop do log.note(5);
        }
        state Playing {
            on Stop => Stopped do log.note(6);
            on Pause => Paused do log.note(7);
            on OpenClose => Open do log.note(8);
            on Skip do log.note(9);
        }
        state Paused {
            on Resume => Playing do log.note(10);
            on Stop => Stopped do log.note(6);
            on OpenClose => Open do log.note(8);
        }
    }
}

pub fn run(inputs: &[Input]) -> u64 {
    let mut log = Checksum::default();
    let mut player = Player::start(&mut log);
    for &input in inputs {
        player.send(input, &mut log);
    }
    log.0
}
