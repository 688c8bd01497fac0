//! A room as a client of a running show.

use std::io;
use std::sync::Arc;
use std::time::{Duration, Instant};

use dramaturg_audio::{Ending, KIND, Motion, Player, Room};
use dramaturg_bus::Bus;
use dramaturg_client::{Client, Event};
use dramaturg_wire::v1;
use futures_util::{Stream, StreamExt};
use tokio::sync::mpsc;
use tokio::task::JoinHandle;
use tokio::time::timeout;

use crate::media::{Media, lock};
use crate::mixer::{Mixer, News};
use crate::output::Output;
use crate::prefetch::Prefetcher;

/// How long a start waits to see whether the output works, and an end for the last of the sound.
const PATIENCE: Duration = Duration::from_secs(2);

/// A reflex can fail in every tick, so the same failure is told only this often.
const REPEAT_AFTER: Duration = Duration::from_secs(10);

/// Takes a line for the people who run the show. It must never wait.
pub type Warn = Arc<dyn Fn(String) + Send + Sync>;

pub struct Stage {
    pub bus: Bus,
    /// The show's name.
    pub show: String,
    pub media: Media,
    pub warn: Warn,
}

/// A room that is playing, or is waiting for its output.
pub struct Live {
    is_joining: bool,
    /// The room ends when this is dropped.
    edits: mpsc::UnboundedSender<Arc<Room>>,
    task: JoinHandle<()>,
}

#[derive(Debug, thiserror::Error)]
pub enum StartError {
    #[error("cannot start a thread for sound: {0}")]
    Thread(#[from] io::Error),
    #[error(transparent)]
    Bus(#[from] dramaturg_bus::Error),
}

impl Stage {
    /// An output that does not work is no error: it is tried again for as long as the room lasts.
    pub async fn start(&self, room: Arc<Room>, output: Output) -> Result<Live, StartError> {
        let (name, warn) = (room.name.clone(), self.warn.clone());
        let warn: Warn = Arc::new(move |text| warn(format!("{name}: {text}")));
        let library = Prefetcher::start(self.media.clone(), room.clone(), warn.clone())?;
        let player = Player::new(room.clone(), Box::new(library));
        let poses = dramaturg_client::poses(&self.bus, &self.show).await?;
        let mut attendant = Attendant {
            bus: self.bus.clone(),
            show: self.show.clone(),
            name: room.name.clone(),
            mixer: Mixer::start(room, player, self.media.clone(), output.clone())?,
            output,
            warn,
            client: None,
            has_stopped: false,
            fault: None,
            last_failure: None,
        };
        if let Ok(Some(news)) = timeout(PATIENCE, attendant.mixer.news.recv()).await {
            attendant.hear(news).await;
        }
        let (is_joining, (edits, edited)) = (attendant.client.is_some(), mpsc::unbounded_channel());
        Ok(Live { is_joining, edits, task: tokio::spawn(attendant.serve(poses, edited)) })
    }
}

impl Live {
    /// Whether its output worked at once, so that a show can wait for it and not wait for long.
    pub fn is_joining(&self) -> bool {
        self.is_joining
    }

    /// Gives the means to have it take up an edit of its `<sound>`.
    pub fn editor(&self) -> impl Fn(Arc<Room>) + Send + use<> {
        let edits = self.edits.downgrade();
        move |room| _ = edits.upgrade().map(|edits| edits.send(room))
    }

    /// Fades out, leaves the show and closes the output.
    pub async fn stop(self) {
        drop(self.edits);
        _ = timeout(PATIENCE, self.task).await;
    }
}

struct Attendant {
    bus: Bus,
    show: String,
    name: String,
    mixer: Mixer,
    output: Output,
    warn: Warn,
    /// It is in the show only while its output works. So the script hears `OFFLINE` and `ONLINE`,
    /// and an output that comes back is caught up like any client, with no old sound.
    client: Option<Client>,
    has_stopped: bool,
    fault: Option<String>,
    last_failure: Option<(String, Instant)>,
}

impl Attendant {
    async fn serve(
        mut self,
        mut poses: impl Stream<Item = v1::PoseFrame> + Unpin,
        mut edits: mpsc::UnboundedReceiver<Arc<Room>>,
    ) {
        loop {
            let event = async {
                match &mut self.client {
                    Some(client) => client.next().await,
                    None => std::future::pending().await,
                }
            };
            tokio::select! {
                event = event => self.obey(event),
                Some(news) = self.mixer.news.recv() => self.hear(news).await,
                Some(frame) = poses.next() => self.follow(&frame),
                edit = edits.recv() => match edit {
                    Some(room) => self.edit(room),
                    None => break,
                },
            }
        }
        if let Some(client) = self.client {
            tokio::join!(client.leave(), self.mixer.finish());
        }
    }

    fn obey(&mut self, first: Event) {
        // Under one lock, so that the sounds of one tick start on the same frame.
        let mut player = lock(&self.mixer.player);
        let rest = std::iter::from_fn(|| self.client.as_mut()?.try_next());
        for event in [first].into_iter().chain(rest) {
            match event {
                // It waited behind a hold, and its show is over.
                Event::Command(_) if self.has_stopped => {}
                Event::Command(command) => {
                    player.command(&command.words, command.id.unwrap_or_default())
                }
                Event::Reset | Event::Phase(v1::Phase::Stopped) => {
                    self.has_stopped = event != Event::Reset;
                    player.reset();
                }
                Event::Dismissed(why) => {
                    player.reset();
                    (self.warn)(format!("the show has dismissed it: {why}"));
                }
                // Loops go on through a crash of the show, which will probably resume.
                Event::Phase(_) | Event::Lost | Event::Refused(_) => {}
            }
        }
    }

    async fn hear(&mut self, news: News) {
        match news {
            News::Ended(id, ending) => {
                if let Ending::Failed(why) = &ending {
                    self.complain(why);
                }
                if let Some((client, id)) = self.client.as_mut().zip(id) {
                    client.finish(id, ending.result());
                }
            }
            News::Output(Ok(())) => {
                if self.fault.take().is_some() {
                    (self.warn)(format!("{} works again", self.output));
                }
                self.client = Some(Client::join(self.bus.clone(), &self.show, &self.name, &[KIND]));
            }
            News::Output(Err(error)) => {
                let fault = format!("is offline, since it cannot play to {}: {error}", self.output);
                if self.fault.replace(fault.clone()).as_ref() != Some(&fault) {
                    (self.warn)(fault);
                }
                lock(&self.mixer.player).reset();
                if let Some(client) = self.client.take() {
                    client.leave().await;
                }
            }
        }
    }

    fn complain(&mut self, why: &str) {
        let is_repeat =
            |(last, when): &(String, Instant)| last == why && when.elapsed() < REPEAT_AFTER;
        if !self.last_failure.as_ref().is_some_and(is_repeat) {
            self.last_failure = Some((why.to_owned(), Instant::now()));
            (self.warn)(why.to_owned());
        }
    }

    fn follow(&self, frame: &v1::PoseFrame) {
        let vector = |parts: &[f64]| parts.try_into().unwrap_or_default();
        let mut player = lock(&self.mixer.player);
        for pose in &frame.poses {
            let [velocity, acceleration] = [&pose.linear_velocity, &pose.linear_acceleration]
                .map(|parts| if frame.paused { [0.0; 3] } else { vector(parts) });
            player.pose(
                &pose.agent,
                Motion { location: vector(&pose.location), velocity, acceleration },
            );
        }
        frame.departed.iter().for_each(|agent| player.depart(agent));
    }

    fn edit(&self, room: Arc<Room>) {
        if !lock(&self.mixer.player).refit(room) {
            (self.warn)("a change of its output, rate or channels needs a new run".into());
        }
    }
}
