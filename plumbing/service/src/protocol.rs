//! The JSON of NATS's service API. Reading is lenient, since other libraries leave fields out.

use std::collections::BTreeMap;

use serde::{Deserialize, Deserializer, Serialize};

pub type Metadata = BTreeMap<String, String>;

#[derive(Clone, Copy)]
pub enum Verb {
    Ping,
    Info,
    Stats,
}

impl Verb {
    pub const ALL: [Verb; 3] = [Verb::Ping, Verb::Info, Verb::Stats];

    pub fn token(self) -> &'static str {
        match self {
            Verb::Ping => "PING",
            Verb::Info => "INFO",
            Verb::Stats => "STATS",
        }
    }

    /// Asks every service. With a name after it, it asks those of that name; and then an id, one.
    pub fn subject(self) -> dramaturg_bus::Result<dramaturg_bus::Subject> {
        Ok(dramaturg_bus::Subject::parse("$SRV")?.child(self.token()))
    }
}

#[derive(Serialize, Deserialize)]
pub struct Response {
    pub name: String,
    pub id: String,
    pub version: String,
    #[serde(default, deserialize_with = "or_default")]
    pub metadata: Metadata,
    #[serde(flatten)]
    pub body: Body,
}

#[derive(Serialize, Deserialize)]
#[serde(tag = "type")]
pub enum Body {
    #[serde(rename = "io.nats.micro.v1.ping_response")]
    Ping,
    #[serde(rename = "io.nats.micro.v1.info_response")]
    Info {
        #[serde(default, deserialize_with = "or_default")]
        description: String,
        #[serde(default, deserialize_with = "or_default")]
        endpoints: Vec<EndpointInfo>,
    },
    #[serde(rename = "io.nats.micro.v1.stats_response")]
    Stats {
        started: String,
        #[serde(default, deserialize_with = "or_default")]
        endpoints: Vec<EndpointStats>,
    },
}

#[derive(Clone, Serialize, Deserialize)]
pub struct EndpointInfo {
    pub name: String,
    pub subject: String,
    #[serde(default, deserialize_with = "or_default")]
    pub queue_group: String,
    #[serde(default, deserialize_with = "or_default")]
    pub metadata: Metadata,
}

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct EndpointStats {
    pub name: String,
    pub subject: String,
    #[serde(deserialize_with = "or_default")]
    pub queue_group: String,
    pub num_requests: u64,
    pub num_errors: u64,
    /// Nanoseconds, as is the average.
    pub processing_time: u64,
    pub average_processing_time: u64,
    #[serde(deserialize_with = "or_default")]
    pub last_error: String,
    /// The service's own. Ours is an object of gauges.
    pub data: serde_json::Value,
}

/// Go writes an empty map or list as `null`.
fn or_default<'de, D, T>(deserializer: D) -> Result<T, D::Error>
where
    D: Deserializer<'de>,
    T: Deserialize<'de> + Default,
{
    Ok(Option::deserialize(deserializer)?.unwrap_or_default())
}
