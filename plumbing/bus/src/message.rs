//! What travels on the bus.

use async_nats::{HeaderMap, HeaderName, HeaderValue};
use bytes::Bytes;

use crate::{Error, Result, Subject, limits};

#[derive(Clone, Debug, PartialEq)]
pub struct Message {
    pub subject: Subject,
    /// Where its sender wants replies. A request fills it in.
    pub reply_to: Option<Subject>,
    pub headers: Headers,
    pub payload: Bytes,
}

impl Message {
    pub fn new(subject: Subject, payload: impl Into<Bytes>) -> Self {
        Message { subject, reply_to: None, headers: Headers::default(), payload: payload.into() }
    }

    /// A reply to this message, ready to publish, if its sender wants one.
    pub fn reply(&self, payload: impl Into<Bytes>) -> Option<Message> {
        Some(Message::new(self.reply_to.clone()?, payload))
    }

    pub(crate) fn check(&self) -> Result<()> {
        for subject in [&self.subject].into_iter().chain(&self.reply_to) {
            Error::check_size("a subject", subject.as_str().len(), limits::NAME_BYTES)?;
        }
        let size = self.headers.wire_size() + self.payload.len();
        Error::check_size("a message", size, limits::MESSAGE_BYTES)
    }
}

/// Text that travels beside a payload, such as W3C trace context (`traceparent`, `tracestate`).
/// Names are case-sensitive.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Headers(pub(crate) Option<HeaderMap>);

impl Headers {
    /// Sets a header. Its name is visible ASCII without a colon. Its value is one line, and loses
    /// any white space at its ends.
    pub fn insert(&mut self, name: &str, value: &str) -> Result<()> {
        let invalid = |what, text: &str| Error::Invalid { what, text: text.into() };
        let parsed = name.parse::<HeaderName>().ok().filter(|_| !name.is_empty());
        let name = parsed.ok_or_else(|| invalid("header name", name))?;
        let value: HeaderValue =
            value.trim().parse().map_err(|_| invalid("header value", value))?;
        self.0.get_or_insert_default().insert(name, value);
        Ok(())
    }

    pub fn get(&self, name: &str) -> Option<&str> {
        Some(self.0.as_ref()?.get(name.parse::<HeaderName>().ok()?)?.as_str())
    }

    /// Names and values, in no particular order.
    pub fn iter(&self) -> impl Iterator<Item = (&str, &str)> {
        let headers = self.0.iter().flat_map(HeaderMap::iter);
        headers
            .flat_map(|(name, values)| values.iter().map(|value| (name.as_ref(), value.as_str())))
    }

    /// What NATS counts against its limit on a message.
    pub(crate) fn wire_size(&self) -> usize {
        match self.iter().map(|(name, value)| name.len() + ": \r\n".len() + value.len()).sum() {
            0 => 0,
            lines => "NATS/1.0\r\n\r\n".len() + lines,
        }
    }
}
