//! The program without the library.

#![no_std]
#![no_main]
#![allow(clippy::used_underscore_binding, reason = "embassy passes the spawner on")]

use panic_halt as _;

#[embassy_executor::main]
async fn main(_spawner: embassy_executor::Spawner) {
    radio::board::run(async |node, outbox| radio::by_hand::run(node, outbox).await).await;
}
