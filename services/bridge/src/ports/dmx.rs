//! One universe's frames, onto the network or a serial port.

use std::io;

use dramaturg_devices::protocol::Transport;
use dramaturg_devices::protocol::dmx::{Levels, Sender, Universe};
use tokio::io::AsyncReadExt;
use tokio::sync::watch;

use super::net::{self, Interface, doing};
use super::{Teller, stream};

/// The latest frame. A port that is slow skips those before it.
pub(crate) type Frames = Option<Box<Levels>>;

pub(crate) async fn universe(
    universe: Universe,
    title: String,
    mut frames: watch::Receiver<Frames>,
    teller: Teller,
) {
    let mut sender = Sender::new(&universe, &title, &teller.name);
    let attempt = async || {
        // One from before may have a pulse in it. Another comes as soon as the port is open.
        frames.mark_unchanged();
        match &universe.transport {
            Transport::Serial { port, baud } => {
                let (mut from, mut to) = tokio::io::split(stream::serial(port.as_deref(), *baud)?);
                teller.online();
                let write = async {
                    while let Some(levels) = next(&mut frames).await {
                        stream::send(&mut to, sender.packet(&levels)).await?;
                    }
                    Ok(())
                };
                let unplugged = async {
                    while from.read(&mut [0; 1024]).await.map_err(doing("read"))? > 0 {}
                    Err(io::Error::other("it has been unplugged"))
                };
                tokio::select! { done = write => done, done = unplugged => done }
            }
            Transport::Udp { host, network, .. } => {
                let interface = Interface::of(network)?;
                let to = net::resolve(net::given(host.as_ref(), "host")?).await?;
                let socket = net::sender(to, &interface)?;
                teller.online();
                let write = async {
                    let mut last = None;
                    while let Some(levels) = next(&mut frames).await {
                        socket.send_to(sender.packet(&levels), to).await?;
                        last = Some(levels);
                    }
                    for packet in last.map(|levels| sender.farewells(&levels)).unwrap_or_default() {
                        socket.send_to(&packet, to).await?;
                    }
                    Ok(())
                };
                tokio::select! {
                    done = write => done.map_err(doing(format!("send to {to}"))),
                    error = Interface::changed(network, &interface) => Err(error),
                }
            }
            _ => unreachable!("DMX does not go by TCP"),
        }
    };
    teller.keep_trying(attempt).await;
}

/// None when the rack is closing.
async fn next(frames: &mut watch::Receiver<Frames>) -> Option<Levels> {
    frames.changed().await.ok()?;
    frames.borrow_and_update().as_deref().copied()
}
