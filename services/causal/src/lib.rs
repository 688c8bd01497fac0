//! The causal engine as a service, on the bus and over gRPC.
//!
//! A request holds all that its answer follows from, so replicas come and go freely.

use dramaturg_causality::{SERVICE, Sample};
use dramaturg_service::{Identity, Job, Offering, Site, Threads};
use dramaturg_wire::v1::causal_service_server::{CausalService, CausalServiceServer, SERVICE_NAME};
use dramaturg_wire::v1::{JudgeRequest, JudgeResponse};
use dramaturg_wire::{DESCRIPTORS, MAX_MESSAGE_BYTES};
use tonic::service::Routes;
use tonic::{Request, Response, Status};

pub fn offering(threads: Threads) -> Offering {
    let description = "What follows from some context events, under a show's laws";
    let parameters = "surprise, events, laws, objects, occurrences";
    let job =
        Job::new(SERVICE, description, parameters, move |request| judge(threads.clone(), request));
    let (identity, jobs) = (Identity::new(SERVICE, "The causal engine"), vec![job.encoded()]);
    let server = CausalServiceServer::new(Causal(job)).max_decoding_message_size(MAX_MESSAGE_BYTES);
    Offering { identity, jobs, site: Site::new(Routes::new(server), SERVICE_NAME, DESCRIPTORS) }
}

fn refusal(why: impl ToString) -> Status {
    Status::invalid_argument(why.to_string())
}

async fn judge(threads: Threads, request: JudgeRequest) -> Result<JudgeResponse, Status> {
    let judging = threads.run(move |_| {
        let sample = Sample::try_from(request).map_err(refusal)?;
        sample.judge().map(JudgeResponse::from).map_err(refusal)
    });
    judging.await?
}

struct Causal(Job<JudgeRequest, JudgeResponse>);

#[tonic::async_trait]
impl CausalService for Causal {
    async fn judge(
        &self,
        request: Request<JudgeRequest>,
    ) -> Result<Response<JudgeResponse>, Status> {
        self.0.grpc(request).await
    }
}
