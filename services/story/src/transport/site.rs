//! What the show serves at its address.

use std::time::Duration;

use axum::Router;
use dramaturg_service::{Listener, Site};
use dramaturg_wire::DESCRIPTORS;
use dramaturg_wire::v1::story_service_server::SERVICE_NAME;
use tokio::sync::watch;
use tokio::time::{sleep, timeout};

use super::{grpc, websocket};
use crate::Handle;

/// The show is healthy for as long as the conductor answers within this.
const UNRESPONSIVE: Duration = Duration::from_secs(5);
const PROBE_EVERY: Duration = Duration::from_secs(1);

pub(crate) async fn serve(
    listener: Listener,
    handle: Handle,
    pages: Router,
    ended: impl Future<Output = ()>,
) {
    let (health, healthy) = watch::channel(true);
    let pages = pages.merge(websocket::routes((handle.clone(), listener.closing())));
    let grpc = grpc::routes(handle.clone());
    let site = Site { grpc, name: SERVICE_NAME, descriptors: DESCRIPTORS, pages, healthy };
    tokio::select! { () = listener.serve(site, ended) => {}, () = probe(handle, health) => {} }
}

async fn probe(handle: Handle, health: watch::Sender<bool>) {
    loop {
        let answers = matches!(timeout(UNRESPONSIVE, handle.leads()).await, Ok(Some(_)));
        health.send_if_modified(|was| std::mem::replace(was, answers) != answers);
        sleep(PROBE_EVERY).await;
    }
}
