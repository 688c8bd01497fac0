//! One address for gRPC over HTTP/2 and all else over HTTP/1.1, with health, reflection and metrics.

use std::io;
use std::net::SocketAddr;
use std::pin::pin;
use std::sync::Arc;
use std::time::Duration;

use axum::extract::Request;
use axum::http::StatusCode;
use axum::http::header::CONTENT_TYPE;
use axum::middleware::Next;
use axum::response::Response;
use axum::routing::get;
use axum::{Extension, Router, middleware};
use hyper_util::rt::{TokioExecutor, TokioIo, TokioTimer};
use hyper_util::server::conn::auto::Builder;
use hyper_util::service::TowerToHyperService;
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::watch;
use tokio::time::{sleep, timeout};
use tonic::Status;
use tonic::service::Routes;
use tonic_health::ServingStatus;

use crate::dial::Stream;
use crate::{Access, Certificate, Encrypted, access, metrics};

/// Each of a show's 1,024 clients may have a socket for its link and one for poses, with as many
/// again to spare.
const MAX_CONNECTIONS: usize = 4096;
const MAX_CALLS_EACH: u32 = 256;

/// A reason travels in a header, at up to three bytes for each of these. gRPC's libraries throw
/// away an answer whose headers pass 8 KiB, and its code with it.
const REASON_BYTES: usize = 2048;

/// How long a peer has to start its request, or to answer a ping.
const PATIENCE: Duration = Duration::from_secs(10);
const PING_EVERY: Duration = Duration::from_secs(5);

/// How long connections have to send what they still hold, once the service has ended.
const DRAIN: Duration = Duration::from_secs(1);

/// The first byte of a TLS handshake, which no HTTP request starts with.
const HANDSHAKE: u8 = 0x16;

/// After a failure to accept, as when there are no file descriptors left.
const PAUSE: Duration = Duration::from_millis(100);

#[derive(Debug, thiserror::Error)]
pub enum ListenError {
    #[error("{0} can be reached from other machines, so it needs a token: set DRAMATURG_TOKEN")]
    NeedsToken(SocketAddr),
    #[error("cannot listen on {0}: {1}; --listen chooses another address")]
    Unavailable(SocketAddr, io::Error),
}

/// What a listener serves.
pub struct Site {
    /// One gRPC service, and its full name.
    pub grpc: Routes,
    pub name: &'static str,
    /// An encoded `FileDescriptorSet` that has it, for reflection.
    pub descriptors: &'static [u8],
    pub pages: Router,
    /// What gRPC's health service and `/health` say. They need no token.
    pub healthy: watch::Receiver<bool>,
}

impl Site {
    /// A gRPC service that has no pages, and is healthy for as long as it listens.
    pub fn new(grpc: Routes, name: &'static str, descriptors: &'static [u8]) -> Self {
        Site { grpc, name, descriptors, pages: Router::new(), healthy: watch::channel(true).1 }
    }
}

pub struct Listener {
    socket: TcpListener,
    address: SocketAddr,
    access: Access,
    /// Each connection holds a receiver, which both tells it to close and counts it.
    closing: watch::Sender<bool>,
}

impl Listener {
    pub async fn bind(address: SocketAddr, access: Access) -> Result<Self, ListenError> {
        if !address.ip().is_loopback() && access.token.is_none() {
            return Err(ListenError::NeedsToken(address));
        }
        let unavailable = |error| ListenError::Unavailable(address, error);
        let socket = TcpListener::bind(address).await.map_err(unavailable)?;
        let address = socket.local_addr().map_err(unavailable)?;
        Ok(Listener { socket, address, access, closing: watch::Sender::new(false) })
    }

    pub fn address(&self) -> SocketAddr {
        self.address
    }

    pub fn url(&self) -> String {
        let scheme = if self.access.certificate.is_some() { "https" } else { "http" };
        format!("{scheme}://{}", self.address)
    }

    /// For a connection that has been upgraded. It changes when the listener is closing, and the
    /// listener waits a moment for it to be dropped.
    pub fn closing(&self) -> watch::Receiver<bool> {
        self.closing.subscribe()
    }

    /// Serves until `ended`, and then lets its connections finish.
    pub async fn serve(self, site: Site, ended: impl Future<Output = ()>) {
        let Listener { socket, access, closing, .. } = self;
        let (health, reporting) = health(site.name, site.healthy);
        let certificate = access.certificate.clone();
        let routes = with_reflection(site.grpc, site.name, site.descriptors)
            .into_axum_router()
            .layer(middleware::from_fn(keep_deadline))
            .layer(middleware::map_response(shorten_reason))
            .merge(site.pages)
            .route(
                "/metrics",
                get(async || ([(CONTENT_TYPE, prometheus::TEXT_FORMAT)], metrics::page())),
            )
            .fallback(StatusCode::NOT_FOUND)
            .layer(middleware::from_fn_with_state(Arc::new(access), access::guard))
            .merge(health);
        let tls = certificate.map(|it| (it, routes.clone().layer(Extension(Encrypted))));
        let accepting = async {
            let idle = closing.receiver_count();
            loop {
                match socket.accept().await {
                    Ok(_) if closing.receiver_count() - idle >= MAX_CONNECTIONS => {}
                    Ok((stream, _)) => {
                        tokio::spawn(connection(
                            stream,
                            routes.clone(),
                            tls.clone(),
                            closing.subscribe(),
                        ));
                    }
                    Err(_) => sleep(PAUSE).await,
                }
            }
        };
        tokio::select! { () = accepting => {}, () = reporting => {}, () = ended => {} }
        drop((socket, routes, tls));
        closing.send_replace(true);
        let _ = timeout(DRAIN, closing.closed()).await;
    }
}

fn with_reflection(routes: Routes, name: &str, descriptors: &'static [u8]) -> Routes {
    let reflection = || {
        tonic_reflection::server::Builder::configure()
            .register_encoded_file_descriptor_set(descriptors)
            .register_encoded_file_descriptor_set(tonic_health::pb::FILE_DESCRIPTOR_SET)
            .with_service_name(name)
            .with_service_name("grpc.health.v1.Health")
    };
    routes
        .add_service(reflection().build_v1().expect("the descriptors were built with the code"))
        .add_service(reflection().build_v1alpha().expect("as above"))
}

/// The routes, and the work of keeping them true, which never ends.
fn health(
    name: &'static str,
    mut healthy: watch::Receiver<bool>,
) -> (Router, impl Future<Output = ()>) {
    let (reporter, service) = tonic_health::server::health_reporter();
    let now = healthy.clone();
    let page = async move || match *now.borrow() {
        true => (StatusCode::OK, "ok\n"),
        false => (StatusCode::SERVICE_UNAVAILABLE, "not serving\n"),
    };
    let routes = Router::new().route_service("/grpc.health.v1.Health/{method}", service);
    let reporting = async move {
        loop {
            let is_so = *healthy.borrow_and_update();
            let status = if is_so { ServingStatus::Serving } else { ServingStatus::NotServing };
            reporter.set_service_status("", status).await;
            reporter.set_service_status(name, status).await;
            if healthy.changed().await.is_err() {
                return std::future::pending().await;
            }
        }
    };
    (routes.route("/health", get(page)), reporting)
}

/// Gives up on a gRPC call when its caller said that it would.
async fn keep_deadline(request: Request, next: Next) -> Response {
    let stated =
        request.headers().get("grpc-timeout").and_then(|it| grpc_timeout(it.to_str().ok()?));
    let Some(patience) = stated else { return next.run(request).await };
    let late = |_| Status::deadline_exceeded("the call's deadline passed").into_http();
    timeout(patience, next.run(request)).await.unwrap_or_else(late)
}

/// A reason may quote any amount of a caller's text.
async fn shorten_reason(response: Response) -> Response {
    match Status::from_header_map(response.headers()) {
        Some(status) if status.message().len() > REASON_BYTES => {
            let reason = status.message();
            Status::new(status.code(), &reason[..reason.floor_char_boundary(REASON_BYTES)])
                .into_http()
        }
        _ => response,
    }
}

fn grpc_timeout(text: &str) -> Option<Duration> {
    let (count, unit) = text.split_at_checked(text.len().checked_sub(1)?)?;
    let unit = match unit {
        "H" => Duration::from_secs(3600),
        "M" => Duration::from_secs(60),
        "S" => Duration::from_secs(1),
        "m" => Duration::from_millis(1),
        "u" => Duration::from_micros(1),
        "n" => Duration::from_nanos(1),
        _ => return None,
    };
    Some(unit * count.parse::<u32>().ok()?)
}

async fn connection(
    stream: TcpStream,
    routes: Router,
    tls: Option<(Certificate, Router)>,
    mut closing: watch::Receiver<bool>,
) {
    let opening = async {
        let mut first = [0];
        stream.set_nodelay(true)?;
        stream.peek(&mut first).await?;
        io::Result::<(Box<dyn Stream>, _)>::Ok(match tls.filter(|_| first == [HANDSHAKE]) {
            Some((certificate, routes)) => (Box::new(certificate.0.accept(stream).await?), routes),
            None => (Box::new(stream), routes),
        })
    };
    let Ok(Ok((stream, routes))) = timeout(PATIENCE, opening).await else { return };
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
