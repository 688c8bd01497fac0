//! Calling a service, and how it says no.

use std::time::Duration;

use dramaturg_bus::{Bus, Headers, Message, chunks};
use tonic::{Code, Status};

const REASON: &str = "Nats-Service-Error";
const CODE: &str = "Nats-Service-Error-Code";

/// A reason may quote a caller's text, and must still fit in a header.
const REASON_CHARS: usize = 2048;

/// A service's "no".
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{reason}")]
pub struct Refusal {
    pub code: u32,
    pub reason: String,
}

/// gRPC's codes, and what each is on the bus. Any other is 500.
const CODES: [(Code, u32); 8] = [
    (Code::InvalidArgument, 400),
    (Code::PermissionDenied, 403),
    (Code::NotFound, 404),
    (Code::FailedPrecondition, 409),
    (Code::ResourceExhausted, 429),
    (Code::Unimplemented, 501),
    (Code::Unavailable, 503),
    (Code::DeadlineExceeded, 504),
];

impl From<&Status> for Refusal {
    fn from(status: &Status) -> Self {
        let known = CODES.iter().find(|(code, _)| *code == status.code());
        Refusal { code: known.map_or(500, |&(_, code)| code), reason: status.message().into() }
    }
}

impl Refusal {
    pub fn status(&self) -> Status {
        let known = CODES.iter().find(|(_, code)| *code == self.code);
        Status::new(known.map_or(Code::Internal, |&(code, _)| code), &self.reason)
    }

    /// Whether another replica, or a later call, may do better.
    pub(crate) fn is_transient(&self) -> bool {
        use Code::*;
        matches!(self.status().code(), ResourceExhausted | Unavailable | DeadlineExceeded)
    }

    pub(crate) fn on_one_line(self) -> Self {
        let flat = |c: char| if c.is_control() { ' ' } else { c };
        Refusal { reason: self.reason.chars().take(REASON_CHARS).map(flat).collect(), ..self }
    }

    pub(crate) fn write(&self, headers: &mut Headers) -> dramaturg_bus::Result<()> {
        headers.insert(CODE, &self.code.to_string())?;
        headers.insert(REASON, &self.reason)
    }

    fn read(headers: &Headers) -> Option<Self> {
        let (code, reason) = (headers.get(CODE), headers.get(REASON));
        code.or(reason).map(|_| Refusal {
            code: code.and_then(|code| code.parse().ok()).unwrap_or_default(),
            reason: reason.unwrap_or_default().into(),
        })
    }
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum CallError {
    #[error(transparent)]
    Bus(#[from] dramaturg_bus::Error),
    #[error(transparent)]
    Refused(#[from] Refusal),
}

/// Sends a request to an endpoint, and returns its whole reply.
pub async fn call(bus: &Bus, request: Message, timeout: Duration) -> Result<Message, CallError> {
    let reply = chunks::request(bus, request, timeout).await?;
    Refusal::read(&reply.headers).map_or(Ok(reply), |refusal| Err(refusal.into()))
}
