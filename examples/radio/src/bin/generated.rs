//! The program with the statechart.

#![no_std]
#![no_main]
#![allow(clippy::used_underscore_binding, reason = "embassy passes the spawner on")]

use panic_halt as _;

#[embassy_executor::main]
async fn main(_spawner: embassy_executor::Spawner) {
    radio::board::run(async |node, outbox| radio::generated::run(node, outbox).await).await;
}
