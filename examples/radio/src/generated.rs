//! The uplink as a statechart.

use core::convert::Infallible;

use embedded_hal_async::digital::Wait;
use embedded_hal_async::spi::SpiDevice;
use statemachine::driving::{Embassy, Run};
use statemachine::state_machine;

use crate::{AIRTIME, Error, MOST_TRIES, Node, Outbox, Packet, WINDOW, raised};

state_machine! {
    async machine Uplink<Spi, Pin>(node: Node<'_, Spi, Pin>)
    where
        Spi: SpiDevice,
        Pin: Wait<Error = Infallible>,
    {
        error Error;
        events = Packet;
        time Duration;
        // Nothing here can fault. The hook keeps the code for a panic out of the program.
        fault(_fault) {}
        initial Asleep;

        enter { node.chip.configure().await?; }
        on packet => Awake { packet };

        state Asleep;
        state Awake {
            data packet: Packet;
            data tries: u8 = 0;
            initial Transmitting;
            // However this state is left.
            exit { node.chip.sleep().await?; }
            on error(error) => Asleep do node.delivery.signal(Err(error));

            state Transmitting {
                enter { *tries += 1; node.chip.transmit(packet).await?; }
                awaits raised(node.interrupt);
                answer () => Listening;
                after AIRTIME do return Err(Error::Stuck);
            }
            state Listening {
                data reply: Option<u8> = None;
                enter { node.chip.listen().await?; }
                awaits raised(node.interrupt);
                answer () do *reply = node.chip.take_reply().await?;
                always if *reply == Some(packet[0]) => Asleep do node.delivery.signal(Ok(()));
                after WINDOW if *tries < MOST_TRIES => Transmitting;
                after WINDOW do return Err(Error::NoReply);
            }
        }
    }
}

/// Delivers the packets of `outbox` for ever.
///
/// # Errors
///
/// If the chip cannot be set up or put to sleep.
pub async fn run(
    node: &mut Node<'_, impl SpiDevice, impl Wait<Error = Infallible>>,
    outbox: &Outbox,
) -> Result<(), Error> {
    Uplink::start(node).await?.run(node, outbox.receiver(), Embassy).await.map(drop)
}
