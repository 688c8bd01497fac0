//! Ctrl-C, what a service manager sends, and the order of `dramaturg shutdown`.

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
    #[cfg(unix)]
    kinds: (tokio::signal::unix::Signal, tokio::signal::unix::Signal),
    #[cfg(windows)]
    kinds: (tokio::signal::windows::CtrlC, tokio::signal::windows::CtrlShutdown),
}

impl Signals {
    pub fn listen() -> io::Result<Self> {
        #[cfg(unix)]
        let kinds = {
            use tokio::signal::unix::{SignalKind, signal};
            // Once this is handled, a limit on the size of files fails a write and does not kill.
            drop(signal(SignalKind::from_raw(rustix::process::Signal::XFSZ.as_raw()))?);
            (signal(SignalKind::interrupt())?, signal(SignalKind::terminate())?)
        };
        #[cfg(windows)]
        let kinds = (tokio::signal::windows::ctrl_c()?, tokio::signal::windows::ctrl_shutdown()?);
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
            _ = self.kinds.0.recv() => {}
            _ = self.kinds.1.recv() => {}
            () = &mut self.order, if !self.is_ordered => self.is_ordered = true,
        }
    }
}
