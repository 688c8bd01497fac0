//! `dramaturg send`: a signal into a running show.

use std::convert::Infallible;
use std::ffi::OsString;
use std::time::Duration;

use dramaturg_engine::Value;
use dramaturg_wire::v1;

use crate::failure::Failure;
use crate::remote;
use crate::runtime::runtime;
use crate::values::seconds;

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

    #[command(flatten)]
    remote: remote::Flags,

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
    let sent = runtime()?.block_on(async {
        let remote = args.remote.reach(args.show).await?;
        remote
            .send(v1::send_request::Kind::Signal(signal), args.timeout)
            .await
            .map_err(remote::failure)
    })?;
    if sent.unjournaled {
        eprintln!("warning: the show has acted on it, but its journal is failing");
    }
    Ok(())
}
