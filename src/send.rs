//! `dramaturg send`: a signal into a running show.

use std::convert::Infallible;
use std::env;
use std::ffi::OsString;
use std::time::Duration;

use dramaturg_bus::Bus;
use dramaturg_engine::Value;
use dramaturg_story::remote::{self, Remote, SendError};
use dramaturg_wire::v1;

use crate::bus;
use crate::failure::Failure;
use crate::run::{runtime, seconds};

#[derive(clap::Args)]
pub struct Args {
    /// An agent, a group, or * for all
    #[arg(value_parser = unshielded)]
    agent: String,

    /// The signal's name
    #[arg(value_parser = unshielded)]
    signal: String,

    /// Each is read as value="…" is: 3 is a number, and 0451 is text
    #[arg(value_parser = unshielded)]
    args: Vec<String>,

    /// Where the show listens, with https:// for TLS, and commas between an engine and its standby
    /// [default: 127.0.0.1:7700]
    #[arg(long, env = "DRAMATURG_CONNECT", value_name = "HOST:PORT")]
    connect: Option<String>,

    /// The show's token, if it has one
    #[arg(long, env = "DRAMATURG_TOKEN", hide_env_values = true)]
    token: Option<String>,

    /// Reach the show through a NATS server, unless --connect is given
    #[arg(long, env = "DRAMATURG_BUS", value_name = "URL", hide_env_values = true)]
    bus: Option<String>,

    /// The show's name, if the bus has several
    #[arg(long, env = "DRAMATURG_SHOW_NAME", value_name = "NAME")]
    show: Option<String>,

    /// How long to wait for the signal to be committed
    #[arg(long, env = "DRAMATURG_TIMEOUT", value_name = "TIME")]
    #[arg(default_value = "10s", value_parser = seconds)]
    timeout: Duration,
}

/// No real argument can have this in it.
const SHIELD: char = '\0';

/// Keeps `-.5` and the vector `"-1 0 0"` from being read as flags. clap lets through only plain
/// negative numbers, or else everything, which would make a trailing `--connect` an argument.
pub fn shield_negatives(mut words: Vec<OsString>) -> Vec<OsString> {
    if words.get(1).is_some_and(|command| command == "send") {
        let mut follows_flag = false;
        for word in &mut words {
            let text = word.to_str().unwrap_or_default();
            let is_negative = matches!(text.as_bytes(), [b'-', b'0'..=b'9' | b'.', ..]);
            let is_flag = text.starts_with("--") && !text.contains('=');
            if !std::mem::replace(&mut follows_flag, is_flag) && is_negative {
                *word = format!("{SHIELD}{text}").into();
            }
        }
    }
    words
}

fn unshielded(word: &str) -> Result<String, Infallible> {
    Ok(word.trim_start_matches(SHIELD).into())
}

pub fn run(args: Args) -> Result<(), Failure> {
    let values = args.args.iter().map(|text| (&Value::from_attribute(text)).into()).collect();
    let signal = v1::Signal { to: args.agent, name: args.signal, args: values };
    // A --bus that was typed outranks an address that only came from the environment.
    let is_inherited = |given: &String, variable| env::var(variable).as_ref() == Ok(given);
    let typed_bus = args.bus.as_ref().is_some_and(|url| !is_inherited(url, "DRAMATURG_BUS"));
    let connect = args.connect.filter(|at| !(typed_bus && is_inherited(at, "DRAMATURG_CONNECT")));
    let sent = runtime()?.block_on(async {
        let remote = match (connect, args.bus) {
            (None, Some(url)) => {
                let bus = bus::connect(&url).await?;
                let show = show_on(&bus, args.show).await?;
                Remote::Bus { bus, show }
            }
            (address, _) => {
                let address = address.unwrap_or_else(|| "127.0.0.1:7700".into());
                Remote::Grpc { address, token: args.token }
            }
        };
        remote.send(v1::send_request::Kind::Signal(signal), args.timeout).await.map_err(failure)
    })?;
    if sent.unjournaled {
        eprintln!("warning: the show has acted on it, but its journal is failing");
    }
    Ok(())
}

/// The show that `--show` names, or else the only one on the bus.
pub async fn show_on(bus: &Bus, named: Option<String>) -> Result<String, Failure> {
    match named {
        Some(show) => Ok(show),
        None => remote::only_show(bus).await.map_err(failure),
    }
}

fn failure(error: SendError) -> Failure {
    match error {
        SendError::Invalid(_) | SendError::Several(_) => Failure::bad_input(error),
        SendError::Refused(_) => Failure::no(error),
        SendError::NotThere(_) | SendError::NoAnswer => Failure::no_answer(error),
    }
}
