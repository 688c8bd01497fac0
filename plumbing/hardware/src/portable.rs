//! Windows and macOS, through `cpal` and `midir`. No test has run on either.

use std::fmt::Display;
use std::io;
use std::sync::mpsc::{self, Receiver, SyncSender};
use std::time::Duration;

use cpal::traits::{DeviceTrait, HostTrait, StreamTrait};
use midir::{MidiIO, MidiInput, MidiInputConnection, MidiOutput, MidiOutputConnection};

use crate::{DEFAULT_CARD, LATENCY, STALL};

const CLIENT: &str = "Dramaturg";

/// MIDI messages that have come and have not been read.
const MAX_UNREAD: usize = 4096;

fn failure(error: impl Display) -> io::Error {
    io::Error::other(error.to_string())
}

pub struct SoundCard {
    _stream: cpal::Stream,
    blocks: SyncSender<Vec<f32>>,
    /// How many samples each call of the card has taken.
    taken: Receiver<usize>,
    queued: usize,
    most_queued: usize,
}

impl SoundCard {
    /// `name` is a part of the name that the system shows.
    pub fn open(name: &str, rate: u32, channels: usize) -> io::Result<Self> {
        let host = cpal::default_host();
        let is_named =
            |card: &cpal::Device| card.description().is_ok_and(|it| it.name().contains(name));
        let card = match name {
            DEFAULT_CARD => host.default_output_device(),
            _ => host.output_devices().map_err(failure)?.find(is_named),
        };
        let most_queued = (LATENCY.as_secs_f64() * f64::from(rate)) as usize * channels;
        let ((blocks, waiting), (took, taken)) = (mpsc::sync_channel(most_queued), mpsc::channel());
        let mut block = Vec::<f32>::new().into_iter();
        let fill = move |out: &mut [f32], _: &cpal::OutputCallbackInfo| {
            out.fill(0.0);
            let samples = std::iter::from_fn(|| {
                block.next().or_else(|| {
                    block = waiting.try_recv().map(Vec::into_iter).ok()?;
                    block.next()
                })
            });
            match out.iter_mut().zip(samples).map(|(to, from)| *to = from).count() {
                0 => {}
                count => _ = took.send(count),
            }
        };
        let buffer_size = cpal::BufferSize::Default;
        let config =
            cpal::StreamConfig { channels: channels as u16, sample_rate: rate, buffer_size };
        let card = card.ok_or(io::ErrorKind::NotFound)?;
        let stream = card.build_output_stream(config, fill, drop, Some(STALL)).map_err(failure)?;
        stream.play().map_err(failure)?;
        Ok(SoundCard { _stream: stream, blocks, taken, queued: 0, most_queued })
    }

    /// Takes interleaved frames, and returns when the card has had room for them.
    pub fn write(&mut self, samples: &[f32]) -> io::Result<()> {
        while self.queued >= self.most_queued {
            self.queued -= self.taken.recv_timeout(STALL).map_err(failure)?;
        }
        self.queued += samples.len();
        self.blocks.send(samples.to_vec()).map_err(failure)
    }
}

fn port<T: MidiIO>(ports: &T, name: &str) -> io::Result<T::Port> {
    let is_named = |port: &T::Port| ports.port_name(port).is_ok_and(|it| it.contains(name));
    ports.ports().into_iter().find(is_named).ok_or(io::ErrorKind::NotFound.into())
}

pub struct MidiIn {
    _connection: MidiInputConnection<()>,
    messages: Receiver<Vec<u8>>,
}

impl MidiIn {
    /// `name` is a part of the name that the system shows.
    pub fn open(name: &str) -> io::Result<Self> {
        let (input, (sender, messages)) =
            (MidiInput::new(CLIENT).map_err(failure)?, mpsc::sync_channel(MAX_UNREAD));
        let port = port(&input, name)?;
        let take = move |_, bytes: &[u8], (): &mut ()| drop(sender.try_send(bytes.to_vec()));
        let connection = input.connect(&port, CLIENT, take, ()).map_err(failure)?;
        Ok(MidiIn { _connection: connection, messages })
    }

    /// The bytes that have come: none, if none came in time.
    pub fn read(&mut self, patience: Duration) -> io::Result<Vec<u8>> {
        Ok(self.messages.recv_timeout(patience).unwrap_or_default())
    }
}

pub struct MidiOut(MidiOutputConnection);

impl MidiOut {
    pub fn open(name: &str) -> io::Result<Self> {
        let output = MidiOutput::new(CLIENT).map_err(failure)?;
        let port = port(&output, name)?;
        output.connect(&port, CLIENT).map(MidiOut).map_err(failure)
    }

    /// Takes one whole message.
    pub fn write(&mut self, bytes: &[u8]) -> io::Result<()> {
        self.0.send(bytes).map_err(failure)
    }
}
