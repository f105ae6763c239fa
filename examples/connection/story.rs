//! Puts the server and the client together, and has the client write before it is even connected.

use std::error::Error;
use std::net::{Ipv4Addr, SocketAddr};

use statemachine::driving::{Run, Tokio};
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::mpsc::unbounded_channel;

use super::client::{Client, ClientEvent, ClientState, Network};
use super::server::Server;
use super::socket::Dialling;

pub const MESSAGES: [&str; 4] = ["north", "east", "south", "west"];

struct Tcp<Log> {
    server: SocketAddr,
    log: Log,
}

impl<Log: FnMut(&str)> Network for Tcp<Log> {
    fn dial(&mut self) -> Dialling {
        let server = self.server;
        Box::pin(async move {
            let (reader, writer) = TcpStream::connect(server).await?.into_split();
            Ok((Box::new(reader) as _, Box::new(writer) as _))
        })
    }

    fn note(&mut self, text: &str) {
        (self.log)(text);
    }
}

/// Gives what the server has stored by the end.
pub async fn tell(log: impl FnMut(&str)) -> Result<Vec<String>, Box<dyn Error>> {
    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).await?;
    let (sender, events) = unbounded_channel();
    for message in MESSAGES {
        sender.send(ClientEvent::Write(message.into()))?;
    }
    sender.send(ClientEvent::Close)?;

    let network: &mut dyn Network = &mut Tcp { server: listener.local_addr()?, log };
    let (mut client, mut server) = (Client::start(network).await?, Server::default());
    tokio::select! {
        ended = client.run(network, events, Tokio) => { ended?; }
        error = server.run(listener) => return Err(error.into()),
    }
    match client.state() {
        ClientState::Closed => Ok(server.stored),
        state => Err(format!("the client ended in `{state}`").into()),
    }
}
