//! Where a live room's sound goes, at the pace of the wall clock.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};
use std::{fmt, io, thread};

use dramaturg_audio::Room;
use dramaturg_hardware::{DEFAULT_CARD, SoundCard};

use crate::media::Media;
use crate::wav::Wav;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Output {
    Card(String),
    File(PathBuf),
    /// For a rehearsal: sounds take their time, and are not heard.
    Nowhere,
}

impl Output {
    /// A name that ends in `.wav` is a file in `folder`, and any other is a card's.
    pub fn named(name: Option<&str>, folder: &Path) -> Self {
        match name.unwrap_or(DEFAULT_CARD) {
            name if name.to_lowercase().ends_with(".wav") => Output::File(folder.join(name)),
            name => Output::Card(name.to_owned()),
        }
    }
}

impl fmt::Display for Output {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Output::Card(name) => write!(f, "the sound card {name}"),
            Output::File(path) => path.display().fmt(f),
            Output::Nowhere => f.write_str("nothing"),
        }
    }
}

/// A slip of the keys must not cost the author a sound.
pub(crate) fn create_wav(room: &Room, media: &Media, path: &Path) -> io::Result<Wav> {
    let real = |file| media.find(file)?.canonicalize().ok();
    if path.canonicalize().is_ok_and(|path| room.files().filter_map(real).any(|file| file == path))
    {
        return Err(io::Error::other("the show plays that file"));
    }
    Wav::create(path, room.rate, room.channels())
}

/// An output, which is opened when it is needed, and again after a failure.
pub(crate) struct Sink {
    output: Output,
    card: Option<SoundCard>,
    /// It stays open, since opening it again would empty it.
    wav: Option<Wav>,
    /// When the sound that has been written will have been heard.
    due: Instant,
}

impl Sink {
    pub fn new(output: Output) -> Self {
        Sink { output, card: None, wav: None, due: Instant::now() }
    }

    /// Makes it ready for a first write, or for one after a failure.
    pub fn open(&mut self, room: &Room, media: &Media) -> io::Result<()> {
        self.card = None;
        match (&self.output, &mut self.wav) {
            (Output::Card(name), _) => {
                let mut card = SoundCard::open(name, room.rate, room.channels())?;
                // Some open, and fail only when they have more than they hold.
                card.write(&vec![0.0; room.rate as usize / 8 * room.channels()])?;
                self.card = Some(card);
            }
            (Output::File(path), None) => self.wav = Some(create_wav(room, media, path)?),
            // A disk that is still full would take a block, and fail only at the next save.
            (Output::File(_), Some(wav)) => {
                wav.write(&vec![0.0; room.rate as usize * room.channels()])?;
            }
            (Output::Nowhere, _) => {}
        }
        self.due = Instant::now();
        Ok(())
    }

    /// Returns when it is time to mix the next block.
    pub fn write(&mut self, samples: &[f32], length: Duration) -> io::Result<()> {
        self.wav.iter_mut().try_for_each(|wav| wav.write(samples))?;
        self.card.iter_mut().try_for_each(|card| card.write(samples))?;
        // A real card sets the pace by its own crystal, and is only kept from racing, as one of
        // ALSA's plug-ins would. A file keeps true time, and so makes up for a stall.
        let (length, slack) = match self.card {
            Some(_) => (length.mul_f64(0.99), Duration::from_millis(200)),
            None => (length, Duration::from_secs(10)),
        };
        let now = Instant::now();
        self.due = self.due.max(now.checked_sub(slack).unwrap_or(now)) + length;
        let lead = if self.card.is_some() { slack } else { Duration::ZERO };
        thread::sleep(self.due.saturating_duration_since(now + lead));
        Ok(())
    }

    pub fn close(&mut self) -> io::Result<()> {
        self.wav.iter_mut().try_for_each(Wav::save)
    }
}
