//! Devices on one of the system's MIDI ports, whose calls block, and so have threads of their own.

use std::io;
use std::time::Duration;

use dramaturg_devices::Device;
use dramaturg_devices::protocol::Plain;
use dramaturg_hardware::{MidiIn, MidiOut};
use tokio::sync::{mpsc, oneshot};
use tokio::task::spawn_blocking;

use super::net::{self, doing};
use super::{Teller, Writes, now};

/// How soon a reader sees that it is no longer wanted.
const PATIENCE: Duration = Duration::from_millis(100);

const UNREAD: usize = 64;

/// A port may go only one way, so only the ways that the device uses are opened.
pub(super) async fn serve(
    (device, plain): (&Device, &dyn Plain),
    port: Option<&str>,
    teller: &Teller,
    writes: &mut Writes,
) -> io::Result<()> {
    let port = net::given(port, "port")?;
    let (heard, mut arrivals) = mpsc::channel(UNREAD);
    let (outbox, messages) = mpsc::channel(1);
    if !device.inlets.is_empty() || device.outlets.is_empty() {
        let heard = heard.clone();
        start(port, MidiIn::open, move |input| listen(input, &heard)).await?;
    }
    if !device.outlets.is_empty() {
        start(port, MidiOut::open, move |output| speak(output, messages)).await?;
    }
    teller.online();

    let read = async {
        let (mut codec, mut heard) = (plain.codec(), Vec::new());
        while let Some(bytes) = arrivals.recv().await {
            codec.receive(&bytes.map_err(doing("read"))?, now(), &mut heard);
            teller.heard(&mut heard).await;
        }
        Ok(())
    };
    let write = async {
        while let Some(write) = writes.next().await {
            let bytes = plain.encode(write.outlet, &write.values, now());
            if let Ok(bytes) = &bytes {
                let (done, result) = oneshot::channel();
                _ = outbox.send((bytes.clone(), done)).await;
                result.await.map_err(io::Error::other)?.map_err(doing("write"))?;
            }
            teller.written(write.ticket, bytes.map(drop).map_err(|why| why.to_string()));
        }
        Ok(())
    };
    tokio::select! { done = read => done, done = write => done }
}

/// Returns when the port is open, and leaves `work` running with it.
async fn start<T: 'static>(
    port: &str,
    open: fn(&str) -> io::Result<T>,
    work: impl FnOnce(T) + Send + 'static,
) -> io::Result<()> {
    let (name, (opened, result)) = (port.to_owned(), oneshot::channel());
    spawn_blocking(move || match open(&name) {
        Ok(port) => {
            _ = opened.send(Ok(()));
            work(port);
        }
        Err(error) => _ = opened.send(Err(error)),
    });
    result.await.map_err(io::Error::other)?.map_err(doing(format!("open the MIDI port {port}")))
}

fn listen(mut input: MidiIn, heard: &mpsc::Sender<io::Result<Vec<u8>>>) {
    while !heard.is_closed() {
        match input.read(PATIENCE) {
            Ok(bytes) if bytes.is_empty() => {}
            read => _ = heard.blocking_send(read),
        }
    }
}

fn speak(
    mut output: MidiOut,
    mut messages: mpsc::Receiver<(Vec<u8>, oneshot::Sender<io::Result<()>>)>,
) {
    while let Some((bytes, done)) = messages.blocking_recv() {
        _ = done.send(output.write(&bytes));
    }
}
