//! The nRF52840 DK, with the radio on its Arduino header and the first LED for a failed delivery.

use embassy_futures::join::join;
use embassy_nrf::gpio::{Input, Level, Output, OutputDrive, Pull};
use embassy_nrf::spim::{self, Spim};
use embassy_nrf::{bind_interrupts, config, peripherals};
use embassy_sync::mutex::Mutex;
use embassy_time::{Delay, Timer};
use embedded_hal_bus::spi::ExclusiveDevice;

use crate::{Chip, Delivery, Error, Node, Outbox};

bind_interrupts!(struct Interrupts { SPIM3 => spim::InterruptHandler<peripherals::SPI3>; });

type Spi = ExclusiveDevice<Spim<'static>, Output<'static>, Delay>;

/// Gives `uplink` a numbered packet every ten seconds, and starts it again whenever it fails.
pub async fn run(
    uplink: impl AsyncFn(&mut Node<'_, Spi, Input<'static>>, &Outbox) -> Result<(), Error>,
) {
    let pins = embassy_nrf::init(config::Config::default());
    let (clock, input, output) = (pins.P1_15, pins.P1_14, pins.P1_13);
    let bus = Spim::new(pins.SPI3, Interrupts, clock, input, output, spim::Config::default());
    let select = Output::new(pins.P1_12, Level::High, OutputDrive::Standard);
    let Ok(spi) = ExclusiveDevice::new(bus, select, Delay);
    let interrupt = &Mutex::new(Input::new(pins.P1_03, Pull::Down));
    let mut led = Output::new(pins.P0_13, Level::High, OutputDrive::Standard);

    let (outbox, delivery) = (&Outbox::new(), &Delivery::new());
    let mut node = Node { chip: Chip(spi), interrupt, delivery };
    let radio = async {
        while uplink(&mut node, outbox).await.is_err() {
            Timer::after_secs(1).await;
        }
    };
    let sensor = async {
        for number in (0..=u8::MAX).cycle() {
            outbox.send([number, 0, 0, 0]).await;
            Timer::after_secs(10).await;
            led.set_level((delivery.try_take() == Some(Ok(()))).into());
        }
    };
    join(radio, sensor).await;
}
