//! One tick's signals, and who is to take which. Each is here once, however many inboxes it is in.

use dramaturg_script::program::SignalId;

use crate::CauseId;
use crate::block::LANES;
use crate::letter::{Letter, Mail};
use crate::mail::{Message, Origin};
use crate::seating::{Seat, Seating};

/// The signals are numbered as if `letters` stood in `messages`, at `split`.
#[derive(Debug, Default)]
pub(crate) struct Delivered {
    pub messages: Vec<Message>,
    pub letters: Vec<Letter>,
    pub split: usize,
    /// The id of the first, unless that is an input.
    pub first: CauseId,
    pub inboxes: Inboxes,
}

impl Delivered {
    #[inline(always)]
    pub fn mail(&self, at: u32) -> Mail<'_> {
        match (at as usize).checked_sub(self.split) {
            None => Mail::Full(&self.messages[at as usize]),
            Some(past) if past < self.letters.len() => self.letters[past].mail(),
            Some(_) => Mail::Full(&self.messages[at as usize - self.letters.len()]),
        }
    }

    #[inline(always)]
    pub fn id(&self, at: u32) -> CauseId {
        let is_letter = (at as usize).wrapping_sub(self.split) < self.letters.len();
        match (!is_letter).then(|| self.mail(at)) {
            Some(Mail::Full(&Message { origin: Origin::Outside(id), .. })) => id,
            _ => CauseId { index: self.first.index + at, ..self.first },
        }
    }
}

/// One signal in one inbox.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Link {
    pub mail: u32,
    pub signal: SignalId,
    next: u32,
}

const LAST: u32 = u32::MAX;

impl Link {
    #[inline]
    pub fn is_last(self) -> bool {
        self.next == LAST
    }
}

#[derive(Debug, Default)]
pub(crate) struct Inboxes {
    /// The blocks that have mail, in no order; and for every block, the lanes that have.
    pub blocks: Vec<u32>,
    lanes: Vec<u64>,
    /// For each place that has mail, the first of it.
    firsts: Vec<Link>,
    others: Vec<Link>,
}

impl Inboxes {
    pub fn empty(&mut self, blocks: usize, seating: &Seating) {
        self.blocks.drain(..).for_each(|block| self.lanes[block as usize] = 0);
        self.lanes.resize(blocks, 0);
        self.firsts.resize(seating.places(), Link::default());
        self.others.clear();
    }

    /// Puts a signal before all that an inbox has.
    #[inline(always)]
    pub fn put(&mut self, seating: &Seating, to: Seat, mail: u32, signal: SignalId) {
        let (lanes, first) =
            (&mut self.lanes[to.block() as usize], &mut self.firsts[seating.place(to)]);
        let mut next = LAST;
        if *lanes == 0 {
            self.blocks.push(to.block());
        } else if *lanes >> to.lane() & 1 != 0 {
            next = self.others.len() as u32;
            self.others.push(*first);
        }
        *lanes |= 1 << to.lane();
        *first = Link { mail, signal, next };
    }

    #[inline]
    pub fn lanes(&self, block: u32) -> u64 {
        self.lanes[block as usize]
    }

    #[inline]
    pub fn first(&self, seating: &Seating, seat: Seat) -> Option<Link> {
        (self.lanes(seat.block()) >> seat.lane() & 1 != 0).then(|| self.firsts[seating.place(seat)])
    }

    /// The same for a full block. They mean nothing in the lanes that have no mail.
    #[inline]
    pub fn firsts(&self, seating: &Seating, block: u32) -> &[Link; LANES] {
        self.firsts[seating.place(Seat::new(block, 0))..].first_chunk().expect("it is a full one")
    }

    #[inline]
    pub fn after(&self, link: Link) -> Option<Link> {
        self.others.get(link.next as usize).copied()
    }
}
