//! Messaging within one process.

use std::collections::HashMap;
use std::pin::Pin;
use std::sync::{Arc, Mutex};
use std::task::{Context, Poll};
use std::time::Duration;

use async_trait::async_trait;
use futures_util::{Stream, StreamExt, stream};
use tokio::sync::mpsc;
use tokio::sync::mpsc::error::TrySendError;

use super::lock;
use crate::messaging::{check_subscription, count_drop, within};
use crate::{Error, Message, Messaging, Pattern, Replies, Result, Subject, Subscription, limits};

#[derive(Default)]
pub struct Router(Arc<Mutex<Table>>);

#[derive(Default)]
struct Table {
    /// Most patterns, and all inboxes, are plain subjects, which are found without a search.
    plain: HashMap<String, Vec<Route>>,
    wild: Vec<Route>,
    /// Numbers routes, and the turns that they take in queue groups.
    clock: u64,
}

struct Route {
    id: u64,
    pattern: Pattern,
    queue_group: Option<String>,
    last_turn: u64,
    sender: mpsc::Sender<Message>,
}

impl Route {
    fn deliver(&self, message: &Message) {
        // A full subscription drops the message, as on NATS.
        if let Err(TrySendError::Full(_)) = self.sender.try_send(message.clone()) {
            count_drop();
        }
    }
}

impl Router {
    pub fn has_route(&self, subject: &Subject) -> bool {
        let table = lock(&self.0);
        table.plain.contains_key(subject.as_str())
            || table.wild.iter().any(|route| route.pattern.matches(subject))
    }

    /// Says whether anyone subscribes to it.
    fn route(&self, message: &Message) -> bool {
        let mut table = lock(&self.0);
        let Table { plain, wild, clock } = &mut *table;
        let plain = plain.get_mut(message.subject.as_str()).into_iter().flatten();
        let wild = wild.iter_mut().filter(|route| route.pattern.matches(&message.subject));

        let mut heard = false;
        // For each queue group, the member that has waited longest.
        let mut chosen: Vec<&mut Route> = Vec::new();
        for route in plain.chain(wild) {
            heard = true;
            if route.queue_group.is_none() {
                route.deliver(message);
                continue;
            }
            match chosen.iter_mut().find(|rival| rival.queue_group == route.queue_group) {
                Some(rival) if route.last_turn < rival.last_turn => *rival = route,
                Some(_) => {}
                None => chosen.push(route),
            }
        }
        for route in chosen {
            *clock += 1;
            route.last_turn = *clock;
            route.deliver(message);
        }
        heard
    }

    fn add(&self, pattern: Pattern, queue_group: Option<&str>) -> Receiver {
        let (sender, messages) = mpsc::channel(limits::SUBSCRIPTION_MESSAGES);
        let mut table = lock(&self.0);
        table.clock += 1;
        let id = table.clock;
        let routes = match pattern.has_wildcards() {
            true => &mut table.wild,
            false => table.plain.entry(pattern.to_string()).or_default(),
        };
        let queue_group = queue_group.map(String::from);
        routes.push(Route { id, pattern: pattern.clone(), queue_group, last_turn: 0, sender });
        Receiver { id, pattern, messages, table: self.0.clone() }
    }
}

#[async_trait]
impl Messaging for Router {
    async fn publish(&self, message: Message) -> Result<()> {
        message.check()?;
        self.route(&message);
        // Nothing here ever waits, so a loop that publishes would otherwise starve its readers.
        tokio::task::coop::consume_budget().await;
        Ok(())
    }

    async fn subscribe(&self, pattern: Pattern, queue_group: Option<&str>) -> Result<Subscription> {
        check_subscription(&pattern, queue_group)?;
        Ok(self.add(pattern, queue_group).boxed())
    }

    async fn request(&self, message: Message, timeout: Duration) -> Result<Message> {
        let mut replies = self.request_many(message).await?;
        within(timeout, async { replies.next().await.unwrap_or(Err(Error::Disconnected)) }).await
    }

    async fn request_many(&self, mut message: Message) -> Result<Replies> {
        let inbox = message.reply_to.insert(Subject::inbox()).clone();
        message.check()?;
        let replies = self.add(inbox.into(), None);
        Ok(match self.route(&message) {
            true => replies.map(Ok).boxed(),
            false => stream::iter([Err(Error::NoResponders)]).boxed(),
        })
    }

    async fn flush(&self) -> Result<()> {
        Ok(())
    }
}

/// The reading end of a route, which it takes out of the table when it is dropped.
struct Receiver {
    id: u64,
    pattern: Pattern,
    messages: mpsc::Receiver<Message>,
    table: Arc<Mutex<Table>>,
}

impl Stream for Receiver {
    type Item = Message;

    fn poll_next(mut self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<Option<Message>> {
        self.messages.poll_recv(cx)
    }
}

impl Drop for Receiver {
    fn drop(&mut self) {
        let mut table = lock(&self.table);
        let Some(routes) = table.plain.get_mut(self.pattern.as_str()) else {
            return table.wild.retain(|route| route.id != self.id);
        };
        routes.retain(|route| route.id != self.id);
        if routes.is_empty() {
            table.plain.remove(self.pattern.as_str());
        }
    }
}
