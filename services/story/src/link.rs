//! One client's link, whatever carries it.

use std::fmt::Display;
use std::pin::pin;
use std::sync::Arc;
use std::time::Duration;

use dramaturg_delivery::{Farewell, FromClient, LinkId, ToClient};
use dramaturg_service::Role;
use dramaturg_wire::v1;
use futures_util::{Stream, StreamExt, stream};
use prost::Message;
use tokio::sync::{Semaphore, mpsc, oneshot};
use tokio::time::{Instant, sleep, sleep_until, timeout, timeout_at};

use crate::conductor::Event;
use crate::{Handle, messages, roles};

const HELLO_WITHIN: Duration = Duration::from_secs(5);

/// Messages from one link that may be in the conductor's queue, and to one link in its own.
const INBOX: usize = 256;
const OUTBOX: usize = 8;

/// Once nobody reads a link, what it had already sent is still taken, for this long at most.
const LINGER: Duration = Duration::from_secs(1);

/// Holds a stream to 10,000 messages and 8 MiB a second, which is fifty tracked bodies at 200 Hz.
pub(crate) struct Pacer(Instant);

impl Pacer {
    const MESSAGE: Duration = Duration::from_micros(100);
    const BYTES_A_SECOND: f64 = (8 << 20) as f64;
    /// So much of the allowance can be spent at once.
    const BURST: Duration = Duration::from_millis(50);

    pub fn new() -> Self {
        Pacer(Instant::now())
    }

    pub async fn passed(&mut self, bytes: usize) {
        let cost = Duration::from_secs_f64(bytes as f64 / Self::BYTES_A_SECOND).max(Self::MESSAGE);
        let now = Instant::now();
        self.0 = self.0.max(now) + cost;
        if self.0 > now + Self::BURST {
            sleep_until(self.0 - Self::BURST).await;
        }
    }
}

/// Tells the conductor that a link is closed, once both its halves have been dropped.
struct Open(Handle, LinkId);

impl Drop for Open {
    fn drop(&mut self) {
        self.0.tell(Event::Closed(self.1));
    }
}

/// What a transport has had from a client.
pub(crate) enum Heard {
    Request(v1::ConnectRequest),
    /// Why a message could not be read.
    Malformed(String),
    /// Only that it is still there.
    Life,
}

impl<E: Display> From<Result<v1::ConnectRequest, E>> for Heard {
    fn from(decoded: Result<v1::ConnectRequest, E>) -> Self {
        // The reason may quote the message.
        decoded.map_or_else(
            |why| Heard::Malformed(format!("{:.1024}", why.to_string())),
            Heard::Request,
        )
    }
}

/// Opens a link, which lasts until the stream that is returned ends or is dropped. That stream
/// ends after a goodbye, or when nothing has been heard for `silence`.
pub(crate) fn open<H>(
    handle: &Handle,
    heard: H,
    silence: Duration,
    role: Role,
) -> impl Stream<Item = v1::ConnectResponse> + Send + use<H>
where
    H: Stream<Item = Heard> + Send + 'static,
{
    let open = Arc::new(Open(handle.clone(), handle.new_link()));
    let (outbox, mut responses) = mpsc::channel(OUTBOX);
    let reading = read(open.clone(), outbox.downgrade(), heard, silence, role);
    handle.tell(Event::Opened(open.1, outbox));

    let (being_read, unread) = oneshot::channel::<()>();
    tokio::spawn(async move {
        let lingered = async {
            let _ = unread.await;
            sleep(LINGER).await;
        };
        tokio::select! { () = reading => {}, () = lingered => {} }
    });

    let welcome = handle.welcome();
    stream::poll_fn(move |context| {
        let _held = &being_read;
        let sent = |message| messages::to_client(message, &welcome, open.0.crossing());
        responses.poll_recv(context).map(|next| next.map(sent))
    })
}

async fn read(
    open: Arc<Open>,
    outbox: mpsc::WeakSender<ToClient>,
    heard: impl Stream<Item = Heard>,
    silence: Duration,
    role: Role,
) {
    let (mut heard, mut pacer) = (pin!(heard), Pacer::new());
    let inbox = Arc::new(Semaphore::new(INBOX));
    let mut hello_by = Some(Instant::now() + HELLO_WITHIN);
    loop {
        let next = match hello_by {
            Some(deadline) => timeout_at(deadline, heard.next()).await,
            None => timeout(silence, heard.next()).await,
        };
        let (bytes, mut message) = match next {
            Ok(Some(Heard::Request(request))) => {
                (request.encoded_len(), messages::from_client(request, open.0.crossing()))
            }
            Ok(Some(Heard::Malformed(why))) => (0, FromClient::Malformed(why)),
            Ok(Some(Heard::Life)) => {
                pacer.passed(0).await;
                continue;
            }
            _ if hello_by.is_some() => {
                // The network or either end may have stalled, and a refusal would be for ever.
                let goodbye = ToClient::Goodbye(Farewell::Retry, "no hello came".into());
                let _ = outbox.upgrade().map(|outbox| outbox.try_send(goodbye));
                return open.0.tell(Event::Closed(open.1));
            }
            // A client that has nothing more to say may still be listening.
            Ok(None) => return,
            Err(_) => return open.0.tell(Event::Closed(open.1)),
        };
        if role < Role::Author {
            roles::restrict(role, &mut message, &open.0.show());
        }
        let is_last = matches!(message, FromClient::Malformed(_) | FromClient::Leave);
        let Ok(permit) = inbox.clone().acquire_owned().await else { return };
        open.0.tell(Event::Message(open.1, message, permit));
        if is_last {
            return;
        }
        hello_by = None;
        pacer.passed(bytes).await;
    }
}
