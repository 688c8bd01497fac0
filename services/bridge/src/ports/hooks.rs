//! HTTP requests from devices.

use std::convert::Infallible;
use std::io;
use std::net::SocketAddr;

use dramaturg_devices::limits::MAX_MESSAGE_BYTES;
use dramaturg_devices::protocol::http::{Http, Incoming, Refusal};
use dramaturg_devices::protocol::{Heard, Network};
use futures_util::StreamExt;
use futures_util::stream::FuturesUnordered;
use http_body_util::{BodyExt, Limited};
use hyper::body::Incoming as Body;
use hyper::service::service_fn;
use hyper::{Request, Response, StatusCode};
use hyper_util::rt::TokioIo;
use tokio::net::TcpStream;
use tokio::time::timeout;

use super::net::{self, Interface, PATIENCE};
use super::stream::MAX_PEERS;
use super::{Teller, Writes};

/// A request's first line and its headers.
const MAX_HEAD_BYTES: usize = 16 << 10;

pub(super) async fn serve(
    http: &Http,
    (address, network): (SocketAddr, &Network),
    teller: &Teller,
    writes: &mut Writes,
) -> io::Result<()> {
    if let Some(why) = http.exposure() {
        return Err(io::Error::other(why));
    }
    let interface = Interface::of(network)?;
    let listener = net::listen(address, &interface)?;
    teller.online();
    let mut peers = FuturesUnordered::new();
    let mut changed = std::pin::pin!(Interface::changed(network, &interface));
    loop {
        tokio::select! {
            // Those past the limit wait in the system's queue.
            accepted = listener.accept(), if peers.len() < MAX_PEERS => {
                let (stream, peer) = accepted?;
                if network.admits(peer.ip()) {
                    peers.push(converse(http, stream, teller));
                }
            }
            Some(()) = peers.next() => {}
            None = writes.next() => return Ok(()),
            error = &mut changed => return Err(error),
        }
    }
}

/// One request, within a time, so that nobody can keep a place by being slow.
async fn converse(http: &Http, stream: TcpStream, teller: &Teller) {
    let service = service_fn(|request| async move {
        let (mut heard, (status, text)) = match read(http, request).await {
            Ok(heard) => (heard, (202, "accepted")),
            Err(refusal) => (vec![Heard::Garbage(refusal.1)], refusal),
        };
        teller.heard(&mut heard).await;
        let mut response = Response::new(format!("{text}\n"));
        *response.status_mut() = StatusCode::from_u16(status).unwrap_or(StatusCode::BAD_REQUEST);
        Ok::<_, Infallible>(response)
    });
    let mut builder = hyper::server::conn::http1::Builder::new();
    builder.keep_alive(false).half_close(true).max_buf_size(MAX_HEAD_BYTES);
    let served = timeout(PATIENCE, builder.serve_connection(TokioIo::new(stream), service)).await;
    if served.is_ok_and(|served| served.is_err_and(|error| error.is_parse())) {
        teller.heard(&mut vec![Heard::Garbage("it is not HTTP, or its head is too long")]).await;
    }
}

async fn read(http: &Http, request: Request<Body>) -> Result<Vec<Heard>, Refusal> {
    let (head, body) = request.into_parts();
    let body = Limited::new(body, MAX_MESSAGE_BYTES).collect().await;
    let body = body.map_err(|_| (413, "the body is too long, or was cut short"))?.to_bytes();
    let header = |name: &str| head.headers.get(name).map(|value| value.as_bytes());
    http.receive(Incoming {
        method: head.method.as_str(),
        path: head.uri.path(),
        query: head.uri.query().unwrap_or_default(),
        authorization: header("authorization"),
        // A browser says `none` of an address that was typed into it.
        is_from_page: header("origin").is_some()
            || header("sec-fetch-site").is_some_and(|it| it != b"none"),
        body: &body,
    })
}
