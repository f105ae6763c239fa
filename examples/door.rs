//! A door whose state is in its type: a locked one has no `open` to call.

use statemachine::state_machine;

state_machine! {
    machine Door {
        typestate;
        events { Open, Close, Lock { code: u32 }, Unlock { attempt: u32 } }
        initial Closed;

        state Closed {
            on Open => Opened;
            on Lock { code } => Locked { code };
        }
        state Opened { on Close => Closed; }
        state Locked {
            data code: u32;
            on Unlock { attempt } if attempt == *code => Closed;
        }
    }
}

/// Tries each code in turn, and gives the door back either way.
fn pick(mut door: DoorLocked, attempts: &[u32]) -> Result<DoorClosed, DoorLocked> {
    for &attempt in attempts {
        // A guard decides, so `unlock` returns an enum of the two leaves that it can end in.
        match door.unlock(attempt) {
            DoorLockedAfterUnlock::Closed(closed) => return Ok(closed),
            DoorLockedAfterUnlock::Locked(locked) => door = locked,
        }
        println!("{attempt} leaves it {}", door.state());
    }
    Err(door)
}

fn main() {
    let locked = DoorClosed::start().open().close().lock(1234);
    println!("opened, closed and now {}", locked.state());

    // Where the state is only known at run time, use the plain machine.
    let mut door: Door = match pick(locked, &[1111, 2222, 1234]) {
        Ok(closed) => closed.open().into(),
        Err(locked) => locked.into(),
    };
    println!("after the last attempt it is {}", door.state());
    door.send(DoorEvent::Close);

    match DoorTyped::from(door) {
        DoorTyped::Closed(closed) => println!("typed again, it can be {}", closed.lock(1).state()),
        other => println!("it is still {}", Door::from(other).state()),
    }
}
