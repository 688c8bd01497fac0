//! Text to speech, by another program: Piper for a voice that has a model, if both are there, and
//! else espeak-ng.
//!
//! The text goes in on standard input, and is never part of a command line.

mod espeak;
mod piper;

use std::collections::VecDeque;
use std::io;
use std::path::Path;
use std::process::{Child, Command};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use dramaturg_audio::{Format, Piece, Utterance};

use self::piper::Pipers;
use crate::decode::{DecodeError, Decoder};
use crate::media::{Media, lock};

/// Piper takes some seconds for a paragraph on a slow machine.
const DEADLINE: Duration = Duration::from_secs(60);

/// What was said lately is kept: 64 MiB, or twelve minutes.
const MAX_KEPT_SAMPLES: usize = 16 << 20;

#[derive(Debug, thiserror::Error)]
enum SpeechError {
    #[error("it is not installed")]
    Absent,
    #[error("it took over {} seconds", DEADLINE.as_secs())]
    Slow,
    #[error("{0}")]
    Refused(String),
    #[error(transparent)]
    Io(#[from] io::Error),
    #[error("its sound is not usable: {0}")]
    Decode(#[from] DecodeError),
}

/// The voices of one process's rooms.
#[derive(Default)]
pub(crate) struct Speech {
    /// The latest last.
    said: Mutex<VecDeque<(Utterance, Arc<Piece>)>>,
    pipers: Mutex<Pipers>,
}

impl Speech {
    /// It never waits for a synthesizer.
    pub fn remembered(&self, utterance: &Utterance) -> Option<Arc<Piece>> {
        let mut said = lock(&self.said);
        let at = said.iter().position(|(own, _)| own == utterance)?;
        let entry = said.remove(at)?;
        said.push_back(entry);
        said.back().map(|(_, piece)| piece.clone())
    }

    fn remember(&self, utterance: &Utterance, piece: Arc<Piece>) {
        let mut said = lock(&self.said);
        said.push_back((utterance.clone(), piece));
        let mut samples: usize = said.iter().map(|(_, piece)| piece.samples.len()).sum();
        while samples > MAX_KEPT_SAMPLES
            && let Some((_, oldest)) = said.pop_front()
        {
            samples -= oldest.samples.len();
        }
    }
}

/// Has Piper begin to load a model. Whatever goes wrong is told when it is to speak.
pub(crate) fn prepare(model: &str, speed: f64, media: &Media) {
    if let Some(model) = media.find(model) {
        _ = lock(&media.speech().pipers).start(&model, speed);
    }
}

/// Waits for the synthesizer. `warn` is told if a voice's model could not be used.
pub(crate) fn synthesize(
    utterance: &Utterance,
    media: &Media,
    warn: &dyn Fn(String),
) -> Result<Arc<Piece>, String> {
    let speech = media.speech();
    if let Some(piece) = speech.remembered(utterance) {
        return Ok(piece);
    }
    // Both programs read `[[…]]` as phonemes, and espeak-ng takes control characters for commands.
    let text = utterance.text.replace(|c: char| c.is_control() || "[]".contains(c), " ") + "\n";
    if !text.contains(char::is_alphanumeric) {
        let format = Format { rate: 48_000, channels: 1 };
        return Ok(Arc::new(Piece { format, samples: vec![0.0] }));
    }
    let neural = utterance.piper.as_ref().and_then(|name| {
        let model = media.find(name).ok_or(SpeechError::Refused("there is no such file".into()));
        let piece = model.and_then(|it| lock(&speech.pipers).speak(&it, utterance.speed, &text));
        let complain = |why| warn(format!("espeak-ng speaks in place of piper with {name}: {why}"));
        piece.map_err(complain).ok()
    });
    let is_as_wanted = neural.is_some() || utterance.piper.is_none();
    let piece = neural.map_or_else(|| espeak::speak(&utterance.espeak, utterance.speed, &text), Ok);
    let piece = Arc::new(piece.map_err(|why| format!("cannot speak with espeak-ng: {why}"))?);
    if is_as_wanted {
        speech.remember(utterance, piece.clone());
    }
    Ok(piece)
}

/// A program that is ended when this is dropped.
struct Running(Child);

impl Running {
    fn start(mut program: Command) -> Result<Self, SpeechError> {
        program.spawn().map(Running).map_err(|error| match error.kind() {
            io::ErrorKind::NotFound => SpeechError::Absent,
            _ => error.into(),
        })
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        _ = self.0.kill();
        _ = self.0.wait();
    }
}

fn whole(file: &Path) -> Result<Piece, SpeechError> {
    let mut decoder = Decoder::open(file)?;
    let mut whole = decoder.piece()?.ok_or(DecodeError::Empty)?;
    while let Some(piece) = decoder.piece()?.filter(|_| whole.samples.len() < MAX_KEPT_SAMPLES) {
        whole.samples.extend(piece.samples);
    }
    Ok(whole)
}
