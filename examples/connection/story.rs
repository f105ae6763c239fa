//! Puts the server and the client together, and has the client write before it is even connected.

use std::error::Error;
use std::net::Ipv4Addr;

use tokio::net::TcpListener;
use tokio::sync::mpsc::unbounded_channel;

use super::client::{Client, ClientEvent, ClientState, Network};
use super::driver::drive;
use super::server::Server;
use super::tcp::Tcp;

pub const MESSAGES: [&str; 4] = ["north", "east", "south", "west"];

/// Gives what the server has stored by the end.
pub async fn tell(log: impl FnMut(&str)) -> Result<Vec<String>, Box<dyn Error>> {
    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).await?;
    let (sender, mut events) = unbounded_channel();
    for message in MESSAGES {
        sender.send(ClientEvent::Write(message.into()))?;
    }
    sender.send(ClientEvent::Close)?;

    let network: &mut dyn Network = &mut Tcp::new(listener.local_addr()?, sender, log);
    let (mut client, mut server) = (Client::start(network), Server::default());
    tokio::select! {
        () = drive(&mut client, network, &mut events) => {}
        error = server.run(listener) => return Err(error.into()),
    }
    match client.state() {
        ClientState::Closed => Ok(server.stored),
        state => Err(format!("the client ended in `{state}`").into()),
    }
}
