//! A live show whose disk is in memory and answers at once.

use std::collections::BTreeMap;
use std::ops::ControlFlow;
use std::sync::Arc;
use std::time::{Duration, Instant};

use dramaturg_delivery::{FromClient, Hello, Item, LinkId, ToClient};
use dramaturg_engine::{Bundle, Engine, Event, Input, Output, Show, Tick, Value};
use dramaturg_journal::{AppendError, Name, Source, UnixMs};
use dramaturg_live::{Effect, Live, Now, Opening, Options, ReplayError, Step, replay};
use jiff::tz::TimeZone;

pub type Disk = BTreeMap<Name, Vec<u8>>;

/// The shows here have ten ticks a second.
pub const TICK: Duration = Duration::from_millis(100);

pub fn compile(xml: &str) -> Arc<Show> {
    let compiled = Show::compile(&Bundle::single(xml), "show.xml");
    compiled.show.unwrap_or_else(|| panic!("{}", compiled.report))
}

pub fn options() -> Options {
    Options {
        seed: 7,
        wait_for: Vec::new(),
        resume_within: Duration::from_secs(600),
        checkpoint_every: Duration::from_secs(2),
        zone: TimeZone::UTC,
        stays_after_stop: false,
        takeover_after: None,
    }
}

/// 2027-01-15 08:00 UTC.
pub fn dawn() -> Now {
    Now { instant: Instant::now(), wall: UnixMs(1_800_000_000_000) }
}

pub fn later(now: Now, by: Duration) -> Now {
    Now { instant: now.instant + by, wall: UnixMs(now.wall.0 + by.as_millis() as i64) }
}

pub fn signal(name: &str, args: &[Value]) -> Input {
    Input::Signal { to: Some("A".into()), signal: name.into(), args: args.to_vec() }
}

/// The text of each of a tick's commands, log lines and errors.
pub fn texts(output: &Output) -> impl Iterator<Item = String> {
    output.events.iter().filter_map(|event| match event {
        Event::Command(command) => Some(command.text.clone()),
        Event::Note { text, .. } | Event::Error { text, .. } => Some(text.clone()),
        Event::Record { .. } => None,
    })
}

pub fn replayed(disk: &Disk) -> Result<(Vec<String>, Engine), ReplayError> {
    let mut said = Vec::new();
    let engine = replay(disk, (Tick(0), Tick(u64::MAX)), &mut |step| {
        if let Step::Tick(output) = step {
            said.extend(texts(output));
        }
        ControlFlow::Continue(())
    })?;
    Ok((said, engine))
}

pub struct Rig {
    pub live: Live,
    pub opening: Opening,
    pub disk: Disk,
    /// While set, every append fails.
    pub is_full: bool,
    pub now: Now,
    /// What the released ticks said.
    pub said: Vec<String>,
    serial: u64,
}

impl Rig {
    pub fn start(xml: &str) -> Rig {
        Rig::open(compile(xml), Disk::new(), options(), dawn())
    }

    pub fn open(show: Arc<Show>, mut disk: Disk, options: Options, now: Now) -> Rig {
        let (live, opening) = Live::open(show, &disk, options, || now).unwrap();
        disk.insert(Name::Show(opening.show.hash), opening.show.bytes.clone());
        let serial = now.wall.0 as u64;
        let mut rig = Rig { live, opening, disk, is_full: false, now, said: Vec::new(), serial };
        rig.perform();
        rig
    }

    /// Kills the process, and runs `xml` on its journal some seconds later.
    pub fn crash(self, xml: &str, seconds: u64) -> Rig {
        Rig::open(compile(xml), self.disk, options(), later(self.now, Duration::from_secs(seconds)))
    }

    /// Goes on with another engine, on the same journal.
    pub fn succeed(&mut self, live: Live) {
        self.live = live;
        self.perform();
    }

    pub fn run(&mut self, ticks: u32) -> &mut Self {
        for _ in 0..ticks {
            self.live.advance(self.now);
            self.perform();
            self.now = later(self.now, TICK);
        }
        self
    }

    fn perform(&mut self) {
        while let Some(effect) = self.live.poll_effect(self.now) {
            match effect {
                Effect::Append(_) if self.is_full => {
                    self.live.appended(self.now, Err(AppendError::Failed("it is full".into())));
                }
                Effect::Append(append) => {
                    self.disk
                        .entry(Name::Segment(append.segment))
                        .or_default()
                        .extend(append.bytes);
                    self.live.appended(self.now, Ok(()));
                }
                Effect::Checkpoint(job) => {
                    let (show, checkpoint, hash) = job.encode();
                    self.disk.insert(Name::Show(show.hash), show.bytes);
                    self.disk.insert(checkpoint.name(), checkpoint.to_bytes());
                    self.live.checkpointed(self.now, Some(hash));
                }
                Effect::Released(tick) => {
                    self.said.extend(texts(&tick.output));
                    let keepsakes = &mut self.opening.keepsakes;
                    keepsakes.add(tick.output.tick, &tick.output.persisted, &tick.rows);
                    self.disk.insert(Name::Persistent, keepsakes.store(Tick(0)).to_bytes());
                }
                Effect::Ask(_) | Effect::Notice(_) | Effect::Observed(_) => {}
            }
        }
    }

    /// Sends agent `A` a signal, and runs the tick that acts on it.
    pub fn send(&mut self, name: &str, args: &[Value]) -> &mut Self {
        self.serial += 1;
        self.live.call(&Source::call(&self.serial.to_string()), signal(name, args), 1).unwrap();
        self.run(1)
    }

    pub fn take_said(&mut self) -> Vec<String> {
        std::mem::take(&mut self.said)
    }

    pub fn connect(&mut self, hello: Hello) -> Client {
        self.serial += 1;
        let (link, position) = (LinkId(self.serial), hello.position.clone());
        self.live.receive(self.now, link, FromClient::Hello(hello));
        Client { link, position }
    }

    pub fn join(&mut self, name: &str) -> Client {
        self.connect(Hello { name: name.into(), ..Hello::default() })
    }
}

pub struct Client {
    pub link: LinkId,
    pub position: String,
}

impl Client {
    pub fn input(&self, rig: &mut Rig, number: u64, item: Item) {
        rig.live.receive(
            rig.now,
            self.link,
            FromClient::Input { number, item: Ok(item), bytes: 1 },
        );
    }

    pub fn messages(&mut self, rig: &mut Rig) -> Vec<ToClient> {
        let messages: Vec<_> =
            std::iter::from_fn(|| rig.live.poll_link(rig.now, self.link)).collect();
        for message in &messages {
            if let ToClient::Batch(batch) = message {
                assert_eq!(batch.previous, self.position, "the chain is broken");
                self.position.clone_from(&batch.position);
            }
        }
        messages
    }

    /// What has come since it last looked, less the heartbeats.
    pub fn heard(&mut self, rig: &mut Rig) -> Vec<String> {
        let describe = |message| match message {
            ToClient::Welcome { .. } => Vec::new(),
            ToClient::Batch(batch) => {
                let commands = batch.commands.iter().map(|command| command.text.clone());
                batch.reset.then(|| "RESET".to_owned()).into_iter().chain(commands).collect()
            }
            ToClient::Ack { number, .. } => vec![format!("ack {number}")],
            ToClient::Refusal { number, .. } => vec![format!("refusal {number}")],
            ToClient::Goodbye(farewell, _) => vec![format!("{farewell:?}")],
        };
        self.messages(rig).into_iter().flat_map(describe).collect()
    }
}
