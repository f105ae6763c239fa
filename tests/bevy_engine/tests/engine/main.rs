//! The plugins in a headless `App` that has scenes and threads.

mod abilities;
mod machines;
mod rig;
mod templates;
mod threads;
mod wolf;
