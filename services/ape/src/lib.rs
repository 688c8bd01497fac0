//! An auxiliary physics engine (APE) as a service: trajectories, lines of sight and paths, on the
//! bus and over gRPC.
//!
//! It holds only what it can fetch or build again, so replicas come and go freely.

mod library;

use std::cell::RefCell;
use std::sync::Arc;

use dramaturg_ape::{Answer, Pathfinder, Question, Scenery, Service, Unanswerable};
use dramaturg_bus::Bus;
use dramaturg_service::{Identity, Job, Offering, Site, Threads};
use dramaturg_wire::v1::ape_service_server::{ApeService, ApeServiceServer, SERVICE_NAME};
use dramaturg_wire::{DESCRIPTORS, MAX_MESSAGE_BYTES, Malformed, v1};
use tonic::service::Routes;
use tonic::{Request, Response, Status};

use crate::library::Library;

/// A replica that provides these services. `scenery` is for questions that name no scene.
pub fn offering(bus: &Bus, threads: Threads, provides: &[Service], scenery: Scenery) -> Offering {
    let library = Arc::new(Library::new(bus.clone(), threads, scenery));
    let [trajectory, los, path] = Service::ALL.map(|it| provides.contains(&it).then_some(it));
    let ape = Ape {
        trajectory: trajectory.map(|service| job(service, &library)),
        los: los.map(|service| job(service, &library)),
        path: path.map(|service| job(service, &library)),
    };
    let (identity, jobs) = (Identity::new("ape", "An auxiliary physics engine"), ape.jobs());
    let grpc = Routes::new(ApeServiceServer::new(ape).max_decoding_message_size(MAX_MESSAGE_BYTES));
    Offering { identity, jobs, site: Site::new(grpc, SERVICE_NAME, DESCRIPTORS) }
}

fn job<Q, A>(service: Service, library: &Arc<Library>) -> Job<Q, A>
where
    Q: TryInto<Question, Error = Malformed>,
    A: From<Answer> + 'static,
{
    let (description, parameters) = match service {
        Service::Trajectory => (
            "What rays and ballistic arcs hit",
            "space, shots (from, to or arc (velocity, gravity, drag, seconds), radius, hits), ignore",
        ),
        Service::Los => ("Who can see whom", "space, lookers, targets, fov, range, ignore"),
        Service::Path => (
            "The way from here to there",
            "space, trips (from, to), walker (radius, height, climb, slope) or flier (radius, min, max)",
        ),
    };
    let library = library.clone();
    Job::new(service.name(), description, parameters, move |request: Q| {
        let (library, question) = (library.clone(), request.try_into());
        async move {
            let question = question.map_err(|why| Status::invalid_argument(why.to_string()))?;
            answer(&library, question).await.map(A::from)
        }
    })
}

fn refusal(why: Unanswerable) -> Status {
    Status::invalid_argument(why.to_string())
}

async fn answer(library: &Arc<Library>, question: Question) -> Result<Answer, Status> {
    thread_local!(static PATHFINDER: RefCell<Pathfinder> = RefCell::default());
    question.query.check().map_err(refusal)?;
    let setting = library.setting(&question.scene).await?;
    let mesh = match question.query.walker() {
        Some(walker) => Some(library.mesh(&question.scene, &setting, walker).await?),
        None => None,
    };
    let answering = library.threads.run(move |abandoned| {
        PATHFINDER.with_borrow_mut(|pathfinder| {
            setting.answer(&question, mesh.as_deref(), pathfinder, || abandoned.is_so())
        })
    });
    answering.await?.map_err(refusal)
}

struct Ape {
    trajectory: Option<Job<v1::TrajectoryRequest, v1::TrajectoryResponse>>,
    los: Option<Job<v1::LosRequest, v1::LosResponse>>,
    path: Option<Job<v1::PathRequest, v1::PathResponse>>,
}

impl Ape {
    fn jobs(&self) -> Vec<Job> {
        let (trajectory, los) =
            (self.trajectory.iter().map(Job::encoded), self.los.iter().map(Job::encoded));
        trajectory.chain(los).chain(self.path.iter().map(Job::encoded)).collect()
    }
}

type Reply<T> = Result<Response<T>, Status>;

async fn call<Q, A>(job: &Option<Job<Q, A>>, request: Request<Q>) -> Reply<A> {
    let unprovided = || Status::unimplemented("this replica does not provide that service");
    job.as_ref().ok_or_else(unprovided)?.grpc(request).await
}

#[tonic::async_trait]
impl ApeService for Ape {
    async fn trajectory(
        &self,
        request: Request<v1::TrajectoryRequest>,
    ) -> Reply<v1::TrajectoryResponse> {
        call(&self.trajectory, request).await
    }

    async fn los(&self, request: Request<v1::LosRequest>) -> Reply<v1::LosResponse> {
        call(&self.los, request).await
    }

    async fn path(&self, request: Request<v1::PathRequest>) -> Reply<v1::PathResponse> {
        call(&self.path, request).await
    }

    async fn describe(&self, _: Request<v1::DescribeRequest>) -> Reply<v1::DescribeResponse> {
        let described = |job: Job| {
            let (requests, outstanding) = job.load();
            let [name, description, parameters] =
                [job.name(), job.description(), job.parameters()].map(Into::into);
            v1::ServiceDescription { name, description, parameters, requests, outstanding }
        };
        let services = self.jobs().into_iter().map(described).collect();
        Ok(Response::new(v1::DescribeResponse { services }))
    }
}
