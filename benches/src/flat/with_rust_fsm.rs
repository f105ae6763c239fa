//! rust-fsm has no actions: a transition gives an output, and the caller acts on that.

use super::Input;
use crate::workload::Checksum;

pub enum Action {
    OpenDrawer = 1,
    ReadDisc,
    CloseDrawer,
    Start,
    Rewind,
    Stop,
    Pause,
    StopAndOpen,
    Skip,
    Resume,
}

rust_fsm::state_machine! {
    #[state_machine(input(crate::flat::Input), output(crate::flat::with_rust_fsm::Action))]
    player(Empty)

    Empty(OpenClose) => Open [OpenDrawer],
    Empty(Detect) => Stopped [ReadDisc],
    Open(OpenClose) => Empty [CloseDrawer],
    Stopped(Play) => Playing [Start],
    Stopped(OpenClose) => Open [OpenDrawer],
    Stopped(Stop) => Stopped [Rewind],
    Playing(Stop) => Stopped [Stop],
    Playing(Pause) => Paused [Pause],
    Playing(OpenClose) => Open [StopAndOpen],
    Playing(Skip) => Playing [Skip],
    Paused(Resume) => Playing [Resume],
    Paused(Stop) => Stopped [Stop],
    Paused(OpenClose) => Open [StopAndOpen],
}

pub fn run(inputs: &[Input]) -> u64 {
    let (mut player, mut log) = (player::StateMachine::new(), Checksum::default());
    for input in inputs {
        if let Ok(Some(action)) = player.consume(input) {
            log.note(action as u64);
        }
    }
    log.0
}
