//! Calling a service, and how it says no.

use std::time::Duration;

use dramaturg_bus::{Bus, Headers, Message, chunks};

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

impl Refusal {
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
