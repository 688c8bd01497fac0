//! `StoryService`, with the standard health and reflection services.

use std::time::Duration;

use axum::Router;
use dramaturg_wire::v1::story_service_server::{SERVICE_NAME, StoryService, StoryServiceServer};
use dramaturg_wire::{DESCRIPTORS, MAX_MESSAGE_BYTES, SharedFrame, v1};
use futures_util::stream::BoxStream;
use futures_util::{StreamExt, TryStreamExt};
use tokio::time::{sleep, timeout};
use tonic::service::Routes;
use tonic::{Request, Response, Status, Streaming};
use tonic_health::ServingStatus;
use tonic_health::server::HealthReporter;

use crate::{Handle, link};

/// The show is healthy for as long as the conductor answers within this.
const UNRESPONSIVE: Duration = Duration::from_secs(5);
const PROBE_EVERY: Duration = Duration::from_secs(1);

pub(super) fn routes(handle: &Handle) -> Router {
    let reflection = || {
        tonic_reflection::server::Builder::configure()
            .register_encoded_file_descriptor_set(DESCRIPTORS)
            .register_encoded_file_descriptor_set(tonic_health::pb::FILE_DESCRIPTOR_SET)
    };
    Routes::new(
        StoryServiceServer::new(handle.clone()).max_decoding_message_size(MAX_MESSAGE_BYTES),
    )
    .add_service(reflection().build_v1().expect("the descriptors were built with the code"))
    .add_service(reflection().build_v1alpha().expect("as above"))
    .into_axum_router()
}

/// The health service's route, and the work of keeping it true, which never ends.
pub(super) fn health(handle: Handle) -> (Router, impl Future<Output = ()>) {
    let (reporter, service) = tonic_health::server::health_reporter();
    (
        Router::new().route_service("/grpc.health.v1.Health/{method}", service),
        probe(handle, reporter),
    )
}

async fn probe(handle: Handle, reporter: HealthReporter) {
    let mut told = None;
    loop {
        let status = match timeout(UNRESPONSIVE, handle.status()).await {
            Ok(Ok(_)) => ServingStatus::Serving,
            _ => ServingStatus::NotServing,
        };
        if told.replace(status) != Some(status) {
            reporter.set_service_status("", status).await;
            reporter.set_service_status(SERVICE_NAME, status).await;
        }
        sleep(PROBE_EVERY).await;
    }
}

type Answer<T> = Result<Response<T>, Status>;

#[tonic::async_trait]
impl StoryService for Handle {
    type ConnectStream = BoxStream<'static, Result<v1::ConnectResponse, Status>>;
    type WatchPosesStream = BoxStream<'static, Result<SharedFrame, Status>>;

    async fn connect(
        &self,
        requests: Request<Streaming<v1::ConnectRequest>>,
    ) -> Answer<Self::ConnectStream> {
        let heard = requests.into_inner().map_err(|status| status.message().to_owned());
        // HTTP/2's own pings find out a peer that has died.
        let responses = link::open(self, heard.map(Into::into), Duration::MAX);
        Ok(Response::new(responses.map(Ok).boxed()))
    }

    async fn watch_poses(
        &self,
        _: Request<v1::WatchPosesRequest>,
    ) -> Answer<Self::WatchPosesStream> {
        Ok(Response::new(self.poses().watch().map(Ok).boxed()))
    }

    async fn send(&self, request: Request<v1::SendRequest>) -> Answer<v1::SendResponse> {
        Handle::send(self, request.into_inner()).await.map(Response::new)
    }

    async fn control(&self, request: Request<v1::ControlRequest>) -> Answer<v1::ControlResponse> {
        Handle::control(self, request.into_inner()).await.map(Response::new)
    }

    async fn read_state(
        &self,
        request: Request<v1::ReadStateRequest>,
    ) -> Answer<v1::ReadStateResponse> {
        Handle::read_state(self, request.into_inner()).await.map(Response::new)
    }
}
