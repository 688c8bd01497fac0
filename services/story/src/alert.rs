//! Tells somebody who is not there that a show is in trouble, by a webhook.

use std::fmt::Display;
use std::io;
use std::str::FromStr;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use axum::http::header::{CONNECTION, CONTENT_TYPE, HOST};
use axum::http::{Request, Uri};
use dramaturg_service::dial;
use tokio::sync::Notify;
use tokio::task::JoinHandle;
use tokio::time::{sleep, timeout};

use crate::Reporter;

/// One trouble often brings others, which are worth waiting for.
const GATHER: Duration = Duration::from_secs(1);

/// After a post, and after one that failed. A script can fail in every tick, and people read these.
const REST: Duration = Duration::from_secs(60);
const RETRY: Duration = Duration::from_secs(5);

/// For a post, and for the last, which holds up the end of the process.
const PATIENCE: Duration = Duration::from_secs(10);
const LAST_PATIENCE: Duration = Duration::from_secs(3);

/// Different alerts that wait at once, and the length of each. More are only counted.
const MAX_ALERTS: usize = 20;
const MAX_CHARS: usize = 500;

/// Where alerts are posted. Its path is often a secret, so it is never printed.
#[derive(Clone)]
pub struct Webhook(Uri);

impl FromStr for Webhook {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let is_usable = |uri: &Uri| {
            matches!(uri.scheme_str(), Some("http" | "https"))
                && uri
                    .authority()
                    .is_some_and(|it| !it.host().is_empty() && !it.as_str().contains('@'))
        };
        let uri = text.trim().parse().ok().filter(is_usable);
        uri.map(Webhook).ok_or("write an http:// or https:// address, with no user or password")
    }
}

impl Webhook {
    async fn post(&self, json: String) -> io::Result<()> {
        let request = Request::post(self.0.path_and_query().map_or("/", |it| it.as_str()))
            .header(HOST, self.0.authority().map_or("", |it| it.as_str()))
            .header(CONTENT_TYPE, "application/json")
            .header(CONNECTION, "close");
        let request = request.body(json).map_err(io::Error::other)?;
        match dial::exchange(dial::open(&self.0, dial::Protocol::Http1).await?, request).await? {
            status if status.is_success() => Ok(()),
            status => Err(io::Error::other(format!("it answered {status}"))),
        }
    }
}

#[derive(Clone, Default)]
struct Waiting {
    texts: Vec<String>,
    omitted: u64,
}

/// The alerts that have yet to be taken by the webhook.
#[derive(Default)]
pub(crate) struct Outbox {
    waiting: Mutex<Waiting>,
    added: Notify,
}

impl Outbox {
    fn waiting(&self) -> MutexGuard<'_, Waiting> {
        self.waiting.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// It never waits for the network.
    pub fn add(&self, text: impl Display) {
        let text: String = text.to_string().chars().take(MAX_CHARS).collect();
        let mut waiting = self.waiting();
        if waiting.texts.len() == MAX_ALERTS {
            waiting.omitted += 1;
        } else if !waiting.texts.contains(&text) {
            waiting.texts.push(text);
        }
        self.added.notify_one();
    }
}

#[derive(Clone)]
struct Courier {
    webhook: Webhook,
    show: String,
    outbox: Arc<Outbox>,
}

impl Courier {
    /// What is posted stays in the outbox until it has been taken.
    async fn deliver(&self, patience: Duration) -> io::Result<()> {
        let Waiting { texts, omitted } = self.outbox.waiting().clone();
        if texts.is_empty() {
            return Ok(());
        }
        let more = if omitted > 0 { format!("\nand {omitted} more") } else { String::new() };
        let text = format!("{}: {}{more}", self.show, texts.join("\n"));
        let json = serde_json::json!({"text": text, "show": self.show, "alerts": texts, "omitted": omitted});
        timeout(patience, self.webhook.post(json.to_string())).await??;
        let mut waiting = self.outbox.waiting();
        waiting.texts.drain(..texts.len());
        waiting.omitted -= omitted;
        Ok(())
    }

    async fn run(self, reporter: Reporter) {
        let mut posting = reporter.watch("post an alert");
        loop {
            while self.outbox.waiting().texts.is_empty() {
                self.outbox.added.notified().await;
            }
            sleep(GATHER).await;
            sleep(posting.check(self.deliver(PATIENCE).await).map_or(RETRY, |()| REST)).await;
        }
    }
}

/// Posts what goes wrong with one show.
pub struct Alerts {
    courier: Courier,
    task: JoinHandle<()>,
}

impl Alerts {
    /// It needs a runtime at hand. The reporter that it gives does all that `reporter` does too.
    pub fn start(webhook: Webhook, show: &str, reporter: &Reporter) -> (Alerts, Reporter) {
        let courier = Courier { webhook, show: show.into(), outbox: Arc::default() };
        let alerting = reporter.alerting(courier.outbox.clone());
        (Alerts { task: tokio::spawn(courier.clone().run(reporter.clone())), courier }, alerting)
    }

    /// Tries once to post what is left, with why the process is ending if that is a failure.
    pub async fn finish(self, failure: Option<&str>) {
        self.task.abort();
        let _ = self.task.await;
        failure.into_iter().for_each(|why| self.courier.outbox.add(why));
        let _ = self.courier.deliver(LAST_PATIENCE).await;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn repeats_are_dropped_and_a_flood_is_counted() {
        let outbox = Outbox::default();
        (0..5).for_each(|_| outbox.add("é".repeat(2 * MAX_CHARS)));
        assert_eq!(outbox.waiting().texts, ["é".repeat(MAX_CHARS)]);
        (0..MAX_ALERTS + 2).for_each(|number| outbox.add(number));
        let Waiting { texts, omitted } = outbox.waiting().clone();
        assert_eq!((texts.len(), omitted), (MAX_ALERTS, 3));
    }
}
