//! Ctrl-C, a terminal that is closed, what a service manager sends, and the order of
//! `dramaturg shutdown`.

#[cfg_attr(unix, path = "unix.rs")]
#[cfg_attr(windows, path = "windows.rs")]
mod system;

use std::future::pending;
use std::io;
use std::pin::Pin;

use dramaturg_bus::Bus;
use dramaturg_service::shutdown;

use crate::failure::Failure;

pub struct Signals {
    order: Pin<Box<dyn Future<Output = ()> + Send>>,
    /// The whole venue is shutting down, and not only this process.
    pub is_ordered: bool,
    kinds: system::Kinds,
}

impl Signals {
    pub fn listen() -> io::Result<Self> {
        let kinds = system::Kinds::listen()?;
        Ok(Signals { order: Box::pin(pending()), is_ordered: false, kinds })
    }

    /// From now on, an order to this kind of service counts as a signal, once.
    pub async fn heed(
        &mut self,
        bus: &Bus,
        service: &str,
        show: Option<&str>,
    ) -> Result<(), Failure> {
        self.order =
            Box::pin(shutdown::order(bus, service, show).await.map_err(Failure::no_answer)?);
        Ok(())
    }

    pub async fn next(&mut self) {
        tokio::select! {
            () = self.kinds.next() => {}
            () = &mut self.order, if !self.is_ordered => self.is_ordered = true,
        }
    }
}
