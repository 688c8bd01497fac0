//! Effects. Those on the agent's own agenda happen at once; the rest go in the outbox for Merge.

use dramaturg_script::limits::{MAX_SECONDS, MAX_TEXT_BYTES};
use dramaturg_script::names::{SYSTEM, normalized};
use dramaturg_script::program::{
    CodeId, CommandPlan, Effect, N, Piece, SignalId, Source, Splitter, TemplateId, Words,
};
use dramaturg_script::value::TEXT_UNIT;
use dramaturg_script::{Text, Value};
use dramaturg_source::Span;

use super::interpret::boxed;
use super::references::checked_name;
use super::{Emission, Issued, Machine, Registers, operators};
use crate::agenda::{Deferred, Timer, Wait};
use crate::letter::{Enclosed, FEW_ARGS, Letter, NO_ARG};
use crate::limits::{
    COMMAND_TIMEOUT, DONE_TIMEOUT, EFFECT_COST, MAX_EFFECTS, MAX_TIMERS, REQUEST_TIMEOUT,
    SFX_EXPIRY, SHARED_EFFECTS, SHARED_TIMERS,
};
use crate::mail::{Message, Origin};
use crate::seating::Seat;
use crate::{CauseId, Command, CommandId, Event, Fault, FaultCode, Schedule};

fn seconds(n: &Registers, register: Option<N>) -> Option<f64> {
    register.map(|register| n[usize::from(register)].clamp(0.0, MAX_SECONDS))
}

impl Machine<'_> {
    fn optional(&self, source: Option<Source>) -> Result<Option<Text>, Fault> {
        source.map(|source| self.text(source).cloned()).transpose()
    }

    fn values<T: FromIterator<Value>>(&mut self, sources: &[Source]) -> Result<T, Fault> {
        self.spend(sources.iter().map(|&source| self.get(source).cost_of_copy()).sum())?;
        Ok(sources.iter().map(|&source| self.get(source).clone()).collect())
    }

    /// A name to send to, reset or destroy.
    fn addressee(&self, source: Source) -> Result<Text, Fault> {
        let name = self.text(source)?;
        self.address(name).map(|_| name.clone())
    }

    pub(super) fn effect(
        &mut self,
        n: &Registers,
        effect: &Effect,
        span: Span,
    ) -> Result<(), Fault> {
        self.spend(EFFECT_COST)?;
        let (most, tally) = (self.most_effects(), self.tally());
        tally.effects = tally.effects.saturating_add(1);
        if tally.effects > most {
            let message = format!(
                "this agent is at the limit of {most} commands, communiques and other effects in a tick"
            );
            return Err(Fault::new(FaultCode::Limit, message));
        }
        let agent = || self.agent().name.clone();
        let emission = match effect {
            Effect::Send { to, signal, args, after: None, key: None }
                if let Some(signal) = self.brief_signal(self.get(*signal))
                    && let Value::Text(to) = self.get(*to)
                    && let Some(to) = self.scene.cast.seat_named(self.scene.program, to) =>
            {
                return self.send_brief(to, signal, args);
            }
            Effect::Send { to, signal, args, after, key } => {
                let (origin, to, signal) =
                    (Origin::Agent(agent()), self.addressee(*to)?, self.text(*signal)?.clone());
                let message = Message {
                    origin,
                    to,
                    signal,
                    args: self.values(args)?,
                    cause: self.occasion.cause,
                    reason: None,
                };
                if self.scene.observing {
                    let (to, signal) = (message.to.clone(), message.signal.clone());
                    self.emit(Emission::Sending { to, signal }, span);
                }
                return self.send(message, seconds(n, *after), self.optional(*key)?);
            }
            Effect::Cancel { key } => {
                let key = self.text(*key)?.clone();
                self.drop_timers(|timer| timer.key.as_ref() == Some(&key));
                if !self.class.has_keyed_requests {
                    return Ok(());
                }
                Emission::Cancel(key)
            }
            Effect::Become { state } => {
                let name = self.text(*state)?;
                let state = self
                    .class
                    .state_named(&normalized(name))
                    .ok_or_else(|| Fault::unknown("state", name))?;
                // A reflex that only confirms the state must not keep idle ticks from being skipped.
                let stays = self.scene.cast.state(self.scene.program, self.me) == Some(state);
                if !stays || self.agenda().becoming.is_some() {
                    self.plan().becoming = Some((state, self.occasion.cause));
                }
                return Ok(());
            }
            Effect::Command(plan) => Emission::Command(Box::new(self.command(n, plan)?)),
            Effect::Request { service, reply, args, timeout, key } => Emission::Request {
                key: self.optional(*key)?,
                service: self.text(*service)?.clone(),
                reply: self.text(*reply)?.clone(),
                args: self.values(args)?,
                seconds: seconds(n, *timeout).unwrap_or(REQUEST_TIMEOUT),
            },
            Effect::Log(value) => {
                let agent = agent();
                self.fill(&[Piece::Value(*value)])?;
                Emission::Event(Event::Note { agent, kind: "log", text: self.vm.text.clone() })
            }
            Effect::Record { table, values } => {
                let (agent, table) = (agent(), checked_name(self.text(*table)?)?);
                let values = values
                    .iter()
                    .map(|&value| Ok(self.text(value)?.to_string()))
                    .collect::<Result<_, Fault>>()?;
                Emission::Event(Event::Record { agent, table, values })
            }
            Effect::Debug(on) => Emission::Debug(*on),
            Effect::Stop => Emission::Stop { restart: false },
            Effect::Restart => Emission::Stop { restart: true },
            Effect::Reset(whom) => Emission::Reset(self.addressee(*whom)?),
            Effect::Destroy(whom) if **self.text(*whom)? == *SYSTEM => {
                return Err(Fault::new(FaultCode::Reference, "SYSTEM cannot be destroyed"));
            }
            Effect::Destroy(whom) => Emission::Destroy(self.addressee(*whom)?),
            Effect::Spawn { template, name } => {
                let wanted = self.text(*template)?;
                let template =
                    self.scene.program.template_names.find(wanted).filter(|_| **wanted != *SYSTEM);
                let template =
                    TemplateId(template.ok_or_else(|| Fault::unknown("template", wanted))?);
                let name = name.map(|name| checked_name(self.text(name)?)).transpose()?;
                Emission::Spawn { template, name: name.map(Text::from), values: Vec::new() }
            }
            &Effect::Extension { extension, call, ref args } => {
                Emission::Extension { extension, call, args: self.values(args)? }
            }
        };
        self.emit(emission, span);
        Ok(())
    }

    pub(super) fn most_effects(&self) -> u32 {
        SHARED_EFFECTS.of(MAX_EFFECTS as u64, self.population) as u32
    }

    /// The number that a signal can travel as.
    #[inline]
    pub(super) fn brief_signal(&self, name: &Value) -> Option<SignalId> {
        let (Value::Text(name), signals) = (name, &self.scene.program.signals) else { return None };
        let is_read = self.scene.observing || matches!(self.scene.schedule, Schedule::Shuffled(_));
        signals.find(name).filter(|&it| !is_read && signals.name(it) == name).map(SignalId)
    }

    #[inline]
    fn send_brief(&mut self, to: Seat, signal: SignalId, args: &[Source]) -> Result<(), Fault> {
        let number = |at: usize| match args.get(at).map(|&arg| self.get(arg)) {
            Some(&Value::Number(n)) => Some(n),
            other => other.is_none().then_some(NO_ARG),
        };
        let numbers = number(0).zip(number(1)).filter(|_| args.len() <= FEW_ARGS);
        let enclosed = match numbers {
            Some(_) => None,
            None => Some(Box::new(Enclosed::Args(self.values(args)?))),
        };
        let (from, numbers) = (self.seat(), numbers.unwrap_or_default().into());
        let order = self.scene.cast.seating.order(from);
        let letter = Letter::brief(order, [from, to], (signal, numbers), self.occasion.cause);
        self.vm.out.busy = true;
        self.vm.out.sent.push_mut(letter).enclosed = enclosed;
        Ok(())
    }

    fn send(
        &mut self,
        message: Message,
        after: Option<f64>,
        key: Option<Text>,
    ) -> Result<(), Fault> {
        let Some(seconds) = after else {
            self.vm.out.busy = true;
            self.vm.out.sent.push(Letter::full(self.agent().order, false, message));
            return Ok(());
        };
        if key.is_some() {
            self.drop_timers(|timer| {
                timer.key == key && matches!(timer.what, Deferred::Communique(_))
            });
        }
        self.defer(Deferred::Communique(message), seconds, key)
    }

    fn drop_timers(&mut self, matches: impl Fn(&Timer) -> bool) {
        // If the search uses up the budget, the next thing that costs anything finds that out.
        self.budget = (self.budget - self.agenda().timers.len() as i64 / 16).max(0);
        if self.agenda().timers.iter().any(&matches) {
            self.plan().timers.retain(|timer| !matches(timer));
        }
    }

    fn defer(&mut self, what: Deferred, seconds: f64, key: Option<Text>) -> Result<(), Fault> {
        let most = SHARED_TIMERS.of(MAX_TIMERS as u64, self.population);
        if self.agenda().timers.len() as u64 >= most {
            let message =
                format!("this agent is at the limit of {most} waits and delayed communiques");
            return Err(Fault::new(FaultCode::Limit, message));
        }
        let owner = self.occasion.behaviour.and_then(|code| self.scene.program.code(code).owner);
        let due = self.scene.clock.after(seconds);
        self.plan().add(Timer { due, key, owner, what });
        Ok(())
    }

    pub(super) fn wait(&mut self, n: &Registers, code: CodeId, point: u16) -> Result<(), Fault> {
        self.spend(EFFECT_COST)?;
        let at = &self.code.waits[usize::from(point)];
        let locals = at.locals.iter().map(|local| match local.ty.width() {
            0 => self.get(Source::Register(local.register)).clone(),
            _ => boxed(n, local.register, local.ty),
        });
        let wait = Wait {
            code,
            point,
            locals: locals.collect(),
            sender: self.occasion.sender.name(self.scene.cast).cloned(),
            cause: self.occasion.cause,
        };
        self.defer(Deferred::Wait(wait), n[usize::from(at.time)], self.optional(at.cancel_key)?)
    }

    fn command(&mut self, n: &Registers, plan: &CommandPlan) -> Result<Issued, Fault> {
        let (text, words) = match &plan.words {
            Words::Written(pieces) => self.words(pieces)?,
            Words::Computed(source) => self.split(self.text(*source)?)?,
        };
        self.spend(text.len() / TEXT_UNIT + words.len())?;
        let (keep, done) = (self.optional(plan.keep)?, self.optional(plan.done)?);
        let to = self.optional(plan.to)?.filter(|to| **to != *"*");
        let command = Command {
            id: CommandId::default(),
            agent: self.agent().name.clone(),
            kind: plan.kind.clone(),
            to: to.map(|to| if to.is_ascii() { to } else { normalized(&to).as_ref().into() }),
            text,
            words,
            hold: n[usize::from(plan.hold)] != 0.0,
            init: self.occasion.is_init,
            timeout: seconds(n, plan.timeout).unwrap_or(if done.is_some() {
                DONE_TIMEOUT
            } else {
                COMMAND_TIMEOUT
            }),
            expires: seconds(n, plan.expires).or((*plan.kind == *"sfx").then_some(SFX_EXPIRY)),
            done: None,
            cause: self.occasion.cause,
        };
        Ok(Issued { command, keep, done, key: self.optional(plan.key)? })
    }

    /// Issues a command that came as an input.
    pub fn pass_on(
        &mut self,
        kind: &str,
        to: &Option<String>,
        text: &str,
        input: CauseId,
    ) -> Result<(), Fault> {
        let (text, words) = self.split(text)?;
        let command = Command {
            id: CommandId::default(),
            agent: self.agent().name.clone(),
            kind: kind.into(),
            to: to.as_deref().map(|to| normalized(to).as_ref().into()),
            text,
            words,
            hold: false,
            init: false,
            timeout: COMMAND_TIMEOUT,
            expires: (kind == "sfx").then_some(SFX_EXPIRY),
            done: None,
            cause: Some(input),
        };
        let issued = Issued { command, keep: None, done: None, key: None };
        self.emit(Emission::Command(Box::new(issued)), Span::default());
        Ok(())
    }

    fn split(&self, text: &str) -> Result<(String, Vec<String>), Fault> {
        let mut splitter = Splitter::default();
        splitter.literal(text);
        let unclosed =
            || Fault::new(FaultCode::Arguments, "a double quote in this command is never closed");
        self.words(&splitter.finish().ok_or_else(unclosed)?)
    }

    /// A command's text and its words.
    fn words(&self, pieces: &[Piece]) -> Result<(String, Vec<String>), Fault> {
        let (mut text, mut words) = (String::new(), Vec::new());
        for pieces in pieces.split(|piece| *piece == Piece::Space).filter(|word| !word.is_empty()) {
            let mut word = String::new();
            text.extend((!words.is_empty()).then_some(' '));
            for piece in pieces {
                let start = word.len();
                match piece {
                    Piece::Literal(literal) => word += literal,
                    Piece::Value(source) => operators::append(&mut word, self.get(*source))?,
                    Piece::Quote | Piece::Space => text.push('"'),
                }
                text += &word[start..];
            }
            if text.len() > MAX_TEXT_BYTES {
                return Err(operators::text_too_long());
            }
            words.push(word);
        }
        Ok((text, words))
    }
}
