//! The client's protocol. Nothing here is `async`: what has to wait comes back as an event.
//!
//! The server greets with `welcome` or `busy`. The client sends one numbered line at a time, and sends
//! it again, on a new connection if need be, until the server answers `ack` and the number.

use std::time::Duration;

use statemachine::state_machine;
use tokio::sync::mpsc::UnboundedSender;

const FIRST_BACK_OFF: Duration = Duration::from_millis(50);
const MOST_FAILURES: u32 = 6;
const MOST_SENDS: u32 = 4;

/// What the client needs from the program around it.
pub trait Network {
    /// Drops any earlier connection and begins a new one, which leads to `Connected` or `Lost`.
    fn dial(&mut self);
    fn note(&mut self, text: &str);
}

/// An open connection. It cannot be cloned, and dropping it hangs up.
pub struct Socket(pub UnboundedSender<String>);

impl Socket {
    fn send(&self, line: &str) {
        // This fails only on a broken connection, whose `Lost` is on its way.
        _ = self.0.send(format!("{line}\n"));
    }
}

state_machine! {
    pub machine Client(network: dyn Network) {
        events {
            /// One line of text.
            Write(String),
            /// Hangs up once everything before it is confirmed.
            Close,
            Connected(Socket),
            Welcome,
            Busy,
            Ack(u32),
            Lost,
        }
        time Duration;
        queue 8;
        fault(fault) { network.note(&fault.to_string()); }

        /// Connections that have failed since the last `Ack`.
        data failures: u32 = 0;
        /// The number of the latest message.
        data number: u32 = 0;
        /// Its text, until the server has confirmed it.
        data unconfirmed: Option<String> = None;

        initial Connecting;
        // Only `Ready` takes these. Anywhere else they wait, and keep their order.
        defer Write | Close;

        state Connecting {
            enter { network.dial(); }
            on Connected(socket) => Greeting { socket };
            on Lost => Failed do network.note("no connection");
            after 1s => Failed do network.note("no connection in time");
        }
        state Greeting {
            data socket: Socket;
            on Welcome => Online { socket: take!(socket) } do network.note("online");
            on Busy | Lost => Failed do network.note("turned away");
            after 1s => Failed do network.note("no greeting in time");
        }
        state Online {
            data socket: Socket;
            initial Ready;
            on Lost => Failed do network.note("connection lost");

            state Ready {
                on Write(text) do { *number += 1; *unconfirmed = Some(text); }
                on Close => Closing { socket: take!(socket) };
                always if unconfirmed.is_some() => Sending;
            }
            state Sending {
                data sends: u32 = 1;
                enter {
                    let line = format!("{number} {}", unconfirmed.as_deref().unwrap_or_default());
                    network.note(&format!("send {sends} of `{line}`"));
                    socket.send(&line);
                }
                on Ack(acked) if acked == *number => Ready do { *unconfirmed = None; *failures = 0; }
                after 200ms if *sends < MOST_SENDS => Sending { sends: *sends + 1 };
                after 200ms => Failed do network.note("no answer");
            }
        }
        state Failed {
            enter { *failures += 1; }
            always if *failures == MOST_FAILURES => GaveUp;
            always => BackingOff { delay: FIRST_BACK_OFF * 2_u32.pow(*failures - 1) };
        }
        state BackingOff {
            data delay: Duration;
            enter { network.note(&format!("backing off for {delay:?}")); }
            after *delay => Connecting;
        }
        state Closing {
            data socket: Socket;
            enter { socket.send("bye"); }
            on Lost => Closed;
            after 1s => Closed;
        }
        final Closed { enter { network.note("closed"); } }
        final GaveUp { enter { network.note("gave up"); } }
    }
}
