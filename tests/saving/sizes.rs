//! Large machines load on a small stack, and large times load at all.

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use statemachine::saving::{Restore, Saved};
use statemachine::state_machine;

use super::reloaded;

/// A stack that is too small ends the process.
fn loads_within<M: Serialize + DeserializeOwned + Restore<()> + 'static>(
    copies: usize,
    start: fn() -> M,
) where
    Saved<M>: DeserializeOwned,
{
    let thread = || std::thread::Builder::new().stack_size(copies * size_of::<M>());
    let save =
        thread().spawn(move || serde_json::to_string(&start()).unwrap()).unwrap().join().unwrap();
    let text = save.clone();
    let loaded = thread().spawn(move || {
        serde_json::from_str::<M>(&text).map(|own| serde_json::to_string(&own).unwrap())
    });
    assert_eq!(loaded.unwrap().join().unwrap().unwrap(), save);
    let restored = thread().spawn(move || {
        serde_json::from_str::<Saved<M>>(&save).unwrap().restore(&mut (), drop).is_ok()
    });
    assert!(restored.unwrap().join().unwrap());
}

macro_rules! chain {
    ($($state:ident $next:ident)*) => { state_machine! {
        #[derive(Serialize, Deserialize)]
        machine Chain {
            initial A;
            $(state $state { data _block: [[u64; 32]; 32] = Default::default(); after 1.0 => $next; })*
        }
    } };
}
chain!(A B B C C D D E E F F G G H H I I J J K K L L M M N N O O P P Q Q R R S S T T U U V V W W X X A);

state_machine! {
    #[derive(Serialize, Deserialize)]
    machine Elephant { remember 65535; initial A; state A; }
}

#[test]
fn the_stack_that_a_load_needs_goes_by_the_size_of_the_machine() {
    loads_within(96, Chain::start);
    // That is the 8 MiB of a main thread.
    loads_within(16, Elephant::start);
}

#[test]
fn a_machine_loads_its_own_save_after_the_longest_ticks() {
    macro_rules! check {
        ($($time:ident)*) => {$({
            state_machine! {
                #[derive(Debug, PartialEq, Serialize, Deserialize)]
                machine Ages {
                    events { Go }
                    time $time;
                    remember 1;
                    initial A;
                    state A { on Go => B; }
                    state B { after $time::MAX if false => A; every $time::MAX; }
                }
            }
            let mut ages = Ages::start();
            for _ in 0..2 {
                ages.tick($time::MAX);
                ages.tick($time::MAX);
                assert!(reloaded::<Ages>(&ages).iter().all(|loaded| *loaded == ages));
                ages.send(AgesEvent::Go);
            }
        })*};
    }
    check!(f32 f64 u32 u64);
}
