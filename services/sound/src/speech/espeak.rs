//! espeak-ng, which starts so quickly that it is run for each text.

use std::fs::{self, File};
use std::process::Command;
use std::thread;
use std::time::{Duration, Instant};

use dramaturg_audio::Piece;

use super::{DEADLINE, Running, SpeechError, whole};

const POLL: Duration = Duration::from_millis(2);

/// Its usual pace.
const WORDS_A_MINUTE: f64 = 175.0;

/// It has few regions' voices, such as `en-us`, and may know the language without the region.
pub(super) fn speak(voice: &str, speed: f64, text: &str) -> Result<Piece, SpeechError> {
    run(voice, speed, text).or_else(|error| match (&error, voice.split_once('-')) {
        (SpeechError::Refused(_), Some((language, rest))) => {
            let variant = rest.find('+').map_or("", |at| &rest[at..]);
            run(&format!("{language}{variant}"), speed, text)
        }
        _ => Err(error),
    })
}

/// Files, unlike pipes, cannot fill up while it is being waited for.
fn run(voice: &str, speed: f64, text: &str) -> Result<Piece, SpeechError> {
    let folder = tempfile::tempdir()?;
    let [input, sound, log] = ["text", "speech.wav", "log"].map(|name| folder.path().join(name));
    fs::write(&input, text)?;
    let (mut espeak, output) = (Command::new("espeak-ng"), File::create(&log)?);
    let pace = (WORDS_A_MINUTE * speed).round().to_string();
    espeak.args(["--stdin", "-b", "1", "-s", &pace, "-v", voice, "-w"]).arg(&sound);
    espeak.stdin(File::open(input)?).stdout(output.try_clone()?).stderr(output);
    let (mut espeak, deadline) = (Running::start(espeak)?, Instant::now() + DEADLINE);
    loop {
        match espeak.0.try_wait()? {
            Some(status) if status.success() => return whole(&sound),
            Some(status) => {
                let said = String::from_utf8_lossy(&fs::read(log)?)
                    .trim()
                    .lines()
                    .last()
                    .map(String::from);
                return Err(SpeechError::Refused(said.unwrap_or(status.to_string())));
            }
            None if Instant::now() < deadline => thread::sleep(POLL),
            None => return Err(SpeechError::Slow),
        }
    }
}
