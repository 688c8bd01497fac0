//! Envisionment as a service, on the bus and over gRPC.
//!
//! A request holds the whole show, so replicas come and go freely. A running show needs none of
//! them: its instances are found in the tick, where no reply can be late.

use dramaturg_engine::{Bundle, Compiled, Engine, Show};
use dramaturg_qualitative::{Outlook, Situation, Supposition, Transition};
use dramaturg_service::{Identity, Job, Offering, Site, Threads};
use dramaturg_wire::v1::qualitative_service_server::{
    QualitativeService, QualitativeServiceServer, SERVICE_NAME,
};
use dramaturg_wire::{DESCRIPTORS, v1};
use tonic::service::Routes;
use tonic::{Request, Response, Status};

/// The largest request over gRPC, which has room for a show's scenes.
const MAX_REQUEST_BYTES: usize = 64 << 20;

pub fn offering(threads: Threads) -> Offering {
    let description = "The qualitative states that a show's scene can reach";
    let job = Job::new(
        "envision",
        description,
        "files, main, agent, enable, disable, limit",
        move |request| {
            let threads = threads.clone();
            async move { threads.run(move |abandoned| envision(request, &|| abandoned.is_so())).await? }
        },
    );
    let (identity, jobs) =
        (Identity::new("qualitative", "Qualitative physics"), vec![job.encoded()]);
    let server = QualitativeServiceServer::new(Qualitative(job))
        .max_decoding_message_size(MAX_REQUEST_BYTES);
    Offering { identity, jobs, site: Site::new(Routes::new(server), SERVICE_NAME, DESCRIPTORS) }
}

fn envision(
    v1::EnvisionRequest { files, main, agent, enable, disable, limit }: v1::EnvisionRequest,
    is_abandoned: &dyn Fn() -> bool,
) -> Result<v1::EnvisionResponse, Status> {
    let given = |text: String| (!text.is_empty()).then_some(text);
    let bundle = Bundle { main: given(main).unwrap_or("show.xml".into()), files };
    let Compiled { show, report } = Show::compile(&bundle, &bundle.main);
    let show =
        show.ok_or_else(|| Status::invalid_argument(report.first_error().unwrap_or_default()))?;
    let limit = (limit > 0).then_some(limit as usize);
    let supposition = Supposition { agent: given(agent), enable, disable, limit };
    let envisionment = Engine::new(show, 0).envision(&supposition, is_abandoned);
    let parts = envisionment.map_err(|why| Status::invalid_argument(why.to_string()))?.parts;
    Ok(v1::EnvisionResponse { parts: parts.into_iter().map(outlook).collect() })
}

fn outlook(Outlook { agents, potential, states, is_complete }: Outlook) -> v1::Outlook {
    let transition = |Transition { to, when }| v1::QualitativeTransition { to: to as u32, when };
    let state = |Situation { facts, active, changes, is_momentary, next }| {
        let next = next.into_iter().map(transition).collect();
        v1::QualitativeState { facts, active, changes, momentary: is_momentary, next }
    };
    v1::Outlook {
        agents,
        potential,
        states: states.into_iter().map(state).collect(),
        complete: is_complete,
    }
}

struct Qualitative(Job<v1::EnvisionRequest, v1::EnvisionResponse>);

#[tonic::async_trait]
impl QualitativeService for Qualitative {
    async fn envision(
        &self,
        request: Request<v1::EnvisionRequest>,
    ) -> Result<Response<v1::EnvisionResponse>, Status> {
        self.0.grpc(request).await
    }
}
