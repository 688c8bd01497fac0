//! Text to speech, by another program: Piper for a voice that has a model, if both are there, and
//! else espeak-ng.
//!
//! The text goes in on standard input, and is never part of a command line.

use std::collections::VecDeque;
use std::fs::File;
use std::io::{self, Read, Seek, Write};
use std::path::Path;
use std::process::Command;
use std::sync::{Arc, Mutex};
use std::thread;
use std::time::{Duration, Instant};

use dramaturg_audio::{Piece, Utterance};

use crate::decode::{DecodeError, Decoder};
use crate::media::{Media, lock};

/// Piper takes a few seconds for a paragraph on a slow machine.
const DEADLINE: Duration = Duration::from_secs(60);
const POLL: Duration = Duration::from_millis(5);

/// What was said lately is kept: 64 MiB, or twelve minutes.
const MAX_KEPT_SAMPLES: usize = 16 << 20;

/// espeak-ng's usual pace.
const WORDS_A_MINUTE: f64 = 175.0;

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

/// The latest last.
#[derive(Default)]
pub(crate) struct Said(Mutex<VecDeque<(Utterance, Arc<Piece>)>>);

impl Said {
    pub fn find(&self, utterance: &Utterance) -> Option<Arc<Piece>> {
        let mut said = lock(&self.0);
        let at = said.iter().position(|(own, _)| own == utterance)?;
        let entry = said.remove(at)?;
        said.push_back(entry);
        said.back().map(|(_, piece)| piece.clone())
    }

    fn keep(&self, utterance: &Utterance, piece: Arc<Piece>) {
        let mut said = lock(&self.0);
        said.push_back((utterance.clone(), piece));
        let mut samples: usize = said.iter().map(|(_, piece)| piece.samples.len()).sum();
        while samples > MAX_KEPT_SAMPLES
            && let Some((_, oldest)) = said.pop_front()
        {
            samples -= oldest.samples.len();
        }
    }
}

/// Waits for the synthesizer. `warn` is told if a voice's model could not be used.
pub(crate) fn synthesize(
    utterance: &Utterance,
    media: &Media,
    warn: &dyn Fn(String),
) -> Result<Arc<Piece>, String> {
    if let Some(piece) = media.said().find(utterance) {
        return Ok(piece);
    }
    let neural = utterance.piper.as_ref().and_then(|name| {
        let model = media.find(name).ok_or(SpeechError::Refused("there is no such file".into()));
        let piece = model.and_then(|model| piper(utterance, &model));
        piece
            .map_err(|why| warn(format!("espeak-ng speaks in place of piper with {name}: {why}")))
            .ok()
    });
    let piece = neural.map_or_else(|| espeak(utterance), Ok);
    let piece = Arc::new(piece.map_err(|why| format!("cannot speak with espeak-ng: {why}"))?);
    media.said().keep(utterance, piece.clone());
    Ok(piece)
}

fn piper(utterance: &Utterance, model: &Path) -> Result<Piece, SpeechError> {
    let mut piper = Command::new("piper");
    // These are spelt as both its Python and its C++ programs take them.
    piper.arg("--model").arg(std::path::absolute(model)?);
    piper.args(["--length_scale", &utterance.speed.recip().to_string(), "--output_file"]);
    run(piper, &utterance.text)
}

fn espeak(utterance: &Utterance) -> Result<Piece, SpeechError> {
    let speak = |voice: &str| {
        let mut espeak = Command::new("espeak-ng");
        let pace = (WORDS_A_MINUTE * utterance.speed).round().to_string();
        espeak.args(["--stdin", "-b", "1", "-s", &pace, "-v", voice, "-w"]);
        run(espeak, &utterance.text)
    };
    // It knows few regions' voices, such as en-us, and may know the language without the region.
    speak(&utterance.espeak).or_else(|error| match (&error, utterance.espeak.split_once('-')) {
        (SpeechError::Refused(_), Some((language, _))) => speak(language),
        _ => Err(error),
    })
}

/// Both programs read `[[…]]` as phonemes, and espeak-ng takes control characters for commands.
fn plain(text: &str) -> String {
    text.replace(|c: char| c.is_control() || "[]".contains(c), " ") + "\n"
}

/// The last argument is added here: the file for its sound. Files, unlike pipes, cannot fill up.
fn run(mut program: Command, text: &str) -> Result<Piece, SpeechError> {
    let folder = tempfile::tempdir()?;
    let (sound, log) = (folder.path().join("speech.wav"), folder.path().join("log"));
    let mut input = tempfile::tempfile_in(&folder)?;
    input.write_all(plain(text).as_bytes())?;
    input.rewind()?;
    let output = File::create(&log)?;
    program.arg(&sound).stdin(input).stdout(output.try_clone()?).stderr(output);
    let mut child = program.spawn().map_err(|error| match error.kind() {
        io::ErrorKind::NotFound => SpeechError::Absent,
        _ => error.into(),
    })?;
    let deadline = Instant::now() + DEADLINE;
    let status = loop {
        match child.try_wait()? {
            Some(status) => break status,
            None if Instant::now() < deadline => thread::sleep(POLL),
            None => {
                return child
                    .kill()
                    .and(child.wait())
                    .map_or_else(|it| Err(it.into()), |_| Err(SpeechError::Slow));
            }
        }
    };
    if !status.success() {
        let mut said = Vec::new();
        File::open(log)?.take(64 << 10).read_to_end(&mut said)?;
        let last = String::from_utf8_lossy(&said).trim().lines().last().map(String::from);
        return Err(SpeechError::Refused(last.unwrap_or(status.to_string())));
    }
    let mut decoder = Decoder::open(&sound)?;
    let mut whole = decoder.piece()?.ok_or(DecodeError::Empty)?;
    while let Some(piece) = decoder.piece()?.filter(|_| whole.samples.len() < MAX_KEPT_SAMPLES) {
        whole.samples.extend(piece.samples);
    }
    Ok(whole)
}
