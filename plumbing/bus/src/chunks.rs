//! Replies that may be larger than a message.
//!
//! A reply that fits in one message is sent as it is. A larger one is cut into messages, each with
//! the header `Dramaturg-Chunk: I/N`, where I counts from 1. The first has the reply's own headers.

use std::time::Duration;

use futures_util::StreamExt;

use crate::limits::{CHUNKED_REPLY_BYTES, ENTRY_BYTES};
use crate::messaging::within;
use crate::{Bus, Error, Message, Replies, Result};

const HEADER: &str = "Dramaturg-Chunk";

/// Publishes a reply of up to [`CHUNKED_REPLY_BYTES`], for a caller of [`request`].
pub async fn reply(bus: &Bus, reply: Message) -> Result<()> {
    if reply.check().is_ok() {
        return bus.publish(reply).await;
    }
    let Message { subject, mut headers, mut payload, .. } = reply;
    Error::check_size("a reply", payload.len(), CHUNKED_REPLY_BYTES)?;
    Error::check_size("a reply's headers", headers.wire_size(), ENTRY_BYTES / 2)?;
    let size = ENTRY_BYTES - headers.wire_size();
    let count = payload.len().div_ceil(size).max(1);
    for index in 1..=count {
        let mut chunk = Message::new(subject.clone(), payload.split_to(size.min(payload.len())));
        chunk.headers = std::mem::take(&mut headers);
        chunk.headers.insert(HEADER, &format!("{index}/{count}"))?;
        bus.publish(chunk).await?;
    }
    Ok(())
}

/// Sends a request that has one responder, and returns its whole reply, in chunks or not.
pub async fn request(bus: &Bus, request: Message, timeout: Duration) -> Result<Message> {
    within(timeout, async { join(bus.request_many(request).await?).await }).await
}

async fn join(mut replies: Replies) -> Result<Message> {
    let mut next = async || replies.next().await.unwrap_or(Err(Error::Disconnected));
    let first = next().await?;
    let Some(place) = first.headers.get(HEADER) else { return Ok(first) };
    let count = place.strip_prefix("1/").and_then(|count| count.parse::<usize>().ok());
    let count = count.ok_or(Error::ChunkLost)?;
    let mut payload = first.payload.to_vec();
    for index in 2..=count {
        let chunk = next().await?;
        if chunk.headers.get(HEADER) != Some(&format!("{index}/{count}")) {
            return Err(Error::ChunkLost);
        }
        Error::check_size("a reply", payload.len() + chunk.payload.len(), CHUNKED_REPLY_BYTES)?;
        payload.extend_from_slice(&chunk.payload);
    }
    Ok(Message { payload: payload.into(), ..first })
}
