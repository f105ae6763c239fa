//! The client's protocol.
//!
//! The server greets with `welcome` or `busy`. The client sends one numbered line at a time, and sends
//! it again, on a new connection if need be, until the server answers `ack` and the number.

use std::io;
use std::time::Duration;

use statemachine::state_machine;

use super::socket::{Dialling, Socket};

const FIRST_BACK_OFF: Duration = Duration::from_millis(50);
const MOST_FAILURES: u32 = 6;
const MOST_SENDS: u32 = 4;

/// What the client needs from the program around it.
pub trait Network {
    fn dial(&mut self) -> Dialling;
    fn note(&mut self, text: &str);
}

state_machine! {
    pub async machine Client(network: dyn Network) {
        error io::Error;
        events {
            /// One line of text.
            Write(String),
            /// Hangs up once everything before it is confirmed.
            Close,
        }
        time Duration;
        queue 8;
        fault(fault) { network.note(&fault.to_string()); }

        /// Connections that have failed since the last `ack`.
        data failures: u32 = 0;
        /// The number of the latest message.
        data number: u32 = 0;
        /// Its text, until the server has confirmed it.
        data unconfirmed: Option<String> = None;

        initial Connecting;
        // Only `Ready` takes these. Anywhere else they wait, and keep their order.
        defer Write | Close;
        on error(error) => Failed do network.note(&error.to_string());

        state Connecting {
            awaits Socket::greeted(network.dial());
            answer greeted try let socket = greeted? => Online { socket };
            after 1s => Failed do network.note("no greeting in time");
        }
        state Online {
            data socket: Socket;
            initial Ready;
            enter { network.note("online"); }
            awaits socket.next_ack();
            answer acked do if acked? == *number { (*unconfirmed, *failures) = (None, 0); };

            state Ready {
                on Write(text) do { *number += 1; *unconfirmed = Some(text); }
                on Close => Closed do _ = socket.send("bye").await;
                always if unconfirmed.is_some() => Sending;
            }
            state Sending {
                data sends: u32 = 1;
                enter {
                    let line = format!("{number} {}", unconfirmed.as_deref().unwrap_or_default());
                    network.note(&format!("send {sends} of `{line}`"));
                    socket.send(&line).await?;
                }
                always if unconfirmed.is_none() => Ready;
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
        final Closed { enter { network.note("closed"); } }
        final GaveUp { enter { network.note("gave up"); } }
    }
}
