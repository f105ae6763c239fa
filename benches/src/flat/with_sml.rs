use super::Input;
use crate::workload::Checksum;

pub struct OpenClose;
pub struct Detect;
pub struct Play;
pub struct Stop;
pub struct Pause;
pub struct Resume;
pub struct Skip;

sml::sml! {
    Player {
        *Empty + event<OpenClose> / open_drawer = Open,
        Empty + event<Detect> / read_disc = Stopped,
        Open + event<OpenClose> / close_drawer = Empty,
        Stopped + event<Play> / start = Playing,
        Stopped + event<OpenClose> / open_drawer = Open,
        Stopped + event<Stop> / rewind,
        Playing + event<Stop> / stop = Stopped,
        Playing + event<Pause> / pause = Paused,
        Playing + event<OpenClose> / stop_and_open = Open,
        Playing + event<Skip> / skip,
        Paused + event<Resume> / resume = Playing,
        Paused + event<Stop> / stop = Stopped,
        Paused + event<OpenClose> / stop_and_open = Open,
    }
}

impl PlayerStateMachineContext for &mut Checksum {
    fn open_drawer(&mut self, _: &OpenClose) -> Result<(), ()> {
        self.note(1);
        Ok(())
    }
    fn read_disc(&mut self, _: &Detect) -> Result<(), ()> {
        self.note(2);
        Ok(())
    }
    fn close_drawer(&mut self, _: &OpenClose) -> Result<(), ()> {
        self.note(3);
        Ok(())
    }
    fn start(&mut self, _: &Play) -> Result<(), ()> {
        self.note(4);
        Ok(())
    }
    fn rewind(&mut self, _: &Stop) -> Result<(), ()> {
        self.note(5);
        Ok(())
    }
    fn stop(&mut self, _: &Stop) -> Result<(), ()> {
        self.note(6);
        Ok(())
    }
    fn pause(&mut self, _: &Pause) -> Result<(), ()> {
        self.note(7);
        Ok(())
    }
    fn stop_and_open(&mut self, _: &OpenClose) -> Result<(), ()> {
        self.note(8);
        Ok(())
    }
    fn skip(&mut self, _: &Skip) -> Result<(), ()> {
        self.note(9);
        Ok(())
    }
    fn resume(&mut self, _: &Resume) -> Result<(), ()> {
        self.note(10);
        Ok(())
    }
}

pub fn run(inputs: &[Input]) -> u64 {
    let mut log = Checksum::default();
    let mut player = PlayerStateMachine::new(&mut log);
    for &input in inputs {
        let _ = player.process_event(match input {
            Input::OpenClose => PlayerEvents::OpenClose(OpenClose),
            Input::Detect => PlayerEvents::Detect(Detect),
            Input::Play => PlayerEvents::Play(Play),
            Input::Stop => PlayerEvents::Stop(Stop),
            Input::Pause => PlayerEvents::Pause(Pause),
            Input::Resume => PlayerEvents::Resume(Resume),
            Input::Skip => PlayerEvents::Skip(Skip),
        });
    }
    log.0
}
