//! The STM32F411 Discovery board: its user button on PA0, and its LEDs on PD12 and PD14.

use cortex_m::peripheral::syst::SystClkSource;
use stm32f4::stm32f411::{CorePeripherals, Peripherals};

use crate::{Firmware, Leds};

/// The chip starts on its internal oscillator of 16 MHz.
const CYCLES_PER_MILLISECOND: u32 = 16_000;

/// Steps the firmware for ever, with time from the system timer.
///
/// # Panics
///
/// If the peripherals have been taken already.
pub fn run<F: Firmware>() -> ! {
    let (mut core, chip) = CorePeripherals::take().zip(Peripherals::take()).unwrap();
    chip.RCC.ahb1enr().modify(|_, clocks| clocks.gpioaen().enabled().gpioden().enabled());
    // Before the ports, which need a few cycles after their clocks have started.
    core.SYST.set_clock_source(SystClkSource::Core);
    core.SYST.set_reload(CYCLES_PER_MILLISECOND - 1);
    core.SYST.clear_current();
    core.SYST.enable_counter();
    chip.GPIOD.moder().modify(|_, modes| modes.moder12().output().moder14().output());

    let mut leds = Leds::default();
    let mut firmware = F::new(&mut leds);
    loop {
        let elapsed = u32::from(core.SYST.has_wrapped());
        firmware.step(elapsed, chip.GPIOA.idr().read().idr0().is_high(), &mut leds);
        chip.GPIOD.odr().write(|pins| pins.odr12().bit(leds.green).odr14().bit(leds.red));
    }
}
