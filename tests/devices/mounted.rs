//! Machines and devices that are mounted in a device.

use statemachine::devices::{Controller, Device, Error};
use statemachine::state_machine;

state_machine! {
    machine Count(most: u8) {
        device -> u8;
        initial Asking;
        state Asking { show(out) { write!(out, "count") } ask Int(1..=*most); answer n => Told { n }; }
        final Told { data n: u8; result *n; }
    }
}

struct Store<'a> {
    most: &'a mut u8,
    own: u8,
    total: u8,
}

state_machine! {
    machine Order(cx: Store<'_>) {
        device;
        events { Counted(Option<u8>) }
        initial Borrowed;
        show(out) { write!(out, "order: ") }

        state Borrowed runs count: Count with cx.most {
            on done do raise!(Counted(count.result(cx.most)));
            on Counted(n) => Owned do cx.total += n.unwrap();
        }
        state Owned runs Count with &mut cx.own {
            show(out) { write!(out, "own ") }
            on done => Over;
        }
        final Over;
    }
}

#[test]
fn a_mounted_device_is_shown_gets_the_input_and_finishes_its_state() {
    let store = &mut Store { most: &mut 5, own: 2, total: 0 };
    let mut order = Order::start(store);
    let frame = order.frame(store).unwrap();
    assert_eq!((&*frame.device, &*frame.content), ("Order", "order: count"));
    assert_eq!(order.input("6", store).unwrap_err().to_string(), "enter a number from 1 to 5");

    order.input("4", store).unwrap();
    assert_eq!((store.total, &*order.frame(store).unwrap().content), (4, "order: own count"));
    order.input("2", store).unwrap();
    assert!(order.is_finished());
}

#[test]
fn an_error_names_the_mounted_device() {
    let store = &mut Store { most: &mut 0, own: 0, total: 0 };
    let Err(Error::EmptyRange(place)) = Order::start(store).frame(store) else { panic!() };
    assert_eq!((place.device, place.state), ("Count", "Asking"));
}

state_machine! {
    machine Fuse {
        events { Blow }
        initial Burning;
        state Burning { after 1s => Out; on Blow => Out; }
        final Out;
    }
}

#[test]
fn a_plain_machine_is_silent_unless_its_state_asks() {
    state_machine! {
        machine Scene {
            device;
            initial Watching;
            state Watching runs Fuse { on done => Holding; }
            state Holding runs fuse: Fuse {
                show(out) { write!(out, "{}", fuse.state()) }
                ask AnyKey;
                answer do fuse.send(FuseEvent::Blow);
                on done => Over;
            }
            final Over;
        }
    }
    let mut scene = Scene::start();
    assert!(matches!(scene.frame(&()), Err(Error::Silent(place)) if place.state == "Watching"));
    scene.tick(1.0);
    assert_eq!(scene.frame(&()).unwrap().content, "Burning");
    scene.input("", &mut ()).unwrap();
    assert!(scene.is_finished());
}

state_machine! {
    machine Opener(most: u8) {
        device;
        initial Waiting;
        state Waiting { open Count::start(most); answer n => Got do *most = n.unwrap_or(0); }
        final Got;
    }
}

#[test]
fn a_mounted_device_opens_others_on_the_same_context() {
    state_machine! {
        machine Outer(most: u8) {
            device;
            initial Inside;
            state Inside runs Opener { on done => Over; }
            final Over;
        }
    }
    let (mut controller, most) = (Controller::new(), &mut 9);
    controller.open(Outer::start(most), most).unwrap();
    assert_eq!(controller.frame(most).unwrap().device, "Count");
    controller.input("3", most).unwrap();
    assert_eq!((*most, controller.depth()), (3, 0));
}

#[test]
fn one_that_was_lent_another_context_cannot() {
    state_machine! {
        machine Outer(pair: (u8, u8)) {
            device;
            initial Inside;
            state Inside runs Opener with pair.0;
        }
    }
    let pair = &mut (1, 2);
    let error = Controller::new().open(Outer::start(pair), pair).unwrap_err();
    assert!(matches!(error, Error::CannotOpen(place) if place.device == "Opener"));
}
