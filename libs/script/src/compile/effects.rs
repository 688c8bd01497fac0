//! Communiques, waits, changes of state, commands and requests.

use dramaturg_source::{Diagnostic, Span};

use super::body::{Body, Operand, Role};
use super::calls::Bound;
use super::lints::Recipient;
use super::references::is_name;
use crate::names::{self, normalized};
use crate::program::{
    CommandPlan, ContextWord, Effect, N, Op, Piece, Source, Splitter, WaitPoint, Words,
};
use crate::syntax::{Expr, ExprKind, Part, Template};
use crate::vocabulary::Form;

/// The other kinds of line that `sim` prints.
const RESERVED_KINDS: [&str; 6] = ["log", "error", "debug", "record", "state", "mediator"];

impl Body<'_, '_> {
    pub fn effect(&mut self, effect: Effect) {
        let effect = self.entry(|code| &mut code.effects, effect);
        self.emit(Op::Effect { effect });
    }

    pub fn core_effect(&mut self, form: Form, bound: &Bound) {
        let effect = match form {
            Form::Send => self.send(bound),
            Form::Wait => return self.wait(bound),
            Form::Cancel => self.key(bound, false).map(|key| Effect::Cancel { key }),
            Form::Become => self.become_state(bound),
            Form::Command(kind) => self.command(kind, bound).map(Effect::Command),
            Form::System => bound.get("text").and_then(|text| self.syscommand(text)),
            Form::Log => self.optional(bound, "value").map(Effect::Log),
            Form::Request => self.request(bound),
            _ => unreachable!("{} is not an effect", bound.spec.signature()),
        };
        effect.into_iter().for_each(|effect| self.effect(effect));
    }

    fn optional(&mut self, bound: &Bound, name: &str) -> Option<Source> {
        let operand = self.named(bound, name).pop()?;
        Some(self.source(operand))
    }

    fn seconds(&mut self, bound: &Bound, name: &str) -> Option<N> {
        let operand = self.named(bound, name).pop()?;
        Some(self.register(operand))
    }

    fn key(&mut self, bound: &Bound, sets: bool) -> Option<Source> {
        let (key, span) = (self.named(bound, "key").pop()?, bound.get("key")?.span);
        match self.constant_text(key) {
            name if sets => self.note_key_set(name),
            Some(name) => self.note_key_used(&name, span),
            None => {}
        }
        Some(self.source(key))
    }

    /// A signal's name, which is checked against the actions of `to` if it is fixed.
    fn signal(
        &mut self,
        bound: &Bound,
        param: &str,
        to: Recipient,
        args: Option<usize>,
    ) -> Option<Source> {
        let (signal, span) = (self.named(bound, param).pop()?, bound.get(param)?.span);
        let signal = self.checked_signal(signal, span, to, args);
        Some(self.source(signal))
    }

    pub fn checked_signal(
        &mut self,
        mut signal: Operand,
        span: Span,
        to: Recipient,
        args: Option<usize>,
    ) -> Operand {
        if let Some(name) = self.constant_text(signal) {
            let name = normalized(&name).into_owned();
            if let Some(reason) = names::Form::Label.refusal(&name) {
                self.error(span, reason);
            } else {
                self.note_signal(&name, span, to, args);
            }
            if let Some(hinted) = self.cx.program.signals.hinted(&name).cloned() {
                signal = self.constant(hinted);
            }
        }
        signal
    }

    fn send(&mut self, bound: &Bound) -> Option<Effect> {
        let (to, recipient) = match bound.get("to") {
            Some(to) if names_self(to) => {
                (self.word(ContextWord::Me), Recipient::Class(self.class))
            }
            Some(to) => {
                let operand = self.named(bound, "to").pop()?;
                let name = self.constant_text(operand);
                name.iter().for_each(|name| self.check_address(name, to.span));
                (operand, name.map_or(Recipient::Anyone, Recipient::Named))
            }
            None if matches!(self.role, Role::Init | Role::Other) => {
                let error =
                    Diagnostic::error(self.span, "outside an action, a communique needs to=\"…\"");
                (
                    self.report(error.hint("to=\"{@SELF}\" sends it to this agent")),
                    Recipient::Anyone,
                )
            }
            None if self.from_engine => {
                (self.word(ContextWord::Sender), Recipient::Named(names::SYSTEM.into()))
            }
            None => (self.word(ContextWord::Sender), Recipient::Anyone),
        };
        let args = self.named(bound, "args");
        let signal = self.signal(bound, "signal", recipient, Some(args.len()))?;
        let (after, key) = (self.seconds(bound, "after"), self.key(bound, true));
        if let (None, Some(key)) = (after, bound.get("key")) {
            self.report(Diagnostic::warning(key.span, "a key does nothing without after=\"…\""));
        }
        Some(Effect::Send { to: self.source(to), signal, args: self.sources(&args), after, key })
    }

    fn wait(&mut self, bound: &Bound) {
        match self.role {
            Role::Init => self.error(self.span, "<init> cannot wait; an action for START can"),
            Role::Function | Role::Uncalled => {
                self.error(self.span, "a function cannot wait; the case that calls it can")
            }
            _ => Operand::BROKEN,
        };
        let Some(time) = self.seconds(bound, "time") else { return };
        let cancel_key = self.key(bound, true);
        let mut locals: Vec<_> = self.locals.iter().map(|(local, _)| local.clone()).collect();
        // A local that another hides keeps its value too, under a name of its own.
        for i in 0..locals.len() {
            let hiders =
                locals[i + 1..].iter().filter(|later| later.name == locals[i].name).count();
            locals[i].name += &"'".repeat(hiders);
        }
        let (case, wait) = self.flow.case;
        self.flow.case.1 += 1;
        let resume = self.code.ops.len() as u32 + 1;
        let point = WaitPoint { key: format!("{case}.{wait}"), time, cancel_key, locals, resume };
        let wait = self.entry(|code| &mut code.waits, point);
        self.emit(Op::Wait { wait });
        self.accesses.forget();
    }

    fn become_state(&mut self, bound: &Bound) -> Option<Effect> {
        let (state, span) = (self.named(bound, "state").pop()?, bound.get("state")?.span);
        let name = self.constant_text(state);
        name.iter().for_each(|name| _ = self.state_named(self.class, name, span));
        self.note_entered(name.as_deref());
        Some(Effect::Become { state: self.source(state) })
    }

    fn request(&mut self, bound: &Bound) -> Option<Effect> {
        let service = self.optional(bound, "service")?;
        let reply = self.signal(bound, "reply", Recipient::Class(self.class), None)?;
        let args = self.named(bound, "args");
        Some(Effect::Request {
            service,
            reply,
            args: self.sources(&args),
            timeout: self.seconds(bound, "timeout"),
            key: self.request_key(bound),
        })
    }

    fn request_key(&mut self, bound: &Bound) -> Option<Source> {
        let key = self.key(bound, true)?;
        self.cx.program.classes[self.class.index()].has_keyed_requests = true;
        Some(key)
    }

    /// The pieces of a command as it is written, with its white space folded and its words marked.
    pub fn split(&mut self, template: &Template) -> Option<Vec<Piece>> {
        let mut splitter = Splitter::default();
        for part in &template.parts {
            match part {
                Part::Literal(text) => splitter.literal(text),
                Part::Fill(expr) => {
                    let value = self.expr(expr);
                    splitter.value(self.source(value));
                }
            }
        }
        let pieces = splitter.finish();
        if pieces.is_none() {
            let error =
                Diagnostic::error(template.span, "a double quote in this command is never closed");
            self.report(error.hint("inside quotes, \"\" is a plain quote"));
        }
        pieces
    }

    fn command(&mut self, kind: Option<&str>, bound: &Bound) -> Option<CommandPlan> {
        let kind = match kind {
            Some(kind) => kind.to_owned(),
            None => self.command_kind(bound.get("kind")?)?,
        };
        let text = bound.get("text")?;
        let words = match &text.kind {
            ExprKind::Text(template) => Words::Written(self.split(template)?),
            _ => Words::Computed(self.optional(bound, "text")?),
        };
        if matches!(&words, Words::Written(pieces) if pieces.is_empty())
            && bound.get("keep").is_none()
        {
            self.report(Diagnostic::warning(
                self.span,
                "this command is empty, so nothing is sent",
            ));
        }
        if let (None, Some(key)) = (bound.get("done"), bound.get("key")) {
            let warning = Diagnostic::warning(key.span, "a key does nothing without done=\"…\"");
            self.report(warning.hint("keep=\"…\" keeps a command for clients that join later"));
        }
        let to = self.named(bound, "to").pop();
        if let Some((name, written)) = to.and_then(|to| self.constant_text(to)).zip(bound.get("to"))
        {
            self.check_client(&name, &kind, written.span);
        }
        let hold = self.named(bound, "hold").pop().unwrap_or(Operand::bool(kind != "sfx"));
        Some(CommandPlan {
            kind: kind.into(),
            words,
            to: to.map(|to| self.source(to)),
            hold: self.register(hold),
            keep: self.optional(bound, "keep"),
            done: self.signal(bound, "done", Recipient::Class(self.class), None),
            key: self.request_key(bound),
            expires: self.seconds(bound, "expires"),
            timeout: self.seconds(bound, "timeout"),
        })
    }

    fn command_kind(&mut self, kind: &Expr) -> Option<String> {
        let name = match &kind.kind {
            ExprKind::Text(template) => {
                template.literal().map(|name| normalized(name).into_owned())
            }
            ExprKind::Error => return None,
            _ => None,
        };
        let reason = match &name {
            None => Some("a command's kind must be written out".to_owned()),
            Some(name) if RESERVED_KINDS.contains(&&**name) => {
                Some(format!("{name} is not a kind of command"))
            }
            Some(name) => names::Form::Label.refusal(name),
        };
        reason.into_iter().for_each(|reason| _ = self.error(kind.span, reason));
        name
    }
}

/// Whether an address is `SELF`, `{@SELF}` or `'SELF'`.
fn names_self(to: &Expr) -> bool {
    match &to.kind {
        ExprKind::Text(template) => match &template.parts[..] {
            [Part::Fill(fill)] => is_name(fill, "SELF"),
            _ => template.literal() == Some("SELF"),
        },
        _ => is_name(to, "SELF"),
    }
}
