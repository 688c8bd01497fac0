//! Reaching the NATS server that `--bus` names.

use dramaturg_bus::{Bus, ConnectError};

use crate::failure::Failure;

pub async fn connect(urls: &str) -> Result<Bus, Failure> {
    Bus::connect(urls).await.map_err(|error| match error {
        ConnectError::NotThere { .. } => Failure::no_answer(error),
        _ => Failure::bad_input(error),
    })
}
