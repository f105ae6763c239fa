//! The nested workload with every note awaited. Each version is compiled twice, for two kinds of note.

#![allow(clippy::duplicate_mod)]

use std::future::poll_fn;
use std::pin::pin;
use std::task::{Context, Poll, Waker};

use crate::nested::{ALPHABET, Being, Input};
use crate::workload::Workload;

/// No note can wait, and the optimiser sees that.
pub fn ready() -> Workload {
    Workload::of_events("nested-async", ALPHABET, ready::RUNS)
}

/// One note in 64 yields.
pub fn yielding() -> Workload {
    Workload::of_events("nested-yielding", ALPHABET, yielding::RUNS)
}

macro_rules! versions {
    ($name:ident, $yields:literal) => {
        #[path = "."]
        mod $name {
            mod by_hand;
            mod generated;
            mod with_smlang;
            mod with_statig;

            use super::{Input, block_on};

            type Body = crate::nested::Being<super::Awaited<$yields>>;

            pub const RUNS: &[(&str, crate::workload::Run<Input>)] = &[
                ("hand-written", |inputs| block_on(by_hand::run(inputs))),
                ("statemachine", |inputs| block_on(generated::run(inputs))),
                ("statig", |inputs| block_on(with_statig::run(inputs))),
                ("smlang, flattened by hand", |inputs| block_on(with_smlang::run(inputs))),
            ];
        }
    };
}

versions!(ready, false);
versions!(yielding, true);

pub struct Awaited<const YIELDS: bool>;

impl<const YIELDS: bool> Being<Awaited<YIELDS>> {
    #[inline]
    pub async fn note(&mut self, what: u64) {
        self.checksum.note(what);
        if YIELDS && self.checksum.0.is_multiple_of(64) {
            let mut has_yielded = false;
            poll_fn(|_| {
                if std::mem::replace(&mut has_yielded, true) {
                    Poll::Ready(())
                } else {
                    Poll::Pending
                }
            })
            .await;
        }
    }
}

/// Polls through a `dyn`, as an executor does, so the task's state stays in memory.
fn block_on(task: impl Future<Output = u64>) -> u64 {
    let mut task: std::pin::Pin<&mut dyn Future<Output = u64>> = pin!(task);
    loop {
        if let Poll::Ready(checksum) =
            std::hint::black_box(task.as_mut()).poll(&mut Context::from_waker(Waker::noop()))
        {
            return checksum;
        }
    }
}
