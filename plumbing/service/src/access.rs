//! Who may use the listener, and in what role.

use std::net::IpAddr;
use std::sync::Arc;

use axum::extract::{Request, State};
use axum::http::header::{
    ACCEPT, AUTHORIZATION, CACHE_CONTROL, CONTENT_TYPE, COOKIE, HOST, LOCATION, ORIGIN, SET_COOKIE,
};
use axum::http::uri::Authority;
use axum::http::{Method, StatusCode};
use axum::middleware::Next;
use axum::response::{Html, IntoResponse, Response};
use subtle::ConstantTimeEq;

/// A tablet on the floor stays signed in for a year.
const COOKIE_SECONDS: u32 = 365 * 86_400;

/// Each may do all that those before it may. A request that is let in has one among its extensions.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Role {
    /// Sees everything, and changes nothing.
    Viewer,
    /// Does what the show's `<operator>` declares.
    Operator,
    Author,
}

impl Role {
    /// On the bus, where anyone may be an author: asks for a lesser role, on behalf of a caller.
    pub const HEADER: &str = "Dramaturg-Role";

    pub fn name(self) -> &'static str {
        match self {
            Role::Viewer => "viewer",
            Role::Operator => "operator",
            Role::Author => "author",
        }
    }

    /// From the value of [`Role::HEADER`].
    pub fn asked_for(name: Option<&str>) -> Role {
        match name {
            None | Some("author") => Role::Author,
            Some("operator") => Role::Operator,
            Some(_) => Role::Viewer,
        }
    }

    /// Fails unless this is at least `least`. `what` follows "to".
    pub fn require(self, least: Role, what: &str) -> Result<(), tonic::Status> {
        let why = || format!("it takes an {}'s token to {what}", least.name());
        if self >= least { Ok(()) } else { Err(tonic::Status::permission_denied(why())) }
    }
}

/// Among a request's extensions if it came over TLS.
#[derive(Clone, Copy)]
pub struct Encrypted;

#[derive(Clone, Default)]
pub struct Access {
    /// The author's. If there is one, every caller needs a token; if not, all are authors.
    pub token: Option<String>,
    pub operator_token: Option<String>,
    pub viewer_token: Option<String>,
    /// The origins of other sites' pages that are let in, such as `http://localhost:8080`.
    pub origins: Vec<String>,
    /// With one, only health can be asked for without TLS.
    pub certificate: Option<crate::Certificate>,
}

type Refusal = (StatusCode, &'static str);

const NEEDS_TOKEN: Refusal = (StatusCode::UNAUTHORIZED, "this show needs its token");
const NEEDS_TLS: Refusal =
    (StatusCode::FORBIDDEN, "this address needs TLS: start it with https://");
const OTHER_SITE: Refusal = (StatusCode::FORBIDDEN, "another site's page needs --allow-origin");

fn header<'a>(request: &'a Request, name: &str) -> Option<&'a str> {
    request.headers().get(name).map(|value| value.to_str().unwrap_or_default())
}

/// What the caller calls this server. HTTP/2 has it in the URI.
fn host(request: &Request) -> Option<&str> {
    header(request, HOST.as_str()).or(request.uri().authority().map(Authority::as_str))
}

fn is_loopback(host: &str) -> bool {
    host.parse::<Authority>().is_ok_and(|authority| {
        let host = authority.host().trim_matches(['[', ']']);
        host.eq_ignore_ascii_case("localhost")
            || host.parse().is_ok_and(|ip: IpAddr| ip.is_loopback())
    })
}

fn value_of(pairs: &str, name: &str) -> Option<String> {
    let mut pairs = form_urlencoded::parse(pairs.as_bytes());
    pairs.find(|(key, _)| key == name).map(|(_, value)| value.into())
}

fn token_in_url(request: &Request) -> Option<String> {
    value_of(request.uri().query()?, "token")
}

/// Browsers do not keep one host's ports apart, and two shows can share a host.
fn cookie_name(request: &Request) -> String {
    let port = host(request).and_then(|host| host.parse::<Authority>().ok()?.port_u16());
    format!("dramaturg-{}", port.unwrap_or(0))
}

fn token_in_cookie(request: &Request) -> Option<String> {
    let (name, lines) = (cookie_name(request), request.headers().get_all(COOKIE));
    let mut cookies = lines.iter().filter_map(|it| it.to_str().ok()).flat_map(|it| it.split(';'));
    cookies.find_map(|cookie| value_of(cookie.trim(), &name))
}

/// Whether a person is opening a page.
fn is_visit(request: &Request) -> bool {
    request.method() == Method::GET
        && header(request, ACCEPT.as_str()).is_some_and(|kinds| kinds.contains("text/html"))
}

impl Access {
    fn role_of(&self, given: &str) -> Result<Role, Refusal> {
        // If two roles have been given one token, it is the lesser's.
        let tokens = [
            (Role::Viewer, &self.viewer_token),
            (Role::Operator, &self.operator_token),
            (Role::Author, &self.token),
        ];
        let is_it = |token: &String| bool::from(given.as_bytes().ct_eq(token.as_bytes()));
        let found = tokens.into_iter().find(|(_, token)| token.as_ref().is_some_and(is_it));
        found.map(|(role, _)| role).ok_or(NEEDS_TOKEN)
    }

    fn check(&self, request: &Request) -> Result<Role, Refusal> {
        if self.token.is_none() {
            // Any site can point a name of its own at loopback.
            if header(request, HOST.as_str()).is_some_and(|host| !is_loopback(host)) {
                return Err((
                    StatusCode::FORBIDDEN,
                    "without a token, call this show as localhost",
                ));
            }
            return self.check_site(request).map(|()| Role::Author);
        }
        let bearer = header(request, AUTHORIZATION.as_str()).and_then(|it| it.split_once(' '));
        let bearer = bearer.filter(|(scheme, _)| scheme.eq_ignore_ascii_case("bearer"));
        let bearer = bearer.map(|(_, token)| token.to_owned());
        match bearer.or_else(|| token_in_url(request)) {
            Some(given) => self.role_of(&given),
            None => {
                let role = self.role_of(&token_in_cookie(request).ok_or(NEEDS_TOKEN)?)?;
                self.check_site(request).map(|()| role)
            }
        }
    }

    /// Any site's page can use its visitor's browser, with its cookies and its way to loopback.
    fn check_site(&self, request: &Request) -> Result<(), Refusal> {
        let is_listed = |origin| self.origins.iter().any(|it| it.trim_end_matches('/') == origin);
        let is_welcome = match header(request, ORIGIN.as_str()) {
            Some(origin) => {
                let named = origin.strip_prefix("http://").or(origin.strip_prefix("https://"));
                (named.is_some() && named == host(request)) || is_listed(origin)
            }
            // A picture or a script is fetched with no origin. A link may lead here from anywhere.
            None => {
                !matches!(header(request, "sec-fetch-site"), Some("cross-site" | "same-site"))
                    || header(request, "sec-fetch-mode") == Some("navigate")
            }
        };
        if is_welcome { Ok(()) } else { Err(OTHER_SITE) }
    }
}

/// Moves a token from a page's address, where onlookers and the history would have it, to a cookie.
fn sign_in(request: &Request, token: &str) -> Response {
    let cookie = form_urlencoded::Serializer::new(String::new())
        .append_pair(&cookie_name(request), token)
        .finish();
    let secure = if request.extensions().get::<Encrypted>().is_some() { "; Secure" } else { "" };
    let cookie =
        format!("{cookie}; Path=/; Max-Age={COOKIE_SECONDS}; HttpOnly; SameSite=Lax{secure}");
    let pairs = form_urlencoded::parse(request.uri().query().unwrap_or("").as_bytes());
    let query = form_urlencoded::Serializer::new(String::new())
        .extend_pairs(pairs.filter(|(key, _)| key != "token"))
        .finish();
    // Two slashes at its start would make it another site's address.
    let path = request.uri().path().trim_start_matches(['/', '\\']);
    let place = format!("/{path}{}{query}", if query.is_empty() { "" } else { "?" });
    let headers = [(SET_COOKIE, cookie), (LOCATION, place), (CACHE_CONTROL, "no-store".into())];
    (StatusCode::SEE_OTHER, headers).into_response()
}

pub(crate) async fn guard(
    State(access): State<Arc<Access>>,
    mut request: Request,
    next: Next,
) -> Response {
    let kind = header(&request, CONTENT_TYPE.as_str());
    let is_grpc = kind.is_some_and(|kind| kind.starts_with("application/grpc"));
    if access.certificate.is_some() && request.extensions().get::<Encrypted>().is_none() {
        return match is_grpc {
            true => tonic::Status::permission_denied(NEEDS_TLS.1).into_http(),
            false => NEEDS_TLS.into_response(),
        };
    }
    match access.check(&request) {
        Ok(role) => match token_in_url(&request) {
            Some(token) if access.token.is_some() && is_visit(&request) => {
                sign_in(&request, &token)
            }
            _ => {
                request.extensions_mut().insert(role);
                next.run(request).await
            }
        },
        Err((_, why)) if is_grpc => tonic::Status::unauthenticated(why).into_http(),
        Err(NEEDS_TOKEN) if is_visit(&request) => {
            let page = include_str!("sign-in.html");
            let note = token_in_url(&request).map_or("", |_| "That is not one of its tokens.");
            (StatusCode::UNAUTHORIZED, Html(page.replace("<!-- note -->", note))).into_response()
        }
        Err(refusal) => refusal.into_response(),
    }
}
