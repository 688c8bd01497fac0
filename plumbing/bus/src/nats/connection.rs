//! Messaging on core NATS.

use std::time::Duration;

use async_nats::connection::State;
use async_nats::{Client, Request, RequestErrorKind, StatusCode};
use async_trait::async_trait;
use futures_util::{StreamExt, future};

use super::broker;
use crate::limits::BROKER_TIMEOUT;
use crate::messaging::{check_subscription, within};
use crate::{Error, Headers, Message, Messaging, Pattern, Replies, Result, Subject, Subscription};

#[derive(Clone)]
pub struct Connection(pub Client);

impl Connection {
    /// Makes a call on the broker, with the usual deadline.
    pub async fn call<T>(&self, call: impl Future<Output = Result<T>>) -> Result<T> {
        self.call_within(BROKER_TIMEOUT, call).await
    }

    /// While the broker is away a call fails at once. The client would otherwise hold it, and send
    /// it when it had long gone stale.
    pub async fn call_within<T>(
        &self,
        timeout: Duration,
        call: impl Future<Output = Result<T>>,
    ) -> Result<T> {
        match self.0.connection_state() {
            State::Connected => within(timeout, call).await,
            State::Pending | State::Disconnected => Err(Error::Disconnected),
        }
    }
}

#[async_trait]
impl Messaging for Connection {
    async fn publish(&self, message: Message) -> Result<()> {
        message.check()?;
        let Message { subject: Subject(subject), reply_to, headers, payload } = message;
        let client = &self.0;
        let published = async {
            match (reply_to, headers.0) {
                (None, None) => client.publish(subject, payload).await,
                (None, Some(headers)) => {
                    client.publish_with_headers(subject, headers, payload).await
                }
                (Some(to), None) => client.publish_with_reply(subject, to.0, payload).await,
                (Some(to), Some(headers)) => {
                    client.publish_with_reply_and_headers(subject, to.0, headers, payload).await
                }
            }
        };
        self.call(async { published.await.map_err(broker) }).await
    }

    async fn subscribe(&self, pattern: Pattern, queue_group: Option<&str>) -> Result<Subscription> {
        check_subscription(&pattern, queue_group)?;
        let subscribed = self.call(async {
            let subscriber = match queue_group {
                None => self.0.subscribe(pattern.to_string()).await,
                Some(group) => self.0.queue_subscribe(pattern.to_string(), group.into()).await,
            };
            subscriber.map_err(broker)
        });
        let subscriber = subscribed.await?;
        self.flush().await?;
        Ok(subscriber.filter_map(|message| future::ready(received(message).ok())).boxed())
    }

    async fn request(&self, message: Message, timeout: Duration) -> Result<Message> {
        message.check()?;
        let mut request = Request::new().payload(message.payload);
        request.headers = message.headers.0;
        let reply = self.call_within(timeout, async {
            self.0.send_request(message.subject.0, request).await.map_err(|e| match e.kind() {
                RequestErrorKind::NoResponders => Error::NoResponders,
                _ => broker(e),
            })
        });
        received(reply.await?)
    }

    async fn request_many(&self, mut message: Message) -> Result<Replies> {
        let inbox = message.reply_to.insert(Subject::inbox()).0.clone();
        let replies = self.call(async { self.0.subscribe(inbox).await.map_err(broker) }).await?;
        self.publish(message).await?;
        Ok(replies.map(received).boxed())
    }

    /// The client's own flush ends at the socket. A message to ourselves that has come back shows
    /// that the server has acted on all that went before it.
    async fn flush(&self) -> Result<()> {
        let inbox = Subject::inbox().0;
        let echo = self.call(async {
            let mut echo = self.0.subscribe(inbox.clone()).await.map_err(broker)?;
            self.0.publish(inbox, "".into()).await.map_err(broker)?;
            echo.next().await.map(drop).ok_or(Error::Disconnected)
        });
        echo.await
    }
}

fn received(message: async_nats::Message) -> Result<Message> {
    if message.status == Some(StatusCode::NO_RESPONDERS) {
        return Err(Error::NoResponders);
    }
    Ok(Message {
        subject: Subject(message.subject),
        reply_to: message.reply.map(Subject),
        headers: Headers(message.headers.filter(|headers| !headers.is_empty())),
        payload: message.payload,
    })
}
