//! The same uplink without the library, to compare sizes with.

use core::convert::Infallible;

use embassy_futures::select::{Either3, select3};
use embassy_time::{Duration, Instant, Timer};
use embedded_hal_async::digital::Wait;
use embedded_hal_async::spi::SpiDevice;

use crate::{AIRTIME, Error, MOST_TRIES, Node, Outbox, Packet, WINDOW, raised};

/// Delivers the packets of `outbox` for ever.
///
/// # Errors
///
/// If the chip cannot be set up or put to sleep.
pub async fn run(
    node: &mut Node<'_, impl SpiDevice, impl Wait<Error = Infallible>>,
    outbox: &Outbox,
) -> Result<(), Error> {
    node.chip.configure().await?;
    let mut packet = outbox.receive().await;
    loop {
        let sent = deliver(node, packet, outbox).await;
        let slept = node.chip.sleep().await;
        if let (Ok(Some(newer)), Ok(())) = (sent, slept) {
            packet = newer;
            continue;
        }
        node.delivery.signal(sent.map(drop));
        slept?;
        packet = outbox.receive().await;
    }
}

/// Gives a newer packet if one comes first. Only the waits may be cut short, and never a transfer.
async fn deliver(
    node: &mut Node<'_, impl SpiDevice, impl Wait<Error = Infallible>>,
    packet: Packet,
    outbox: &Outbox,
) -> Result<Option<Packet>, Error> {
    let interrupt = node.interrupt;
    let wait = |deadline| select3(Timer::at(deadline), raised(interrupt), outbox.receive());
    for _ in 0..MOST_TRIES {
        let deadline = from_now(AIRTIME);
        node.chip.transmit(&packet).await?;
        match wait(deadline).await {
            Either3::First(()) => return Err(Error::Stuck),
            Either3::Second(()) => {}
            Either3::Third(newer) => return Ok(Some(newer)),
        }

        let deadline = from_now(WINDOW);
        node.chip.listen().await?;
        loop {
            match wait(deadline).await {
                Either3::First(()) => break,
                Either3::Second(()) if node.chip.take_reply().await? == Some(packet[0]) => {
                    return Ok(None);
                }
                Either3::Second(()) => {}
                Either3::Third(newer) => return Ok(Some(newer)),
            }
        }
    }
    Err(Error::NoReply)
}

fn from_now(length: core::time::Duration) -> Instant {
    Instant::now() + Duration::from_millis(length.subsec_millis().into())
}
