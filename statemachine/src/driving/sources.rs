//! Where `run` gets its events.

use core::task::{Context, Poll};

/// Events that come one at a time, such as from the receiver of a channel.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a source of events of type `{Event}`",
    note = "a receiver needs the `tokio` or the `embassy` feature of `statemachine`, and a stream goes in `driving::from_stream`"
)]
pub trait Source<Event> {
    /// The next event, or `None` if there will be no more. While none is there, it arranges for `task`
    /// to be woken.
    fn poll_event(&mut self, task: &mut Context<'_>) -> Poll<Option<Event>>;
}

impl<Event, S: Source<Event> + ?Sized> Source<Event> for &mut S {
    #[inline]
    fn poll_event(&mut self, task: &mut Context<'_>) -> Poll<Option<Event>> {
        (**self).poll_event(task)
    }
}

/// A source that has no events and never closes.
#[derive(Clone, Copy, Debug)]
pub struct NoEvents;

impl<Event> Source<Event> for NoEvents {
    #[inline]
    fn poll_event(&mut self, _: &mut Context<'_>) -> Poll<Option<Event>> {
        Poll::Pending
    }
}

/// The items of a stream as events. Put one that is not `Unpin` in [`pin!`](core::pin::pin) first.
#[cfg(feature = "futures")]
pub fn from_stream<S: futures_core::Stream + Unpin>(stream: S) -> impl Source<S::Item> {
    struct Items<S>(S);

    impl<S: futures_core::Stream + Unpin> Source<S::Item> for Items<S> {
        fn poll_event(&mut self, task: &mut Context<'_>) -> Poll<Option<S::Item>> {
            core::pin::Pin::new(&mut self.0).poll_next(task)
        }
    }

    Items(stream)
}

#[cfg(feature = "tokio")]
mod with_tokio {
    use tokio::sync::mpsc::{Receiver, UnboundedReceiver};

    use super::{Context, Poll, Source};

    impl<Event> Source<Event> for Receiver<Event> {
        fn poll_event(&mut self, task: &mut Context<'_>) -> Poll<Option<Event>> {
            self.poll_recv(task)
        }
    }

    impl<Event> Source<Event> for UnboundedReceiver<Event> {
        fn poll_event(&mut self, task: &mut Context<'_>) -> Poll<Option<Event>> {
            self.poll_recv(task)
        }
    }
}

/// Its channels never close.
#[cfg(feature = "embassy")]
mod with_embassy {
    use embassy_sync::blocking_mutex::raw::RawMutex;
    use embassy_sync::channel::{DynamicReceiver, Receiver};

    use super::{Context, Poll, Source};

    impl<M: RawMutex, Event, const N: usize> Source<Event> for Receiver<'_, M, Event, N> {
        fn poll_event(&mut self, task: &mut Context<'_>) -> Poll<Option<Event>> {
            self.poll_receive(task).map(Some)
        }
    }

    impl<Event> Source<Event> for DynamicReceiver<'_, Event> {
        fn poll_event(&mut self, task: &mut Context<'_>) -> Poll<Option<Event>> {
            self.poll_receive(task).map(Some)
        }
    }
}
