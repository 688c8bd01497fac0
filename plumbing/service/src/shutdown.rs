//! The order to shut down, as the bus carries it.
//!
//! It is published on `dramaturg.v1.shutdown.SERVICE`. Its payload is the name of the show whose
//! services are meant, or nothing for all of that kind.

use std::time::Duration;

use dramaturg_bus::{Bus, Message, Result, Subject};
use futures_util::StreamExt;
use tokio::time::{Instant, sleep};

use crate::{Instance, discover};

/// The kinds of service, in the order in which they end. A show needs all the others for its last
/// ticks, and its devices go to their safe states after its last commands.
pub const STAGES: [&[&str]; 3] = [
    &["story"],
    &["bridge", "sound", "console"],
    &["ape", "causal", "mediator", "planner", "qualitative"],
];

/// How long services have to say that they are there.
const ROLL_CALL: Duration = Duration::from_millis(500);

fn subject(service: &str) -> Subject {
    Subject::ROOT.child("shutdown").child(service)
}

/// Starts to listen. What it gives ends at the first order to a service of this kind and show.
pub async fn order(
    bus: &Bus,
    service: &str,
    show: Option<&str>,
) -> Result<impl Future<Output = ()> + Send + use<>> {
    let mut orders = bus.subscribe(subject(service).into(), None).await?;
    let show = show.unwrap_or_default().to_owned();
    Ok(async move {
        while let Some(order) = orders.next().await {
            if order.payload.is_empty() || order.payload == show {
                return;
            }
        }
        std::future::pending().await
    })
}

/// What came of one stage.
pub struct Outcome {
    pub ended: Vec<Instance>,
    /// Those that were still there when time was up.
    pub left: Vec<Instance>,
}

/// Orders those of these kinds to end, of one show or of all, until they have.
pub async fn end(
    bus: &Bus,
    services: &[&str],
    show: Option<&str>,
    patience: Duration,
) -> Result<Outcome> {
    let roll_call = async || {
        let mut there = discover(bus, None, ROLL_CALL).await?;
        there.retain(|it| {
            let is_shows = |show| it.metadata.get("show").is_some_and(|its| its == show);
            services.contains(&&*it.name) && show.is_none_or(is_shows)
        });
        Result::Ok(there)
    };
    let (mut ended, deadline) = (roll_call().await?, Instant::now() + patience);
    loop {
        // Again and again, since the bus can lose it.
        for service in services {
            bus.publish(Message::new(subject(service), show.unwrap_or_default().to_owned()))
                .await?;
        }
        sleep(ROLL_CALL / 5).await;
        let left = roll_call().await?;
        if left.is_empty() || deadline <= Instant::now() {
            ended.retain(|one| left.iter().all(|other| other.id != one.id));
            return Ok(Outcome { ended, left });
        }
    }
}
