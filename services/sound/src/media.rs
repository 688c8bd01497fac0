//! A show's sound files. Short ones are kept in memory, and the rest are read as they play.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use dramaturg_audio::{Feed, Library, Next, Piece, Utterance};

use crate::decode::{DecodeError, Decoder};
use crate::speech::{Speech, synthesize};

/// The longest file that is kept: 32 MiB, or 87 seconds of stereo at 48 kHz.
const MAX_CLIP_SAMPLES: usize = 8 << 20;

/// All that are kept: 256 MiB, which a Raspberry Pi can spare.
const MAX_KEPT_SAMPLES: usize = 64 << 20;

type Find = dyn Fn(&str) -> Option<PathBuf> + Send + Sync;

/// Its clones share what is kept.
#[derive(Clone)]
pub struct Media(Arc<Shelf>);

struct Shelf {
    find: Box<Find>,
    /// None for a file that there is no room for.
    clips: Mutex<HashMap<String, Option<Arc<Piece>>>>,
    kept_samples: AtomicUsize,
    speech: Speech,
}

/// A lock whose holder died guards nothing that is half done.
pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Media {
    /// `find` says where a file is, given its path from the show's folder.
    pub fn new(find: impl Fn(&str) -> Option<PathBuf> + Send + Sync + 'static) -> Self {
        let (clips, kept_samples, speech) = Default::default();
        Media(Arc::new(Shelf { find: Box::new(find), clips, kept_samples, speech }))
    }

    /// Reads all of a file, and says what is wrong with it, if anything is.
    pub fn fault(&self, file: &str) -> Option<String> {
        let read = self.decoder(file).and_then(|mut decoder| {
            std::iter::from_fn(|| decoder.piece().transpose()).try_for_each(|piece| piece.map(drop))
        });
        read.err().map(|error| complaint(file, &error))
    }

    pub(crate) fn find(&self, file: &str) -> Option<PathBuf> {
        (self.0.find)(file)
    }

    pub(crate) fn speech(&self) -> &Speech {
        &self.0.speech
    }

    fn decoder(&self, file: &str) -> Result<Decoder, DecodeError> {
        Decoder::open(&self.find(file).ok_or(DecodeError::Missing)?)
    }

    /// Decodes a file into memory, unless it is there already or there is no room for it.
    pub(crate) fn keep(&self, file: &str) -> Result<(), String> {
        if !lock(&self.0.clips).contains_key(file) {
            let clip = self.clip(file).map_err(|error| complaint(file, &error))?;
            lock(&self.0.clips).insert(file.to_owned(), clip.map(Arc::new));
        }
        Ok(())
    }

    fn clip(&self, file: &str) -> Result<Option<Piece>, DecodeError> {
        let mut decoder = self.decoder(file)?;
        let mut clip = decoder.piece()?.ok_or(DecodeError::Empty)?;
        while let Some(piece) = decoder.piece()? {
            if clip.samples.len() + piece.samples.len() > MAX_CLIP_SAMPLES {
                return Ok(None);
            }
            clip.samples.extend(piece.samples);
        }
        clip.samples.shrink_to_fit();
        let add = |kept| Some(kept + clip.samples.len()).filter(|&sum| sum <= MAX_KEPT_SAMPLES);
        let has_room = self.0.kept_samples.fetch_update(Ordering::Relaxed, Ordering::Relaxed, add);
        Ok(has_room.ok().map(|_| clip))
    }

    /// A feed that never touches the disk, if the file is in memory.
    pub(crate) fn kept(&self, file: &str, looped: bool) -> Option<Box<dyn Feed>> {
        let clip = lock(&self.0.clips).get(file).cloned()??;
        let after = move || if looped { Next::Again } else { Next::End };
        let passes = std::iter::repeat_with(move || [Next::Piece(clip.clone()), after()]);
        Some(Box::new(Kept(passes.flatten())))
    }

    /// A feed that decodes whenever it is asked.
    pub(crate) fn reading(&self, file: &str, looped: bool) -> Reading {
        Reading { media: self.clone(), file: file.to_owned(), looped, decoder: None, format: None }
    }
}

/// In virtual time the mixer can wait for the disk, and must, for the same mix every time.
impl Library for Media {
    fn open(&mut self, file: &str, looped: bool) -> Box<dyn Feed> {
        let kept = self.keep(file).ok().and_then(|()| self.kept(file, looped));
        kept.unwrap_or_else(|| Box::new(self.reading(file, looped)))
    }

    fn speak(&mut self, utterance: Utterance) -> Option<Box<dyn Feed>> {
        Some(once(synthesize(&utterance, self, &drop).map_or_else(Next::Failed, Next::Piece)))
    }
}

/// A feed of one piece, or of a failure.
pub(crate) fn once(next: Next) -> Box<dyn Feed> {
    Box::new(Kept(std::iter::once(next)))
}

fn complaint(file: &str, error: &DecodeError) -> String {
    format!("cannot play {file}: {error}")
}

struct Kept<I>(I);

impl<I: Iterator<Item = Next> + Send> Feed for Kept<I> {
    fn next(&mut self) -> Next {
        self.0.next().unwrap_or(Next::End)
    }
}

pub(crate) struct Reading {
    media: Media,
    file: String,
    looped: bool,
    decoder: Option<Decoder>,
    format: Option<dramaturg_audio::Format>,
}

impl Reading {
    fn read(&mut self) -> Result<Next, DecodeError> {
        let mut decoder = self.decoder.take().map_or_else(|| self.media.decoder(&self.file), Ok)?;
        let Some(piece) = decoder.piece()? else {
            return Ok(if self.looped { Next::Again } else { Next::End });
        };
        if *self.format.get_or_insert(piece.format) != piece.format {
            return Err(DecodeError::Damaged("it was replaced while it looped".into()));
        }
        self.decoder = Some(decoder);
        Ok(Next::Piece(piece.into()))
    }
}

impl Feed for Reading {
    fn next(&mut self) -> Next {
        self.read().unwrap_or_else(|error| Next::Failed(complaint(&self.file, &error)))
    }
}
