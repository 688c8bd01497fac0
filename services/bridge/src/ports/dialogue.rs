//! Devices that answer requests over TCP.

use std::io;

use dramaturg_devices::protocol::{Dialogue, Step, Transport};
use tokio::io::AsyncReadExt;
use tokio::time::{Instant, sleep_until};

use super::net::{self, doing};
use super::stream::send;
use super::{Teller, Writes};

pub(super) async fn serve(
    mut dialogue: impl Dialogue,
    transport: &Transport,
    teller: &Teller,
    writes: &mut Writes,
) -> io::Result<()> {
    let (host, network) = net::given(transport.host(), "host")?;
    let mut stream = net::connect(host, network).await?;
    let (start, mut steps, mut buffer) = (Instant::now(), Vec::new(), [0; 512]);
    loop {
        let due = dialogue.advance(start.elapsed(), &mut steps).map_err(io::Error::other)?;
        for step in steps.drain(..) {
            match step {
                // If the device has hung up, the read below says so.
                Step::Send(bytes) => _ = send(&mut stream, &bytes).await,
                Step::Ready => teller.online(),
                Step::Heard(heard) => teller.heard(&mut vec![heard]).await,
                Step::Written(ticket, result) => teller.written(ticket, result),
            }
        }
        tokio::select! {
            read = stream.read(&mut buffer) => match read {
                Ok(length @ 1..) => {
                    let taken = dialogue.receive(start.elapsed(), &buffer[..length], &mut steps);
                    taken.map_err(io::Error::other)?;
                }
                _ if dialogue.survives_close(start.elapsed()) => {
                    // A projector may take only one connection.
                    drop(stream);
                    stream = net::connect(host, network).await?;
                }
                Ok(0) => return Err(io::Error::other("the other end has closed")),
                Err(error) => return Err(doing("read")(error)),
            },
            write = writes.next(), if dialogue.has_room() => match write {
                Some(write) => dialogue.write(start.elapsed(), write, &mut steps),
                None => return Ok(()),
            },
            () = sleep_until(start + due) => {}
        }
    }
}
