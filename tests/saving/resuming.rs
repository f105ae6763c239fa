use serde::{Deserialize, Serialize};
use statemachine::{History, state_machine};

use super::knight::{Knight, KnightEvent, KnightState, in_the_thick_of_it};
use super::reloaded;

#[test]
fn a_loaded_machine_goes_on_as_the_original_would() {
    let original = in_the_thick_of_it();
    for mut knight in reloaded::<Knight>(&original) {
        assert_eq!(knight, original);
        let log = &mut Vec::new();
        knight.send(KnightEvent::Wake, log);
        knight.tick(0.25, log);
        knight.tick(0.125, log);
        assert_eq!(
            *log,
            ["Åsa \"the Bold\" greets the king", "flap", "strike"],
            "no second jump or apex"
        );
        knight.send(KnightEvent::Back, log);
        assert!(knight.is_in(KnightState::Ground));
    }
}

#[test]
fn a_timer_of_a_second_saved_at_four_tenths_fires_six_tenths_later() {
    state_machine! {
        #[derive(Serialize, Deserialize)]
        machine Fuse {
            initial Lit;
            state Lit { after 1s => Blown; }
            final Blown;
        }
    }
    let mut fuse = Fuse::start();
    fuse.tick(0.4);
    for mut fuse in reloaded::<Fuse>(&fuse) {
        let ticks = (1..100).find(|_| fuse.tick(0.1) == statemachine::Outcome::Transitioned);
        assert_eq!(ticks, Some(6));
    }
}

#[test]
fn generic_machines_and_exact_time_types_are_saved_too() {
    state_machine! {
        #[derive(Debug, PartialEq, Serialize, Deserialize)]
        machine Courier<T: Clone, Map>(map: Map) {
            #[derive(Debug, PartialEq, Serialize, Deserialize)]
            events { Take(T) }
            time Duration;
            initial Idle;
            state Idle { on Take(parcel) => Carrying { parcel, was: CourierState::Idle }; }
            state Carrying { data parcel: T; data was: CourierState; defer Take; after 5s => Idle; }
        }
    }
    let mut courier = Courier::start(&mut ());
    courier.send(CourierEvent::Take(vec![1_u8]), &mut ());
    courier.send(CourierEvent::Take(vec![2]), &mut ());
    courier.tick(std::time::Duration::from_nanos(7), &mut ());
    assert!(reloaded::<Courier<Vec<u8>>>(&courier).iter().all(|loaded| *loaded == courier));
}

#[test]
fn the_public_ring_saves_on_its_own() {
    let mut history = History::<char, u32, 2>::new();
    "abc".chars().zip(1..).for_each(|(state, spent)| history.record(state, spent));
    assert_eq!(reloaded::<History<char, u32, 2>>(&history), [history; 4]);
    let overlong =
        serde_json::from_value::<History<char, u32, 1>>(serde_json::to_value(history).unwrap());
    assert!(overlong.unwrap_err().to_string().contains("than the 1 it remembers"));
}

state_machine! {
    #[derive(Debug, PartialEq, Serialize, Deserialize)]
    machine Turret(cx: (f32, u32)) {
        initial Firing;
        state Firing { every cx.0 do cx.1 += 1; after cx.0 * 100.0 => Firing; }
    }
}

#[test]
fn a_period_that_shrinks_across_a_save_fires_no_burst() {
    let mut turret = Turret::start(&mut (0.0, 0));
    turret.tick(10.0, &mut (f32::INFINITY, 0));
    for mut turret in reloaded::<Turret>(&turret) {
        let cx = &mut (1.0, 0);
        (0..5).for_each(|_| _ = turret.tick(0.125, cx));
        assert_eq!(cx.1, 1);
    }
}

#[test]
fn a_save_without_the_last_lengths_of_its_timers_keeps_its_backlog() {
    let save = r#"{"version":1,"states":{"Firing":{"clock":3.5,"every 1":2.5}}}"#;
    let mut loaded: Turret = serde_json::from_str(save).unwrap();
    let cx = &mut (1.0, 0);
    let mut turret = Turret::start(cx);
    turret.tick(3.5, cx);
    assert_eq!(loaded, turret);
    (0..3).for_each(|_| _ = loaded.tick(0.125, cx));
    assert_eq!(cx.1, 3);
}
