//! A 24-bit WAV file that is whole at every moment, and becomes RF64 when it passes 4 GiB.

use std::fs::File;
use std::io::{self, Seek, SeekFrom, Write};
use std::path::Path;

const SAMPLE_BYTES: usize = 3;
const FULL_SCALE: f32 = (1 << 23) as f32;
const HEADER_BYTES: u64 = 80;

/// A process that is killed loses no more sound than one of these parts of a second.
const SAVES_A_SECOND: usize = 10;

pub(crate) struct Wav {
    file: File,
    rate: u32,
    channels: usize,
    /// The bytes of sound that are in the file, and those that are not yet.
    saved: u64,
    unsaved: Vec<u8>,
}

impl Wav {
    pub fn create(path: &Path, rate: u32, channels: usize) -> io::Result<Self> {
        let file = File::create(path)?;
        let mut wav = Wav { file, rate, channels, saved: 0, unsaved: Vec::new() };
        wav.save().map(|()| wav)
    }

    fn frame_bytes(&self) -> usize {
        self.channels * SAMPLE_BYTES
    }

    /// Takes interleaved frames.
    pub fn write(&mut self, samples: &[f32]) -> io::Result<()> {
        for sample in samples {
            let whole = (sample * FULL_SCALE).round().min(FULL_SCALE - 1.0) as i32;
            self.unsaved.extend(&whole.to_le_bytes()[..SAMPLE_BYTES]);
        }
        match self.unsaved.len() * SAVES_A_SECOND < self.rate as usize * self.frame_bytes() {
            true => Ok(()),
            false => self.save(),
        }
    }

    /// Writes the sound, and then the header that counts it. What cannot be written is dropped, so
    /// after a full disk the file goes on from its last whole frame.
    pub fn save(&mut self) -> io::Result<()> {
        let mut sound = std::mem::take(&mut self.unsaved);
        let saved = self.saved + sound.len() as u64;
        // A chunk of odd length is followed by a byte that it does not count.
        sound.extend((saved % 2 == 1).then_some(0));
        self.file.seek(SeekFrom::Start(HEADER_BYTES + self.saved))?;
        self.file.write_all(&sound)?;
        self.saved = saved;
        self.file.rewind()?;
        self.file.write_all(&self.header())
    }

    fn header(&self) -> Vec<u8> {
        const PCM: u16 = 1;
        let (size, frame_bytes) =
            (HEADER_BYTES - 8 + self.saved.next_multiple_of(2), self.frame_bytes());
        // RF64 has its sizes in a chunk of its own, for which a smaller file keeps the room.
        let (form, room, short_sizes) = match u32::try_from(size) {
            Ok(size) => (b"RIFF", b"JUNK", [size, self.saved as u32]),
            Err(_) => (b"RF64", b"ds64", [u32::MAX; 2]),
        };
        let parts: [&[u8]; 19] = [
            form,
            &short_sizes[0].to_le_bytes(),
            b"WAVE",
            room,
            &28_u32.to_le_bytes(),
            &size.to_le_bytes(),
            &self.saved.to_le_bytes(),
            &(self.saved / frame_bytes as u64).to_le_bytes(),
            &0_u32.to_le_bytes(),
            b"fmt ",
            &16_u32.to_le_bytes(),
            &PCM.to_le_bytes(),
            &(self.channels as u16).to_le_bytes(),
            &self.rate.to_le_bytes(),
            &(self.rate * frame_bytes as u32).to_le_bytes(),
            &(frame_bytes as u16).to_le_bytes(),
            &(8 * SAMPLE_BYTES as u16).to_le_bytes(),
            b"data",
            &short_sizes[1].to_le_bytes(),
        ];
        parts.concat()
    }
}

#[cfg(test)]
mod tests {
    use std::process::Command;

    use super::*;

    #[test]
    fn sox_reads_the_length_on_both_sides_of_four_gibibytes() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("long.wav");
        let mut wav = Wav::create(&path, 48_000, 16).unwrap();
        let frames = u64::from(u32::MAX) / 48 - 150;
        // What is skipped is a hole in the file, and takes no disk.
        wav.saved = frames * 48;
        for more in [100, 200] {
            wav.write(&[0.5; 16 * 100]).and_then(|()| wav.save()).unwrap();
            // Through a pipe, or sox would search all of the hole for more chunks.
            let mut soxi = Command::new("sh");
            let told =
                soxi.args(["-c", "head -c 4096 \"$0\" | soxi -s -"]).arg(&path).output().unwrap();
            assert_eq!(String::from_utf8_lossy(&told.stdout).trim(), (frames + more).to_string());
        }
        assert!(wav.header().starts_with(b"RF64"));
    }
}
