//! Sends an input into a show that is running elsewhere.

use std::future::ready;
use std::io;
use std::time::Duration;

use axum::http::Uri;
use dramaturg_bus::{Bus, Error, Message, Subject};
use dramaturg_service::{CallError, dial};
use dramaturg_wire::v1::story_service_client::StoryServiceClient;
use dramaturg_wire::{subject, v1};
use futures_util::StreamExt;
use futures_util::stream::FuturesUnordered;
use hyper_util::rt::TokioIo;
use tokio::time::{Instant, sleep, timeout_at};
use tonic::transport::{Channel, Endpoint};
use tonic::{Code, Request, Response, Status};

const RETRY: Duration = Duration::from_millis(100);
const DISCOVERY: Duration = Duration::from_millis(300);

/// On the bus, a request to an engine that then dies gets no answer at all.
const BUS_ATTEMPT: Duration = Duration::from_secs(2);

/// Where a show is.
pub enum Remote {
    /// An engine and its standbys have commas between their addresses.
    Grpc {
        address: String,
        token: Option<String>,
    },
    Bus {
        bus: Bus,
        show: String,
    },
}

#[derive(Debug, thiserror::Error)]
pub enum SendError {
    #[error("no show is running {0}")]
    NotThere(String),
    #[error("the bus has several shows ({}): name one with --show", .0.join(", "))]
    Several(Vec<String>),
    #[error("{0}")]
    Invalid(String),
    #[error("{0}")]
    Refused(String),
    #[error(
        "the show did not commit it in time. If the show is paused or waiting for clients, it \
         will still act on it when it goes on"
    )]
    NoAnswer,
}

/// The name of the one show on the bus.
pub async fn only_show(bus: &Bus) -> Result<String, SendError> {
    let engines = dramaturg_service::discover(bus, Some("story"), DISCOVERY).await;
    let engines = engines.map_err(|error| SendError::NotThere(format!("on the bus: {error}")))?;
    let mut shows: Vec<String> =
        engines.into_iter().filter_map(|mut engine| engine.metadata.remove("show")).collect();
    shows.sort();
    shows.dedup();
    match shows.len() {
        0 => Err(SendError::NotThere("on the bus".into())),
        1 => Ok(shows.remove(0)),
        _ => Err(SendError::Several(shows)),
    }
}

/// Why one attempt failed.
enum Setback {
    /// It cannot have reached the show.
    NotThere(String),
    Answer(Status),
}

impl Remote {
    /// Returns once the input is committed. If the show dies meanwhile, this tries again until
    /// `patience` is up; the input's key sees that it is acted on once.
    pub async fn send(
        &self,
        kind: v1::send_request::Kind,
        patience: Duration,
    ) -> Result<v1::SendResponse, SendError> {
        let request = v1::SendRequest { key: dramaturg_bus::unique_id(), kind: Some(kind) };
        let (deadline, engines) = (Instant::now() + patience, self.each());
        // All are asked at once, since one that is frozen would never say no.
        let mut sending: FuturesUnordered<_> =
            engines.iter().map(|engine| engine.insist(&request, deadline)).collect();
        let mut failure = None;
        while let Some(result) = sending.next().await {
            match result {
                Err(error @ (SendError::NotThere(_) | SendError::NoAnswer)) => {
                    failure = Some(error)
                }
                settled => return settled,
            }
        }
        Err(failure.unwrap_or(SendError::NoAnswer))
    }

    fn each(&self) -> Vec<Remote> {
        match self {
            Remote::Grpc { address, token } => (address.split(','))
                .map(|one| Remote::Grpc { address: one.trim().into(), token: token.clone() })
                .collect(),
            Remote::Bus { bus, show } => vec![Remote::Bus { bus: bus.clone(), show: show.clone() }],
        }
    }

    async fn insist(
        &self,
        request: &v1::SendRequest,
        deadline: Instant,
    ) -> Result<v1::SendResponse, SendError> {
        let mut may_have_arrived = false;
        loop {
            let attempt = timeout_at(deadline, self.attempt(request.clone())).await;
            match attempt.map_err(|_| SendError::NoAnswer)? {
                Ok(response) => return Ok(response),
                Err(Setback::NotThere(_)) if may_have_arrived => {}
                Err(Setback::NotThere(place)) => return Err(SendError::NotThere(place)),
                Err(Setback::Answer(status)) => match (status.code(), status.message().into()) {
                    (
                        Code::InvalidArgument
                        | Code::OutOfRange
                        | Code::Unauthenticated
                        | Code::PermissionDenied,
                        why,
                    ) => {
                        return Err(SendError::Invalid(why));
                    }
                    (
                        Code::FailedPrecondition | Code::ResourceExhausted | Code::Unimplemented,
                        why,
                    ) => {
                        return Err(SendError::Refused(why));
                    }
                    _ => may_have_arrived = true,
                },
            }
            sleep(RETRY).await;
        }
    }

    /// How the show is, if it answers in time.
    pub async fn status(&self, patience: Duration) -> Option<v1::Status> {
        let engines = self.each();
        let asking = engines.iter().map(|engine| {
            engine.call(
                v1::ControlRequest::default(),
                subject::Story::control,
                async |mut it, request| it.control(request).await,
            )
        });
        let mut answers = FuturesUnordered::from_iter(asking).filter_map(|it| ready(it.ok()));
        tokio::time::timeout(patience, answers.next()).await.ok()??.status
    }

    async fn attempt(&self, request: v1::SendRequest) -> Result<v1::SendResponse, Setback> {
        self.call(request, subject::Story::send, async |mut it, request| it.send(request).await)
            .await
    }

    async fn call<Q: prost::Message, A: prost::Message + Default>(
        &self,
        request: Q,
        subject: fn(&subject::Story) -> Subject,
        grpc: impl AsyncFnOnce(StoryServiceClient<Channel>, Request<Q>) -> Result<Response<A>, Status>,
    ) -> Result<A, Setback> {
        match self {
            Remote::Grpc { address, token } => {
                let channel = connect(address).await?;
                let mut request = Request::new(request);
                if let Some(token) = token {
                    let bearer = format!("Bearer {token}").parse();
                    let bearer = bearer.map_err(|_| invalid("a token is visible ASCII".into()))?;
                    request.metadata_mut().insert("authorization", bearer);
                }
                let response = grpc(StoryServiceClient::new(channel), request).await;
                Ok(response.map_err(Setback::Answer)?.into_inner())
            }
            Remote::Bus { bus, show } => {
                let request =
                    Message::new(subject(&subject::Story::new(show)), request.encode_to_vec());
                match dramaturg_service::call(bus, request, BUS_ATTEMPT).await {
                    Ok(reply) => A::decode(reply.payload).map_err(|it| invalid(it.to_string())),
                    Err(CallError::Bus(Error::NoResponders)) if is_coming(bus, show).await => {
                        Err(Setback::Answer(Status::unavailable("a standby is taking over")))
                    }
                    Err(CallError::Bus(Error::NoResponders)) => {
                        Err(Setback::NotThere(format!("on the bus under the name {show}")))
                    }
                    Err(CallError::Bus(error)) if !error.is_transient() => {
                        Err(invalid(error.to_string()))
                    }
                    Err(CallError::Bus(error)) => {
                        Err(Setback::Answer(Status::unavailable(error.to_string())))
                    }
                    Err(CallError::Refused(refusal)) => Err(Setback::Answer(refusal.status())),
                }
            }
        }
    }
}

fn invalid(why: String) -> Setback {
    Setback::Answer(Status::invalid_argument(why))
}

/// Nobody has answered for the show. Any engine that it has is about to, or has just begun to.
async fn is_coming(bus: &Bus, show: &str) -> bool {
    !crate::standby::engines(bus, show).await.is_empty()
}

async fn connect(address: &str) -> Result<Channel, Setback> {
    let host = address.strip_prefix("http://").unwrap_or(address);
    let (scheme, host) = host.strip_prefix("https://").map_or(("http", host), |it| ("https", it));
    let uri: Uri = (format!("{scheme}://{host}").parse())
        .map_err(|_| invalid(format!("{address} is not HOST:PORT")))?;
    let not_there = || Setback::NotThere(format!("at {host}"));
    let stream =
        dial::open(&uri, dial::Protocol::Http2).await.map_err(|error| match error.kind() {
            io::ErrorKind::InvalidData => invalid(format!("no secure link to {host}: {error}")),
            _ => not_there(),
        })?;
    let mut stream = Some(TokioIo::new(stream));
    let once = move |_| ready(stream.take().ok_or(io::Error::from(io::ErrorKind::NotConnected)));
    Endpoint::from(uri)
        .connect_with_connector(tower::service_fn(once))
        .await
        .map_err(|_| not_there())
}
