//! Decoding and speech synthesis ahead of a live mixer, on other threads.

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::sync::mpsc::{self, Receiver, SyncSender, TryRecvError};
use std::sync::{Arc, Weak};
use std::{io, thread};

use dramaturg_audio::limits::MAX_VOICES;
use dramaturg_audio::{Feed, Library, Next, Room, Utterance};

use crate::live::Warn;
use crate::media::{Media, Reading, once};
use crate::speech::{prepare, synthesize};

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
    to_say: SyncSender<Speech>,
}

/// With where its sound goes, and what is gone if its voice has been stopped meanwhile.
type Speech = (Utterance, SyncSender<Next>, Weak<()>);

/// One synthesizer runs at a time, so that a burst of speech cannot take the machine from the mixer.
fn speak_all(speeches: Receiver<Speech>, (media, warn, room): (Media, Warn, Arc<Room>)) {
    room.models().for_each(|(model, speed, _)| prepare(model, speed, &media));
    let told = RefCell::new(BTreeSet::new());
    let warn_once = |text: String| {
        if told.borrow_mut().insert(text.clone()) {
            warn(text);
        }
    };
    for (utterance, sender, _) in speeches.into_iter().filter(|it| it.2.strong_count() > 0) {
        let said = synthesize(&utterance, &media, &warn_once);
        _ = sender.send(said.map_or_else(Next::Failed, Next::Piece));
    }
}

struct Spoken {
    piece: Receiver<Next>,
    _wanted: Arc<()>,
}

impl Feed for Spoken {
    fn next(&mut self) -> Next {
        match self.piece.try_recv() {
            Err(TryRecvError::Empty) => Next::Waiting,
            next => next.unwrap_or(Next::End),
        }
    }
}

impl Prefetcher {
    /// Begins to load the files that the room names, and tells `warn` of those that it cannot.
    pub fn start(media: Media, room: Arc<Room>, warn: Warn) -> io::Result<Self> {
        let (to_keep, wanted) = mpsc::sync_channel::<String>(MAX_VOICES);
        let (to_say, speeches) = mpsc::sync_channel(MAX_VOICES);
        let (keeper, speaker) = (media.clone(), (media.clone(), warn.clone(), room.clone()));
        let speak = move || speak_all(speeches, speaker);
        thread::Builder::new().name("sound speaker".into()).spawn(speak)?;
        thread::Builder::new().name("sound keeper".into()).spawn(move || {
            room.files().filter_map(|file| keeper.keep(file).err()).for_each(&*warn);
            // The voice that played one of these has said what was wrong with it.
            wanted.into_iter().for_each(|file| _ = keeper.keep(&file));
        })?;
        Ok(Prefetcher { media, to_keep, readers: Arc::default(), to_say })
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

    fn speak(&mut self, utterance: Utterance) -> Option<Box<dyn Feed>> {
        if let Some(piece) = self.media.speech().remembered(&utterance) {
            return Some(once(Next::Piece(piece)));
        }
        let ((sender, piece), wanted) = (mpsc::sync_channel(1), Arc::default());
        self.to_say.try_send((utterance, sender, Arc::downgrade(&wanted))).ok()?;
        Some(Box::new(Spoken { piece, _wanted: wanted }))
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
