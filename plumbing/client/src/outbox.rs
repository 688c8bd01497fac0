//! Inputs, from when they are given until they are acknowledged.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use dramaturg_wire::{MAX_MESSAGE_BYTES, v1};
use prost::Message;

/// As in the other client libraries.
const MOST: usize = 16_384;
const MOST_BYTES: usize = 16 << 20;

/// How many are out at once, which is within what a link's inbox holds.
const WINDOW: usize = 512;

const RESEND_AFTER: Duration = Duration::from_secs(1);

/// There is no room for an input among those that wait to be acknowledged, so it was not taken.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Backlog;

#[derive(Default)]
pub(crate) struct Outbox {
    kept: VecDeque<v1::Input>,
    bytes: usize,
    acknowledged: u64,
    /// How many of those that are kept have been sent, and since when the first has waited.
    sent: usize,
    since: Option<Instant>,
}

impl Outbox {
    pub fn push(&mut self, kind: v1::input::Kind, traceparent: String) -> Result<(), Backlog> {
        // One that the bus cannot carry would hold up all the rest for ever.
        let is_too_large = kind.encoded_len() > MAX_MESSAGE_BYTES - 1024;
        if is_too_large || self.kept.len() == MOST || self.bytes > MOST_BYTES {
            return Err(Backlog);
        }
        let number = self.first() + self.kept.len() as u64;
        let input = v1::Input { number, kind: Some(kind), traceparent };
        self.bytes += input.encoded_len();
        self.kept.push_back(input);
        Ok(())
    }

    /// The number of the oldest that has no acknowledgement.
    pub fn first(&self) -> u64 {
        self.acknowledged + 1
    }

    pub fn acknowledge(&mut self, now: Instant, number: u64) {
        while let Some(input) = self.kept.pop_front_if(|input| input.number <= number) {
            self.bytes -= input.encoded_len();
            (self.acknowledged, self.sent) = (input.number, self.sent.saturating_sub(1));
            self.since = (self.sent > 0).then_some(now);
        }
    }

    /// All that is kept is to be sent again.
    pub fn rewind(&mut self) {
        (self.sent, self.since) = (0, None);
    }

    pub fn poll(&mut self, now: Instant) -> Option<v1::Input> {
        if self.deadline().is_some_and(|due| due <= now) {
            self.rewind();
        }
        let input = self.kept.get(self.sent).filter(|_| self.sent < WINDOW)?.clone();
        self.sent += 1;
        self.since.get_or_insert(now);
        Some(input)
    }

    pub fn deadline(&self) -> Option<Instant> {
        self.since.map(|since| since + RESEND_AFTER)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_is_not_acknowledged_is_sent_again() {
        let (mut outbox, start) = (Outbox::default(), Instant::now());
        let drain = |outbox: &mut Outbox, now| -> Vec<u64> {
            std::iter::from_fn(|| outbox.poll(now)).map(|input| input.number).collect()
        };
        let signal = || v1::input::Kind::Signal(v1::Signal::default());
        (0..3).for_each(|_| outbox.push(signal(), String::new()).unwrap());
        assert_eq!(drain(&mut outbox, start), [1, 2, 3]);
        outbox.acknowledge(start, 1);
        outbox.push(signal(), String::new()).unwrap();
        assert_eq!(drain(&mut outbox, start), [4]);
        assert_eq!(drain(&mut outbox, start + RESEND_AFTER), [2, 3, 4]);
        assert_eq!((0..MOST).filter(|_| outbox.push(signal(), String::new()).is_err()).count(), 3);
    }
}
