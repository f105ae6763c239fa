use super::Input;
use crate::workload::Checksum;

smlang::statemachine! {
    transitions: {
        *Empty + OpenClose / open_drawer = Open,
        Empty + Detect / read_disc = Stopped,
        Open + OpenClose / close_drawer = Empty,
        Stopped + Play / start = Playing,
        Stopped + OpenClose / open_drawer = Open,
        Stopped + Stop / rewind,
        Playing + Stop / stop = Stopped,
        Playing + Pause / pause = Paused,
        Playing + OpenClose / stop_and_open = Open,
        Playing + Skip / skip,
        Paused + Resume / resume = Playing,
        Paused + Stop / stop = Stopped,
        Paused + OpenClose / stop_and_open = Open,
    }
}

impl StateMachineContext for Checksum {
    fn open_drawer(&mut self) -> Result<(), ()> {
        self.note(1);
        Ok(())
    }
    fn read_disc(&mut self) -> Result<(), ()> {
        self.note(2);
        Ok(())
    }
    fn close_drawer(&mut self) -> Result<(), ()> {
        self.note(3);
        Ok(())
    }
    fn start(&mut self) -> Result<(), ()> {
        self.note(4);
        Ok(())
    }
    fn rewind(&mut self) -> Result<(), ()> {
        self.note(5);
        Ok(())
    }
    fn stop(&mut self) -> Result<(), ()> {
        self.note(6);
        Ok(())
    }
    fn pause(&mut self) -> Result<(), ()> {
        self.note(7);
        Ok(())
    }
    fn stop_and_open(&mut self) -> Result<(), ()> {
        self.note(8);
        Ok(())
    }
    fn skip(&mut self) -> Result<(), ()> {
        self.note(9);
        Ok(())
    }
    fn resume(&mut self) -> Result<(), ()> {
        self.note(10);
        Ok(())
    }
}

pub fn run(inputs: &[Input]) -> u64 {
    let mut player = StateMachine::new(Checksum::default());
    for input in inputs {
        let _ = player.process_event(match input {
            Input::OpenClose => Events::OpenClose,
            Input::Detect => Events::Detect,
            Input::Play => Events::Play,
            Input::Stop => Events::Stop,
            Input::Pause => Events::Pause,
            Input::Resume => Events::Resume,
            Input::Skip => Events::Skip,
        });
    }
    player.context().0
}
