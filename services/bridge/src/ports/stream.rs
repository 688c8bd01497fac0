//! Devices on a serial port or a TCP connection.

use std::io;
use std::net::SocketAddr;

use dramaturg_devices::protocol::{Network, Plain};
use futures_util::StreamExt;
use futures_util::stream::FuturesUnordered;
use tokio::io::{AsyncRead, AsyncReadExt, AsyncWrite, AsyncWriteExt};
use tokio::net::TcpStream;
use tokio::sync::mpsc;
use tokio_serial::{SerialPort, SerialPortBuilderExt, SerialStream};

use super::net::{self, Interface, doing, in_time};
use super::{Teller, Writes, now};

/// Connections to one listening device. More are closed at once.
pub(super) const MAX_PEERS: usize = 64;

/// Messages that wait for one of them. One that falls further behind is dropped.
const QUEUED: usize = 2048;

pub(super) fn serial(port: Option<&str>, baud: u32) -> io::Result<SerialStream> {
    let port = net::given(port, "port")?;
    let opened = tokio_serial::new(port, baud).open_native_async();
    let mut stream = opened.map_err(io::Error::from).map_err(doing(format!("open {port}")))?;
    // A board with its own USB says nothing until this is raised, which Windows does not do by
    // itself. Some ports have no such line.
    _ = stream.write_data_terminal_ready(true);
    Ok(stream)
}

/// Ends with an error when the other side goes.
async fn read(
    plain: &dyn Plain,
    mut from: impl AsyncRead + Unpin,
    teller: &Teller,
) -> io::Result<()> {
    let (mut codec, mut heard, mut buffer) = (plain.codec(), Vec::new(), vec![0; 4096]);
    loop {
        match from.read(&mut buffer).await.map_err(doing("read"))? {
            0 => return Err(io::Error::other("the other end has closed")),
            length => codec.receive(&buffer[..length], now(), &mut heard),
        }
        teller.heard(&mut heard).await;
    }
}

pub(super) async fn send(to: &mut (impl AsyncWrite + Unpin), bytes: &[u8]) -> io::Result<()> {
    in_time(to.write_all(bytes)).await.map_err(doing("write"))
}

pub(super) async fn serve(
    plain: &dyn Plain,
    stream: impl AsyncRead + AsyncWrite,
    teller: &Teller,
    writes: &mut Writes,
) -> io::Result<()> {
    let (from, mut to) = tokio::io::split(stream);
    send(&mut to, &plain.greeting()).await?;
    teller.online();
    let write = async {
        while let Some(write) = writes.next().await {
            let bytes = plain.encode(write.outlet, &write.values, now());
            if let Ok(bytes) = &bytes {
                send(&mut to, bytes).await?;
            }
            teller.written(write.ticket, bytes.map(drop).map_err(|why| why.to_string()));
        }
        Ok(())
    };
    tokio::select! { done = read(plain, from, teller) => done, done = write => done }
}

/// A write goes to all who are connected. If it `needs_peer`, it is offline while nobody is.
pub(super) async fn listen(
    plain: &dyn Plain,
    (address, network): (SocketAddr, &Network),
    needs_peer: bool,
    teller: &Teller,
    writes: &mut Writes,
) -> io::Result<()> {
    const ALONE: &str = "nothing has connected to it";
    let interface = Interface::of(network)?;
    let listener = net::listen(address, &interface)?;
    if needs_peer {
        teller.offline(ALONE)
    } else {
        teller.online()
    }
    let (mut peers, mut outboxes) = (FuturesUnordered::new(), Vec::<mpsc::Sender<Vec<u8>>>::new());
    let mut changed = std::pin::pin!(Interface::changed(network, &interface));
    loop {
        tokio::select! {
            accepted = listener.accept() => {
                let (stream, peer) = accepted?;
                if !network.admits(peer.ip()) || peers.len() == MAX_PEERS {
                    continue;
                }
                let (outbox, queue) = mpsc::channel(QUEUED);
                outboxes.retain(|outbox| !outbox.is_closed());
                outboxes.push(outbox);
                peers.push(converse(plain, stream, queue, teller));
                if needs_peer {
                    teller.online();
                }
            }
            Some(_) = peers.next() => {
                if needs_peer && peers.is_empty() {
                    teller.offline(ALONE);
                }
            }
            write = writes.next() => {
                let Some(write) = write else { return Ok(()) };
                let bytes = plain.encode(write.outlet, &write.values, now());
                if let Ok(bytes) = &bytes {
                    outboxes.retain(|outbox| outbox.try_send(bytes.clone()).is_ok());
                }
                teller.written(write.ticket, bytes.map(drop).map_err(|why| why.to_string()));
            }
            error = &mut changed => return Err(error),
        }
    }
}

/// Serves one of a listener's connections, until it breaks or falls too far behind.
async fn converse(
    plain: &dyn Plain,
    mut stream: TcpStream,
    mut queue: mpsc::Receiver<Vec<u8>>,
    teller: &Teller,
) -> io::Result<()> {
    net::watch_over(&stream)?;
    let (from, mut to) = stream.split();
    let write = async {
        while let Some(bytes) = queue.recv().await {
            send(&mut to, &bytes).await?;
        }
        Ok(())
    };
    tokio::select! { done = read(plain, from, teller) => done, done = write => done }
}
