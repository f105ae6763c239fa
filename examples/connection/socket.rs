//! A connection that speaks in lines.

use std::io;
use std::pin::Pin;
use std::rc::Rc;

use tokio::io::{AsyncBufReadExt, AsyncRead, AsyncWrite, AsyncWriteExt, BufReader, Lines};
use tokio::sync::Mutex;

type Reader = Box<dyn AsyncRead + Unpin>;
type Writer = Box<dyn AsyncWrite + Unpin>;
pub type Dialling = Pin<Box<dyn Future<Output = io::Result<(Reader, Writer)>>>>;

/// Dropping it hangs up.
pub struct Socket {
    /// Shared with the future that reads from it, since that cannot borrow a state's data.
    lines: Rc<Mutex<Lines<BufReader<Reader>>>>,
    writer: Writer,
}

impl Socket {
    pub async fn greeted(dialling: Dialling) -> io::Result<Self> {
        let (reader, writer) = dialling.await?;
        let mut lines = BufReader::new(reader).lines();
        if lines.next_line().await?.as_deref() != Some("welcome") {
            return Err(io::Error::other("turned away"));
        }
        Ok(Self { lines: Rc::new(Mutex::new(lines)), writer })
    }

    pub async fn send(&mut self, line: &str) -> io::Result<()> {
        self.writer.write_all(format!("{line}\n").as_bytes()).await
    }

    pub fn next_ack(&self) -> impl Future<Output = io::Result<u32>> + use<> {
        let lines = Rc::clone(&self.lines);
        async move {
            let line = lines.lock().await.next_line().await?;
            let line = line.ok_or_else(|| io::Error::other("connection lost"))?;
            let number = line.strip_prefix("ack ").and_then(|number| number.parse().ok());
            number.ok_or_else(|| io::Error::other(format!("expected an `ack`, found `{line}`")))
        }
    }
}
