//! A board, with a port open to each of its devices.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

use dramaturg_devices::protocol::Heard;
use dramaturg_devices::{Action, Board, Device, DeviceId, Devices, Health, Phase, Write};
use dramaturg_engine::CommandId;
use tokio::sync::{mpsc, watch};
use tokio::task::JoinSet;
use tokio::time::{Instant, sleep_until, timeout};

use crate::ports::{self, Event, Frames, Hub, Port, Teller};

/// How long devices have to take their safe states, and then their ports to close.
const FAREWELL: Duration = Duration::from_secs(2);

/// Time for the last look to be sent three times.
const LAST_FRAMES: Duration = Duration::from_millis(50);

/// What a rack leaves to its owner.
#[derive(Debug)]
pub enum News {
    /// Any but a write or a frame.
    Action(Action),
    /// Only while it is being watched.
    Heard(DeviceId, Heard),
    Wrote(DeviceId, Write),
}

pub struct Rack {
    board: Board,
    start: Instant,
    events: mpsc::UnboundedReceiver<Event>,
    writes: BTreeMap<DeviceId, mpsc::UnboundedSender<(Write, Instant)>>,
    frames: Vec<watch::Sender<Frames>>,
    closing: watch::Sender<()>,
    tasks: JoinSet<()>,
    pub is_watched: bool,
}

impl Rack {
    /// It must be called within [`crate::block_on`]. Devices that ask who is there are told `name`.
    pub fn open(devices: &Arc<Devices>, name: &str, is_mock: impl Fn(&Device) -> bool) -> Rack {
        let board = Board::new(devices.clone(), &is_mock);
        let ((events, inbox), closing) = (mpsc::unbounded_channel(), watch::Sender::new(()));
        let teller = |devices| Teller::new(devices, events.clone(), closing.subscribe());
        let (mut tasks, mut writes, mut frames) = (JoinSet::new(), BTreeMap::new(), Vec::new());
        let hub = Hub::default();
        for (universe, fixtures) in board.universes() {
            let (sender, receiver) = watch::channel(None);
            frames.push(sender);
            tasks.spawn_local(ports::universe(
                universe.clone(),
                name.into(),
                receiver,
                teller(fixtures),
            ));
        }
        for (id, device) in devices.iter().filter(|(_, device)| !is_mock(device)) {
            // The board bounds the writes that are out.
            let (sender, receiver) = mpsc::unbounded_channel();
            if let Some(work) =
                ports::device(device.clone(), Port::new(teller(vec![id]), receiver), &hub)
            {
                writes.insert(id, sender);
                tasks.spawn_local(work);
            }
        }
        Rack {
            board,
            start: Instant::now(),
            events: inbox,
            writes,
            frames,
            closing,
            tasks,
            is_watched: false,
        }
    }

    pub fn health(&self, device: DeviceId) -> &Health {
        self.board.health(device)
    }

    pub fn command(&mut self, id: CommandId, words: &[String]) {
        self.board.command(self.start.elapsed(), id, words);
    }

    pub fn phase(&mut self, phase: Phase) {
        self.board.phase(self.start.elapsed(), phase);
    }

    pub(crate) fn reset(&mut self) {
        self.board.reset(self.start.elapsed());
    }

    /// Waits until each device has been found or missed, or for so long. No news is lost.
    pub async fn settle(&mut self, within: Duration) {
        let found = async {
            while self.board.is_starting()
                && let Some(event) = self.events.recv().await
            {
                self.take(event);
                (0..self.events.len())
                    .for_each(|_| _ = self.events.try_recv().map(|it| self.take(it)));
            }
        };
        _ = timeout(within, found).await;
    }

    /// It does the rack's work too, so keep calling it. It is safe to cancel.
    pub async fn next(&mut self) -> News {
        loop {
            if let Some(news) = self.try_next() {
                return news;
            } else if let Some(news) = self.wait().await {
                return news;
            }
        }
    }

    pub(crate) fn try_next(&mut self) -> Option<News> {
        // One time for all, so that the universes of one cue keep in step.
        let now = self.start.elapsed();
        loop {
            match self.board.poll(now)? {
                Action::Frame(universe, levels) => _ = self.frames[universe.0].send(Some(levels)),
                Action::Write(device, write) => {
                    let news = self.is_watched.then(|| News::Wrote(device, write.clone()));
                    match self.writes.get(&device) {
                        Some(port) => _ = port.send((write, Instant::now())),
                        None => self.board.written(now, device, write.ticket, Ok(())),
                    }
                    if news.is_some() {
                        return news;
                    }
                }
                action => return Some(News::Action(action)),
            }
        }
    }

    async fn wait(&mut self) -> Option<News> {
        let deadline = self.board.deadline().map(|deadline| self.start + deadline);
        tokio::select! {
            Some(event) = self.events.recv() => self.take(event),
            () = sleep_until(deadline.unwrap_or(self.start)), if deadline.is_some() => None,
            else => std::future::pending().await,
        }
    }

    fn take(&mut self, event: Event) -> Option<News> {
        let (now, mut news) = (self.start.elapsed(), None);
        match event {
            Event::Port(devices, state) => {
                devices.iter().for_each(|&device| self.board.port(now, device, state.clone()));
            }
            Event::Written(device, ticket, result) => {
                self.board.written(now, device, ticket, result)
            }
            Event::Heard(device, heard, _permit) => {
                news = self.is_watched.then(|| News::Heard(device, heard.clone()));
                self.board.heard(now, device, heard);
            }
        }
        news
    }

    /// Puts each output in its safe state, and waits until the devices have taken that.
    pub async fn rest(&mut self) {
        self.phase(Phase::Idle);
        let taken = async {
            _ = timeout(LAST_FRAMES, async {
                loop {
                    self.next().await;
                }
            })
            .await;
            while !self.board.is_settled() {
                self.wait().await;
                while self.try_next().is_some() {}
            }
        };
        _ = timeout(FAREWELL, taken).await;
    }

    /// Ends each stream and connection in order, and changes no output.
    pub async fn close(self) {
        drop((self.events, self.writes, self.frames, self.closing));
        _ = timeout(FAREWELL, self.tasks.join_all()).await;
    }
}
