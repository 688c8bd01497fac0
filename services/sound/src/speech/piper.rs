//! Piper, which takes seconds to load a model, and so is kept running.
//!
//! It writes a file into a folder for each line that it reads, and then prints that file's name.
//! It ends by itself when its input is closed, so it does not outlive a show that is killed.

use std::fs;
use std::io::{self, BufRead, BufReader, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::thread;
use std::time::Instant;

use dramaturg_audio::Piece;
use tempfile::TempDir;

use super::{DEADLINE, Running, SpeechError, whole};

/// Each takes some 200 MiB.
const MAX_RUNNING: usize = 4;

/// What one prints while nobody listens. Beyond that it waits.
const LINES_AHEAD: usize = 64;

struct Piper {
    voice: (PathBuf, f64),
    program: Running,
    printed: Receiver<String>,
    folder: TempDir,
}

/// The one that was used last is last.
#[derive(Default)]
pub(super) struct Pipers(Vec<Piper>);

impl Pipers {
    pub fn start(&mut self, model: &Path, speed: f64) -> Result<(), SpeechError> {
        let voice = (std::path::absolute(model)?, speed);
        self.0.retain_mut(|piper| matches!(piper.program.0.try_wait(), Ok(None)));
        let piper = match self.0.iter().position(|piper| piper.voice == voice) {
            Some(at) => self.0.remove(at),
            None => Piper::start(voice)?,
        };
        self.0.drain(..self.0.len().saturating_sub(MAX_RUNNING - 1));
        self.0.push(piper);
        Ok(())
    }

    /// One that fails is ended, and another is started for the next text.
    pub fn speak(&mut self, model: &Path, speed: f64, line: &str) -> Result<Piece, SpeechError> {
        self.start(model, speed)?;
        let mut piper = self.0.pop().expect("it has just been put there");
        piper.speak(line).inspect(|_| self.0.push(piper))
    }
}

impl Piper {
    fn start(voice: (PathBuf, f64)) -> Result<Self, SpeechError> {
        let (folder, (reader, writer)) = (tempfile::tempdir()?, io::pipe()?);
        let mut piper = Command::new("piper");
        // These are spelt as both its Python and its C++ programs take them.
        piper.arg("--model").arg(&voice.0).arg("--output_dir").arg(folder.path());
        piper.args(["--length_scale", &voice.1.recip().to_string()]).env("PYTHONUTF8", "1");
        piper.stdin(Stdio::piped()).stdout(writer.try_clone()?).stderr(writer);
        let (program, (sender, printed)) =
            (Running::start(piper)?, mpsc::sync_channel(LINES_AHEAD));
        thread::Builder::new().name("piper".into()).spawn(move || {
            let mut lines = BufReader::new(reader).split(b'\n').map_while(Result::ok);
            lines.try_for_each(|line| sender.send(String::from_utf8_lossy(&line).trim().to_owned()))
        })?;
        Ok(Piper { voice, program, printed, folder })
    }

    fn speak(&mut self, line: &str) -> Result<Piece, SpeechError> {
        // A line fits in the pipe. If the program has gone, what it last printed says why.
        self.program.0.stdin.iter_mut().for_each(|input| _ = input.write_all(line.as_bytes()));
        let (deadline, mut last) = (Instant::now() + DEADLINE, "it has ended".to_owned());
        loop {
            last =
                match self.printed.recv_timeout(deadline.saturating_duration_since(Instant::now()))
                {
                    Ok(printed) => printed,
                    Err(RecvTimeoutError::Timeout) => return Err(SpeechError::Slow),
                    Err(RecvTimeoutError::Disconnected) => return Err(SpeechError::Refused(last)),
                };
            let Some(file) = fs::read_dir(&self.folder)?.next().transpose()? else { continue };
            if last.ends_with(&*file.file_name().to_string_lossy()) {
                let piece = whole(&file.path());
                return fs::remove_file(file.path())
                    .map_or_else(|error| Err(error.into()), |()| piece);
            }
        }
    }
}
