//! Both versions on the host: they do what the crate says, at the same moments.

mod mock;

use std::cell::RefCell;
use std::pin::pin;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex, PoisonError};
use std::task::{Context, Wake, Waker};

use embassy_time::{Duration, MockDriver};
use mock::{Radio, Wire, World, now};

use crate::{Chip, Delivery, Error, Node, Outbox, by_hand, generated};

/// The mock clock is global.
static CLOCK: Mutex<()> = Mutex::new(());

struct Woken(AtomicBool);

impl Wake for Woken {
    fn wake(self: Arc<Self>) {
        self.0.store(true, Relaxed);
    }
}

/// Runs three seconds. It polls only after a wake, as an executor does.
fn log_of(
    world: &World,
    uplink: impl AsyncFnOnce(&mut Node<'_, Wire, Wire>, &Outbox) -> Result<(), Error>,
) -> Vec<String> {
    let _clock = CLOCK.lock().unwrap_or_else(PoisonError::into_inner);
    MockDriver::get().reset();
    let radio = &RefCell::new(Radio::new(world.clone()));
    let (outbox, delivery, interrupt) = (&Outbox::new(), &Delivery::new(), &Wire(radio).into());
    let mut task = pin!(async {
        let ended =
            uplink(&mut Node { chip: Chip(Wire(radio)), interrupt, delivery }, outbox).await;
        radio.borrow_mut().note(&format!("ended with {ended:?}"));
    });
    let woken = Arc::new(Woken(true.into()));
    let (waker, mut has_ended) = (Waker::from(woken.clone()), false);
    while now() < 3000 && !has_ended {
        for &(_, number) in world.packets.iter().filter(|&&(time, _)| time == now()) {
            outbox.try_send([number, 0, 0, 0]).unwrap();
        }
        while !has_ended && woken.0.swap(false, Relaxed) {
            has_ended = task.as_mut().poll(&mut Context::from_waker(&waker)).is_ready();
        }
        if let Some(result) = delivery.try_take() {
            radio.borrow_mut().note(&format!("{result:?}"));
        }
        MockDriver::get().advance(Duration::from_millis(1));
    }
    std::mem::take(&mut radio.borrow_mut().log)
}

fn log_of_both(world: &World) -> String {
    let log = log_of(world, async |node, outbox| generated::run(node, outbox).await);
    assert_eq!(log, log_of(world, async |node, outbox| by_hand::run(node, outbox).await));
    log.join(", ")
}

fn one_packet() -> World {
    World { packets: vec![(100, 7)], ..World::default() }
}

#[test]
fn the_right_reply_ends_the_delivery_and_a_wrong_one_does_not() {
    let log = log_of_both(&World { replies: vec![(200, 6), (300, 7)], ..one_packet() });
    assert_eq!(log, "107 transmit 7, 150 listen, 306 sleep, 306 Ok(())");
}

#[test]
fn without_a_reply_it_tries_three_times() {
    assert_eq!(
        log_of_both(&one_packet()),
        "107 transmit 7, 150 listen, 654 transmit 7, 697 listen, 1201 transmit 7, 1244 listen, \
         1742 sleep, 1742 Err(NoReply)"
    );
}

#[test]
fn a_chip_that_never_interrupts_is_put_to_sleep() {
    let log = log_of_both(&World { is_stuck: true, ..one_packet() });
    assert_eq!(log, "107 transmit 7, 301 sleep, 301 Err(Stuck)");
}

#[test]
fn a_newer_packet_waits_for_the_transfers_and_ignores_the_older_reply() {
    let packets = vec![(100, 7), (103, 8)];
    let log = log_of_both(&World { packets, replies: vec![(200, 7), (300, 8)], ..one_packet() });
    assert_eq!(log, "107 transmit 7, 108 sleep, 115 transmit 8, 158 listen, 306 sleep, 306 Ok(())");
}

#[test]
fn a_failed_transfer_loses_one_packet() {
    let packets = vec![(100, 7), (500, 8)];
    let world = World { packets, replies: vec![(600, 8)], outage: 103..104, ..World::default() };
    assert_eq!(
        log_of_both(&world),
        "104 sleep, 104 Err(Bus), 507 transmit 8, 550 listen, 606 sleep, 606 Ok(())"
    );
}

#[test]
fn a_dead_bus_or_another_chip_ends_the_run() {
    let log = log_of_both(&World { outage: 120..3000, ..one_packet() });
    assert_eq!(log, "107 transmit 7, 149 ended with Err(Bus), 149 Err(Bus)");
    let log = log_of_both(&World { is_other_chip: true, ..one_packet() });
    assert_eq!(log, "1 ended with Err(WrongChip)");
}
