//! Neither reading a save that does not fit nor restoring it touches the heap.

use serde::{Deserialize, Serialize};
use statemachine::saving::Saved;
use statemachine::state_machine;
use stats_alloc::Region;

use crate::ALLOCATOR;

state_machine! {
    #[derive(Serialize)]
    machine Old { initial Up; parallel Up { state Gone; state Kept { after 1.0; } } }
}

state_machine! {
    #[derive(Deserialize)]
    machine New(entries: u8) {
        initial Up;
        parallel Up {
            state Kept { data _added: u8 = 1; after 1.0; }
            state Added { enter { *entries += 1; } }
        }
    }
}

pub fn check() {
    let (buffer, mut entries, mut repairs) = (&mut [0; 200], 0, 0);
    let region = Region::new(ALLOCATOR);
    let bytes = postcard::to_slice(&Old::start(), buffer).unwrap();
    let saved: Saved<New> = postcard::from_bytes(bytes).unwrap();
    saved.restore(&mut entries, |_| repairs += 1).unwrap();
    assert_eq!((region.change().allocations, entries, repairs), (0, 1, 3));
    println!("allocations of saves: 1 passed, 0 failed");
}
