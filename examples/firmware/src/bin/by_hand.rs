//! The program without the library.

#![no_std]
#![no_main]

use panic_halt as _;

#[cortex_m_rt::entry]
fn main() -> ! {
    firmware::board::run::<firmware::by_hand::ByHand>()
}
