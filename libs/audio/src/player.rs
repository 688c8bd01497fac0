//! One room's sound: commands and poses in, frames and endings out.

use std::collections::HashMap;
use std::sync::Arc;

use dramaturg_script::names::normalized;

use crate::command::{self, How, Order, What, Whom, Word};
use crate::declare::Room;
use crate::feed::Library;
use crate::limiter::Limiter;
use crate::limits::{MAX_SOURCES, MAX_VOICES};
use crate::ramp::{Frame, Ramp};
use crate::source::{Motion, Place, Source};
use crate::voice::{Desk, Heard, Voice};

/// The most frames that are mixed at once. Places and levels are worked out this often.
pub const BLOCK_FRAMES: usize = 256;

/// How long a sound that is cut off takes to go.
const CUT_SECONDS: f64 = 0.01;

/// How long a destroyed agent's place is kept, for a last sound whose command is still on its way.
const MOURNING_SECONDS: f64 = 5.0;

/// How a command ended.
#[derive(Debug, PartialEq, Eq)]
pub enum Ending {
    Finished,
    /// Its sound was stopped or replaced before its end.
    CutShort,
    Failed(String),
}

impl Ending {
    /// As the script is told it.
    pub fn result(self) -> Result<(), String> {
        match self {
            Ending::Finished => Ok(()),
            Ending::CutShort => Err("it was cut short".into()),
            Ending::Failed(reason) => Err(reason),
        }
    }
}

/// `T` tells commands apart. Each ends exactly once, unless a reset comes first.
pub struct Player<T> {
    desk: Desk,
    library: Box<dyn Library>,
    limiter: Limiter,
    now: Frame,
    master: Ramp,
    /// Only ever looked up, or gone through in ways that its order cannot change.
    sources: HashMap<String, Source>,
    sounds: Vec<Sound<T>>,
    /// Fades and stops, and when each is over.
    fading: Vec<(Frame, T)>,
    endings: Vec<(Option<T>, Ending)>,
}

struct Sound<T> {
    /// None once a reset has taken its source away.
    source: Option<String>,
    /// None for speech.
    file: Option<String>,
    how: How,
    voice: Voice,
    heard: Heard,
    envelope: Ramp,
    /// It is over when its envelope is.
    is_stopping: bool,
    ticket: Option<T>,
}

impl<T> Player<T> {
    pub fn new(room: Arc<Room>, library: Box<dyn Library>) -> Self {
        Player {
            limiter: Limiter::new(room.rate),
            desk: Desk::new(room),
            library,
            now: 0,
            master: Ramp::steady(1.0),
            sources: HashMap::new(),
            sounds: Vec::new(),
            fading: Vec::new(),
            endings: Vec::new(),
        }
    }

    pub fn command(&mut self, words: &[String], ticket: T) {
        let words: Vec<_> = words.iter().map(|word| normalized(word)).collect();
        let words: Vec<Word> = words.iter().map(|word| Some(&**word)).collect();
        let mut ticket = Some(ticket);
        let order = command::read(&words).map_err(|refusal| refusal.to_string());
        match (order.and_then(|order| self.obey(order, &mut ticket)), ticket) {
            (Err(reason), ticket) => self.endings.push((ticket, Ending::Failed(reason))),
            (Ok(_), None) => {}
            (Ok(0), ticket) => self.endings.push((ticket, Ending::Finished)),
            (Ok(frames), Some(ticket)) => self.fading.push((self.now + frames, ticket)),
        }
    }

    /// Says how many frames the order lasts, unless a sound takes its ticket.
    fn obey(&mut self, order: Order, ticket: &mut Option<T>) -> Result<u64, String> {
        let now = self.now;
        match order {
            Order::Unknown => {}
            Order::Make(source) => self.source(source)?.renew(),
            Order::Show(source, true) => self.source(source)?.place = Place::Agent,
            Order::Show(source, false) => self.source(source)?.place = Place::Hidden,
            Order::At(source, place) => self.source(source)?.place = Place::Fixed(place),
            Order::Level { whom, volume, fade } => {
                let frames = self.frames(fade);
                match whom {
                    Whom::All => self.master.go(volume, now, frames),
                    Whom::Source(source) => self.source(source)?.level.go(volume, now, frames),
                }
                return Ok(frames);
            }
            Order::Stop { whom, asset, fade } => {
                let asset = asset.flatten().map(|name| self.desk.room.asset(name)).transpose()?;
                self.stop(fade, |sound| {
                    (whom == Whom::All || whom == Whom::Source(sound.source.as_deref()))
                        && asset
                            .as_ref()
                            .is_none_or(|asset| Some(&asset.file) == sound.file.as_ref())
                });
                return Ok(self.frames(fade));
            }
            Order::Hush(source) => {
                self.stop(0.0, |sound| sound.file.is_none() && sound.source.as_deref() == source);
            }
            Order::Play { source, what, how, volume, fade } => {
                self.play(source, what, how, (volume, fade), ticket)?;
            }
        }
        Ok(0)
    }

    fn play(
        &mut self,
        source: Word,
        what: What,
        how: How,
        (volume, fade): (f64, f64),
        ticket: &mut Option<T>,
    ) -> Result<(), String> {
        let asset = match what {
            What::Asset(name) => Some(self.desk.room.asset(name.unwrap_or_default())?),
            What::Speech { .. } => None,
        };
        let volume = volume * asset.as_ref().map_or(1.0, |asset| asset.volume);
        let file = asset.map(|asset| asset.file);
        self.source(source)?;
        let is_its = |sound: &Sound<T>| sound.source.as_deref() == source && !sound.is_stopping;
        let (now, change) = (self.now, self.frames(fade.max(CUT_SECONDS)));
        let is_same_loop = |sound: &&mut Sound<T>| {
            how == How::Loop && sound.how == How::Loop && sound.file == file && is_its(sound)
        };
        if let Some(looping) = self.sounds.iter_mut().find(is_same_loop) {
            looping.envelope.go(volume, now, change);
            return Ok(());
        }
        if how == How::Once {
            self.stop(fade, |sound| sound.how == How::Once && is_its(sound));
        }
        if self.sounds.len() >= MAX_VOICES {
            return Err(format!("{MAX_VOICES} sounds are playing already, which is the limit"));
        }
        let feed = match what {
            What::Asset(_) => file.as_ref().map(|file| self.library.open(file, how == How::Loop)),
            What::Speech { text, language } => {
                let [source, text, language] =
                    [source, text, language].map(Option::unwrap_or_default);
                self.library.speak(self.desk.room.utterance(source, text, language))
            }
        };
        let mut envelope = Ramp::steady(0.0);
        envelope.go(volume, now, self.frames(fade));
        self.sounds.push(Sound {
            source: source.map(String::from),
            voice: Voice::Cued(feed.ok_or("too much speech is waiting to be synthesized")?),
            file,
            how,
            heard: Heard { from: None, level: 0.0 },
            envelope,
            is_stopping: false,
            ticket: ticket.take(),
        });
        Ok(())
    }

    fn stop(&mut self, fade: f64, is_meant: impl Fn(&Sound<T>) -> bool) {
        let (now, frames) = (self.now, self.frames(fade.max(CUT_SECONDS)));
        self.sounds.retain_mut(|sound| {
            if !is_meant(sound) {
                return true;
            }
            if !sound.is_stopping || now + frames < sound.envelope.end {
                sound.envelope.go(0.0, now, frames);
            }
            sound.is_stopping = true;
            self.endings.extend(sound.ticket.take().map(|ticket| (Some(ticket), Ending::CutShort)));
            // One that has made no sound yet need make none.
            !matches!(sound.voice, Voice::Cued(_))
        });
    }

    fn source(&mut self, name: Word) -> Result<&mut Source, String> {
        let name = name.unwrap_or_default();
        if !self.sources.contains_key(name) && self.sources.len() < MAX_SOURCES {
            self.sources.insert(name.to_owned(), Source::NEW);
        }
        let source = self.sources.get_mut(name);
        source.ok_or_else(|| format!("there are {MAX_SOURCES} sources already, which is the limit"))
    }

    fn frames(&self, seconds: f64) -> u64 {
        (seconds * f64::from(self.desk.room.rate)).round() as u64
    }

    /// An agent's pose as it is at the next frame.
    pub fn pose(&mut self, agent: &str, motion: Motion) {
        let now = self.now;
        if let Ok(source) = self.source(Some(agent)) {
            source.moved(motion, now);
        }
    }

    /// An agent is no more. Its loops stop, and its other sounds play out where it last was.
    pub fn depart(&mut self, agent: &str) {
        self.stop(0.0, |sound| sound.how == How::Loop && sound.source.as_deref() == Some(agent));
        if let Some(source) = self.sources.get_mut(agent) {
            source.departed.get_or_insert(self.now);
        }
    }

    /// Stops every sound, and forgets every command.
    pub fn reset(&mut self) {
        self.stop(0.0, |_| true);
        self.sounds.iter_mut().for_each(|sound| sound.source = None);
        self.sources.values_mut().for_each(Source::renew);
        self.master = Ramp::steady(1.0);
        self.fading.clear();
        self.endings.clear();
    }

    /// Takes up an edit of the room, unless that changes its output, its rate or its wiring.
    pub fn refit(&mut self, room: Arc<Room>) -> bool {
        let wiring = |room: &Room| room.speakers.iter().map(|it| it.channel).collect::<Vec<_>>();
        let old = &mut self.desk.room;
        let fits = (&old.output, old.rate, wiring(old)) == (&room.output, room.rate, wiring(&room));
        if fits {
            *old = room;
        }
        fits
    }

    /// The commands that have ended since this was last called. A loop's command finishes when the
    /// loop begins, so if its file fails later, that comes with no ticket.
    pub fn endings(&mut self) -> impl Iterator<Item = (Option<T>, Ending)> {
        self.endings.drain(..)
    }

    /// Fills `out` with the next frames, each of [`Room::channels`] samples from -1 to 1.
    pub fn render(&mut self, out: &mut [f32]) {
        let channels = self.desk.room.channels();
        out.fill(0.0);
        for block in out.chunks_mut(BLOCK_FRAMES * channels) {
            self.mix(block.len() / channels);
            for (bus, speaker) in self.desk.buses.iter().zip(&self.desk.room.speakers) {
                let frames = block.chunks_exact_mut(channels);
                frames.zip(bus).for_each(|(frame, sample)| frame[speaker.channel] = *sample);
            }
            self.limiter.apply(block, channels);
        }
    }

    fn mix(&mut self, frames: usize) {
        let (start, end, rate) = (self.now, self.now + frames as u64, self.desk.room.rate);
        self.desk.buses.fill([0.0; BLOCK_FRAMES]);
        self.sounds.retain_mut(|sound| {
            if let Some(source) = sound.source.as_ref().and_then(|name| self.sources.get(name)) {
                let level = self.master.at(end) * source.level.at(end);
                sound.heard = Heard { from: source.location(end, rate), level };
            }
            let envelope = [start, end].map(|frame| sound.envelope.at(frame));
            sound.voice.mix(&mut self.desk, frames, sound.heard, envelope);
            match &sound.voice {
                Voice::Ended(Err(reason)) => {
                    self.endings.push((sound.ticket.take(), Ending::Failed(reason.clone())));
                }
                Voice::Cued(_) => {}
                Voice::Playing(_) if sound.how != How::Loop => {}
                _ => self.endings.extend(sound.ticket.take().map(|t| (Some(t), Ending::Finished))),
            }
            let has_faded = sound.is_stopping && end >= sound.envelope.end;
            !(has_faded || matches!(sound.voice, Voice::Ended(_)))
        });
        let faded = self.fading.extract_if(.., |(due, _)| *due <= end);
        self.endings.extend(faded.map(|(_, ticket)| (Some(ticket), Ending::Finished)));

        let mourning = self.frames(MOURNING_SECONDS);
        if start / mourning != end / mourning {
            self.sources
                .retain(|_, source| source.departed.is_none_or(|then| end - then < mourning));
        }
        self.now = end;
    }
}
