//! The mediator's searches as a service. The decisions are made in the tick, from what it prepares.

use std::sync::Arc;

use dramaturg_mediation::{Story, StoryError};
use dramaturg_service::{Identity, Job, Offering, Shelf, Site, Threads};
use dramaturg_wire::v1::mediator_service_server::{
    MediatorService, MediatorServiceServer, SERVICE_NAME,
};
use dramaturg_wire::v1::value::Kind;
use dramaturg_wire::{DESCRIPTORS, MAX_MESSAGE_BYTES, v1};
use tonic::service::Routes;
use tonic::{Request, Response, Status};
use tracing::Span;

/// The stories that are kept ready, by their briefs.
const STORIES: usize = 8;

struct Mediator(Job<v1::ReplanRequest, v1::ReplanResponse>);

pub fn offering(threads: Threads) -> Offering {
    let shelf = Arc::new(Shelf::new(STORIES));
    let description = "A plan for where a story stands";
    let job =
        Job::new("mediator", description, "story, case", move |request: v1::ReplanRequest| {
            let (threads, shelf) = (threads.clone(), shelf.clone());
            async move {
                let texts: Vec<_> = request.args.into_iter().map(|value| value.kind).collect();
                let Ok([Some(Kind::Text(brief)), Some(Kind::Text(case))]) =
                    <[_; 2]>::try_from(texts)
                else {
                    return Err(Status::invalid_argument("only a story asks the mediator"));
                };
                let story = shelf.get(&brief, || read(threads.clone(), brief.clone())).await?;
                // The planner is a library here: a call to its service would cost a round trip,
                // and the reading of the domain, for each search.
                let call = Span::current();
                let plan = threads.run(move |abandoned| {
                    let _span = tracing::info_span!(parent: &call, "plan");
                    story.replan_text(&case, &|| abandoned.is_so())
                });
                let plan = plan.await?.map_err(refusal)?;
                Ok(v1::ReplanResponse { value: Some(v1::Value { kind: Some(Kind::Text(plan)) }) })
            }
        });
    let (identity, jobs) =
        (Identity::new("mediator", "Prepares responses to visitors' acts"), vec![job.encoded()]);
    let server =
        MediatorServiceServer::new(Mediator(job)).max_decoding_message_size(MAX_MESSAGE_BYTES);
    Offering { identity, jobs, site: Site::new(Routes::new(server), SERVICE_NAME, DESCRIPTORS) }
}

fn refusal(why: StoryError) -> Status {
    Status::invalid_argument(why.to_string())
}

async fn read(threads: Threads, brief: String) -> Result<Story, Status> {
    let brief = serde_json::from_str(&brief).map_err(|_| refusal(StoryError::Foreign))?;
    threads.run(|_| Story::new(brief)).await?.map_err(refusal)
}

#[tonic::async_trait]
impl MediatorService for Mediator {
    async fn replan(
        &self,
        request: Request<v1::ReplanRequest>,
    ) -> Result<Response<v1::ReplanResponse>, Status> {
        self.0.grpc(request).await
    }
}
