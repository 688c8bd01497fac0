//! Reaching the NATS server that `--bus` names.

use std::time::Duration;

use dramaturg_bus::{Bus, ConnectError};

use crate::failure::Failure;
use crate::signals::Signals;

const RETRY: Duration = Duration::from_millis(250);

pub async fn connect(urls: &str) -> Result<Bus, Failure> {
    Bus::connect(urls).await.map_err(|error| match error {
        ConnectError::NotThere { .. } => Failure::no_answer(error),
        _ => Failure::bad_input(error),
    })
}

/// For a service: a venue's machines boot in any order.
pub async fn wait_for(urls: &str, signals: &mut Signals) -> Result<Bus, Failure> {
    let trying = async {
        let mut has_said = false;
        loop {
            match Bus::connect(urls).await {
                Err(error @ ConnectError::NotThere { .. }) => {
                    if !std::mem::replace(&mut has_said, true) {
                        eprintln!("waiting for the bus: {error}");
                    }
                    tokio::time::sleep(RETRY).await;
                }
                other => return other.map_err(Failure::bad_input),
            }
        }
    };
    tokio::select! { bus = trying => bus, () = signals.next() => Err(Failure::CALLED_OFF) }
}
