//! Runs any machine from a channel. The task sleeps until an event comes or a timer is due.

use std::time::Duration;

use statemachine::{Outcome, Receive};
use tokio::sync::mpsc::UnboundedReceiver;
use tokio::time::{Instant, timeout};

/// Returns when the machine has finished or faulted, or the channel has closed.
pub async fn drive<Event, Cx: ?Sized>(
    machine: &mut impl Receive<Event, Cx, Time = Duration>,
    cx: &mut Cx,
    events: &mut UnboundedReceiver<Event>,
) {
    while !machine.is_finished() {
        let (asleep_since, due) = (Instant::now(), machine.next_timer(cx));
        let woken = match due {
            Some(due) => timeout(due, events.recv()).await,
            None => Ok(events.recv().await),
        };

        // Time goes first, so that an event's new state is not charged for the wait. It stops at the
        // timer, or a process that was suspended would use up all its retries at once.
        let elapsed = asleep_since.elapsed().min(due.unwrap_or(Duration::MAX));
        if machine.tick(elapsed, cx) == Outcome::Faulted {
            return;
        }
        if let Ok(received) = woken {
            let Some(event) = received else { return };
            if machine.send(event, cx) == Outcome::Faulted {
                return;
            }
        }
    }
}
