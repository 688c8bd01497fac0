//! The console's events that ask a process to stop. One whose console is closed has five seconds.

use std::io;

use tokio::signal::windows::{self, CtrlBreak, CtrlC, CtrlClose, CtrlShutdown};

pub struct Kinds(CtrlC, CtrlBreak, CtrlClose, CtrlShutdown);

impl Kinds {
    pub fn listen() -> io::Result<Self> {
        Ok(Kinds(
            windows::ctrl_c()?,
            windows::ctrl_break()?,
            windows::ctrl_close()?,
            windows::ctrl_shutdown()?,
        ))
    }

    pub async fn next(&mut self) {
        tokio::select! {
            _ = self.0.recv() => {}
            _ = self.1.recv() => {}
            _ = self.2.recv() => {}
            _ = self.3.recv() => {}
        }
    }
}
