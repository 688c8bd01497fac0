//! How decoded sound reaches the mixer.

use std::sync::Arc;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Format {
    /// Frames a second, within [`crate::limits::FILE_RATES`].
    pub rate: u32,
    /// From 1 to [`crate::limits::MAX_CHANNELS`].
    pub channels: usize,
}

/// A stretch of a sound. All those of one feed have the same format.
#[derive(Debug)]
pub struct Piece {
    pub format: Format,
    /// One frame or more, interleaved. Each sample is finite, and full scale is 1.
    pub samples: Vec<f32>,
}

pub enum Next {
    Piece(Arc<Piece>),
    /// A loop has come to its end, and its first piece is next.
    Again,
    /// The decoder is behind. The sound goes on from the same place when it has caught up.
    Waiting,
    End,
    Failed(String),
}

/// One playing of one file.
pub trait Feed: Send {
    fn next(&mut self) -> Next;
}

/// What is to be said, and in which voice.
#[derive(Clone, Debug, PartialEq)]
pub struct Utterance {
    pub text: String,
    /// A voice's name for espeak-ng, such as `de` or `en-us+f3`.
    pub espeak: String,
    /// A model for Piper, relative to the show's folder.
    pub piper: Option<String>,
    /// Times the usual pace.
    pub speed: f64,
}

/// Where sounds come from.
pub trait Library: Send {
    /// It is called between blocks, so it must not wait for a disk. `file` is relative to the
    /// show's folder.
    fn open(&mut self, file: &str, looped: bool) -> Box<dyn Feed>;

    /// The same for speech, which need not wait for a synthesizer either. None if it cannot now.
    fn speak(&mut self, _utterance: Utterance) -> Option<Box<dyn Feed>> {
        None
    }
}
