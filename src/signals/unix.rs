//! The signals that ask a process to stop.
//!
//! No safe interface says whether a signal is being ignored. Asking is sound, since `sigaction`
//! with no new action only fills in a struct of ours, for which all zeros are a valid value.

#![allow(unsafe_code)]

use std::future::poll_fn;
use std::task::Poll;
use std::{io, mem, ptr};

use tokio::signal::unix::{Signal, SignalKind, signal};

pub struct Kinds(Vec<Signal>);

impl Kinds {
    pub fn listen() -> io::Result<Self> {
        // Once this is handled, a limit on the size of files fails a write and does not kill.
        drop(signal(SignalKind::from_raw(libc::SIGXFSZ))?);
        let mut kinds = vec![signal(SignalKind::interrupt())?, signal(SignalKind::terminate())?];
        // Under `nohup` a show is meant to outlive its terminal.
        if !is_ignored(libc::SIGHUP) {
            kinds.push(signal(SignalKind::hangup())?);
        }
        Ok(Kinds(kinds))
    }

    pub async fn next(&mut self) {
        poll_fn(|context| {
            let has_come = self.0.iter_mut().any(|kind| kind.poll_recv(context).is_ready());
            if has_come { Poll::Ready(()) } else { Poll::Pending }
        })
        .await;
    }
}

fn is_ignored(signal: libc::c_int) -> bool {
    // SAFETY: see the top of the file.
    unsafe {
        let mut action: libc::sigaction = mem::zeroed();
        libc::sigaction(signal, ptr::null(), &raw mut action) == 0
            && action.sa_sigaction == libc::SIG_IGN
    }
}
