//! One link's two subjects.

use dramaturg_bus::{Bus, Message, Result};
use dramaturg_wire::v1::{connect_request, connect_response};
use dramaturg_wire::{subject, v1};
use futures_util::StreamExt;
use prost::Message as _;
use tokio::sync::mpsc;
use tokio::task::JoinSet;

/// Messages that wait to be published. More are lost, as the bus might lose them.
const UP: usize = 4096;
const DOWN: usize = 16;

/// Once it is dropped it publishes nothing more: a late hello would replace the next link.
pub(crate) struct Link {
    up: mpsc::Sender<connect_request::Message>,
    down: mpsc::Receiver<connect_response::Message>,
    carrier: JoinSet<Result<()>>,
}

impl Link {
    pub fn open(bus: Bus, subjects: &subject::Story) -> Link {
        let ((up, mut requests), (responses, down)) = (mpsc::channel(UP), mpsc::channel(DOWN));
        let name = dramaturg_bus::unique_id();
        let (to, from) = (subjects.up().child(&name), subjects.down().child(&name));
        let mut carrier = JoinSet::new();
        carrier.spawn(async move {
            let mut messages = bus.subscribe(from.into(), None).await?;
            let read = async {
                while let Some(message) = messages.next().await {
                    if let Ok(v1::ConnectResponse { message: Some(it) }) =
                        v1::ConnectResponse::decode(message.payload)
                    {
                        _ = responses.send(it).await;
                    }
                }
            };
            let write = async {
                while let Some(message) = requests.recv().await {
                    let request = v1::ConnectRequest { message: Some(message) };
                    _ = bus.publish(Message::new(to.clone(), request.encode_to_vec())).await;
                }
            };
            tokio::select! { () = read => {}, () = write => {} }
            bus.flush().await
        });
        Link { up, down, carrier }
    }

    pub fn send(&self, message: connect_request::Message) {
        _ = self.up.try_send(message);
    }

    /// A link that has failed is only silent.
    pub async fn next(&mut self) -> connect_response::Message {
        match self.down.recv().await {
            Some(message) => message,
            None => std::future::pending().await,
        }
    }

    /// Waits until what it was given has left the process, or cannot.
    pub async fn close(self) {
        drop(self.up);
        _ = self.carrier.join_all().await;
    }
}
