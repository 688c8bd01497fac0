//! Who may use the listener.

use std::net::IpAddr;
use std::sync::Arc;

use axum::extract::{Request, State};
use axum::http::header::{AUTHORIZATION, CONTENT_TYPE, HOST, ORIGIN};
use axum::http::uri::Authority;
use axum::http::{HeaderName, StatusCode};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};
use subtle::ConstantTimeEq;

#[derive(Clone, Default)]
pub struct Access {
    /// If there is one, every caller needs it, and needs nothing else.
    pub token: Option<String>,
    /// The origins of other sites' pages that are let in, such as `http://localhost:8080`.
    pub origins: Vec<String>,
}

fn header(request: &Request, name: HeaderName) -> Option<&str> {
    request.headers().get(name).map(|value| value.to_str().unwrap_or_default())
}

fn is_loopback(host: &str) -> bool {
    host.parse::<Authority>().is_ok_and(|authority| {
        let host = authority.host().trim_matches(['[', ']']);
        host.eq_ignore_ascii_case("localhost")
            || host.parse().is_ok_and(|ip: IpAddr| ip.is_loopback())
    })
}

impl Access {
    fn check(&self, request: &Request) -> Result<(), (StatusCode, &'static str)> {
        if let Some(token) = &self.token {
            let is_right = |given: &str| bool::from(given.as_bytes().ct_eq(token.as_bytes()));
            let bearer = header(request, AUTHORIZATION).and_then(|it| it.strip_prefix("Bearer "));
            let mut query = form_urlencoded::parse(request.uri().query().unwrap_or("").as_bytes());
            return (bearer.is_some_and(is_right)
                || query.any(|(key, given)| key == "token" && is_right(&given)))
            .then_some(())
            .ok_or((StatusCode::UNAUTHORIZED, "this show needs its token"));
        }
        // Any site's page can reach loopback through its visitor's browser: under its own origin,
        // or under a name of its own that it has pointed here.
        let host = header(request, HOST);
        if host.is_some_and(|host| !is_loopback(host)) {
            return Err((StatusCode::FORBIDDEN, "without a token, call this show as localhost"));
        }
        match header(request, ORIGIN) {
            None => Ok(()),
            Some(origin) if host.is_some() && origin.strip_prefix("http://") == host => Ok(()),
            Some(origin) if self.origins.iter().any(|it| it.trim_end_matches('/') == origin) => {
                Ok(())
            }
            Some(_) => Err((StatusCode::FORBIDDEN, "another site's page needs --allow-origin")),
        }
    }
}

pub(crate) async fn guard(
    State(access): State<Arc<Access>>,
    request: Request,
    next: Next,
) -> Response {
    let Err((status, why)) = access.check(&request) else { return next.run(request).await };
    if header(&request, CONTENT_TYPE).is_some_and(|kind| kind.starts_with("application/grpc")) {
        tonic::Status::unauthenticated(why).into_http()
    } else {
        (status, why).into_response()
    }
}
