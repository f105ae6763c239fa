//! Serves the page to a browser on this computer that has the token.

use std::convert::Infallible;
use std::net::{Ipv4Addr, TcpListener};
use std::sync::{Arc, Weak};
use std::time::Duration;
use std::{io, thread};

use http_body_util::{BodyExt, Full, Limited};
use hyper::body::{Bytes, Incoming};
use hyper::header::{self, HeaderValue};
use hyper::server::conn::http1;
use hyper::{Method, Request, Response, StatusCode};
use hyper_util::rt::{TokioIo, TokioTimer};
use tokio::sync::{Semaphore, oneshot};

use crate::store::Store;
use crate::{page, protocol};

const LONGEST_REQUEST: usize = 64 * 1024;
const MOST_CONNECTIONS: usize = 64;
const PATIENCE: Duration = Duration::from_secs(10);

pub struct Running {
    pub url: String,
    _stop: oneshot::Sender<()>,
}

struct Site {
    port: u16,
    /// `/token/`.
    path: String,
    store: Weak<Store>,
}

pub fn start(port: u16, store: Weak<Store>) -> io::Result<Running> {
    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port)).map_err(|error| {
        let advice = "choose another, or leave `port` out to get any that is free";
        io::Error::new(
            error.kind(),
            format!("the inspector cannot listen on port {port}: {error}; {advice}"),
        )
    })?;
    listener.set_nonblocking(true)?;
    let mut token = [0; 16];
    getrandom::fill(&mut token).map_err(|error| {
        io::Error::other(format!("the inspector gets no random token: {error}"))
    })?;
    let site = Site {
        port: listener.local_addr()?.port(),
        path: format!("/{:032x}/", u128::from_le_bytes(token)),
        store,
    };
    let url = format!("http://127.0.0.1:{}{}", site.port, site.path);

    let (stop, stopped) = oneshot::channel();
    let (report, reported) = std::sync::mpsc::channel();
    // The runtime is made on its own thread, as the caller may be inside another.
    thread::Builder::new().name("statemachine inspector".into()).spawn(move || {
        let served = tokio::runtime::Builder::new_current_thread()
            .enable_all()
            .max_blocking_threads(2)
            .build()
            .and_then(|runtime| {
                runtime.block_on(async {
                    tokio::spawn(accept(
                        tokio::net::TcpListener::from_std(listener)?,
                        Arc::new(site),
                    ));
                    _ = report.send(Ok(()));
                    _ = stopped.await;
                    Ok(())
                })
            });
        _ = report.send(served);
    })?;
    reported.recv().map_err(io::Error::other)??;
    Ok(Running { url, _stop: stop })
}

async fn accept(listener: tokio::net::TcpListener, site: Arc<Site>) {
    let places = Arc::new(Semaphore::new(MOST_CONNECTIONS));
    while let Ok(place) = Arc::clone(&places).acquire_owned().await {
        let Ok((stream, _)) = listener.accept().await else {
            // The process is out of files, for now.
            tokio::time::sleep(Duration::from_millis(100)).await;
            continue;
        };
        let site = Arc::clone(&site);
        tokio::spawn(async move {
            let service = hyper::service::service_fn(|request| async {
                Ok::<_, Infallible>(respond(site.answer(request).await))
            });
            let mut http = http1::Builder::new();
            _ = http
                .timer(TokioTimer::new())
                .header_read_timeout(PATIENCE)
                .serve_connection(TokioIo::new(stream), service)
                .await;
            drop(place);
        });
    }
}

/// A type of content with the content, or a refusal with its cause.
type Answer = Result<(&'static str, String), (StatusCode, String)>;

impl Site {
    /// A page from elsewhere can reach loopback too, under a name of its own that leads there.
    fn is_own_host(&self, host: &[u8]) -> bool {
        ["127.0.0.1", "localhost"]
            .iter()
            .any(|name| host == format!("{name}:{}", self.port).as_bytes())
    }

    /// It takes as long wherever the first difference is.
    fn has_token(&self, path: &str) -> bool {
        let own = self.path.bytes().zip(path.bytes());
        path.len() == self.path.len()
            && own.fold(0, |difference, (own, given)| difference | (own ^ given)) == 0
    }

    async fn answer(&self, request: Request<Incoming>) -> Answer {
        let refusal = |status, cause: &str| (status, cause.to_owned());
        let [host, origin] = [header::HOST, header::ORIGIN]
            .map(|name| request.headers().get(name).map(HeaderValue::as_bytes));
        if !host.is_some_and(|host| self.is_own_host(host)) {
            return Err(refusal(
                StatusCode::FORBIDDEN,
                "the inspector answers only as 127.0.0.1 or localhost, on its own port",
            ));
        } else if origin.is_some_and(|origin| origin.strip_prefix(b"http://") != host) {
            return Err(refusal(StatusCode::FORBIDDEN, "the inspector answers only its own page"));
        } else if !self.has_token(request.uri().path()) {
            return Err(refusal(
                StatusCode::FORBIDDEN,
                "open the whole URL that the program has printed; each run has a new one",
            ));
        } else if request.method() == Method::GET {
            return Ok(("text/html; charset=utf-8", page::live()));
        }
        let body = tokio::time::timeout(
            PATIENCE,
            Limited::new(request.into_body(), LONGEST_REQUEST).collect(),
        )
        .await;
        let Ok(Ok(body)) = body else {
            return Err(refusal(
                StatusCode::PAYLOAD_TOO_LARGE,
                "a request has to come whole, within 64 KiB and 10 s",
            ));
        };
        let ask = serde_json::from_slice(&body.to_bytes()).map_err(|error| {
            (StatusCode::BAD_REQUEST, format!("the request is damaged: {error}"))
        })?;
        let store = self
            .store
            .upgrade()
            .ok_or_else(|| refusal(StatusCode::GONE, "the inspector has ended"))?;
        match tokio::task::spawn_blocking(move || protocol::answer(&store, ask)).await {
            Ok(Ok(reply)) => Ok(("application/json", reply)),
            Ok(Err(cause)) => Err((StatusCode::BAD_REQUEST, cause)),
            Err(panic) => Err((StatusCode::INTERNAL_SERVER_ERROR, panic.to_string())),
        }
    }
}

fn respond(answer: Answer) -> Response<Full<Bytes>> {
    let (status, (kind, content)) = match answer {
        Ok(content) => (StatusCode::OK, content),
        Err((status, cause)) => (status, ("text/plain; charset=utf-8", cause)),
    };
    let mut response = Response::new(Full::from(content));
    *response.status_mut() = status;
    let headers = [
        (header::CONTENT_TYPE, kind),
        (header::CACHE_CONTROL, "no-store"),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
        (header::X_FRAME_OPTIONS, "DENY"),
        (header::REFERRER_POLICY, "same-origin"),
    ];
    response
        .headers_mut()
        .extend(headers.map(|(name, value)| (name, HeaderValue::from_static(value))));
    response
}
