//! Ctrl-C, and what a service manager sends.

use std::io;

pub struct Signals {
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
        Ok(Signals { kinds })
    }

    pub async fn next(&mut self) {
        tokio::select! { _ = self.kinds.0.recv() => {}, _ = self.kinds.1.recv() => {} }
    }
}
