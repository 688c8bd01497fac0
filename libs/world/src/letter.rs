//! A communique from the moment that it is sent until it has been taken.
//!
//! Most go from one living agent to another, and travel by seats and numbers, in under half the
//! memory of a [`Message`]. Whoever needs to read one gets it spelled out.

use dramaturg_script::program::SignalId;
use dramaturg_script::{Text, Value};
use smallvec::SmallVec;

use crate::cast::Cast;
use crate::mail::{Message, Origin};
use crate::seating::Seat;
use crate::{CauseId, Tick, View};

/// So many numbers need no memory of their own.
pub(crate) const FEW_ARGS: usize = 2;

/// Scripts have no such number.
pub(crate) const NO_ARG: f64 = f64::NAN;

const NO_CAUSE: u32 = u32::MAX;

/// It has to be spelled out before the seat of either of its agents is given to another.
///
/// It is no enum, since one would be put together on the stack and then copied, at twice the cost.
#[derive(Debug)]
pub(crate) struct Letter {
    /// Twice its sender's place in agent order; and one more unless it was delayed.
    pub order: u64,
    pub from: Seat,
    pub to: Seat,
    pub signal: SignalId,
    cause_index: u32,
    cause_tick: Tick,
    pub numbers: [f64; FEW_ARGS],
    pub enclosed: Option<Box<Enclosed>>,
}

#[derive(Debug)]
pub(crate) enum Enclosed {
    /// In place of the numbers.
    Args(SmallVec<[Value; 2]>),
    /// In place of all but the order.
    Message(Message),
}

impl Letter {
    #[inline(always)]
    pub fn brief(
        order: u64,
        [from, to]: [Seat; 2],
        (signal, numbers): (SignalId, [f64; FEW_ARGS]),
        cause: Option<CauseId>,
    ) -> Self {
        let (cause_tick, cause_index) = cause.map_or((Tick(0), NO_CAUSE), |it| (it.tick, it.index));
        let order = 2 * order + 1;
        Letter { order, from, to, signal, cause_index, cause_tick, numbers, enclosed: None }
    }

    pub fn full(order: u64, was_delayed: bool, message: Message) -> Self {
        let blank = Letter::brief(order, [Seat::NONE; 2], Default::default(), None);
        let enclosed = Some(Box::new(Enclosed::Message(message)));
        Letter { order: blank.order - u64::from(was_delayed), enclosed, ..blank }
    }

    #[inline]
    pub fn mail(&self) -> Mail<'_> {
        match self.enclosed.as_deref() {
            Some(Enclosed::Message(message)) => Mail::Full(message),
            _ => Mail::Brief(self),
        }
    }

    pub fn into_message(mut self, view: View) -> Message {
        match self.enclosed.take_if(|it| matches!(**it, Enclosed::Message(_))).map(|it| *it) {
            Some(Enclosed::Message(message)) => message,
            _ => self.mail().spelled(view),
        }
    }

    /// Spells it out if either of its agents has just been destroyed.
    pub fn outlive(&mut self, view: View) {
        let is_dead = |seat| !view.cast.seated(seat).alive;
        if matches!(self.mail(), Mail::Brief(_)) && (is_dead(self.from) || is_dead(self.to)) {
            self.enclosed = Some(Box::new(Enclosed::Message(self.mail().spelled(view))));
        }
    }
}

/// A signal, in either form.
#[derive(Clone, Copy)]
pub(crate) enum Mail<'a> {
    Brief(&'a Letter),
    Full(&'a Message),
}

#[derive(Clone, Debug, Default)]
pub(crate) enum Sender {
    #[default]
    Nobody,
    Seated(Seat),
    Named(Text),
}

impl Sender {
    pub fn name<'a>(&'a self, cast: &'a Cast) -> Option<&'a Text> {
        match self {
            Sender::Nobody => None,
            Sender::Seated(seat) => Some(&cast.seated(*seat).name),
            Sender::Named(name) => Some(name),
        }
    }
}

impl<'a> Mail<'a> {
    /// Its arguments: numbers, some of which may be [`NO_ARG`], or else values.
    #[inline(always)]
    pub fn contents(self) -> Result<&'a [f64; FEW_ARGS], &'a [Value]> {
        match self {
            Mail::Full(message) => Err(&message.args),
            Mail::Brief(letter) => match letter.enclosed.as_deref() {
                Some(Enclosed::Args(args)) => Err(args),
                _ => Ok(&letter.numbers),
            },
        }
    }

    #[inline(always)]
    pub fn count(self) -> usize {
        let count = |&[a, b]: &[f64; 2]| usize::from(!a.is_nan()) + usize::from(!b.is_nan());
        self.contents().map_or_else(<[_]>::len, count)
    }

    pub fn args(self) -> impl Iterator<Item = Value> {
        (0..self.count()).map(move |at| match self.contents() {
            Ok(numbers) => numbers[at].into(),
            Err(values) => values[at].clone(),
        })
    }

    /// Whether an action with so many parameters can take it.
    #[inline(always)]
    pub fn suits(self, wanted: usize) -> bool {
        let may_have_more =
            || wanted == 0 || matches!(self, Mail::Full(it) if it.origin == Origin::Engine);
        self.count() == wanted || self.count() > wanted && may_have_more()
    }

    #[inline]
    pub fn sender(self) -> Sender {
        match self {
            Mail::Brief(brief) => Sender::Seated(brief.from),
            Mail::Full(message) => message.sender().cloned().map_or(Sender::Nobody, Sender::Named),
        }
    }

    pub fn spelled(self, view: View) -> Message {
        let brief = match self {
            Mail::Brief(brief) => brief,
            Mail::Full(message) => return message.clone(),
        };
        let [from, to] = [brief.from, brief.to].map(|seat| view.cast.seated(seat).name.clone());
        let cause = CauseId { tick: brief.cause_tick, index: brief.cause_index };
        Message {
            origin: Origin::Agent(from),
            to,
            signal: view.program.signals.name(brief.signal.0).clone(),
            args: self.args().collect(),
            cause: (cause.index != NO_CAUSE).then_some(cause),
            reason: None,
        }
    }
}
