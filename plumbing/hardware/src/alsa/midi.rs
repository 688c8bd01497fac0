//! MIDI bytes in and out, by ALSA's raw MIDI interface.

use std::ffi::c_int;
use std::io::{self, ErrorKind};
use std::time::{Duration, Instant};
use std::{ptr, thread};

use super::card::is_busy;
use super::{Alsa, Handle, alsa, c_name, checked};
use crate::STALL;

const NONBLOCK: c_int = 2;

/// A cable takes about this long over one message, so looking more often would gain nothing.
const LOOK_EVERY: Duration = Duration::from_millis(1);

struct Port {
    alsa: &'static Alsa,
    handle: Handle,
}

impl Port {
    fn open(name: &str, is_input: bool) -> io::Result<Self> {
        let (alsa, name, mut handle) = (alsa()?, c_name(name)?, ptr::null_mut());
        let (wanted, unwanted) = (&raw mut handle, ptr::null_mut());
        let (input, output) = if is_input { (wanted, unwanted) } else { (unwanted, wanted) };
        // SAFETY: the pointers are good for the call, and a null one asks for no handle.
        checked(unsafe { (alsa.snd_rawmidi_open)(input, output, name.as_ptr(), NONBLOCK) })?;
        Ok(Port { alsa, handle })
    }
}

impl Drop for Port {
    fn drop(&mut self) {
        // SAFETY: the handle is open, and is not used again.
        unsafe { (self.alsa.snd_rawmidi_close)(self.handle) };
    }
}

/// Tries until some bytes have been moved, or the time is up.
fn patiently(patience: Duration, mut transfer: impl FnMut() -> isize) -> io::Result<usize> {
    let began = Instant::now();
    loop {
        match checked(transfer()) {
            Err(error) if !is_busy(&error) => return Err(error),
            Ok(count) if count > 0 => return Ok(count),
            _ if began.elapsed() >= patience => return Ok(0),
            _ => thread::sleep(LOOK_EVERY),
        }
    }
}

pub struct MidiIn(Port);

impl MidiIn {
    /// `name` is one that `amidi -l` lists, or `virtual`.
    pub fn open(name: &str) -> io::Result<Self> {
        Port::open(name, true).map(MidiIn)
    }

    /// The bytes that have come: none, if none came in time.
    pub fn read(&mut self, patience: Duration) -> io::Result<Vec<u8>> {
        let (Port { alsa, handle }, mut bytes) = (&self.0, [0; 1024]);
        // SAFETY: the handle is open, and the buffer has that length.
        let read =
            || unsafe { (alsa.snd_rawmidi_read)(*handle, bytes.as_mut_ptr().cast(), bytes.len()) };
        patiently(patience, read).map(|count| bytes[..count].to_vec())
    }
}

pub struct MidiOut(Port);

impl MidiOut {
    pub fn open(name: &str) -> io::Result<Self> {
        Port::open(name, false).map(MidiOut)
    }

    /// Takes one whole message.
    pub fn write(&mut self, mut bytes: &[u8]) -> io::Result<()> {
        let Port { alsa, handle } = &self.0;
        while !bytes.is_empty() {
            // SAFETY: the handle is open, and the buffer has that length.
            let write =
                || unsafe { (alsa.snd_rawmidi_write)(*handle, bytes.as_ptr().cast(), bytes.len()) };
            match patiently(STALL, write)? {
                0 => return Err(ErrorKind::TimedOut.into()),
                count => bytes = &bytes[count..],
            }
        }
        Ok(())
    }
}
