use serde::{Deserialize, Serialize};
use statemachine::dynamic::{Behaviour, DynamicMachine, Next, StateError, StateSet, View};
use statemachine::{Machine, Outcome, state_machine};

#[derive(Serialize, Deserialize)]
struct Wait(f32);

impl Behaviour for Wait {
    fn transition(&mut self, (): &(), view: View<'_>) -> Next {
        if view.has_lasted(self.0) { Next::Last } else { Next::Stay }
    }
}

type Waiter = DynamicMachine<Wait>;

const SAVE: &str = r#"{"version":1,"states":[["long",9.0],["rest",5.0],["short",1.0]],"default":"rest","active":"short","clock":0.25,"remember":2,"history":[["long",0.5],["rest",0.0]]}"#;

fn waiter() -> Waiter {
    let mut waiter = Waiter::start(StateSet::new("rest", Box::new(Wait(5.0))), 2, &mut ());
    for (name, length, dt) in [("long", 9.0, 0.5), ("short", 1.0, 0.25)] {
        let state = waiter.add(name, Box::new(Wait(length))).unwrap();
        waiter.go_to(state, &mut ()).unwrap();
        waiter.tick(dt, &mut ());
    }
    waiter
}

#[test]
fn the_format_is_by_name() {
    assert_eq!(serde_json::to_string(&waiter()).unwrap(), SAVE);
}

#[test]
fn a_loaded_machine_goes_on_with_handles_of_its_own() {
    let original = waiter();
    let copies: [Waiter; 3] = [
        serde_json::from_str(SAVE).unwrap(),
        ron::from_str(&ron::to_string(&original).unwrap()).unwrap(),
        postcard::from_bytes(postcard::to_slice(&original, &mut [0; 200]).unwrap()).unwrap(),
    ];
    for mut loaded in copies {
        assert_eq!(serde_json::to_string(&loaded).unwrap(), SAVE);
        assert_eq!(
            [0.5, 0.25].map(|dt| loaded.tick(dt, &mut ())),
            [Outcome::Handled, Outcome::Transitioned]
        );
        assert_eq!(loaded.states().name(loaded.state()), Some("long"));
        assert_eq!(
            loaded.go_to(original.state(), &mut ()),
            Err(StateError::ForeignHandle(original.state()))
        );
    }
}

#[test]
fn a_damaged_save_is_an_error_that_names_the_cause() {
    for (sound, damaged, cause) in [
        (r#""version":1"#, r#""version":2"#, "has version 2"),
        (r#""default":"rest""#, r#""default":"nap""#, "a state `nap`"),
        (r#""active":"short""#, r#""active":"nap""#, "a state `nap`"),
        (r#"["long",0.5]"#, r#"["nap",0.5]"#, "a state `nap`"),
        (r#"["long",9.0]"#, r#"["rest",9.0]"#, "a state `rest` already"),
        (r#"["long",0.5]"#, r#"["long",-0.5]"#, "a time of -0.5"),
        (r#""clock":0.25"#, r#""clock":-1"#, "a time of -1"),
        (r#""remember":2"#, r#""remember":1"#, "2 entries, and room for 1"),
        (r#""remember":2,"#, "", "missing field `remember`"),
        (r#""remember":2"#, r#""clock":2"#, "duplicate field `clock`"),
        (r#""remember":2"#, r#""forget":2"#, "unknown field `forget`"),
    ] {
        let error = serde_json::from_str::<Waiter>(&SAVE.replace(sound, damaged)).unwrap_err();
        assert!(error.to_string().contains(cause), "{damaged}: {error}");
    }
}

state_machine! {
    #[derive(Serialize, Deserialize)]
    machine Queue {
        initial Waiting;
        state Waiting runs Waiter(StateSet::new("rest", Box::new(Wait(5.0))), 2);
    }
}

#[test]
fn it_is_saved_with_the_machine_that_it_is_mounted_in() {
    let mut queue = Queue::start();
    queue.tick(4.0);
    let mut loaded: Queue = serde_json::from_str(&serde_json::to_string(&queue).unwrap()).unwrap();
    loaded.tick(1.5);
    let waiter = loaded.mounted::<Waiter>().unwrap();
    assert!(waiter.history().eq([(waiter.state(), 5.5)]));
}

#[test]
fn it_loads_its_own_save_after_the_longest_ticks() {
    let mut waiter = Waiter::start(StateSet::new("rest", Box::new(Wait(5.0))), 2, &mut ());
    let other = waiter.add("other", Box::new(Wait(5.0))).unwrap();
    for _ in 0..2 {
        for _ in 0..2 {
            waiter.tick(f32::MAX, &mut ());
        }
        let save = serde_json::to_string(&waiter).unwrap();
        assert_eq!(
            serde_json::to_string(&serde_json::from_str::<Waiter>(&save).unwrap()).unwrap(),
            save
        );
        waiter.go_to(other, &mut ()).unwrap();
    }
}
