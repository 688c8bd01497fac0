//! What the handlers share: queries and JSON in, JSON and refusals out.

use std::collections::BTreeMap;
use std::str::FromStr;

use axum::body::Bytes;
use axum::extract::FromRequestParts;
use axum::http::StatusCode;
use axum::http::header::{CACHE_CONTROL, CONTENT_TYPE};
use axum::http::request::Parts;
use axum::response::{IntoResponse, Response};
use dramaturg_service::Refusal;
use serde::Serialize;
use serde::de::DeserializeOwned;
use tonic::Status;

/// Why a request gets nothing: a status, and a sentence for the person at the page.
pub(crate) struct Problem(Status);

pub(crate) type Answer = Result<Response, Problem>;

impl From<Status> for Problem {
    fn from(status: Status) -> Self {
        Problem(status)
    }
}

impl IntoResponse for Problem {
    fn into_response(self) -> Response {
        let Refusal { code, reason } = Refusal::from(&self.0);
        let status = StatusCode::from_u16(code as u16);
        (status.unwrap_or(StatusCode::INTERNAL_SERVER_ERROR), reason).into_response()
    }
}

pub(crate) fn json(value: &impl Serialize) -> Response {
    let bytes = serde_json::to_vec(value).expect("our maps have text for keys");
    ([(CONTENT_TYPE, "application/json"), (CACHE_CONTROL, "no-store")], bytes).into_response()
}

pub(crate) fn read<T: DeserializeOwned>(body: &Bytes) -> Result<T, Status> {
    let invalid = |error: serde_json::Error| format!("{:.400}", error.to_string());
    serde_json::from_slice(body).map_err(invalid).map_err(Status::invalid_argument)
}

pub(crate) struct Query(BTreeMap<String, String>);

impl<S: Sync> FromRequestParts<S> for Query {
    type Rejection = std::convert::Infallible;

    async fn from_request_parts(parts: &mut Parts, _: &S) -> Result<Self, Self::Rejection> {
        let pairs = form_urlencoded::parse(parts.uri.query().unwrap_or("").as_bytes());
        Ok(Query(pairs.into_owned().collect()))
    }
}

impl Query {
    pub fn text(&self, name: &str) -> Option<&str> {
        self.0.get(name).map(String::as_str)
    }

    pub fn number<T: FromStr>(&self, name: &str) -> Result<Option<T>, Status> {
        let invalid = |_| Status::invalid_argument(format!("{name} is not a number that fits"));
        self.text(name).map(|text| text.parse().map_err(invalid)).transpose()
    }

    pub fn needed<T: FromStr>(&self, name: &str) -> Result<T, Status> {
        self.number(name)?.ok_or_else(|| Status::invalid_argument(format!("{name} is missing")))
    }
}
