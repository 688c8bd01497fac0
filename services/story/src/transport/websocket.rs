//! Links and poses as JSON over WebSockets.

use std::future::ready;
use std::pin::pin;
use std::time::Duration;

use axum::extract::State;
use axum::extract::ws::{Message, Utf8Bytes, WebSocket, WebSocketUpgrade};
use axum::http::{StatusCode, Uri};
use axum::response::{IntoResponse, Response};
use axum::routing::get;
use axum::{Extension, Router};
use dramaturg_service::Role;
use dramaturg_wire::MAX_MESSAGE_BYTES;
use futures_util::stream::SplitSink;
use futures_util::{SinkExt, Stream, StreamExt};
use tokio::sync::watch;
use tokio::time::{Instant, interval_at, timeout};

use crate::Handle;
use crate::link::{self, Heard};

/// A peer that takes nothing for this long, or answers no ping, is taken to be dead.
const DEAD: Duration = Duration::from_secs(30);
const PING_EVERY: Duration = Duration::from_secs(10);

/// The show, and a token that the listener waits for each socket to drop before it ends.
type Shared = (Handle, watch::Receiver<bool>);

pub(super) fn routes(shared: Shared) -> Router {
    Router::new()
        .route("/v1/connect", get(connect))
        .route("/v1/poses", get(poses))
        .with_state(shared)
}

fn limited(upgrade: WebSocketUpgrade) -> WebSocketUpgrade {
    upgrade.max_message_size(MAX_MESSAGE_BYTES).max_frame_size(MAX_MESSAGE_BYTES)
}

async fn connect(
    State((handle, token)): State<Shared>,
    Extension(role): Extension<Role>,
    upgrade: WebSocketUpgrade,
) -> Response {
    limited(upgrade).on_upgrade(async move |socket| {
        let (sink, frames) = socket.split();
        let texts = link::open(&handle, frames.map(heard), DEAD, role).map(|response| {
            Message::text(serde_json::to_string(&response).expect("our enums have known values"))
        });
        // If the client has gone, the next heartbeat finds out.
        write(sink, texts).await;
        drop(token);
    })
}

fn heard(frame: Result<Message, axum::Error>) -> Heard {
    match frame {
        Ok(Message::Text(text)) => serde_json::from_str(&text).into(),
        Ok(Message::Binary(_)) => Heard::Malformed("a message is JSON, in a text frame".into()),
        Ok(Message::Ping(_) | Message::Pong(_) | Message::Close(_)) => Heard::Life,
        Err(error) => Heard::Malformed(error.to_string()),
    }
}

async fn poses(
    State((handle, token)): State<Shared>,
    uri: Uri,
    upgrade: WebSocketUpgrade,
) -> Response {
    let mut query = form_urlencoded::parse(uri.query().unwrap_or("").as_bytes());
    let group = query.find(|(name, _)| name == "group").unwrap_or_default().1;
    let poses = match handle.poses().watch(&group) {
        Ok(poses) => poses,
        Err(why) => return (StatusCode::BAD_REQUEST, why.message().to_owned()).into_response(),
    };
    limited(upgrade).on_upgrade(async move |socket| {
        let (sink, frames) = socket.split();
        let texts = poses.map(|frame| {
            Message::Text(Utf8Bytes::try_from(frame.json().clone()).expect("JSON is UTF-8"))
        });
        // Reading answers pings, and notices the end.
        let closed = frames.take_while(|frame| ready(frame.is_ok())).count();
        write(sink, texts.take_until(closed)).await;
        drop(token);
    })
}

async fn write(mut sink: SplitSink<WebSocket, Message>, messages: impl Stream<Item = Message>) {
    let mut messages = pin!(messages);
    let mut pings = interval_at(Instant::now() + PING_EVERY, PING_EVERY);
    while let Some(message) = tokio::select! {
        message = messages.next() => message,
        _ = pings.tick() => Some(Message::Ping(Default::default())),
    } {
        if !matches!(timeout(DEAD, sink.send(message)).await, Ok(Ok(()))) {
            return;
        }
    }
    let _ = timeout(DEAD, sink.close()).await;
}
