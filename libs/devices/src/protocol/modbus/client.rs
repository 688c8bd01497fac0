//! One connection to a Modbus device.

use std::time::Duration;

use dramaturg_script::Value;

use super::{Modbus, Run, request};
use crate::protocol::dialogue::{Dialogue, NO_ANSWER, Step};
use crate::protocol::{Heard, Reading};
use crate::{Ticket, Write};

/// A gateway to a slow serial line needs about a second.
const PATIENCE: Duration = Duration::from_secs(3);

/// A transaction, a protocol and a length, of two bytes each. The length counts all that follows.
const HEADER: usize = 6;
const LENGTHS: std::ops::RangeInclusive<usize> = 3..=254;
const EXCEPTION: u8 = 0x80;

/// The exception that asks for a request to be sent again later, and how much later that is.
const BUSY: u8 = 6;
const TRY_AGAIN: Duration = Duration::from_millis(100);

impl Modbus {
    pub fn dialogue(&self) -> impl Dialogue {
        let (unread, write, asked, transaction, next_run, next_round, wrote_last, is_ready) =
            Default::default();
        let known = vec![None; self.inlets.len()];
        Client {
            modbus: self,
            unread,
            write,
            asked,
            transaction,
            next_run,
            next_round,
            wrote_last,
            is_ready,
            known,
        }
    }
}

/// Small boards drop a request that comes while they work on another, so only one is ever open.
struct Client<'a> {
    modbus: &'a Modbus,
    unread: Vec<u8>,
    write: Option<Unconfirmed>,
    /// The open request, what it is for, and when it is given up.
    asked: Option<([u8; 5], Purpose, Duration)>,
    transaction: u16,
    next_run: usize,
    /// When the first run is next read.
    next_round: Duration,
    wrote_last: bool,
    is_ready: bool,
    known: Vec<Option<Value>>,
}

/// A write that the device has neither confirmed nor refused.
#[derive(Clone, Copy)]
struct Unconfirmed {
    request: [u8; 5],
    ticket: Ticket,
    due: Duration,
    busy_since: Option<Duration>,
}

#[derive(Clone, Copy)]
enum Purpose {
    Write(Ticket),
    Read(Run),
}

impl Dialogue for Client<'_> {
    fn has_room(&self) -> bool {
        self.write.is_none()
    }

    fn write(&mut self, now: Duration, write: Write, _: &mut Vec<Step>) {
        let request = self.modbus.outlets[write.outlet].write(&write.values[0]);
        self.write =
            Some(Unconfirmed { request, ticket: write.ticket, due: now, busy_since: None });
    }

    fn receive(
        &mut self,
        now: Duration,
        bytes: &[u8],
        steps: &mut Vec<Step>,
    ) -> Result<(), String> {
        self.unread.extend(bytes);
        while let Some((&[a, b, c, d, e, f], rest)) = self.unread.split_first_chunk::<HEADER>() {
            let length = usize::from(u16::from_be_bytes([e, f]));
            if [c, d] != [0, 0] || !LENGTHS.contains(&length) {
                return Err("what it says is not Modbus TCP".into());
            }
            // The first byte is the device's id, which some do not give back.
            let Some(answer) = rest.get(1..length).map(<[u8]>::to_vec) else { break };
            self.unread.drain(..HEADER + length);
            match self.asked.take_if(|_| u16::from_be_bytes([a, b]) == self.transaction) {
                Some((request, purpose, _)) => {
                    self.answered(now, request, purpose, &answer, steps)?
                }
                None => steps.push(Step::Heard(Heard::Garbage("it answers no request"))),
            }
        }
        Ok(())
    }

    fn advance(&mut self, now: Duration, steps: &mut Vec<Step>) -> Result<Duration, String> {
        if let Some((.., deadline)) = self.asked {
            return if now < deadline { Ok(deadline) } else { Err(NO_ANSWER.into()) };
        }
        // When both are due they take turns, so that a slow device starves neither.
        let is_read_due = self.next_run > 0 || now >= self.next_round;
        let write = self.write.filter(|it| it.due <= now && !(is_read_due && self.wrote_last));
        self.wrote_last = write.is_some();
        let (request, purpose) = match write {
            Some(write) => (write.request, Purpose::Write(write.ticket)),
            None if !is_read_due => {
                return Ok(self.write.map_or(self.next_round, |it| it.due.min(self.next_round)));
            }
            None => {
                if self.next_run == 0 {
                    self.next_round = now + self.modbus.poll;
                }
                let run = self.modbus.runs[self.next_run];
                self.next_run = (self.next_run + 1) % self.modbus.runs.len();
                (request(run.first.table as u8, run.first.address, run.count), Purpose::Read(run))
            }
        };
        self.transaction = self.transaction.wrapping_add(1);
        let rest = [0, 0, 0, 1 + request.len() as u8, self.modbus.id];
        steps.push(Step::Send([&self.transaction.to_be_bytes()[..], &rest, &request].concat()));
        self.asked = Some((request, purpose, now + PATIENCE));
        Ok(now + PATIENCE)
    }
}

impl Client<'_> {
    fn answered(
        &mut self,
        now: Duration,
        request: [u8; 5],
        purpose: Purpose,
        answer: &[u8],
        steps: &mut Vec<Step>,
    ) -> Result<(), String> {
        let data = match (answer, purpose) {
            (&[function, code], _) if function == request[0] | EXCEPTION => Err(match code {
                1 => "the device does not have that function",
                2 => "the device does not have that address",
                3 => "the device does not take that value",
                BUSY => "the device is busy",
                10 | 11 => return Err("the gateway cannot reach a device with that id".into()),
                _ => "the device has failed",
            }),
            (_, Purpose::Write(_)) if answer == request => Ok(answer),
            (&[function, _, ref data @ ..], Purpose::Read(run))
                if function == request[0] && data.len() == run.bytes() =>
            {
                Ok(data)
            }
            _ => Err("its answer does not fit the request"),
        };
        if !std::mem::replace(&mut self.is_ready, true) {
            steps.push(Step::Ready);
        }
        steps.push(Step::Heard(Heard::Other(None)));
        match (purpose, data) {
            // A device that is dropped for this is given all its states when it is back.
            (Purpose::Write(_), _) if answer == [request[0] | EXCEPTION, BUSY] => {
                if let Some(write) = &mut self.write {
                    if *write.busy_since.get_or_insert(now) + PATIENCE <= now {
                        return Err("it stays busy".into());
                    }
                    write.due = now + TRY_AGAIN;
                }
            }
            (Purpose::Write(ticket), _) => {
                self.write = None;
                steps.push(Step::Written(ticket, data.map(drop).map_err(String::from)))
            }
            // Any answer at all will do for a probe.
            (Purpose::Read(_), Err(_)) if self.known.is_empty() => {}
            (Purpose::Read(_), Err(why)) => steps.push(Step::Heard(Heard::Garbage(why))),
            (Purpose::Read(run), Ok(data)) => {
                for (inlet, (&point, known)) in
                    self.modbus.inlets.iter().zip(&mut self.known).enumerate()
                {
                    let Some(value) =
                        run.value(point, data).filter(|it| Some(it) != known.as_ref())
                    else {
                        continue;
                    };
                    let is_stored = known.replace(value.clone()).is_none();
                    let reading =
                        Reading { inlet, values: vec![value], is_stored, delay: Duration::ZERO };
                    steps.push(Step::Heard(Heard::Reading(reading)));
                }
            }
        }
        Ok(())
    }
}
