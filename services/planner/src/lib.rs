//! The narrative planner as a service: plots and repairs, on the bus and over gRPC.
//!
//! A request holds all that its answer depends on, so replicas come and go freely.

mod answer;
mod message;

use std::time::{Duration, Instant};

use dramaturg_service::{Identity, Job, Offering, Site, Threads};
use dramaturg_wire::v1::planner_service_server::{
    PlannerService, PlannerServiceServer, SERVICE_NAME,
};
use dramaturg_wire::{DESCRIPTORS, v1};
use tonic::service::Routes;
use tonic::{Request, Response, Status};

use crate::answer::Call;
pub use crate::message::message;

/// The largest request over gRPC. The competitions' problems reach a few megabytes.
const MAX_REQUEST_BYTES: usize = 16 << 20;

/// A search for variants may take all of its time. Their links and orderings get this much more.
pub const GRACE: Duration = Duration::from_millis(500);

/// The most that one call can have.
#[derive(Clone, Copy, Debug)]
pub struct Limits {
    pub time: Duration,
    pub memory: usize,
}

pub fn offering(threads: &Threads, limits: Limits) -> Offering {
    let planner = Planner {
        plan: job(
            [
                "plan",
                "Plots for an HDDL or PDDL problem",
                "premise (domain, problem, narrative), effort, variants",
            ],
            threads,
            limits,
            answer::plan,
        ),
        repair: job(
            [
                "repair",
                "A plot that goes on from what has happened",
                "premise, effort, plan, history",
            ],
            threads,
            limits,
            answer::repair,
        ),
    };
    let (identity, jobs) = (Identity::new("planner", "The narrative planner"), planner.jobs());
    let server = PlannerServiceServer::new(planner).max_decoding_message_size(MAX_REQUEST_BYTES);
    Offering { identity, jobs, site: Site::new(Routes::new(server), SERVICE_NAME, DESCRIPTORS) }
}

fn job<Q: Send + 'static, A: Send + 'static>(
    [name, description, parameters]: [&str; 3],
    threads: &Threads,
    limits: Limits,
    answer: fn(Q, &Call<'_>) -> Result<A, Status>,
) -> Job<Q, A> {
    let threads = threads.clone();
    Job::new(name, description, parameters, move |request| {
        let (threads, taken) = (threads.clone(), Instant::now());
        async move {
            threads
                .run(move |abandoned| answer(request, &Call { limits, taken, abandoned }))
                .await?
        }
    })
}

struct Planner {
    plan: Job<v1::PlanRequest, v1::PlanResponse>,
    repair: Job<v1::RepairRequest, v1::RepairResponse>,
}

impl Planner {
    fn jobs(&self) -> Vec<Job> {
        vec![self.plan.encoded(), self.repair.encoded()]
    }
}

#[tonic::async_trait]
impl PlannerService for Planner {
    async fn plan(
        &self,
        request: Request<v1::PlanRequest>,
    ) -> Result<Response<v1::PlanResponse>, Status> {
        self.plan.grpc(request).await
    }

    async fn repair(
        &self,
        request: Request<v1::RepairRequest>,
    ) -> Result<Response<v1::RepairResponse>, Status> {
        self.repair.grpc(request).await
    }

    async fn describe(
        &self,
        _: Request<v1::PlannerServiceDescribeRequest>,
    ) -> Result<Response<v1::PlannerServiceDescribeResponse>, Status> {
        let described = |job: Job| {
            let (requests, outstanding) = job.load();
            let [name, description, parameters] =
                [job.name(), job.description(), job.parameters()].map(Into::into);
            v1::ServiceDescription { name, description, parameters, requests, outstanding }
        };
        let services = self.jobs().into_iter().map(described).collect();
        Ok(Response::new(v1::PlannerServiceDescribeResponse { services }))
    }
}
