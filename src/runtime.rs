//! The threads of a command that uses the network.

use crate::failure::Failure;

pub fn runtime() -> Result<tokio::runtime::Runtime, Failure> {
    tokio::runtime::Runtime::new().map_err(Failure::no)
}
