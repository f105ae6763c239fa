//! A client that gets its messages through to a bad server, driven by tokio. Start reading at `client.rs`.
//!
//! Starts the server on 127.0.0.1, and prints what the client goes through.

mod client;
mod server;
mod socket;
mod story;

use std::error::Error;
use std::io::{self, Write};
use std::time::Instant;

#[tokio::main(flavor = "current_thread")]
async fn main() -> Result<(), Box<dyn Error>> {
    let start = Instant::now();
    // A reader that has seen enough, such as `head`, is no reason to stop.
    let print =
        |note: &str| _ = writeln!(io::stdout(), "{:4} ms  {note}", start.elapsed().as_millis());
    let stored = story::tell(print).await?;
    print(&format!("the server has {stored:?}"));
    Ok(())
}
