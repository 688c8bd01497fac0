//! The task that each device, or each universe, has; and how it speaks with the rack.

mod calls;
mod dialogue;
mod dmx;
mod hooks;
mod midi;
mod mqtt;
mod net;
mod stream;
mod udp;

use std::io;
use std::pin::Pin;
use std::rc::Rc;
use std::sync::Arc;
use std::time::{Duration, SystemTime};

use dramaturg_devices::protocol::dmx::Dmx;
use dramaturg_devices::protocol::{Heard, Now, Plain, Protocol, Transport};
use dramaturg_devices::{Device, DeviceId, Ticket, Write};
use tokio::sync::{OwnedSemaphorePermit, Semaphore, mpsc, watch};
use tokio::time::{Instant, timeout};

pub(crate) use self::dmx::{Frames, universe};
pub(crate) use self::udp::Hub;

/// Between two tries of a port that will not open.
const RETRY: Duration = Duration::from_millis(500);

/// What one device has said and the rack has not yet taken.
const UNREAD: usize = 64;

/// An event or a pulse that has waited this long for its device is dropped.
const STALE: Duration = Duration::from_secs(2);

/// A device's work, which ends when the rack closes. A fixture has none: its universe has.
pub(crate) fn device(
    device: Arc<Device>,
    port: Port,
    hub: &Hub,
) -> Option<Pin<Box<dyn Future<Output = ()>>>> {
    if matches!(device.protocol, Protocol::Dmx(Dmx::Fixture(_))) {
        return None;
    }
    let (hub, Port { teller, mut writes }) = (hub.clone(), port);
    Some(Box::pin(async move {
        let attempt = async || {
            writes.clear();
            let (teller, writes) = (&teller, &mut writes);
            match (&device.protocol, device.protocol.plain()) {
                (_, Some(plain)) => carry(&device, plain, &hub, teller, writes).await,
                (Protocol::Mqtt(mqtt), _) => mqtt::serve(mqtt, teller, writes).await,
                (Protocol::Modbus(modbus), _) => {
                    dialogue::serve(modbus.dialogue(), &modbus.transport, teller, writes).await
                }
                (Protocol::PjLink(pjlink), _) => {
                    dialogue::serve(pjlink.dialogue(), &pjlink.transport, teller, writes).await
                }
                (Protocol::Http(http), _) => match &http.transport {
                    Transport::TcpListener { listen, network } => {
                        hooks::serve(http, (*listen, network), teller, writes).await
                    }
                    _ => calls::serve(http, teller, writes).await,
                },
                (_, None) => unreachable!("each protocol that is not plain has a port"),
            }
        };
        teller.keep_trying(attempt).await;
    }))
}

async fn carry(
    device: &Device,
    plain: &dyn Plain,
    hub: &Hub,
    teller: &Teller,
    writes: &mut Writes,
) -> io::Result<()> {
    match plain.transport() {
        Transport::Udp { host, listen, groups, network } => {
            udp::serve(plain, hub, (host.as_ref(), *listen, groups, network), teller, writes).await
        }
        Transport::Tcp { host, network } => {
            stream::serve(
                plain,
                net::connect(net::given(host.as_ref(), "host")?, network).await?,
                teller,
                writes,
            )
            .await
        }
        Transport::TcpListener { listen, network } => {
            let needs_peer = !device.outlets.is_empty();
            stream::listen(plain, (*listen, network), needs_peer, teller, writes).await
        }
        Transport::Midi { port } => {
            midi::serve((device, plain), port.as_deref(), teller, writes).await
        }
        Transport::Serial { port, baud } => {
            stream::serve(plain, stream::serial(port.as_deref(), *baud)?, teller, writes).await
        }
    }
}

pub(crate) fn now() -> Now {
    Now { instant: std::time::Instant::now(), wall: SystemTime::now() }
}

pub(crate) enum Event {
    Port(Rc<[DeviceId]>, Result<(), String>),
    Heard(DeviceId, Heard, OwnedSemaphorePermit),
    Written(DeviceId, Ticket, Result<(), String>),
}

pub(crate) struct Port {
    teller: Teller,
    writes: Writes,
}

impl Port {
    pub fn new(teller: Teller, queue: mpsc::UnboundedReceiver<(Write, Instant)>) -> Port {
        Port { writes: Writes { queue, teller: teller.clone() }, teller }
    }
}

/// Tells the rack about one device, or about all the fixtures of a universe.
#[derive(Clone)]
pub(crate) struct Teller {
    /// Nobody else has it, and it lasts from one connection to the next. MQTT allows 23 letters.
    name: Rc<str>,
    devices: Rc<[DeviceId]>,
    events: mpsc::UnboundedSender<Event>,
    unread: Arc<Semaphore>,
    closing: watch::Receiver<()>,
}

impl Teller {
    pub fn new(
        devices: Vec<DeviceId>,
        events: mpsc::UnboundedSender<Event>,
        closing: watch::Receiver<()>,
    ) -> Self {
        let name = format!("dramaturg{:.14}", dramaturg_bus::unique_id()).into();
        Teller {
            name,
            devices: devices.into(),
            events,
            unread: Arc::new(Semaphore::new(UNREAD)),
            closing,
        }
    }

    /// The device is then given all its states, so say it again if it may have lost them.
    pub fn online(&self) {
        _ = self.events.send(Event::Port(self.devices.clone(), Ok(())));
    }

    /// Each write that it has not taken then fails.
    pub fn offline(&self, why: impl ToString) {
        _ = self.events.send(Event::Port(self.devices.clone(), Err(why.to_string())));
    }

    /// It waits if the rack is behind, so one device that floods it cannot crowd out the others.
    pub async fn heard(&self, heard: &mut Vec<Heard>) {
        for heard in heard.drain(..) {
            let Ok(permit) = self.unread.clone().acquire_owned().await else { return };
            _ = self.events.send(Event::Heard(self.devices[0], heard, permit));
        }
    }

    /// Ends a write, and with it any command that waits for it.
    pub fn written(&self, ticket: Ticket, result: Result<(), String>) {
        _ = self.events.send(Event::Written(self.devices[0], ticket, result));
    }

    /// Makes attempts until one ends well, or the rack closes. An error leaves the device offline.
    async fn keep_trying(&self, mut attempt: impl AsyncFnMut() -> io::Result<()>) {
        let (mut closing, mut farewell) = (self.closing.clone(), self.closing.clone());
        // An attempt that is still connecting does not see the rack close.
        let given_up = async {
            _ = farewell.changed().await;
            tokio::time::sleep(RETRY).await;
        };
        let attempts = async {
            while let Err(error) = attempt().await {
                self.offline(error);
                if timeout(RETRY, closing.changed()).await.is_ok() {
                    return;
                }
            }
        };
        tokio::select! { () = attempts => {}, () = given_up => {} }
    }
}

pub(crate) struct Writes {
    queue: mpsc::UnboundedReceiver<(Write, Instant)>,
    teller: Teller,
}

impl Writes {
    /// None when the rack is closing. It is safe to cancel.
    pub async fn next(&mut self) -> Option<Write> {
        loop {
            let (write, since) = self.queue.recv().await?;
            if !write.is_perishable || since.elapsed() < STALE {
                return Some(write);
            }
            let late = Err("it was not ready in time for an event or a pulse".into());
            self.teller.written(write.ticket, late);
        }
    }

    /// Drops those that were made before the device went offline.
    fn clear(&mut self) {
        while self.queue.try_recv().is_ok() {}
    }
}
