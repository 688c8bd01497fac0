//! Finding out who is on the bus.

use std::collections::BTreeMap;
use std::time::Duration;

use dramaturg_bus::{Bus, Message, Result};
use futures_util::{Stream, StreamExt, future};
use serde::Serialize;

use crate::protocol::{Body, EndpointInfo, EndpointStats, Response, Verb};

/// How many replicas one discovery listens to.
pub const MAX_INSTANCES: usize = 4096;

/// One replica of a service.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Instance {
    pub name: String,
    pub id: String,
    pub version: String,
    pub description: String,
    pub metadata: BTreeMap<String, String>,
    /// In RFC 3339's form; none if it did not report its load.
    pub started: Option<String>,
    pub endpoints: Vec<Capability>,
}

/// Something that a replica can do, and its load since it started.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Capability {
    pub name: String,
    pub subject: String,
    pub metadata: BTreeMap<String, String>,
    pub requests: u64,
    pub errors: u64,
    pub last_error: Option<String>,
    /// From taking a call to answering it.
    pub mean_seconds: f64,
    /// `outstanding`, the calls being worked on, and the service's own figures.
    pub gauges: BTreeMap<String, f64>,
}

/// The replicas that answer within that time, of all services or of the one named, sorted by name
/// and id. Answers that make no sense are passed over: anyone can speak on these subjects.
pub async fn discover(bus: &Bus, name: Option<&str>, wait: Duration) -> Result<Vec<Instance>> {
    let (infos, stats) =
        future::try_join(ask(bus, Verb::Info, name, wait), ask(bus, Verb::Stats, name, wait))
            .await?;
    let mut stats: BTreeMap<_, _> = stats.into_iter().map(|r| ((r.name, r.id), r.body)).collect();

    let mut instances = BTreeMap::new();
    for Response { name, id, version, metadata, body } in infos {
        let Body::Info { description, endpoints } = body else { continue };
        let key = (name.clone(), id.clone());
        let (started, loads) = match stats.remove(&key) {
            Some(Body::Stats { started, endpoints }) => (Some(started), endpoints),
            _ => (None, Vec::new()),
        };
        let endpoints = endpoints.into_iter().map(|info| capability(info, &loads)).collect();
        let instance = Instance { name, id, version, description, metadata, started, endpoints };
        instances.entry(key).or_insert(instance);
    }
    Ok(instances.into_values().collect())
}

async fn ask(bus: &Bus, verb: Verb, name: Option<&str>, wait: Duration) -> Result<Vec<Response>> {
    Ok(answers(bus, verb, name, wait).await?.collect().await)
}

pub(crate) async fn answers(
    bus: &Bus,
    verb: Verb,
    name: Option<&str>,
    wait: Duration,
) -> Result<impl Stream<Item = Response> + use<>> {
    let to_all = verb.subject()?;
    let subject = name.map_or(to_all.clone(), |name| to_all.child(name));
    let replies = bus.request_many(Message::new(subject, "")).await?;
    let responses = replies
        .take_until(tokio::time::sleep(wait))
        // The only error is that nobody is there, and then there is nothing to wait for.
        .scan((), |(), reply| future::ready(reply.ok()))
        .take(MAX_INSTANCES)
        .filter_map(|reply| future::ready(serde_json::from_slice(&reply.payload).ok()));
    Ok(responses)
}

fn capability(info: EndpointInfo, loads: &[EndpointStats]) -> Capability {
    let load = loads.iter().find(|load| load.name == info.name && load.subject == info.subject);
    let load = load.cloned().unwrap_or_default();
    let data = load.data.as_object().into_iter().flatten();
    Capability {
        name: info.name,
        subject: info.subject,
        metadata: info.metadata,
        requests: load.num_requests,
        errors: load.num_errors,
        mean_seconds: Duration::from_nanos(load.average_processing_time).as_secs_f64(),
        gauges: data.filter_map(|(name, value)| Some((name.clone(), value.as_f64()?))).collect(),
        last_error: Some(load.last_error).filter(|error| !error.is_empty()),
    }
}
