//! What definitions do, feature by feature, down to the order of their hooks.

#![forbid(unsafe_code)]

mod advancing;
mod arguments;
mod asking;
mod buffers;
mod conduits;
mod contexts;
mod data;
mod defer;
mod delegates;
mod done;
mod errors;
mod event_types;
mod events;
mod faults;
mod fragments;
mod generics;
mod history;
mod lifecycle;
pub mod log;
mod mounted;
mod nesting;
mod pitfalls;
mod plain_rust;
mod queries;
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
mod verdicts;
