//! Async machines, the futures of their states, and `run`. The clock is tokio's, paused.

#![forbid(unsafe_code)]

mod awaits;
mod calls;
mod mounted;
mod rounds;

use std::time::Duration;

use tokio::time::{Instant, sleep};

use crate::log::Log;

const fn ms(count: u64) -> Duration {
    Duration::from_millis(count)
}

/// A context that notes when things happen.
#[derive(Clone)]
pub struct Diary {
    log: Log,
    start: Instant,
}

impl Diary {
    fn new() -> Self {
        Self { log: Log::default(), start: Instant::now() }
    }

    fn say(&self, what: impl std::fmt::Display) {
        self.log.say(format_args!("{what}@{}", self.start.elapsed().as_millis()));
    }

    fn take(&self) -> String {
        self.log.take()
    }

    /// Takes `length` milliseconds to give `value`, and notes if it is dropped before.
    fn fetch<T>(
        &self,
        name: &'static str,
        length: u64,
        value: T,
    ) -> impl Future<Output = T> + use<T> {
        self.say(format_args!("start:{name}"));
        let mut unfinished = Unfinished(Some((self.clone(), name)));
        async move {
            sleep(ms(length)).await;
            unfinished.0.take();
            drop(unfinished);
            value
        }
    }
}

struct Unfinished(Option<(Diary, &'static str)>);

impl Drop for Unfinished {
    fn drop(&mut self) {
        if let Some((diary, name)) = &self.0 {
            diary.say(format_args!("cancel:{name}"));
        }
    }
}
