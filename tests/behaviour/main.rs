//! What definitions do, feature by feature, down to the order of their hooks.

#![forbid(unsafe_code)]

mod conduits;
mod contexts;
mod data;
mod defer;
mod delegates;
mod done;
mod events;
mod faults;
mod history;
mod lifecycle;
mod log;
mod mounted;
mod nesting;
mod pitfalls;
mod regions;
mod replicas;
mod rings;
mod settling;
mod signals;
mod sizes;
mod stacks;
mod ticks;
mod timers;
mod typestates;
