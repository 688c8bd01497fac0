//! Counts work and memory, and is where one search makes way for the next.

use std::cell::Cell;
use std::future::poll_fn;
use std::mem::replace;
use std::task::Poll;

use crate::Options;

/// The least work between two calls of `stop`: about half a millisecond.
pub const WORK_PER_POLL: u64 = 1 << 15;

/// Offsets are 32 bits, and count words of four bytes.
const ADDRESSABLE: u64 = 4 << 32;

/// Why a search gave up.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Halt {
    Stopped,
    OutOfWork,
    OutOfMemory,
}

pub(super) struct Meter<'a> {
    stop: &'a dyn Fn() -> bool,
    budget: u64,
    room: usize,
    spent: Cell<u64>,
    next_poll: Cell<u64>,
    due: Cell<bool>,
    /// The bytes of the search whose turn it is.
    held: Cell<usize>,
}

impl<'a> Meter<'a> {
    pub(super) fn new(options: &Options, stop: &'a dyn Fn() -> bool) -> Self {
        Self {
            stop,
            budget: options.work,
            // A list doubles as it grows, so half of the limit is kept in hand.
            room: ((options.memory as u64).min(ADDRESSABLE) / 2) as usize,
            spent: Cell::new(0),
            next_poll: Cell::new(0),
            due: Cell::new(false),
            held: Cell::new(0),
        }
    }

    pub(super) fn spent(&self) -> u64 {
        self.spent.get()
    }

    /// The bytes that the searches may hold between them.
    pub(super) fn room(&self) -> usize {
        self.room
    }

    #[inline]
    pub(super) fn spend(&self, work: usize) -> Result<(), Halt> {
        self.spent.set(self.spent.get() + work as u64);
        if self.spent.get() < self.next_poll.get() { Ok(()) } else { self.poll() }
    }

    #[cold]
    fn poll(&self) -> Result<(), Halt> {
        if self.spent.get() > self.budget {
            return Err(Halt::OutOfWork);
        }
        self.next_poll.set((self.spent.get() + WORK_PER_POLL).min(self.budget));
        self.due.set(true);
        if (self.stop)() { Err(Halt::Stopped) } else { Ok(()) }
    }

    /// Counts bytes that are taken between two pauses, by something that has no bound of its own.
    pub(super) fn hold(&self, bytes: usize) -> Result<(), Halt> {
        self.held.set(self.held.get().saturating_add(bytes));
        if self.held.get() > self.room { Err(Halt::OutOfMemory) } else { Ok(()) }
    }

    /// Changes whose bytes are being counted, and returns the count so far.
    pub(super) fn swap_held(&self, bytes: usize) -> usize {
        self.held.replace(bytes)
    }

    /// Now and then, reports all that the search holds and lets another have a turn.
    pub(super) async fn pause(&self, bytes: impl FnOnce() -> usize) {
        if self.due.replace(false) {
            self.held.set(bytes());
            let mut paused = false;
            poll_fn(|_| if replace(&mut paused, true) { Poll::Ready(()) } else { Poll::Pending })
                .await;
        }
    }
}

pub(super) fn bytes_of<T>(list: &Vec<T>) -> usize {
    list.capacity() * size_of::<T>()
}
