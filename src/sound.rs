//! A show's sound, for `check`, `sim`, `run` and `serve sound`.

use std::collections::BTreeSet;
use std::io;
use std::path::Path;
use std::sync::Arc;

use dramaturg_bus::Bus;
use dramaturg_engine::{Command, Diagnostic, Output as TickOutput, Rehearsal, Report, Show};
use dramaturg_service::{Identity, Service};
use dramaturg_sound::{Live, Media, Output, Recording, Stage};
use dramaturg_story::Reporter;

use crate::failure::Failure;
use crate::lab::Member;
use crate::load::{self, Folder};
use crate::printer::{Printer, plain};
use crate::runtime::runtime;
use crate::signals::Signals;

/// What `--sound` says to leave a room to another process.
const ELSEWHERE: &str = "off";

fn media(folder: &Folder) -> Media {
    let folder = folder.clone();
    Media::new(move |file| folder.find(file))
}

/// Adds an error for each file that the show names, and that cannot be played to its end.
pub fn check_files(show: &Show, folder: &Folder, report: &mut Report) {
    let media = media(folder);
    for room in show.rooms() {
        report.diagnostics.extend(room.check_files(|file| media.fault(file)));
        for (model, _, span) in room.models().filter(|(model, ..)| folder.find(model).is_none()) {
            let warning = Diagnostic::warning(span, format!("there is no file {model}"));
            report.diagnostics.push(warning.hint("espeak-ng speaks in its place"));
        }
    }
    report.diagnostics.sort_by_key(|diagnostic| diagnostic.span);
    report.diagnostics.dedup();
}

/// What `--sound` says of each room, in order. A card's name can have `=` in it too.
fn choices<'a>(show: &Show, flags: &'a [String]) -> Result<Vec<Option<&'a str>>, Failure> {
    let rooms = show.rooms();
    let mut choices = vec![None; rooms.len()];
    for flag in flags.iter().filter(|flag| !flag.is_empty()) {
        let named = flag.split_once('=').and_then(|(name, output)| {
            Some((rooms.iter().position(|room| room.name == name)?, output))
        });
        match named {
            Some((at, output)) => choices[at] = Some(output),
            None if flag == ELSEWHERE || rooms.len() == 1 => choices.fill(Some(flag)),
            None if rooms.is_empty() => {
                return Err(Failure::bad_input("--sound needs a show that has a <sound>"));
            }
            None => {
                let names: Vec<_> = rooms.iter().map(|room| room.name.as_str()).collect();
                let why = format!("--sound needs NAME= with one of {}", names.join(", "));
                return Err(Failure::bad_input(why));
            }
        }
    }
    Ok(choices)
}

/// The rooms that `sim` mixes.
pub struct Recordings {
    all: Vec<Recording>,
    failures: BTreeSet<String>,
}

impl Recordings {
    pub fn create(show: &Show, path: &Path, flags: &[String]) -> Result<Self, Failure> {
        let (media, mut all) = (media(&Folder::of(path)?), Vec::new());
        for (room, file) in show.rooms().iter().zip(choices(show, flags)?) {
            let Some(file) = file.filter(|&file| file != ELSEWHERE) else { continue };
            let created = Recording::create(room.clone(), media.clone(), file.as_ref());
            all.push(
                created.map_err(|why| Failure::bad_input(format!("cannot write {file}: {why}")))?,
            );
        }
        Ok(Recordings { all, failures: BTreeSet::new() })
    }

    pub fn is_empty(&self) -> bool {
        self.all.is_empty()
    }

    pub fn take(&self, command: &Command) -> bool {
        self.all.iter().any(|recording| recording.takes(command))
    }

    pub fn play(&mut self, output: &TickOutput, rehearsal: &mut Rehearsal) -> io::Result<()> {
        for recording in &mut self.all {
            for failure in recording.play(output, rehearsal)? {
                if self.failures.insert(failure.clone()) {
                    eprintln!("error: tick {}: {}", output.tick.0, plain(&failure));
                }
            }
        }
        Ok(())
    }

    /// Says whether any sound failed.
    pub fn finish(self) -> io::Result<bool> {
        self.all.into_iter().try_for_each(Recording::finish).map(|()| !self.failures.is_empty())
    }
}

#[derive(clap::Args)]
#[group(id = "sounds")]
pub struct Flags {
    /// Where a <sound> plays: a card, a .wav file, or off, which leaves it to `serve sound`
    #[arg(long, env = "DRAMATURG_SOUND", help_heading = "Sound", value_name = "[NAME=]OUTPUT")]
    #[arg(value_delimiter = ';')]
    sound: Vec<String>,
}

/// A show whose rooms are to play in this process.
pub struct Playing<'a> {
    pub show: &'a Show,
    pub path: &'a Path,
    pub flags: &'a Flags,
    pub bus: &'a Bus,
}

impl Playing<'_> {
    /// Starts the rooms that the flags name, or `all` that they do not turn off.
    pub async fn start(
        self,
        all: bool,
        is_mock: impl Fn(&str) -> bool,
        reporter: &Reporter,
    ) -> Result<Rooms, Failure> {
        let Playing { show, path, flags, bus } = self;
        let (folder, reporter) = (Folder::of(path)?, reporter.clone());
        let warn = Arc::new(move |text: String| reporter.warn(text));
        let stage =
            Stage { bus: bus.clone(), show: show.name().into(), media: media(&folder), warn };
        let mut rooms = Vec::new();
        for (room, choice) in show.rooms().iter().zip(choices(show, &flags.sound)?) {
            let output = match choice {
                _ if is_mock(&room.name) => Output::Nowhere,
                Some(ELSEWHERE) => continue,
                Some(output) => Output::named(Some(output), Path::new("")),
                None if all => Output::named(room.output.as_deref(), &folder.path),
                None => continue,
            };
            let live = stage.start(room.clone(), output).await.map_err(Failure::no_answer)?;
            rooms.push((room.name.clone(), live));
        }
        Ok(Rooms(rooms))
    }
}

/// The rooms that play in this process, by name.
#[derive(Default)]
pub struct Rooms(Vec<(String, Live)>);

impl Rooms {
    /// Those that the show should wait for, so that they hear its first tick.
    pub fn joining(&self) -> impl Iterator<Item = String> {
        self.0.iter().filter(|(_, live)| live.is_joining()).map(|(name, _)| name.clone())
    }

    /// Gives the means to have them take up an edit of the show.
    pub fn editor(&self) -> impl Fn(&Show) + Send + use<> {
        let editors: Vec<_> =
            self.0.iter().map(|(name, live)| (name.clone(), live.editor())).collect();
        move |show| {
            for (name, edit) in &editors {
                show.rooms().iter().filter(|room| room.name == *name).cloned().for_each(edit);
            }
        }
    }

    pub async fn stop(self) {
        for (_, live) in self.0 {
            live.stop().await;
        }
    }
}

#[derive(clap::Args)]
pub struct ServeArgs {
    #[command(flatten)]
    member: Member,

    #[command(flatten)]
    flags: Flags,
}

pub fn serve(args: &ServeArgs) -> Result<(), Failure> {
    let show = load::show(&args.member.show)?;
    if show.rooms().is_empty() {
        return Err(Failure::bad_input("this show has no <sound>"));
    }
    let (runtime, printer) = (runtime()?, Printer::start(false).map_err(Failure::no)?);
    let served = runtime.block_on(async {
        let mut signals = Signals::listen().map_err(Failure::no)?;
        let (bus, reporter) =
            (crate::bus::wait_for(&args.member.bus, &mut signals).await?, printer.reporter());
        signals.heed(&bus, "sound", Some(show.name())).await?;
        let playing =
            Playing { show: &show, path: &args.member.show, flags: &args.flags, bus: &bus };
        let rooms = playing.start(true, |_| false, &reporter).await?;
        let identity = Identity::new("sound", "Plays a show's sound").with("show", show.name());
        let _service = Service::announce(&bus, identity).await.map_err(Failure::no_answer)?;
        reporter.info(format!("serving the sound of {}", show.name()));
        crate::systemd::serving();
        signals.next().await;
        rooms.stop().await;
        Ok(())
    });
    printer.finish();
    served
}
