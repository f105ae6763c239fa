use statemachine::state_machine;

state_machine! {
    machine Door {
        typestate;
        events { Open, Close, Lock, Unlock }
        initial Closed;
        state Closed { on Open => Opened; on Lock => Locked; }
        state Opened { on Close => Closed; }
        state Locked { on Unlock => Closed; }
    }
}

fn opens_a_locked_door() {
    let _ = DoorClosed::start().lock().open();
}

fn uses_a_door_that_has_moved_on() {
    let closed = DoorClosed::start();
    let _ = closed.lock();
    let _ = closed.open();
}

fn goes_around_the_types() {
    DoorClosed::start().send(DoorEvent::Open);
}

fn main() {}
