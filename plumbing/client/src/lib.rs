//! A client of a show, on the bus: what `proto/dramaturg/v1/client.proto` asks of one.
//!
//! It gets each command once and in order, keeps holds and timeouts, has each input acted on once,
//! and opens another link for as long as it takes. All of that happens inside [`Client::next`], so
//! keep calling it.

mod client;
mod link;
mod outbox;
mod schedule;

use dramaturg_bus::Bus;
use dramaturg_wire::{PoseReader, SharedFrame, subject, v1};
use futures_util::{Stream, StreamExt};
use prost::Message;

pub use client::{Client, Event};
pub use outbox::Backlog;
pub use schedule::Schedule;

/// A show's frames of poses, which the bus keeps in order, with their moves made into poses.
pub async fn poses(
    bus: &Bus,
    show: &str,
) -> dramaturg_bus::Result<impl Stream<Item = v1::PoseFrame> + Send + Unpin + use<>> {
    let messages = bus.subscribe(subject::Story::new(show).poses("").into(), None).await?;
    let mut reader = PoseReader::default();
    Ok(messages.filter_map(move |message| {
        let frame = SharedFrame::decode(message.payload).ok();
        std::future::ready(frame.map(|it| reader.expand(it.frame().clone())))
    }))
}
