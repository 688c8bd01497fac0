//! Shows from a few lines of XML, and a board whose clock is jumped.

use std::sync::Arc;
use std::time::{Duration, Instant, SystemTime};

use dramaturg_devices::protocol::{Heard, Now, Plain};
use dramaturg_devices::{Action, Board, Device, DeviceDialect, DeviceId, Devices, Phase, Venue};
use dramaturg_script::{Program, Value};
use dramaturg_source::{Bundle, Files, Report};
use dramaturg_world::{CommandId, Input};

/// An agent that takes the signal `S`, and has the variable `v`.
const AGENT: &str = "<agent name='A'><var name='v' value='0'/><action signal='S'/></agent>";

pub fn bundle(xml: &str) -> Bundle {
    Bundle::single(format!("<show>{xml}{AGENT}</show>"))
}

pub fn compile(
    files: &dyn Files,
    mut dialect: DeviceDialect,
) -> (Option<Program>, Devices, Report) {
    let (program, report) = dramaturg_script::compile(files, "show.xml", &mut [&mut dialect]);
    (program, dialect.into_devices(), report)
}

pub fn show(xml: &str) -> (Arc<Program>, Arc<Devices>) {
    let (program, devices, report) = compile(&bundle(xml), DeviceDialect::default());
    assert_eq!(report.to_string(), "");
    (program.unwrap().into(), devices.into())
}

pub fn device(xml: &str) -> Arc<Device> {
    show(xml).1.iter().next().unwrap().1.clone()
}

/// The first device, as a venue has it.
pub fn device_at(xml: &str, venue: &str) -> Arc<Device> {
    let bundle = bundle(xml);
    let mut files = Venue::new(&bundle);
    files.add_file("venue.xml", venue.into());
    let (_, devices, report) = compile(&files, DeviceDialect::at(&files));
    assert_eq!(report.to_string(), "");
    devices.iter().next().unwrap().1.clone()
}

pub fn errors(xml: &str) -> String {
    compile(&bundle(xml), DeviceDialect::default()).2.to_string()
}

/// A reading as its inlet and values, or what is wrong with a piece of garbage.
pub fn told(heard: &Heard) -> Option<String> {
    match heard {
        Heard::Reading(it) => {
            let values: Vec<_> = it.values.iter().map(Value::to_string).collect();
            Some(format!("{}: {}", it.inlet, values.join(",")))
        }
        Heard::Garbage(why) => Some((*why).into()),
        Heard::Other(_) => None,
    }
}

pub fn plain(device: &Device) -> &dyn Plain {
    device.protocol.plain().unwrap()
}

/// The start of 2027, and so many seconds.
pub fn now(seconds: f64) -> Now {
    thread_local!(static START: Instant = Instant::now());
    let later = Duration::from_secs_f64(seconds);
    let wall = SystemTime::UNIX_EPOCH + Duration::from_secs(1_798_761_600) + later;
    Now { instant: START.with(|start| *start + later), wall }
}

pub fn values(text: &str) -> Vec<Value> {
    text.split_whitespace().map(Value::from_attribute).collect()
}

pub fn shown(values: &[Value]) -> String {
    values.iter().map(|value| format!(" {value}")).collect()
}

/// Each reading as its inlet and values, and each piece of garbage as `!`.
pub fn summary(heard: &[Heard]) -> Vec<String> {
    let one = |heard: &Heard| match heard {
        Heard::Reading(it) => Some(format!("{}{}", it.inlet, shown(&it.values))),
        Heard::Garbage(_) => Some("!".into()),
        Heard::Other(_) => None,
    };
    heard.iter().filter_map(one).collect()
}

/// A board with a running show, and one device that takes each write at once.
pub struct Bench {
    pub board: Board,
    pub id: DeviceId,
    pub now: Duration,
    pub phase: Option<Phase>,
    pub is_stalled: bool,
    /// Each frame's time in ms, and its first eight levels.
    pub frames: Vec<(u128, Vec<u8>)>,
    devices: Arc<Devices>,
    commands: u32,
    log: Vec<String>,
}

impl Bench {
    /// Before the show or the device has been heard of.
    pub fn cold(xml: &str) -> Bench {
        let devices = show(xml).1;
        let (board, id) =
            (Board::new(devices.clone(), |_| false), devices.iter().next().unwrap().0);
        let (now, phase, is_stalled, frames, commands, log) = Default::default();
        Bench { board, id, now, phase, is_stalled, frames, devices, commands, log }
    }

    pub fn new(xml: &str) -> Bench {
        let mut bench = Bench::cold(xml);
        bench.phase = Some(Phase::Running);
        bench.board.reset(bench.now);
        for (id, _) in bench.devices.clone().iter() {
            bench.board.port(bench.now, id, Ok(()));
        }
        bench.wait(0);
        bench.frames.clear();
        bench
    }

    pub fn say(&mut self, command: &str) -> &mut Self {
        let words: Vec<String> = command.split(' ').map(String::from).collect();
        self.commands += 1;
        self.board.command(
            self.now,
            CommandId { index: self.commands, ..Default::default() },
            &words,
        );
        self
    }

    pub fn hear(&mut self, inlet: usize, text: &str) -> &mut Self {
        self.board.heard(self.now, self.id, Heard::reading(inlet, values(text)));
        self
    }

    pub fn plug(&mut self, is_in: bool) -> &mut Self {
        self.board.port(self.now, self.id, if is_in { Ok(()) } else { Err("unplugged".into()) });
        self
    }

    /// Lets so many ms pass, and gives what has happened since the last call, each with its time.
    pub fn wait(&mut self, ms: u64) -> Vec<String> {
        let end = self.now + Duration::from_millis(ms);
        loop {
            self.phase.into_iter().for_each(|phase| self.board.phase(self.now, phase));
            while let Some(action) = self.board.poll(self.now) {
                let line = self.take(action).map(|line| format!("{} {line}", self.now.as_millis()));
                self.log.extend(line);
            }
            if self.now == end {
                return std::mem::take(&mut self.log);
            }
            let deadline = self.board.deadline().unwrap_or(end);
            assert!(deadline > self.now, "a bridge would spin");
            self.now = deadline.min(end).min(self.now + Duration::from_millis(500));
        }
    }

    fn take(&mut self, action: Action) -> Option<String> {
        Some(match action {
            Action::Write(id, write) => {
                if !self.is_stalled {
                    self.board.written(self.now, id, write.ticket, Ok(()));
                }
                let name = &self.devices[id].outlets[write.outlet].name;
                format!("{name}={}", shown(&write.values).trim_start())
            }
            Action::Frame(_, levels) => {
                self.frames.push((self.now.as_millis(), levels[..8].to_vec()));
                return None;
            }
            Action::Input(_, Input::Signal { signal, args, .. }) => signal + &shown(&args),
            Action::Input(_, Input::Set { variable, value, .. }) => format!("{variable}:={value}"),
            Action::Input(_, Input::Pose { pose, .. }) => {
                let parts = [pose.location, pose.orientation].into_iter().flatten();
                let parts: Vec<_> = parts.map(|it| Value::Vector(it.map(f64::round))).collect();
                format!("pose{}", shown(&parts))
            }
            Action::Input(_, other) => panic!("{other:?}"),
            Action::Finish(_, result) => result.map_or("failed", |()| "ok").into(),
            Action::Presence(id) => {
                if self.board.health(id).fault.is_some() { "offline" } else { "online" }.into()
            }
            Action::Warning(..) => "warning".into(),
            Action::Abandoned => "abandoned".into(),
        })
    }
}
