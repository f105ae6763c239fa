//! Text devices, their kinds of input, and the controller.

mod contexts;
mod controller;
mod frames;
mod kinds;
mod mounted;
mod nesting;
mod saving;
mod shop;
mod spellings;
mod tooling;
mod trouble;
