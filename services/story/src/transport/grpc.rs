//! `StoryService`.

use std::time::Duration;

use dramaturg_service::Role;
use dramaturg_service::telemetry::Trace;
use dramaturg_wire::v1::story_service_server::{StoryService, StoryServiceServer};
use dramaturg_wire::{MAX_MESSAGE_BYTES, SharedFrame, v1};
use futures_util::stream::BoxStream;
use futures_util::{StreamExt, TryStreamExt};
use tonic::service::Routes;
use tonic::{Request, Response, Status, Streaming};

use crate::{Handle, link, provider};

pub(super) fn routes(handle: Handle) -> Routes {
    Routes::new(StoryServiceServer::new(handle).max_decoding_message_size(MAX_MESSAGE_BYTES))
}

type Answer<T> = Result<Response<T>, Status>;

fn role<T>(request: &Request<T>) -> Role {
    request.extensions().get().copied().unwrap_or(Role::Viewer)
}

#[tonic::async_trait]
impl StoryService for Handle {
    type ConnectStream = BoxStream<'static, Result<v1::ConnectResponse, Status>>;
    type WatchPosesStream = BoxStream<'static, Result<SharedFrame, Status>>;
    type ProvideStream = BoxStream<'static, Result<v1::ProvideResponse, Status>>;

    async fn connect(
        &self,
        requests: Request<Streaming<v1::ConnectRequest>>,
    ) -> Answer<Self::ConnectStream> {
        let role = role(&requests);
        let heard = requests.into_inner().map_err(|status| status.message().to_owned());
        // HTTP/2's own pings find out a peer that has died.
        let responses = link::open(self, heard.map(Into::into), Duration::MAX, role);
        Ok(Response::new(responses.map(Ok).boxed()))
    }

    async fn watch_poses(
        &self,
        request: Request<v1::WatchPosesRequest>,
    ) -> Answer<Self::WatchPosesStream> {
        Ok(Response::new(self.poses().watch(&request.get_ref().group)?.map(Ok).boxed()))
    }

    async fn provide(
        &self,
        requests: Request<Streaming<v1::ProvideRequest>>,
    ) -> Answer<Self::ProvideStream> {
        role(&requests).require(Role::Author, "provide a service")?;
        Ok(Response::new(
            provider::provide(self.bus(), requests.into_inner()).await?.map(Ok).boxed(),
        ))
    }

    async fn send(&self, request: Request<v1::SendRequest>) -> Answer<v1::SendResponse> {
        let parent = Trace::from_metadata(request.metadata());
        let role = role(&request);
        Handle::send(self, request.into_inner(), parent, role).await.map(Response::new)
    }

    async fn control(&self, request: Request<v1::ControlRequest>) -> Answer<v1::ControlResponse> {
        if request.get_ref().action != i32::from(v1::Action::Unspecified) {
            role(&request).require(Role::Author, "start, stop or pause the show")?;
        }
        Handle::control(self, request.into_inner()).await.map(Response::new)
    }

    async fn read_state(
        &self,
        request: Request<v1::ReadStateRequest>,
    ) -> Answer<v1::ReadStateResponse> {
        Handle::read_state(self, request.into_inner()).await.map(Response::new)
    }
}
