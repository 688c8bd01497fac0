//! The thread that mixes a live room, and keeps trying an output that fails.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};
use std::time::Duration;
use std::{io, thread};

use dramaturg_audio::{BLOCK_FRAMES, Ending, Player, Room};
use dramaturg_wire::v1::CommandId;
use tokio::sync::mpsc;

use crate::media::{Media, lock};
use crate::output::{Output, Sink};

const RETRY: Duration = Duration::from_secs(1);

/// Blocks that are played after the end: a fade, and then all that a card holds.
const LAST_BLOCKS: usize = 24;

pub(crate) enum News {
    /// The output works, or has failed.
    Output(io::Result<()>),
    Ended(Option<CommandId>, Ending),
}

/// Its thread ends soon after it is dropped.
pub(crate) struct Mixer {
    /// The lock is held for one block, one command or one frame of poses.
    pub player: Arc<Mutex<Player<CommandId>>>,
    /// It has no more in it than the commands that were given.
    pub news: mpsc::UnboundedReceiver<News>,
    is_ending: Arc<AtomicBool>,
}

impl Mixer {
    pub fn start(
        room: Arc<Room>,
        player: Player<CommandId>,
        media: Media,
        output: Output,
    ) -> io::Result<Self> {
        let (sender, news) = mpsc::unbounded_channel();
        let mixer = Mixer { player: Arc::new(Mutex::new(player)), news, is_ending: Arc::default() };
        let (player, is_ending) = (mixer.player.clone(), mixer.is_ending.clone());
        let work = Work { room, player, news: sender, is_ending };
        thread::Builder::new().name("sound mixer".into()).spawn(move || {
            let mut sink = Sink::new(output);
            while let Err(error) = sink.open(&work.room, &media).and_then(|()| work.play(&mut sink))
            {
                _ = work.news.send(News::Output(Err(error)));
                thread::sleep(RETRY);
                if work.is_ending() {
                    break;
                }
            }
        })?;
        Ok(mixer)
    }

    /// Fades out, and waits until that has been heard or saved.
    pub async fn finish(mut self) {
        lock(&self.player).reset();
        self.is_ending.store(true, Ordering::Relaxed);
        while self.news.recv().await.is_some() {}
    }
}

struct Work {
    room: Arc<Room>,
    player: Arc<Mutex<Player<CommandId>>>,
    news: mpsc::UnboundedSender<News>,
    is_ending: Arc<AtomicBool>,
}

impl Work {
    fn is_ending(&self) -> bool {
        self.is_ending.load(Ordering::Relaxed) || self.news.is_closed()
    }

    fn play(&self, sink: &mut Sink) -> io::Result<()> {
        _ = self.news.send(News::Output(Ok(())));
        let length = Duration::from_secs_f64(BLOCK_FRAMES as f64 / f64::from(self.room.rate));
        let mut block = vec![0.0; BLOCK_FRAMES * self.room.channels()];
        let mut left = LAST_BLOCKS;
        while left > 0 {
            let mut player = lock(&self.player);
            player.render(&mut block);
            player.endings().for_each(|(id, ending)| _ = self.news.send(News::Ended(id, ending)));
            drop(player);
            sink.write(&block, length)?;
            left -= usize::from(self.is_ending());
        }
        sink.close()
    }
}
