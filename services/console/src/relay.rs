//! In a lab: carries pages' links and poses between their WebSockets and the bus.

use std::collections::VecDeque;
use std::time::Duration;

use axum::Extension;
use axum::extract::State;
use axum::extract::ws::{Message as Frame, Utf8Bytes, WebSocket, WebSocketUpgrade};
use axum::response::Response;
use dramaturg_bus::{Message, Subject};
use dramaturg_service::Role;
use dramaturg_wire::v1::{connect_request as up, connect_response as down};
use dramaturg_wire::{MAX_MESSAGE_BYTES, SharedFrame, v1};
use futures_util::StreamExt;
use prost::Message as _;
use tokio::time::{Instant, MissedTickBehavior, interval_at, timeout};

use crate::Console;
use crate::http::Query;
use crate::story::Story;

/// The bus wants to hear of a link this often, and to be sent again what has had no answer.
const BEAT: Duration = Duration::from_secs(1);
const MAX_UNANSWERED: usize = 4096;
const MAX_UNANSWERED_BYTES: usize = 4 << 20;

/// A page that takes nothing for this long, or answers no ping, is taken to be dead.
const DEAD: Duration = Duration::from_secs(30);

/// A page that has fallen behind is sent only so many of the latest frames of poses.
const LATEST_FRAMES: usize = 16;

fn limited(upgrade: WebSocketUpgrade) -> WebSocketUpgrade {
    upgrade.max_frame_size(MAX_MESSAGE_BYTES).max_message_size(MAX_MESSAGE_BYTES)
}

async fn write(socket: &mut WebSocket, frame: Frame) -> Option<()> {
    timeout(DEAD, socket.send(frame)).await.ok()?.ok()
}

pub(crate) async fn connect(
    State(console): State<Console>,
    Extension(role): Extension<Role>,
    upgrade: WebSocketUpgrade,
) -> Response {
    limited(upgrade).on_upgrade(async move |socket| _ = carry(&console.story, role, socket).await)
}

/// What the bus's side of the protocol needs and a WebSocket's client does not do.
struct Upstream<'a> {
    story: &'a Story,
    subject: Subject,
    role: Role,
    has_begun: bool,
    devices: Vec<String>,
    unanswered: VecDeque<v1::Input>,
    bytes: usize,
    /// The oldest of them at the last beat.
    oldest: Option<u64>,
}

impl Upstream<'_> {
    async fn publish(&self, message: Option<up::Message>) -> Option<()> {
        let request = v1::ConnectRequest { message }.encode_to_vec();
        let mut message = Message::new(self.subject.clone(), request);
        message.headers.insert(Role::HEADER, self.role.name()).ok()?;
        self.story.bus.publish(message).await.ok()
    }

    async fn pass(&mut self, message: Option<up::Message>) -> Option<()> {
        match &message {
            Some(up::Message::Hello(v1::Hello { devices, .. }))
            | Some(up::Message::Alive(v1::Alive { devices, .. })) => {
                self.devices.clone_from(devices)
            }
            Some(up::Message::Input(input)) if input.number > 0 => {
                self.bytes += input.encoded_len();
                self.unanswered.push_back(input.clone());
            }
            _ => {}
        }
        self.has_begun = true;
        let fits = self.unanswered.len() <= MAX_UNANSWERED && self.bytes <= MAX_UNANSWERED_BYTES;
        fits.then_some(())?;
        self.publish(message).await
    }

    fn answered(&mut self, number: u64) {
        while let Some(input) = self.unanswered.pop_front_if(|input| input.number <= number) {
            self.bytes -= input.encoded_len();
        }
    }

    async fn beat(&mut self) -> Option<()> {
        let alive = v1::Alive { waiting: Vec::new(), devices: self.devices.clone() };
        self.publish(Some(up::Message::Alive(alive))).await?;
        let oldest = self.unanswered.front().map(|input| input.number);
        if std::mem::replace(&mut self.oldest, oldest) == oldest {
            for input in &self.unanswered {
                self.publish(Some(up::Message::Input(input.clone()))).await?;
            }
        }
        Some(())
    }
}

fn text(message: down::Message) -> Frame {
    let response = v1::ConnectResponse { message: Some(message) };
    Frame::text(serde_json::to_string(&response).unwrap_or_default())
}

/// When it ends the socket is closed, and the page opens another.
async fn carry(story: &Story, role: Role, mut socket: WebSocket) -> Option<()> {
    let link = dramaturg_bus::unique_id();
    let mut responses =
        story.bus.subscribe(story.subjects.down().child(&link).into(), None).await.ok()?;
    let mut upstream = Upstream {
        story,
        subject: story.subjects.up().child(&link),
        role,
        has_begun: false,
        devices: Vec::new(),
        unanswered: VecDeque::new(),
        bytes: 0,
        oldest: None,
    };
    let (mut beats, mut heard) = (interval_at(Instant::now() + BEAT, BEAT), Instant::now());
    beats.set_missed_tick_behavior(MissedTickBehavior::Delay);
    loop {
        tokio::select! {
            frame = socket.recv() => {
                heard = Instant::now();
                let request: Result<v1::ConnectRequest, String> = match frame?.ok()? {
                    Frame::Text(text) => serde_json::from_str(&text).map_err(|it| it.to_string()),
                    Frame::Binary(_) => Err("a message is JSON, in a text frame".into()),
                    _ => continue,
                };
                match request {
                    Ok(request) => upstream.pass(request.message).await?,
                    Err(why) => {
                        let reason = v1::GoodbyeReason::Refused.into();
                        let goodbye = v1::Goodbye { reason, text: format!("{why:.1024}") };
                        return write(&mut socket, text(down::Message::Goodbye(goodbye))).await;
                    }
                }
            }
            response = responses.next() => {
                let message = v1::ConnectResponse::decode(response?.payload).ok()?.message?;
                if let down::Message::Ack(ack) = &message {
                    upstream.answered(ack.number);
                }
                let is_last = matches!(message, down::Message::Goodbye(_));
                write(&mut socket, text(message)).await.filter(|()| !is_last)?;
            }
            _ = beats.tick() => {
                (heard.elapsed() < DEAD).then_some(())?;
                if upstream.has_begun {
                    upstream.beat().await?;
                    write(&mut socket, Frame::Ping(Default::default())).await?;
                }
            }
        }
    }
}

pub(crate) async fn poses(
    State(console): State<Console>,
    query: Query,
    upgrade: WebSocketUpgrade,
) -> Response {
    let group = query.text("group").unwrap_or_default().to_owned();
    limited(upgrade)
        .on_upgrade(async move |socket| _ = carry_poses(&console.story, group, socket).await)
}

async fn carry_poses(story: &Story, group: String, mut socket: WebSocket) -> Option<()> {
    let frames = story.bus.subscribe(story.subjects.poses(&group).into(), None).await.ok()?;
    let watch =
        Message::new(story.subjects.watch(), v1::WatchPosesRequest { group }.encode_to_vec());
    let mut beats = interval_at(Instant::now(), BEAT);
    beats.set_missed_tick_behavior(MissedTickBehavior::Delay);
    let mut frames = frames.ready_chunks(dramaturg_bus::limits::SUBSCRIPTION_MESSAGES);
    loop {
        let mut waiting = tokio::select! {
            heard = socket.recv() => {
                heard?.ok()?;
                continue;
            }
            _ = beats.tick() => {
                story.bus.publish(watch.clone()).await.ok()?;
                continue;
            }
            waiting = frames.next() => waiting?,
        };
        for message in waiting.split_off(waiting.len().saturating_sub(LATEST_FRAMES)) {
            let json = SharedFrame::decode(message.payload).ok()?.json().clone();
            write(&mut socket, Frame::Text(Utf8Bytes::try_from(json).ok()?)).await?;
        }
    }
}
