//! The flags of `run` and `serve story`.

use std::net::SocketAddr;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use bytesize::ByteSize;
use clap::ValueEnum;
use dramaturg_bus::Bus;
use dramaturg_engine::Show;
use dramaturg_journal::{Checksum, Retention, table};
use dramaturg_live::Options;
use dramaturg_story::{Config, Webhook};
use etcetera::BaseStrategy;
use jiff::tz::TimeZone;

use crate::devices::{Mocks, Room};
use crate::failure::Failure;
use crate::load::Folder;
use crate::values::{address, seconds};

#[derive(clap::Args)]
pub struct Args {
    /// A show's file, or a folder with show.xml
    #[arg(env = "DRAMATURG_SHOW")]
    pub show: PathBuf,

    /// Print the JSON lines that `sim` prints
    #[arg(long, env = "DRAMATURG_JSON")]
    pub json: bool,

    /// Take up edits of the show's files while it runs
    #[arg(long, env = "DRAMATURG_WATCH")]
    pub watch: bool,

    /// Rehearse from a test's <checkpoint>, or from just after a tick of the journal
    #[arg(long, env = "DRAMATURG_FROM", value_name = "NAME|TICK")]
    pub from: Option<String>,

    /// Post warnings, scripts' errors and news of a crash to this webhook, as JSON
    #[arg(long, env = "DRAMATURG_ALERT", value_name = "URL", hide_env_values = true)]
    pub alert: Option<Webhook>,

    /// For %random in a fresh start [default: a new one each time]
    #[arg(long, env = "DRAMATURG_SEED")]
    seed: Option<u64>,

    /// Where clients connect, by gRPC or WebSocket. Port 0 takes any free one
    #[arg(long, env = "DRAMATURG_LISTEN", help_heading = "Clients", value_name = "HOST:PORT")]
    #[arg(default_value = "127.0.0.1:7700", value_parser = address)]
    listen: SocketAddr,

    #[command(flatten)]
    web: crate::console::Flags,

    /// Clients to wait for before the start, besides those that the show requires
    #[arg(long, env = "DRAMATURG_WAIT_FOR", help_heading = "Clients")]
    #[arg(value_name = "NAMES", value_delimiter = ',')]
    wait_for: Vec<String>,

    /// Frames of poses a second, from 1 to 1000
    #[arg(long, env = "DRAMATURG_POSE_RATE", help_heading = "Clients", value_name = "RATE")]
    #[arg(default_value_t = 30, value_parser = clap::value_parser!(u16).range(1..=1000))]
    pose_rate: u16,

    /// Offer the show on a NATS server too, such as nats://127.0.0.1:4222
    #[arg(long, env = "DRAMATURG_BUS", help_heading = "Clients", value_name = "URL")]
    #[arg(hide_env_values = true)]
    pub bus: Option<String>,

    #[command(flatten)]
    pub room: Room,

    #[command(flatten)]
    pub mocks: Mocks,

    #[command(flatten)]
    pub sound: crate::sound::Flags,

    /// The journal's folder [default: one for this show, in your state folder]
    #[arg(long, env = "DRAMATURG_JOURNAL", help_heading = "Journal", value_name = "DIR")]
    journal: Option<PathBuf>,

    /// When a tick counts as committed [default: written, or with --standby, replicated]
    #[arg(long, env = "DRAMATURG_LEVEL", help_heading = "Journal")]
    level: Option<Level>,

    /// Be one of several engines: lead if none does, or else follow, ready to take over. Needs --bus
    #[arg(long, env = "DRAMATURG_STANDBY", help_heading = "Standby")]
    pub standby: bool,

    /// The leader's silence after which a standby takes over. Give each engine the same
    #[arg(long, env = "DRAMATURG_TAKEOVER_AFTER", help_heading = "Standby", value_name = "TIME")]
    #[arg(default_value = "1s", value_parser = silence)]
    takeover_after: Duration,

    /// How many servers of a NATS cluster hold a replicated journal
    #[arg(long, env = "DRAMATURG_COPIES", help_heading = "Journal", value_name = "N")]
    #[arg(default_value_t = 1, value_parser = clap::value_parser!(u8).range(1..=5))]
    copies: u8,

    /// After a crash, go on where the show was if it has been down for less than this
    #[arg(long, env = "DRAMATURG_RESUME_WITHIN", help_heading = "Journal", value_name = "TIME")]
    #[arg(default_value = "10m", value_parser = seconds)]
    resume_within: Duration,

    /// Take a snapshot at least this often; a resume runs again all that came after the last
    #[arg(long, env = "DRAMATURG_CHECKPOINT_EVERY", help_heading = "Journal", value_name = "TIME")]
    #[arg(default_value = "30s", value_parser = seconds)]
    checkpoint_every: Duration,

    /// Delete the parts of the journal that are older than this
    #[arg(long, env = "DRAMATURG_KEEP_FOR", help_heading = "Journal", value_name = "TIME")]
    #[arg(default_value = "7d", value_parser = seconds)]
    keep_for: Duration,

    /// Delete the oldest parts of the journal when it is larger than this
    #[arg(long, env = "DRAMATURG_KEEP_BYTES", help_heading = "Journal", value_name = "SIZE")]
    #[arg(default_value = "1GiB")]
    keep_bytes: ByteSize,
}

#[derive(Clone, Copy, ValueEnum)]
enum Level {
    /// The operating system has it: it survives kill -9
    Written,
    /// The disk has it: it survives a power cut
    Synced,
    /// JetStream has it: it survives the machine. Needs --bus
    Replicated,
}

impl Args {
    pub fn config(&self, show: &Arc<Show>, bus: Bus, stays: bool) -> Result<Config, Failure> {
        let usual = if self.standby { Level::Replicated } else { Level::Written };
        let level = self.level.unwrap_or(usual);
        let is_replicated = matches!(level, Level::Replicated);
        let fault = if self.standby && !stays {
            Some("--standby is for `serve story`: the devices of a `run` would die with it")
        } else if self.standby && !is_replicated {
            Some("a standby follows the journal in JetStream, so its level is replicated")
        } else if is_replicated && self.bus.is_none() {
            Some("a replicated journal is kept in JetStream, so it needs --bus")
        } else {
            None
        };
        fault.map(Failure::bad_input).map_or(Ok(()), Err)?;
        Ok(Config {
            listen: self.listen,
            access: self.web.access()?,
            pages: self.web.console(&self.show, show, &self.room, &bus)?.pages(),
            bus,
            journal: self.journal.clone().map_or_else(|| self.default_journal(show), Ok)?,
            level: match level {
                Level::Written => dramaturg_story::Level::Written,
                Level::Synced => dramaturg_story::Level::Synced,
                Level::Replicated => {
                    dramaturg_story::Level::Replicated { copies: self.copies.into() }
                }
            },
            retention: Retention { bytes: self.keep_bytes.as_u64(), age: self.keep_for },
            pose_rate: self.pose_rate.into(),
            live: Options {
                // A script's numbers, and JSON's readers, hold this many bits exactly.
                seed: self.seed.unwrap_or_else(|| fastrand::u64(..1 << 53)),
                wait_for: names(&self.wait_for),
                resume_within: self.resume_within,
                checkpoint_every: self.checkpoint_every,
                zone: TimeZone::system(),
                stays_after_stop: stays,
                takeover_after: self.standby.then_some(self.takeover_after),
            },
        })
    }

    /// Named after the show and where it is, so that two copies of a show keep apart.
    fn default_journal(&self, show: &Show) -> Result<PathBuf, Failure> {
        let folders = etcetera::choose_base_strategy()
            .map_err(|_| Failure::bad_input("there is no home folder: give --journal DIR"))?;
        let Folder { path, main } = Folder::of(&self.show)?;
        let main = path.join(main);
        let place =
            Checksum::of(main.canonicalize().unwrap_or(main).as_os_str().as_encoded_bytes());
        let name = format!("{}-{:.8}", table::file_stem(show.name()), place.to_string());
        Ok(folders.state_dir().unwrap_or_else(|| folders.data_dir()).join("dramaturg").join(name))
    }
}

/// An empty variable or a stray comma must not make a show wait for a client with no name.
fn names(list: &[String]) -> Vec<String> {
    list.iter().map(|name| name.trim()).filter(|name| !name.is_empty()).map(Into::into).collect()
}

fn silence(text: &str) -> Result<Duration, &'static str> {
    let range = Duration::from_millis(200)..=Duration::from_secs(3600);
    Some(seconds(text)?).filter(|time| range.contains(time)).ok_or("write from 0.2s to 1h")
}
