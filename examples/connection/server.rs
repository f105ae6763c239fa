//! A server that misbehaves by count and not by the clock, so that every run meets the same trouble.

use std::io;

use tokio::io::{AsyncBufReadExt, AsyncWriteExt, BufReader};
use tokio::net::{TcpListener, TcpStream};

/// It turns this many connections away before it takes one.
const BUSY_CONNECTIONS: usize = 2;
/// It overlooks this message twice.
const OVERLOOKED: usize = 2;
/// It stores this message and hangs up without confirming it.
const FATAL: usize = 3;

#[derive(Default)]
pub struct Server {
    /// Each message once, however often it came.
    pub stored: Vec<String>,
    connections: usize,
    times_overlooked: usize,
}

impl Server {
    /// Serves one connection after another, until it cannot accept any.
    pub async fn run(&mut self, listener: TcpListener) -> io::Error {
        loop {
            match listener.accept().await {
                // A connection that breaks is for the client to mend.
                Ok((stream, _)) => _ = self.serve(stream).await,
                Err(error) => return error,
            }
        }
    }

    async fn serve(&mut self, stream: TcpStream) -> io::Result<()> {
        let (reader, mut writer) = stream.into_split();
        self.connections += 1;
        if self.connections <= BUSY_CONNECTIONS {
            return writer.write_all(b"busy\n").await;
        }
        writer.write_all(b"welcome\n").await?;

        let mut lines = BufReader::new(reader).lines();
        while let Some(line) = lines.next_line().await? {
            // `bye`, or any other line that is no message, ends the connection.
            let Some((number, text)) = message_of(&line) else { break };
            if number == OVERLOOKED && self.times_overlooked < 2 {
                self.times_overlooked += 1;
                continue;
            }
            if number > self.stored.len() {
                self.stored.push(text.into());
                if number == FATAL {
                    break;
                }
            }
            writer.write_all(format!("ack {number}\n").as_bytes()).await?;
        }
        Ok(())
    }
}

fn message_of(line: &str) -> Option<(usize, &str)> {
    let (number, text) = line.split_once(' ')?;
    Some((number.parse().ok()?, text))
}
