//! Reaching a show that is running: at its own address, or through a bus.

use std::env;

use dramaturg_bus::Bus;
use dramaturg_story::remote::{Remote, SendError, only_show};

use crate::bus;
use crate::failure::Failure;

#[derive(clap::Args)]
#[group(id = "remote")]
pub struct Flags {
    /// Where the show listens, with https:// for TLS, and commas between an engine and its standby
    /// [default: 127.0.0.1:7700]
    #[arg(long, env = "DRAMATURG_CONNECT", value_name = "HOST:PORT")]
    connect: Option<String>,

    /// The show's token, if it has one
    #[arg(long, env = "DRAMATURG_TOKEN", hide_env_values = true)]
    #[arg(value_parser = crate::values::token_if_any)]
    token: Option<String>,

    /// Reach the show through a NATS server, unless --connect is given
    #[arg(long, env = "DRAMATURG_BUS", value_name = "URL", hide_env_values = true)]
    bus: Option<String>,
}

impl Flags {
    /// On a bus, it is the show that is `named`, or else the only one.
    pub async fn reach(&self, named: Option<String>) -> Result<Remote, Failure> {
        // A --bus that was typed outranks an address that only came from the environment.
        let is_inherited = |given: &String, variable| env::var(variable).as_ref() == Ok(given);
        let typed_bus = self.bus.as_ref().is_some_and(|url| !is_inherited(url, "DRAMATURG_BUS"));
        let connect =
            self.connect.clone().filter(|at| !(typed_bus && is_inherited(at, "DRAMATURG_CONNECT")));
        Ok(match (connect, &self.bus) {
            (None, Some(url)) => {
                let bus = bus::connect(url).await?;
                let show = show_on(&bus, named).await?;
                Remote::Bus { bus, show }
            }
            (address, _) => {
                let address = address.unwrap_or_else(|| "127.0.0.1:7700".into());
                Remote::Grpc { address, token: self.token.clone() }
            }
        })
    }
}

/// The show that `--show` names, or else the only one on the bus.
pub async fn show_on(bus: &Bus, named: Option<String>) -> Result<String, Failure> {
    match named {
        Some(show) => Ok(show),
        None => only_show(bus).await.map_err(failure),
    }
}

pub fn failure(error: SendError) -> Failure {
    match error {
        SendError::Invalid(_) | SendError::Several(_) => Failure::bad_input(error),
        SendError::Refused(_) => Failure::no(error),
        SendError::NotThere(_) | SendError::NoAnswer => Failure::no_answer(error),
    }
}
