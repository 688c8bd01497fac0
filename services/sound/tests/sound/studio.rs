//! A folder in which sox makes sounds, and shows are recorded.

use std::path::PathBuf;
use std::process::Command;
use std::sync::Arc;

use dramaturg_engine::{Bundle, Event, Rehearsal, Show};
use dramaturg_sound::{Media, Recording};
use tempfile::TempDir;

pub const RATE: usize = 48_000;

pub struct Studio(TempDir);

impl Studio {
    pub fn new() -> Self {
        Studio(tempfile::tempdir().unwrap())
    }

    pub fn path(&self, file: &str) -> PathBuf {
        self.0.path().join(file)
    }

    pub fn media(&self) -> Media {
        let folder = self.path("");
        Media::new(move |file| Some(folder.join(file)))
    }

    /// Gives what it prints.
    pub fn sox(&self, arguments: &str) -> Vec<u8> {
        let mut sox = Command::new("sox");
        let done = sox.arg("-R").args(arguments.split(' ')).current_dir(self.0.path()).output();
        let done = done.expect("these tests need sox and libsox-fmt-mp3");
        assert!(done.status.success(), "{}", String::from_utf8_lossy(&done.stderr));
        done.stdout
    }

    /// One channel of a file, from 1.
    pub fn channel(&self, file: &str, channel: usize) -> Vec<f32> {
        let bytes = self.sox(&format!("{file} -t f32 - remix {channel}"));
        bytes.as_chunks().0.iter().map(|&sample| f32::from_ne_bytes(sample)).collect()
    }

    /// Records a show to `mix.wav`, and gives its log, with each line's tick, and its failures.
    pub fn record(&self, xml: &str, ticks: u64) -> Vec<String> {
        let show = compile(xml);
        let room = show.rooms()[0].clone();
        let mut recording = Recording::create(room, self.media(), &self.path("mix.wav")).unwrap();
        let (mut rehearsal, mut log) = (Rehearsal::new(show, 0, 0), Vec::new());
        for tick in 0..ticks {
            let output = rehearsal.tick_leaving(|command| recording.takes(command));
            for event in &output.events {
                if let Event::Note { text, .. } | Event::Error { text, .. } = event {
                    log.push(format!("{tick} {text}"));
                }
            }
            log.extend(recording.play(&output, &mut rehearsal).unwrap());
        }
        recording.finish().unwrap();
        log
    }
}

pub fn compile(xml: &str) -> Arc<Show> {
    let compiled = Show::compile(&Bundle::single(xml), "show.xml");
    compiled.show.unwrap_or_else(|| panic!("{}", compiled.report.render(false)))
}

pub fn power(samples: &[f32]) -> f32 {
    samples.iter().map(|sample| sample * sample).sum::<f32>() / samples.len() as f32
}

pub fn steepest(samples: &[f32]) -> f32 {
    samples.windows(2).map(|two| (two[0] - two[1]).abs()).fold(0.0, f32::max)
}
