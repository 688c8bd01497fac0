//! Decoding ahead of a live mixer, on other threads.

use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, SyncSender, TryRecvError};
use std::{io, thread};

use dramaturg_audio::limits::MAX_VOICES;
use dramaturg_audio::{Feed, Library, Next, Room};

use crate::live::Warn;
use crate::media::{Media, Reading};

/// How far a reader is ahead of its voice: 2 MiB, or five seconds of stereo.
const PIECES_AHEAD: usize = 16;

/// A reader ends soon after its voice, unless the disk has hung.
const MAX_READERS: usize = 2 * MAX_VOICES;

pub(crate) struct Prefetcher {
    media: Media,
    /// Files that have been played from the disk, to be kept for the next time.
    to_keep: SyncSender<String>,
    /// Each reader has a clone.
    readers: Arc<()>,
}

impl Prefetcher {
    /// Begins to load the files that the room names, and tells `warn` of those that it cannot.
    pub fn start(media: Media, room: Arc<Room>, warn: Warn) -> io::Result<Self> {
        let (to_keep, wanted) = mpsc::sync_channel::<String>(MAX_VOICES);
        let keeper = media.clone();
        thread::Builder::new().name("sound keeper".into()).spawn(move || {
            room.files().filter_map(|file| keeper.keep(file).err()).for_each(&*warn);
            // The voice that played one of these has said what was wrong with it.
            wanted.into_iter().for_each(|file| _ = keeper.keep(&file));
        })?;
        Ok(Prefetcher { media, to_keep, readers: Arc::default() })
    }
}

impl Library for Prefetcher {
    fn open(&mut self, file: &str, looped: bool) -> Box<dyn Feed> {
        self.media.kept(file, looped).unwrap_or_else(|| {
            _ = self.to_keep.try_send(file.to_owned());
            let (sender, pieces) = mpsc::sync_channel(PIECES_AHEAD);
            let unstarted = Some((self.media.reading(file, looped), sender, self.readers.clone()));
            Box::new(Streamed { unstarted, pieces })
        })
    }
}

/// Its thread starts with the first block, so a sound that is replaced at once costs none.
struct Streamed {
    unstarted: Option<(Reading, SyncSender<Next>, Arc<()>)>,
    pieces: Receiver<Next>,
}

impl Feed for Streamed {
    fn next(&mut self) -> Next {
        if let Some((mut reading, sender, count)) = self.unstarted.take()
            && Arc::strong_count(&count) <= MAX_READERS
        {
            // If it cannot start, its sender is dropped, which is seen below.
            _ = thread::Builder::new().name("sound reader".into()).spawn(move || {
                let _counted = count;
                loop {
                    let next = reading.next();
                    let is_last = matches!(next, Next::End | Next::Failed(_));
                    if sender.send(next).is_err() || is_last {
                        break;
                    }
                }
            });
        }
        match self.pieces.try_recv() {
            Ok(next) => next,
            Err(TryRecvError::Empty) => Next::Waiting,
            Err(TryRecvError::Disconnected) => Next::Failed("too many files are being read".into()),
        }
    }
}
