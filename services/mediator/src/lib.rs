//! The mediator's searches as a service. The decisions are made in the tick, from what it prepares.

use std::sync::{Arc, Mutex, PoisonError};

use dramaturg_mediation::{Story, StoryError};
use dramaturg_service::{Identity, Job, Offering, Site, Threads};
use dramaturg_wire::v1::mediator_service_server::{
    MediatorService, MediatorServiceServer, SERVICE_NAME,
};
use dramaturg_wire::v1::value::Kind;
use dramaturg_wire::{DESCRIPTORS, MAX_MESSAGE_BYTES, v1};
use tonic::service::Routes;
use tonic::{Request, Response, Status};

/// The stories that are kept ready, the latest last, each with its brief.
const STORIES: usize = 8;
type Shelf = Mutex<Vec<(String, Arc<Story>)>>;

struct Mediator(Job<v1::ReplanRequest, v1::ReplanResponse>);

pub fn offering(threads: Threads) -> Offering {
    let shelf = Arc::new(Shelf::default());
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
                let plan = threads.run(move |abandoned| {
                    story(&shelf, brief)?.replan_text(&case, &|| abandoned.is_so())
                });
                let plan = plan.await?.map_err(|why| Status::invalid_argument(why.to_string()))?;
                Ok(v1::ReplanResponse { value: Some(v1::Value { kind: Some(Kind::Text(plan)) }) })
            }
        });
    let (identity, jobs) =
        (Identity::new("mediator", "Prepares responses to visitors' acts"), vec![job.encoded()]);
    let server =
        MediatorServiceServer::new(Mediator(job)).max_decoding_message_size(MAX_MESSAGE_BYTES);
    Offering { identity, jobs, site: Site::new(Routes::new(server), SERVICE_NAME, DESCRIPTORS) }
}

fn story(shelf: &Shelf, brief: String) -> Result<Arc<Story>, StoryError> {
    let mut shelf = shelf.lock().unwrap_or_else(PoisonError::into_inner);
    if let Some((_, story)) = shelf.iter().find(|(known, _)| *known == brief) {
        return Ok(story.clone());
    }
    let story =
        Arc::new(Story::new(serde_json::from_str(&brief).map_err(|_| StoryError::Foreign)?)?);
    if shelf.len() == STORIES {
        shelf.remove(0);
    }
    shelf.push((brief, story.clone()));
    Ok(story)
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
