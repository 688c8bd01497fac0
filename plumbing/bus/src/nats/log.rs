//! A log as a JetStream stream.

use std::error::Error as _;

use async_nats::jetstream::message::{PublishMessage, StreamMessage};
use async_nats::jetstream::stream::{self, RawMessageErrorKind};
use async_trait::async_trait;
use bytes::Bytes;
use futures_util::{StreamExt, TryStreamExt};

use super::{Nats, broker, refusal, storage_name};
use crate::log::check_entry;
use crate::{Entry, Error, Log, Result, Retention, Sequence, Span, Subject};

/// Names the writer of an entry, so that it can tell its own from a rival's with the same bytes.
const WRITER: &str = "Dramaturg-Writer";

/// Entries fetched at once. Even the largest then fit in what NATS buffers for a client.
const READ_AHEAD: usize = 16;

pub struct Writer {
    nats: Nats,
    stream: stream::Stream,
    /// Where entries are sent.
    append: Subject,
    max_bytes: u64,
    id: String,
}

fn subject(stream: &str) -> Subject {
    Subject::ROOT.child("log").child(stream).child("append")
}

impl Writer {
    pub async fn open(nats: Nats, name: &str, retention: Retention) -> Result<Self> {
        let name = storage_name(name);
        let config = stream::Config {
            subjects: vec![subject(&name).to_string()],
            name,
            discard: stream::DiscardPolicy::Old,
            // An entry taken out of the middle would leave a gap.
            deny_delete: true,
            ..Default::default()
        };
        let stream = nats.declare(config, retention).await?;
        Ok(Writer::of(nats, stream))
    }

    pub fn of(nats: Nats, stream: stream::Stream) -> Self {
        let config = &stream.cached_info().config;
        let (append, max_bytes) = (subject(&config.name), config.max_bytes as u64);
        Writer { nats, stream, append, max_bytes, id: crate::unique_id() }
    }

    async fn publish(&self, after: Sequence, payload: Bytes) -> Result<Sequence> {
        let message = PublishMessage::build()
            .payload(payload)
            .expected_last_sequence(after.0)
            .header(WRITER, self.id.as_str());
        let acknowledged = self.nats.connection.call(async {
            let sent = self.nats.jetstream.send_publish(self.append.0.clone(), message).await;
            sent.map_err(broker)?.await.map_err(|error| {
                let refused = error.source().and_then(|source| source.downcast_ref());
                refused.map_or_else(|| broker(&error), refusal)
            })
        });
        Ok(Sequence(acknowledged.await?.sequence))
    }

    /// Asks the stream's leader, since a replica may lag.
    async fn get(&self, sequence: Sequence) -> Result<Option<StreamMessage>> {
        let found = self.nats.connection.call(async {
            match self.stream.get_raw_message(sequence.0).await {
                Ok(message) => Ok(Some(message)),
                Err(error) if error.kind() == RawMessageErrorKind::NoMessageFound => Ok(None),
                Err(error) => Err(broker(error)),
            }
        });
        found.await
    }
}

#[async_trait]
impl Log for Writer {
    async fn entry(&self, sequence: Sequence) -> Result<Entry> {
        match self.get(sequence).await? {
            Some(message) => Ok(Entry { sequence, payload: message.payload }),
            None => Err(Error::Trimmed { first: self.span().await?.first.max(sequence.next()) }),
        }
    }

    async fn append(&self, after: Sequence, payload: Bytes) -> Result<Sequence> {
        check_entry(&payload, self.max_bytes)?;
        let error = match self.publish(after, payload.clone()).await {
            Err(error @ (Error::Fenced | Error::Timeout)) => error,
            settled => return settled,
        };
        // This attempt or an earlier one may have been stored, and only its answer lost.
        let Some(found) = self.get(after.next()).await? else { return Err(error) };
        let ours = found.headers.get(WRITER).is_some_and(|writer| writer.as_str() == self.id);
        if ours && found.payload == payload { Ok(after.next()) } else { Err(Error::Fenced) }
    }

    async fn span(&self) -> Result<Span> {
        let info =
            self.nats.connection.call(async { self.stream.get_info().await.map_err(broker) });
        let state = info.await?.state;
        let last = Sequence(state.last_sequence);
        let first = if state.messages == 0 { last.next() } else { Sequence(state.first_sequence) };
        Ok(Span { first, last })
    }

    async fn read(&self, from: Sequence) -> Result<Vec<Entry>> {
        let sequences = futures_util::stream::iter(self.span().await?.to_read(from)?);
        sequences.map(|sequence| self.entry(sequence)).buffered(READ_AHEAD).try_collect().await
    }
}
