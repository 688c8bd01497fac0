//! HTTP hooks: what a device's requests mean, in and out. The messages are a library's.

use std::fmt;
use std::time::Duration;

use base64::Engine as _;
use base64::engine::general_purpose::STANDARD;
use dramaturg_script::Value;
use percent_encoding::{
    AsciiSet, CONTROLS, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode,
};
use subtle::ConstantTimeEq;

use super::payload::{Fields, Payload, scalar};
use super::template::Template;
use super::{Heard, Network, Secret, Transport, Unsendable};
use crate::dialect::{Attributes, Draft};
use crate::limits::MAX_MESSAGE_BYTES;
use crate::{Kind, Outlet};

/// In a word, all but what means nothing anywhere in a URL.
const IN_WORD: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'.').remove(b'_').remove(b'~');

/// In the author's own path, only what a URL cannot have.
const IN_PATH: &AsciiSet = &CONTROLS.add(b' ').add(b'"').add(b'#').add(b'<').add(b'>').add(b'`');

/// What most servers take.
const MAX_TARGET_BYTES: usize = 8 << 10;

const HOOK_PORT: u16 = 8080;

const POLL: Duration = Duration::from_secs(5);

const METHODS: [&str; 5] = ["GET", "POST", "PUT", "PATCH", "DELETE"];

/// It calls `host` or it listens, but not both, so that one token never serves both ways.
#[derive(Debug, PartialEq)]
pub struct Http {
    pub transport: Transport,
    pub is_secure: bool,
    /// How often a connection is tried, to see that the host is there.
    pub poll: Duration,
    token: Option<Secret>,
    /// For the header of that name.
    authorization: Option<Secret>,
    pub(super) inlets: Vec<Hook>,
    pub(super) outlets: Vec<Call>,
}

#[derive(Debug, PartialEq)]
pub(super) struct Hook {
    path: String,
    method: Option<&'static str>,
    fields: Option<Fields>,
}

#[derive(Debug, PartialEq)]
pub(super) struct Call {
    method: &'static str,
    path: Template,
    payload: Payload,
    has_body: bool,
}

/// A request to send.
#[derive(Debug, PartialEq)]
pub struct Outgoing {
    pub method: &'static str,
    /// The path and the query.
    pub target: String,
    pub headers: Vec<(&'static str, String)>,
    pub body: String,
}

/// A request that has come.
#[derive(Clone, Copy, Debug, Default)]
pub struct Incoming<'a> {
    pub method: &'a str,
    pub path: &'a str,
    pub query: &'a str,
    pub authorization: Option<&'a [u8]>,
    /// A browser sent it on behalf of some page.
    pub is_from_page: bool,
    pub body: &'a [u8],
}

/// A status, and the reason for it.
pub type Refusal = (u16, &'static str);

pub(super) fn read(device: &mut Draft) -> Http {
    let is_hook = device.element.children_named("input").next().is_some();
    let is_secure = !is_hook && device.flag("tls").unwrap_or(false);
    let transport = if is_hook {
        let network = Network::read(device);
        let listen = network.listen(device, Some(HOOK_PORT)).expect("there is a usual port");
        Transport::TcpListener { listen, network }
    } else {
        Transport::tcp_to(device, usual_port(is_secure))
    };
    let (token, (authorization, inlets, outlets)) = (device.secret("token"), Default::default());
    let mut http = Http { transport, is_secure, poll: POLL, token, authorization, inlets, outlets };
    if is_hook {
        http.inlets = device.inputs(|input, _| Hook::read(input));
        return http;
    }
    http.poll = device.time_from("poll", POLL / 50).unwrap_or(POLL);
    http.outlets = device.outputs(Call::read);
    let (user, password) = (device.text("user"), device.secret("password"));
    let password = password.as_ref().map_or("", Secret::expose);
    let basic = user.map(|user| format!("Basic {}", STANDARD.encode(format!("{user}:{password}"))));
    let bearer = http.token.as_ref().map(|token| format!("Bearer {}", token.expose()));
    http.authorization = bearer.or(basic).map(Secret);
    http
}

fn usual_port(is_secure: bool) -> u16 {
    if is_secure { 443 } else { 80 }
}

fn method(part: &mut Attributes) -> Option<&'static str> {
    part.choice("method", &METHODS.map(|method| (method, method)))
}

fn rooted(path: &str) -> Result<&str, &'static str> {
    path.starts_with('/').then_some(path).ok_or("a path starts with /")
}

fn decoded(path: &str) -> String {
    percent_decode_str(path.trim_end_matches('/')).decode_utf8_lossy().into()
}

impl Hook {
    fn read(input: &mut Attributes) -> Hook {
        input.require("path");
        let path = input.read("path", |path| match path.contains('?') {
            true => Err("an input's path has no query; field=\"…\" reads one"),
            false => rooted(path).map(decoded),
        });
        Hook { path: path.unwrap_or_default(), method: method(input), fields: Fields::read(input) }
    }

    fn takes(&self, method: &str) -> bool {
        self.method.map_or(METHODS[..3].contains(&method), |ours| ours == method)
    }

    /// Small devices and `curl -d` say little that is true about a body's type, so it goes by looks.
    fn values(&self, query: &str, body: &str) -> Result<Option<Vec<Value>>, &'static str> {
        match &self.fields {
            None => Ok(Some((!body.is_empty()).then(|| scalar(body)).into_iter().collect())),
            Some(fields) if body.starts_with(['{', '[']) => fields.of(body),
            Some(fields) => Ok(fields
                .names()
                .map(|name| {
                    parameter(body, &name).or_else(|| parameter(query, &name)).map(|it| scalar(&it))
                })
                .collect()),
        }
    }
}

impl fmt::Display for Hook {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.method.iter().try_for_each(|method| write!(f, "{method} "))?;
        f.write_str(if self.path.is_empty() { "/" } else { &self.path })
    }
}

fn parameter(form: &str, name: &str) -> Option<String> {
    form_urlencoded::parse(form.as_bytes())
        .find(|(key, _)| key == name)
        .map(|(_, value)| value.into())
}

impl Call {
    fn read(output: &mut Attributes, outlet: &mut Outlet) -> Call {
        output.require("path");
        let path = output.read("path", |path| Template::parse(rooted(path)?, outlet));
        let path = path.unwrap_or(Template::empty());
        let has_payload = output.has("payload") || output.has("field");
        let method = method(output).unwrap_or("POST");
        let has_body = method != "GET" && (has_payload || !path.has_words());
        match &mut outlet.kind {
            _ if has_payload && !has_body => output.error("method", "a GET has no payload"),
            Kind::Event { words, .. } if !has_body => _ = words.get_or_insert(0),
            _ if !has_body && !path.has_words() => {
                output.error("path", "this needs {1} where the value goes, or else type=\"event\"");
            }
            _ => {}
        }
        Call { method, path, payload: Payload::read(output, outlet, "payload"), has_body }
    }
}

impl fmt::Display for Call {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", self.method, self.path)
    }
}

impl Http {
    pub fn request(&self, outlet: usize, values: &[Value]) -> Result<Outgoing, Unsendable> {
        let Call { method, path, payload, has_body } = &self.outlets[outlet];
        let words = payload.words(values);
        let target =
            path.fill(&words, |word| Ok(utf8_percent_encode(word, IN_WORD).to_string()))?;
        let target = utf8_percent_encode(&target, IN_PATH).to_string();
        let mut steps = target.split('?').next().unwrap_or_default().split('/');
        if path.has_words() && steps.any(|step| step == "." || step == "..") {
            return Err(Unsendable("a word cannot lead out of its path".into()));
        }
        let body = if *has_body { payload.write(values)? } else { String::new() };
        if target.len() > MAX_TARGET_BYTES || body.len() > MAX_MESSAGE_BYTES {
            return Err(Unsendable("the path or the payload is too long".into()));
        }
        let kind = if payload.is_json() { "application/json" } else { "text/plain; charset=utf-8" };
        let (host, usual) = (
            self.transport.host().map(|(host, _)| host.to_string()),
            format!(":{}", usual_port(self.is_secure)),
        );
        let headers = [
            ("host", host.map(|host| host.trim_end_matches(&usual).to_owned())),
            ("authorization", self.authorization.as_ref().map(|it| it.expose().to_owned())),
            ("content-type", has_body.then(|| kind.to_owned())),
            ("content-length", (*method != "GET").then(|| body.len().to_string())),
        ];
        let headers =
            headers.into_iter().filter_map(|(name, value)| Some((name, value?))).collect();
        Ok(Outgoing { method, target, headers, body })
    }

    /// Why it must not listen, if it must not. Only a bridge can tell, since a show has no token.
    pub fn exposure(&self) -> Option<&'static str> {
        let Transport::TcpListener { listen, network } = &self.transport else { return None };
        (!listen.ip().is_loopback() && self.token.is_none() && network.admits_all())
            .then_some("to listen beyond loopback, it needs a token or from=")
    }

    pub fn receive(&self, request: Incoming) -> Result<Vec<Heard>, Refusal> {
        if let Some(token) = self.token.as_ref().map(|token| token.expose().as_bytes()) {
            let header = request.authorization.and_then(|header| header.split_at_checked(7));
            let bearer = header.filter(|(scheme, _)| scheme.eq_ignore_ascii_case(b"bearer "));
            let in_query = parameter(request.query, "token").unwrap_or_default();
            let given = bearer.map_or(in_query.as_bytes(), |(_, given)| given);
            if !bool::from(given.ct_eq(token)) {
                return Err((401, "the token is missing or wrong"));
            }
        } else if request.is_from_page {
            // Or any site that somebody opens on this machine could work the show.
            return Err((403, "a web page needs a token"));
        }
        let path = decoded(request.path);
        let mut hooks: Vec<_> =
            self.inlets.iter().enumerate().filter(|(_, it)| it.path == path).collect();
        if hooks.is_empty() {
            return Err((404, "no input has this path"));
        }
        hooks.retain(|(_, hook)| hook.takes(request.method));
        if hooks.is_empty() {
            return Err((405, "no input of this path takes this method"));
        }
        let body = str::from_utf8(request.body).map_err(|_| (400, "the body is not text"))?;
        let body = body.trim_start_matches('\u{FEFF}').trim();
        let mut heard = Vec::new();
        for (inlet, hook) in hooks {
            let values = hook.values(request.query, body).map_err(|why| (400, why))?;
            heard.extend(values.map(|values| Heard::reading(inlet, values)));
        }
        if heard.is_empty() { Err((400, "a field is missing")) } else { Ok(heard) }
    }
}
