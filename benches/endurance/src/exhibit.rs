//! Sea Creatures as it runs live, on a clock that jumps to each tick.

use std::path::Path;
use std::sync::Arc;
use std::time::{Duration, Instant};
use std::{fs, io};

use cpu_time::ProcessTime;
use dramaturg_engine::{Event, Files, Show};
use dramaturg_journal::{Name, UnixMs};
use dramaturg_live::{Effect, Live, Now, Options, Start};
use jiff::tz::TimeZone;

use crate::crowd::Crowd;
use crate::folder::Folder;

/// The exhibit spawns nothing, so it is given fry, each with a name that was never used before.
const HATCHERY: &str = r#"
<agent name="Fry" template="y" type="model" group="Fish">
  <use part="flock" group="Fish" low="Tank.low" high="Tank.high" avoid="[Rover]"/>
  <action signal="START"><gfxcommand keep="{@SELF}" hold="n">world show {@SELF}</gfxcommand></action>
  <trigger time="10"><syscommand>destroy {@SELF}</syscommand></trigger>
</agent>
<agent name="Hatchery">
  <var name="hatched" value="0" persist="y"/>
  <action signal="FEED"><asl>hatched++;</asl><syscommand>spawn Fry</syscommand></action>
</agent>"#;

/// The example's files, with a shoal of this size.
struct Example(u32);

impl Files for Example {
    fn read(&self, path: &str) -> io::Result<Vec<u8>> {
        let example = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../examples/sea-creatures");
        let bytes = fs::read(example.join(path))?;
        if path != "fish.xml" {
            return Ok(bytes);
        }
        let text = String::from_utf8_lossy(&bytes);
        let (before, after) =
            text.split_once(r#"count="200""#).ok_or(io::ErrorKind::InvalidData)?;
        Ok(format!(r#"{before}count="{}"{after}{HATCHERY}"#, self.0).into())
    }
}

fn options() -> Options {
    Options {
        seed: 1,
        wait_for: Vec::new(),
        resume_within: Duration::from_secs(600),
        checkpoint_every: Duration::from_secs(30),
        zone: TimeZone::UTC,
        stays_after_stop: false,
        takeover_after: None,
    }
}

pub struct Exhibit {
    show: Arc<Show>,
    pub live: Live,
    pub crowd: Crowd,
    pub folder: Folder,
    opened: Now,
    now: Now,
    /// How many fry it has had.
    pub spawned: u64,
}

impl Exhibit {
    pub fn open(fish: u32, folder: Folder) -> io::Result<Self> {
        let compiled = Show::compile(&Example(fish), "show.xml");
        let show = compiled.show.ok_or_else(|| io::Error::other(compiled.report.to_string()))?;
        let now = Now { instant: Instant::now(), wall: UnixMs(1_800_000_000_000) };
        let opened = Live::open(show.clone(), &folder, options(), || now);
        let (mut live, _) = opened.map_err(io::Error::other)?;
        let crowd = Crowd::new(&mut live, now);
        Ok(Exhibit { show, live, crowd, folder, opened: now, now, spawned: 0 })
    }

    /// A script's error is an error here.
    pub fn play(&mut self, seconds: u64) -> io::Result<()> {
        for _ in 0..seconds * u64::from(Crowd::RATE) {
            for _ in 0..self.show.rate() as u32 / Crowd::RATE {
                let instant = self.live.tick_due().unwrap_or(self.now.instant);
                let since = (instant - self.opened.instant).as_millis() as i64;
                self.now = Now { instant, wall: UnixMs(self.opened.wall.0 + since) };
                let began = ProcessTime::now();
                self.live.advance(self.now);
                self.live.worked(self.now, began.elapsed());
                while let Some(effect) = self.live.poll_effect(self.now) {
                    self.perform(effect)?;
                }
            }
            self.crowd.act(&mut self.live, self.now);
        }
        Ok(())
    }

    fn perform(&mut self, effect: Effect) -> io::Result<()> {
        let now = self.now.instant;
        match effect {
            Effect::Append(append) => {
                self.folder.append(now, &append)?;
                self.live.appended(self.now, Ok(()));
            }
            Effect::Checkpoint(job) => {
                let (show, checkpoint, hash) = job.encode();
                self.folder.ensure(now, Name::Show(show.hash), &show.bytes)?;
                self.folder.ensure(now, checkpoint.name(), &checkpoint.to_bytes())?;
                self.folder.prune(now)?;
                self.live.checkpointed(self.now, Some(hash));
            }
            Effect::Released(tick) => {
                for event in &tick.output.events {
                    match event {
                        Event::Error { agent, text } => {
                            return Err(io::Error::other(format!("{agent}: {text}")));
                        }
                        Event::Command(it) => {
                            self.spawned += u64::from(it.agent.starts_with("Fry"))
                        }
                        _ => {}
                    }
                }
            }
            Effect::Notice(_) | Effect::Ask(_) | Effect::Observed(_) => {}
        }
        Ok(())
    }

    /// Whether a run could go on from what is left of the journal.
    pub fn can_resume(&self) -> bool {
        Live::open(self.show.clone(), &self.folder, options(), || self.now).is_ok_and(|(_, it)| {
            matches!(it.start, Start::Resumed { .. })
                && it.damage.is_empty()
                && it.diverged.is_none()
        })
    }
}
