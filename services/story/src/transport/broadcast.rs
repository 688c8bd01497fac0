//! Poses on the bus: all of them, and those of each group that has lately been asked for.

use std::collections::HashMap;
use std::pin::pin;
use std::time::Duration;

use dramaturg_bus::{Bus, Message, Subscription};
use dramaturg_wire::{subject, v1};
use futures_util::StreamExt;
use futures_util::stream::{AbortHandle, SelectAll, abortable};
use prost::Message as _;
use tokio::time::{Instant, interval};

use crate::Handle;

/// A publisher cannot see who subscribes, so watchers of a group ask again each second.
const LEASE: Duration = Duration::from_secs(5);
const LOOK_EVERY: Duration = Duration::from_millis(100);

/// It never ends, since the calls that are under way when a show does are still to be answered.
pub(super) async fn publish(
    bus: &Bus,
    handle: &Handle,
    subjects: &subject::Story,
    watches: Subscription,
) {
    let mut leases: HashMap<String, (Instant, AbortHandle)> = HashMap::new();
    let (mut streams, mut watches, mut looks) =
        (SelectAll::new(), pin!(watches), interval(LOOK_EVERY));
    loop {
        let wanted = tokio::select! {
            Some(message) = streams.next() => {
                let _ = bus.publish(message).await;
                None
            }
            Some(watch) = watches.next() => {
                v1::WatchPosesRequest::decode(watch.payload).ok().map(|request| request.group)
            }
            _ = looks.tick() => {
                let lapsed = leases.extract_if(|_, (since, _)| since.elapsed() > LEASE);
                lapsed.for_each(|(_, (_, stream))| stream.abort());
                // Poses are sampled only while they are watched, and that is costly in a large show.
                bus.may_be_heard(&subjects.poses("")).then(String::new)
            }
        };
        let Some(group) = wanted else { continue };
        if let Some((since, _)) = leases.get_mut(&group) {
            *since = Instant::now();
        } else if let Ok(frames) = handle.poses().watch(&group) {
            let subject = subjects.poses(&group);
            let messages =
                frames.map(move |it| Message::new(subject.clone(), it.protobuf().clone()));
            let (messages, stream) = abortable(messages.boxed());
            streams.push(messages);
            leases.insert(group, (Instant::now(), stream));
        }
    }
}
