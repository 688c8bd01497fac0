//! One address for gRPC over HTTP/2 and WebSockets over HTTP/1.1.

use std::pin::pin;
use std::sync::Arc;
use std::time::Duration;

use axum::http::StatusCode;
use axum::routing::get;
use axum::{Router, middleware};
use dramaturg_delivery::MAX_LINKS;
use hyper_util::rt::{TokioExecutor, TokioIo, TokioTimer};
use hyper_util::server::conn::auto::Builder;
use hyper_util::service::TowerToHyperService;
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::watch;
use tokio::time::{sleep, timeout};

use super::{Access, access, grpc, websocket};
use crate::Handle;

/// Each client may have a socket for its link and one for poses, with as many again to spare.
const MAX_CONNECTIONS: usize = 4 * MAX_LINKS;
const MAX_CALLS_EACH: u32 = 256;

/// How long a peer has to start its request, or to answer a ping.
const PATIENCE: Duration = Duration::from_secs(10);
const PING_EVERY: Duration = Duration::from_secs(5);

/// How long connections have to send what they still hold, once the show has ended.
const DRAIN: Duration = Duration::from_secs(1);

/// After a failure to accept, as when there are no file descriptors left.
const PAUSE: Duration = Duration::from_millis(100);

/// Serves until `ended`, and then lets its connections finish.
pub(crate) async fn serve(
    listener: TcpListener,
    handle: Handle,
    access: Access,
    ended: impl Future<Output = ()>,
) {
    // Each connection holds a receiver, which both tells it to close and counts it.
    let closing = watch::Sender::new(false);
    let (health, probing) = grpc::health(handle.clone());
    let greeting = format!("Dramaturg is running {}.\n", handle.welcome().show);
    let routes = grpc::routes(&handle)
        .merge(websocket::routes((handle, closing.subscribe())))
        .route("/", get(async || greeting))
        .fallback(StatusCode::NOT_FOUND)
        .layer(middleware::from_fn_with_state(Arc::new(access), access::guard))
        .merge(health);
    let accepting = async {
        let idle = closing.receiver_count();
        loop {
            match listener.accept().await {
                Ok(_) if closing.receiver_count() - idle >= MAX_CONNECTIONS => {}
                Ok((stream, _)) => {
                    _ = tokio::spawn(connection(stream, routes.clone(), closing.subscribe()))
                }
                Err(_) => sleep(PAUSE).await,
            }
        }
    };
    tokio::select! { () = accepting => {}, () = probing => {}, () = ended => {} }
    drop((listener, routes));
    closing.send_replace(true);
    let _ = timeout(DRAIN, closing.closed()).await;
}

async fn connection(stream: TcpStream, routes: Router, mut closing: watch::Receiver<bool>) {
    if stream.set_nodelay(true).is_err() || timeout(PATIENCE, stream.peek(&mut [0])).await.is_err()
    {
        return;
    }
    let mut builder = Builder::new(TokioExecutor::new());
    builder.http1().timer(TokioTimer::new()).header_read_timeout(PATIENCE);
    builder
        .http2()
        .timer(TokioTimer::new())
        .max_concurrent_streams(MAX_CALLS_EACH)
        .keep_alive_interval(PING_EVERY)
        .keep_alive_timeout(PATIENCE);
    let service = TowerToHyperService::new(routes);
    let mut served = pin!(builder.serve_connection_with_upgrades(TokioIo::new(stream), service));
    tokio::select! {
        _ = served.as_mut() => return,
        _ = closing.changed() => served.as_mut().graceful_shutdown(),
    }
    // A connection that fails is its peer's business.
    let _ = served.await;
}
