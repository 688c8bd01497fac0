//! Sound out, by ALSA's PCM interface.

use std::ffi::{c_int, c_uint, c_ulong};
use std::io::{self, ErrorKind};
use std::ptr;
use std::time::Instant;

use super::{Alsa, Handle, alsa, c_name, checked};
use crate::{LATENCY, STALL};

const PLAYBACK: c_int = 0;
const NONBLOCK: c_int = 1;
const INTERLEAVED: c_int = 3;
const MAY_RESAMPLE: c_int = 1;

/// What ALSA says after the machine has been suspended.
const ESTRPIPE: i32 = 86;

/// ALSA's numbers for little-endian integers of 32, 24 and 16 bits, and the bytes of each.
const FORMATS: [(c_int, usize); 3] = [(10, 4), (32, 3), (2, 2)];

pub struct SoundCard {
    alsa: &'static Alsa,
    pcm: Handle,
    channels: usize,
    sample_bytes: usize,
    bytes: Vec<u8>,
}

impl SoundCard {
    /// `name` is one that `aplay -L` lists.
    pub fn open(name: &str, rate: u32, channels: usize) -> io::Result<Self> {
        let (alsa, name, mut pcm) = (alsa()?, c_name(name)?, ptr::null_mut());
        // SAFETY: both pointers are good for the call.
        checked(unsafe { (alsa.snd_pcm_open)(&mut pcm, name.as_ptr(), PLAYBACK, NONBLOCK) })?;
        let mut card = SoundCard { alsa, pcm, channels, sample_bytes: 0, bytes: Vec::new() };
        let (count, latency) = (channels as c_uint, LATENCY.as_micros() as c_uint);
        // SAFETY: the handle is open.
        let is_taken = |&(format, _): &(c_int, usize)| unsafe {
            (alsa.snd_pcm_set_params)(pcm, format, INTERLEAVED, count, rate, MAY_RESAMPLE, latency)
                == 0
        };
        (_, card.sample_bytes) = FORMATS.into_iter().find(is_taken).ok_or_else(|| {
            let hint = "a name that starts with plughw: converts";
            io::Error::other(format!("it cannot play {channels} channels at {rate} Hz; {hint}"))
        })?;
        Ok(card)
    }

    /// Takes interleaved frames, and returns when the card has had room for them.
    pub fn write(&mut self, samples: &[f32]) -> io::Result<()> {
        self.bytes.clear();
        for sample in samples {
            let whole = ((sample * -(i32::MIN as f32)) as i32).to_le_bytes();
            self.bytes.extend(&whole[whole.len() - self.sample_bytes..]);
        }
        let (alsa, frame_bytes) = (self.alsa, self.channels * self.sample_bytes);
        let (mut left, began) = (&self.bytes[..], Instant::now());
        while left.len() >= frame_bytes {
            let frames = (left.len() / frame_bytes) as c_ulong;
            // SAFETY: the handle is open, and `left` has that many frames of the format that is set.
            match checked(unsafe { (alsa.snd_pcm_writei)(self.pcm, left.as_ptr().cast(), frames) })
            {
                Ok(written) if written > 0 => left = &left[written * frame_bytes..],
                _ if began.elapsed() > STALL => return Err(ErrorKind::TimedOut.into()),
                Err(error) if has_run_dry(&error) => {
                    // SAFETY: the handle is open.
                    checked(unsafe { (alsa.snd_pcm_prepare)(self.pcm) })?;
                }
                Err(error) if !is_busy(&error) => return Err(error),
                // SAFETY: the handle is open. If this fails, the next write says why.
                _ => _ = unsafe { (alsa.snd_pcm_wait)(self.pcm, LATENCY.as_millis() as c_int) },
            }
        }
        Ok(())
    }
}

fn has_run_dry(error: &io::Error) -> bool {
    error.kind() == ErrorKind::BrokenPipe || error.raw_os_error() == Some(ESTRPIPE)
}

pub(super) fn is_busy(error: &io::Error) -> bool {
    matches!(error.kind(), ErrorKind::WouldBlock | ErrorKind::Interrupted)
}

impl Drop for SoundCard {
    fn drop(&mut self) {
        // SAFETY: the handle is open, and is not used again.
        unsafe { (self.alsa.snd_pcm_close)(self.pcm) };
    }
}
