//! Makes every call on machines of which the optimiser knows nothing.

#![no_std]
#![no_main]

use core::hint::black_box;
use core::time::Duration;

use neighbour::{Boxer, BoxerEvent, Everything, EverythingEvent, Halver, Score};
use statemachine::Machine;
use statemachine::ticking::Advance;

#[panic_handler]
fn halt(info: &core::panic::PanicInfo) -> ! {
    loop {
        black_box(info);
    }
}

#[unsafe(no_mangle)]
extern "C" fn _start() {
    let score = &mut black_box(Score { points: 0 });
    let machine = &mut Everything::start(score);
    black_box(&mut *machine).send(black_box(EverythingEvent::Stun), score);
    black_box(&mut *machine).add(black_box(0), &mut 0, score);
    black_box(&mut *machine).tick(black_box(0), score);
    black_box(black_box(&*machine).next_timer(score));
    black_box(&mut *machine).restart(score);
    black_box(machine.clone()).stop(score);

    #[cfg(feature = "unhooked")]
    neighbour::Fuse::start(score).tick(black_box(0.0), score);

    let boxer = &mut Boxer::start(score);
    black_box(black_box(&*boxer).dry_run(black_box(BoxerEvent::Duck), score));
    black_box(&mut *boxer).send(black_box(BoxerEvent::Duck), score);
    black_box(&mut *boxer).advance(black_box(0.0), score);
    black_box(black_box(&*boxer).routes(black_box(0), score));

    let sum = black_box(&mut score.points);
    let Ok(halver) = &mut Halver::start(sum) else { return };
    _ = black_box(black_box(&mut *halver).send(black_box(0), sum));
    _ = black_box(black_box(&mut *halver).tick(black_box(Duration::ZERO), sum));
}
