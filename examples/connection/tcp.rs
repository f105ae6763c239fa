//! The client's network: a task for each connection, which turns what it reads into events.

use std::error::Error;
use std::net::SocketAddr;

use tokio::io::{AsyncBufReadExt, AsyncWriteExt, BufReader};
use tokio::net::TcpStream;
use tokio::sync::mpsc::{UnboundedSender, unbounded_channel};
use tokio::task::JoinSet;

use super::client::{ClientEvent, Network, Socket};

pub struct Tcp<Log> {
    server: SocketAddr,
    events: UnboundedSender<ClientEvent>,
    log: Log,
    connection: JoinSet<()>,
}

impl<Log> Tcp<Log> {
    pub fn new(server: SocketAddr, events: UnboundedSender<ClientEvent>, log: Log) -> Self {
        Self { server, events, log, connection: JoinSet::new() }
    }
}

impl<Log: FnMut(&str)> Network for Tcp<Log> {
    fn dial(&mut self) {
        // Dropping the old set aborts its task, whose events would pass for those of the new one.
        self.connection = JoinSet::new();
        let (server, events) = (self.server, self.events.clone());
        self.connection.spawn(async move {
            if converse(server, &events).await.is_err() {
                _ = events.send(ClientEvent::Lost);
            }
        });
    }

    fn note(&mut self, text: &str) {
        (self.log)(text);
    }
}

/// Ends well only when the client drops its `Socket`.
async fn converse(
    server: SocketAddr,
    events: &UnboundedSender<ClientEvent>,
) -> Result<(), Box<dyn Error>> {
    let (reader, mut writer) = TcpStream::connect(server).await?.into_split();
    let mut incoming = BufReader::new(reader).lines();
    let (sender, mut outgoing) = unbounded_channel();
    events.send(ClientEvent::Connected(Socket(sender)))?;
    loop {
        tokio::select! {
            line = outgoing.recv() => match line {
                Some(line) => writer.write_all(line.as_bytes()).await?,
                None => return Ok(()),
            },
            line = incoming.next_line() => {
                let line = line?.ok_or("the server has hung up")?;
                events.send(event_of(&line).ok_or("not this protocol")?)?;
            }
        }
    }
}

fn event_of(line: &str) -> Option<ClientEvent> {
    match line {
        "welcome" => Some(ClientEvent::Welcome),
        "busy" => Some(ClientEvent::Busy),
        _ => line.strip_prefix("ack ")?.parse().ok().map(ClientEvent::Ack),
    }
}
