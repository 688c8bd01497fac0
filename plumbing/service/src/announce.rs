//! A service's presence on the bus.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, PoisonError, Weak};

use dramaturg_bus::{Bus, Error, Result};
use futures_util::{StreamExt, stream};
use tokio::task::AbortHandle;

use crate::endpoint::Ledger;
use crate::protocol::{Body, Response, Verb};
use crate::{Endpoint, Offer};

/// Who a service is.
#[derive(Clone, Debug)]
pub struct Identity {
    /// Its kind, such as `story` or `ape`, which replicas share: ASCII letters, digits, `-`, `_`.
    pub name: String,
    pub description: String,
    /// What tells it from others of its kind, such as its show.
    pub metadata: BTreeMap<String, String>,
}

impl Identity {
    pub fn new(name: &str, description: &str) -> Self {
        Identity { name: name.into(), description: description.into(), metadata: BTreeMap::new() }
    }

    pub fn with(mut self, key: &str, value: &str) -> Self {
        self.metadata.insert(key.into(), value.into());
        self
    }
}

/// One running replica of a service. It can be discovered until it is dropped.
pub struct Service {
    bus: Bus,
    profile: Arc<Profile>,
    answering: AbortHandle,
}

struct Profile {
    identity: Identity,
    id: String,
    started: jiff::Timestamp,
    /// An endpoint is listed for as long as it lives.
    ledgers: Mutex<Vec<Weak<Ledger>>>,
}

impl Service {
    pub async fn announce(bus: &Bus, identity: Identity) -> Result<Self> {
        check_name(&identity.name)?;
        let id = dramaturg_bus::unique_id();
        let mut subscriptions = Vec::new();
        for verb in Verb::ALL {
            let to_all = verb.subject()?;
            let to_kind = to_all.child(&identity.name);
            for subject in [to_kind.child(&id), to_kind, to_all] {
                let questions = bus.subscribe(subject.into(), None).await?;
                subscriptions.push(questions.map(move |question| (verb, question)));
            }
        }
        let started = jiff::Timestamp::now();
        let profile = Arc::new(Profile { identity, id, started, ledgers: Mutex::default() });

        let (answerer, answers) = (bus.clone(), profile.clone());
        let answering = tokio::spawn(async move {
            let mut questions = stream::select_all(subscriptions);
            while let Some((verb, question)) = questions.next().await {
                let json = serde_json::to_vec(&answers.response(verb)).ok();
                if let Some(reply) = json.and_then(|json| question.reply(json)) {
                    // If the bus is down, so is whoever asked.
                    let _ = answerer.publish(reply).await;
                }
            }
        });
        Ok(Service { bus: bus.clone(), profile, answering: answering.abort_handle() })
    }

    /// Unique to this replica.
    pub fn id(&self) -> &str {
        &self.profile.id
    }

    /// Starts to take calls, and lists that among what this service can do.
    pub async fn offer(&self, offer: Offer) -> Result<Endpoint> {
        check_name(&offer.name)?;
        let endpoint = Endpoint::open(&self.bus, offer).await?;
        let mut ledgers = self.profile.ledgers.lock().unwrap_or_else(PoisonError::into_inner);
        ledgers.retain(|ledger| ledger.strong_count() > 0);
        ledgers.push(endpoint.ledger());
        Ok(endpoint)
    }
}

impl Drop for Service {
    fn drop(&mut self) {
        self.answering.abort();
    }
}

impl Profile {
    fn response(&self, verb: Verb) -> Response {
        let ledgers = self.ledgers.lock().unwrap_or_else(PoisonError::into_inner);
        let ledgers = ledgers.iter().filter_map(Weak::upgrade);
        let Identity { name, description, metadata } = self.identity.clone();
        let body = match verb {
            Verb::Ping => Body::Ping,
            Verb::Info => {
                Body::Info { description, endpoints: ledgers.map(|l| l.info.clone()).collect() }
            }
            Verb::Stats => Body::Stats {
                started: self.started.to_string(),
                endpoints: ledgers.map(|ledger| ledger.stats()).collect(),
            },
        };
        let version = env!("CARGO_PKG_VERSION").into();
        Response { name, id: self.id.clone(), version, metadata, body }
    }
}

fn check_name(name: &str) -> Result<()> {
    let allowed = |byte: u8| byte.is_ascii_alphanumeric() || byte == b'-' || byte == b'_';
    if name.is_empty() || !name.bytes().all(allowed) {
        return Err(Error::Invalid { what: "name for a service or endpoint", text: name.into() });
    }
    Ok(())
}
