//! The active states as values: their types, how they are built, and what can be asked of them.

pub mod build;
pub mod history;
pub mod inspect;
pub mod storage;
