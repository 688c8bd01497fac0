//! A conversation with a projector: one request at a time, and nothing believed until it is read back.

use std::collections::VecDeque;
use std::time::Duration;

use dramaturg_script::Value;

use super::{PjLink, SETTINGS, TOPICS, Topic};
use crate::protocol::Heard;
use crate::protocol::dialogue::{Dialogue, NO_ANSWER, Step};
use crate::{Ticket, Write};

/// A projector hangs up on a connection that has been idle for 30 seconds.
const POLL: Duration = Duration::from_secs(2);

/// It should answer within two seconds, but one that is striking its lamp may not.
const PATIENCE: Duration = Duration::from_secs(10);

/// Between two looks at a setting that has not come true yet.
const LOOK_AGAIN: Duration = Duration::from_millis(500);

/// A setting that was taken, and still has not come true, is sent again after this long.
const SET_AGAIN: Duration = Duration::from_secs(10);

/// Time to cool down and then warm up again.
const LONGEST_CHANGE: Duration = Duration::from_secs(300);

/// The protocol's longest line has 136.
const MAX_LINE_BYTES: usize = 256;

const NOT_PJLINK: &str = "what it says is not PJLink";

impl PjLink {
    pub fn dialogue(&self) -> impl Dialogue {
        let (line, prefix, has_answered, is_ready, wishes, round, next_round) = Default::default();
        let awaited = Some((Awaited::Greeting, PATIENCE));
        Client {
            projector: self,
            line,
            awaited,
            prefix,
            has_answered,
            is_ready,
            wishes,
            round,
            next_round,
        }
    }
}

struct Client<'a> {
    projector: &'a PjLink,
    line: Vec<u8>,
    /// With when it is given up.
    awaited: Option<(Awaited, Duration)>,
    /// What the connection's first request starts with, to show that we have the password.
    prefix: String,
    /// On this connection, and on any.
    has_answered: bool,
    is_ready: bool,
    /// One for each of [`SETTINGS`].
    wishes: [Option<Wish>; 3],
    /// What is still to be asked in this round of polling.
    round: VecDeque<Topic>,
    next_round: Duration,
}

enum Awaited {
    Greeting,
    Reading(Topic),
    /// With the parameter that was sent.
    Consent(Topic, String),
}

/// A setting that has not been read back yet.
struct Wish {
    parameter: String,
    /// The writes that wait for it, and when they fail.
    tickets: Vec<Ticket>,
    deadline: Duration,
    due: Duration,
    /// What is due is to set it, and not to look at it.
    must_set: bool,
    /// When the projector last took it.
    taken: Option<Duration>,
}

impl Wish {
    fn tell(&mut self, result: Result<(), &str>, steps: &mut Vec<Step>) {
        let written = |ticket| Step::Written(ticket, result.map_err(String::from));
        steps.extend(self.tickets.drain(..).map(written));
    }
}

impl Dialogue for Client<'_> {
    fn write(&mut self, now: Duration, write: Write, steps: &mut Vec<Step>) {
        let Write { ticket, outlet, values, .. } = write;
        let (wish, parameter) = (&mut self.wishes[outlet], SETTINGS[outlet].parameter(&values[0]));
        if let Some(mut other) = wish.take_if(|wish| wish.parameter != parameter) {
            other.tell(Err("another command took over"), steps);
        }
        let (tickets, deadline) = (Vec::new(), now + LONGEST_CHANGE);
        let wish = wish.get_or_insert(Wish {
            parameter,
            tickets,
            deadline,
            due: now,
            must_set: false,
            taken: None,
        });
        if wish.tickets.is_empty() {
            wish.deadline = deadline;
        }
        wish.tickets.push(ticket);
    }

    fn receive(
        &mut self,
        now: Duration,
        bytes: &[u8],
        steps: &mut Vec<Step>,
    ) -> Result<(), String> {
        for &byte in bytes {
            if !b"\r\n\0".contains(&byte) {
                self.line.push(byte);
            } else if !self.line.is_empty() {
                let line = std::mem::take(&mut self.line);
                self.take(now, String::from_utf8_lossy(&line).trim(), steps)?;
            }
            if self.line.len() > MAX_LINE_BYTES {
                return Err(NOT_PJLINK.into());
            }
        }
        Ok(())
    }

    fn advance(&mut self, now: Duration, steps: &mut Vec<Step>) -> Result<Duration, String> {
        if let Some((_, deadline)) = self.awaited {
            return if now < deadline { Ok(deadline) } else { Err(NO_ANSWER.into()) };
        }
        // The wish itself stays: an input that is chosen by night is taken in the morning.
        for wish in self.wishes.iter_mut().flatten().filter(|wish| wish.deadline <= now) {
            wish.tell(Err("the projector has not done it in five minutes"), steps);
        }
        if self.round.is_empty() && self.next_round <= now {
            let is_heeded =
                |topic: &Topic| *topic == Topic::Power || self.projector.inlets.contains(topic);
            self.round = TOPICS.iter().map(|&(_, topic)| topic).filter(is_heeded).collect();
        }
        // Whatever has waited longest goes first, so a slow projector starves nothing.
        let wishes = self
            .wishes
            .iter()
            .zip(SETTINGS)
            .filter_map(|(wish, topic)| Some((wish.as_ref()?, topic)));
        let first =
            wishes.min_by_key(|(wish, _)| wish.due).filter(|(wish, _)| wish.due <= self.next_round);
        let due = first.map_or(self.next_round, |(wish, _)| wish.due);
        if now < due {
            return Ok(due);
        }
        let (topic, setting) = match first {
            Some((wish, topic)) => (topic, wish.must_set.then(|| wish.parameter.clone())),
            None => {
                self.next_round = if self.round.len() > 1 { now } else { now + POLL };
                (self.round.pop_front().unwrap_or(Topic::Power), None)
            }
        };
        let (prefix, parameter) =
            (std::mem::take(&mut self.prefix), setting.as_deref().unwrap_or("?"));
        steps.push(Step::Send(format!("{prefix}%1{} {parameter}\r", topic.command()).into()));
        let awaited = setting.map_or(Awaited::Reading(topic), |it| Awaited::Consent(topic, it));
        self.awaited = Some((awaited, now + PATIENCE));
        Ok(now + PATIENCE)
    }

    /// Some projectors hang up after every answer. A setting that was lost is still wished for.
    fn survives_close(&mut self, now: Duration) -> bool {
        if let Some((Awaited::Reading(topic), _)) =
            self.awaited.replace((Awaited::Greeting, now + PATIENCE))
        {
            self.round.push_front(topic);
        }
        self.line.clear();
        std::mem::take(&mut self.has_answered)
    }
}

impl Client<'_> {
    fn take(&mut self, now: Duration, line: &str, steps: &mut Vec<Step>) -> Result<(), String> {
        let folded = line.to_ascii_uppercase();
        let (topic, setting) = match &self.awaited {
            _ if folded == "PJLINK ERRA" => return Err("the password is wrong".into()),
            Some((Awaited::Greeting, _)) => return self.greeted(line),
            Some((Awaited::Reading(topic), _)) => (Some(*topic), None),
            Some((Awaited::Consent(topic, parameter), _)) => {
                (Some(*topic), Some(parameter.clone()))
            }
            None => (None, None),
        };
        let answer =
            |topic: Topic| Some((topic, folded.strip_prefix(&format!("%1{}=", topic.command()))?));
        let Some((topic, answer)) = topic.and_then(answer) else {
            steps.push(Step::Heard(Heard::Garbage("it answers no request")));
            return Ok(());
        };
        (self.awaited, self.has_answered) = (None, true);
        if !std::mem::replace(&mut self.is_ready, true) {
            steps.push(Step::Ready);
        }
        steps.push(Step::Heard(Heard::Other(None)));
        let value = topic.value(answer).filter(|_| setting.is_none());
        for (inlet, _) in self.projector.inlets.iter().enumerate().filter(|(_, it)| **it == topic) {
            steps
                .extend(value.clone().map(|value| Step::Heard(Heard::reading(inlet, vec![value]))));
        }

        let Some(slot) = self.wishes.get_mut(topic as usize) else { return Ok(()) };
        // The answer may be to a wish that has since been replaced.
        let Some(wish) =
            slot.as_mut().filter(|wish| setting.as_ref().is_none_or(|it| *it == wish.parameter))
        else {
            return Ok(());
        };
        let is_so = value.is_some() && value == topic.value(&wish.parameter);
        let result = match answer {
            _ if is_so => Ok(()),
            "ERR1" => Err("the projector does not have that"),
            "ERR2" if setting.is_some() => Err("the projector does not take that value"),
            "ERR4" => Err("the projector has failed"),
            _ => {
                let is_changing =
                    ["warming", "cooling"].iter().any(|it| value == Some(Value::from(*it)));
                let is_stale = wish.taken.is_none_or(|taken| taken + SET_AGAIN <= now);
                wish.must_set = setting.is_none() && answer != "ERR3" && !is_changing && is_stale;
                wish.taken = if answer == "OK" { Some(now) } else { wish.taken };
                wish.due = if wish.must_set || answer == "OK" { now } else { now + LOOK_AGAIN };
                return Ok(());
            }
        };
        wish.tell(result, steps);
        *slot = None;
        Ok(())
    }

    fn greeted(&mut self, line: &str) -> Result<(), String> {
        self.prefix = match line.split(' ').collect::<Vec<_>>()[..] {
            [word, ..] if !word.eq_ignore_ascii_case("PJLINK") => return Err(NOT_PJLINK.into()),
            [_, "0"] => String::new(),
            [_, "1", token] => {
                let password = self.projector.password.as_ref().ok_or("it wants a password")?;
                format!("{:x}", md5::compute(format!("{token}{}", password.expose())))
            }
            _ => return Err(NOT_PJLINK.into()),
        };
        self.awaited = None;
        Ok(())
    }
}
