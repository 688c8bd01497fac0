//! System calls, and the elements that stand for them: from arguments to parameters.

use dramaturg_source::{Diagnostic, Span, did_you_mean, suggest};

use super::body::{At, Body, Operand, Role};
use super::lints::Recipient;
use super::references::is_name;
use super::syscommand::is_system_command;
use crate::Mention;
use crate::limits::MAX_SECONDS;
use crate::program::{Builtin, ContextWord, Effect, FieldId, Op, Slot};
use crate::syntax::{self, Expr, ExprKind, Part, Template, Word};
use crate::value::{Type, Value};
use crate::vocabulary::{CallSpec, Count, Form, Param, Takes};
use crate::xml::Element;

/// A call's arguments, each with its parameter.
pub(super) struct Bound<'e> {
    pub spec: &'static CallSpec,
    given: Vec<(&'static Param, &'e Expr)>,
}

impl<'e> Bound<'e> {
    pub fn get(&self, name: &str) -> Option<&'e Expr> {
        self.given.iter().find(|(param, _)| param.name == name).map(|(_, expr)| *expr)
    }
}

impl Body<'_, '_> {
    pub fn system_call(
        &mut self,
        name: &Word,
        args: &[Expr],
        options: &[(Word, Expr)],
        wants_value: bool,
    ) -> Operand {
        let calls = &self.cx.vocabulary.calls;
        let Some(&(form, spec)) = calls.iter().find(|(_, spec)| spec.name == name.text) else {
            let hint = match self.has_function(&name.text) {
                true => Some(format!("did you mean {}, without the %?", name.text)),
                false if is_system_command(&name.text) => {
                    Some(format!("write %syscommand('{}')", name.text))
                }
                false => {
                    let fitting = calls.iter().filter(|(_, it)| !wants_value || it.gives.is_some());
                    suggest(&name.text, fitting.map(|(_, spec)| spec.name))
                        .map(|meant| format!("did you mean %{meant}?"))
                }
            };
            let error =
                Diagnostic::error(name.span, format!("no system call named %{}", name.text));
            return self.report(error.maybe_hint(hint));
        };
        if wants_value && spec.gives.is_none() {
            return self.error(name.span, format!("%{} gives no value", spec.name));
        }
        if !wants_value && spec.gives.is_some() && form != Form::Random {
            let message = format!("%{} changes nothing, and its result is not used", spec.name);
            self.report(Diagnostic::warning(name.span, message).hint("assign it to a variable"));
        }
        match bind(spec, self.span, args, options) {
            Ok(bound) => self.invoke(form, &bound),
            Err(error) => self.report(error.hint(format!("it is written {}", spec.signature()))),
        }
    }

    /// An element of a case that stands for a call.
    pub fn call_element(&mut self, element: &Element) {
        let calls = &self.cx.vocabulary.calls;
        let Some(&(form, spec)) =
            calls.iter().find(|(_, spec)| spec.element == Some(&element.name))
        else {
            return;
        };
        let diagnostics = &mut self.cx.diagnostics;
        let mut given = Vec::new();
        for param in spec.params {
            let written =
                if param.name == "text" { Some(&element.text) } else { element.get(param.name) };
            let Some(written) = written else { continue };
            let exprs = match param.takes {
                _ if param.count == Count::Rest => syntax::arguments(written, diagnostics),
                Takes::Value(Type::Text) | Takes::Named(_) | Takes::Reply | Takes::Key => {
                    vec![syntax::template(written, diagnostics)]
                }
                Takes::Addressees => vec![unwrapped(syntax::template(written, diagnostics))],
                Takes::Value(Type::Vector) | Takes::Place | Takes::Places
                    if let vector @ Value::Vector(_) = Value::from_attribute(written) =>
                {
                    vec![Expr::of(&vector, written.span())]
                }
                Takes::Value(Type::Bool) if !written.is_one_constant() => {
                    let kind = written.flag(diagnostics).map_or(ExprKind::Error, ExprKind::Bool);
                    vec![Expr { kind, span: written.span() }]
                }
                _ => vec![syntax::expression(written, diagnostics)],
            };
            given.extend(exprs.into_iter().map(|expr| (param, expr)));
        }
        let given: Vec<_> = given.iter().map(|(param, expr)| (*param, expr)).collect();
        let mark = self.begin(&given.iter().map(|(_, expr)| *expr).collect::<Vec<_>>());
        self.span = element.span;
        self.invoke(form, &Bound { spec, given });
        self.release(mark);
    }

    fn invoke(&mut self, form: Form, bound: &Bound) -> Operand {
        let ty = bound.spec.gives.unwrap_or(Type::Any);
        match form {
            Form::Builtin(f) => {
                let args = self.all_arguments(bound);
                self.check_builtin(f, bound, &args);
                let keeps_type = f == Builtin::Slice && args[0].ty.width() == 0;
                self.builtin(f, &args, if keeps_type { args[0].ty } else { ty })
            }
            Form::Extension { extension, call } => {
                let args = self.padded_arguments(bound);
                if bound.spec.gives.is_none() {
                    let args = self.sources(&args);
                    self.effect(Effect::Extension { extension, call, args });
                    return Operand::BROKEN;
                }
                let arguments = self.arguments(&args);
                self.boxed_result(ty, |d| Op::Extension { extension, call, d, arguments })
            }
            _ if bound.spec.gives.is_some() => self.maths(form, bound),
            _ => {
                self.core_effect(form, bound);
                Operand::BROKEN
            }
        }
    }

    pub fn builtin(&mut self, f: Builtin, args: &[Operand], ty: Type) -> Operand {
        let arguments = self.arguments(args);
        self.boxed_result(ty, |d| Op::Builtin { f, d, arguments })
    }

    fn check_builtin(&mut self, f: Builtin, bound: &Bound, args: &[Operand]) {
        let (Some(name), Some(&(_, first))) = (self.constant_text(args[0]), bound.given.first())
        else {
            return;
        };
        match f {
            Builtin::Near | Builtin::Members => self.check_address(&name, first.span),
            Builtin::TimeLeft => self.note_key_used(&name, first.span),
            _ => {}
        }
    }

    pub fn all_arguments(&mut self, bound: &Bound) -> Vec<Operand> {
        bound.given.iter().map(|(param, expr)| self.argument(param, expr)).collect()
    }

    /// For an extension: one operand for each parameter, in which those that are optional or that
    /// take the rest are lists of what was given.
    fn padded_arguments(&mut self, bound: &Bound) -> Vec<Operand> {
        self.cx.given.extend(bound.given.iter().map(|(param, _)| param.name));
        self.note_mentions(bound);
        let operand = |param: &Param| {
            let given = self.named(bound, param.name);
            if param.count == Count::One {
                return given[0];
            }
            let items = self.arguments(&given);
            self.result(Type::List, |d| Op::List { d, items })
        };
        bound.spec.params.iter().map(operand).collect()
    }

    fn note_mentions(&mut self, bound: &Bound) {
        let rest = bound.given.iter().filter(|(param, _)| param.count == Count::Rest).count();
        for &(param, expr) in bound.given.iter().filter(|_| self.role != Role::Uncalled) {
            let name = match &expr.kind {
                ExprKind::Text(template) => template.literal(),
                ExprKind::Name(name) if self.local(name).is_none() => {
                    Some(&**name).filter(|_| self.own_slot(expr).is_none())
                }
                _ => None,
            };
            if let (Takes::Named(kind), Some(name)) = (param.takes, name) {
                let (call, name, class) = (bound.spec.name, name.into(), self.class);
                self.cx.mentions.push(Mention { call, kind, name, class, rest, span: expr.span });
            }
        }
    }

    /// The arguments that were given for one parameter.
    pub fn named(&mut self, bound: &Bound, name: &str) -> Vec<Operand> {
        let given = bound.given.iter().filter(|(param, _)| param.name == name);
        given.map(|(param, expr)| self.argument(param, expr)).collect()
    }

    fn argument(&mut self, param: &Param, expr: &Expr) -> Operand {
        if let (Some(most), ExprKind::Text(template)) = (param.most_chars, &expr.kind)
            && least_chars(template) > most
        {
            let message = format!("this text is over the limit of {most} characters");
            self.error(expr.span, message);
        }
        match (param.takes, &expr.kind) {
            (Takes::Value(Type::Text), ExprKind::Text(template)) if param.name == "to" => {
                self.blamed_on(expr.span, |body| body.built_name(template))
            }
            (Takes::Value(ty), _) => self.typed(expr, ty),
            (Takes::Seconds, _) => {
                let seconds = self.typed(expr, Type::Number);
                if let At::Constant(n) = seconds.at {
                    check_seconds(n, expr.span).map(|error| self.report(error));
                }
                seconds
            }
            (Takes::Place, _) => {
                let place = self.expr(expr);
                if let Some(name) = self.constant_text(place).filter(|_| place.ty == Type::Text) {
                    self.check_agent(&name, expr.span);
                }
                if matches!(place.ty, Type::Number | Type::Bool) {
                    return self.error(
                        expr.span,
                        format!("expected an agent or a vector, found {}", place.ty),
                    );
                }
                place
            }
            (Takes::Places, _) => {
                let places = self.expr(expr);
                if let Some(name) = self.constant_text(places).filter(|_| places.ty == Type::Text) {
                    self.check_address(&name, expr.span);
                }
                if matches!(places.ty, Type::Number | Type::Bool) {
                    let found = places.ty;
                    let message =
                        format!("expected an agent, a group, a vector or a list, found {found}");
                    return self.error(expr.span, message);
                }
                places
            }
            (Takes::Addressees, ExprKind::Text(template)) if template.literal() == Some("SELF") => {
                self.word(ContextWord::Me)
            }
            (Takes::Addressees, _) => {
                let names = self.expr(expr);
                if let Some(name) = self.constant_text(names) {
                    self.check_address(&name, expr.span);
                }
                if names.ty.width() > 0 {
                    let message =
                        format!("expected an agent, a group or a list, found {}", names.ty);
                    return self.error(expr.span, message);
                }
                names
            }
            (Takes::Reply, _) => {
                let signal = self.typed(expr, Type::Text);
                self.checked_signal(signal, expr.span, Recipient::Class(self.class), None)
            }
            (Takes::Key, _) => {
                let key = self.typed(expr, Type::Text);
                self.note_key_set(self.constant_text(key));
                self.cx.program.classes[self.class.index()].has_keyed_requests = true;
                key
            }
            (Takes::Named(kind), _) => {
                let operand = self.typed(expr, Type::Text);
                let Some(name) = self.constant_text(operand) else { return operand };
                let names = self.cx.program.labels.get(kind);
                match names.and_then(|names| names.hinted(&name)).cloned() {
                    Some(hinted) => self.constant(hinted),
                    None => {
                        let hint = names.and_then(|names| did_you_mean(&name, names.iter()));
                        self.report(
                            Diagnostic::error(expr.span, format!("no {kind} named {name}"))
                                .absence(hint),
                        )
                    }
                }
            }
        }
    }

    /// The point that a `Takes::Place` argument stands for.
    pub fn point(&mut self, bound: &Bound, name: &str) -> Operand {
        let slot = Slot { ty: Type::Vector, column: 0 };
        let Some(expr) = bound.get(name) else { return Operand::BROKEN };
        if is_name(expr, "SELF") {
            return self.read(slot);
        }
        if let Some((agent, _)) = self.fixed_agent(expr) {
            return self.result(slot.ty, |d| Op::Other {
                d,
                agent,
                slot,
                field: FieldId::LOCATION,
            });
        }
        let place = self.named(bound, name)[0];
        if place.ty == Type::Vector {
            return place;
        }
        let of = self.source(place);
        self.result(Type::Vector, |d| Op::Place { d, of })
    }
}

/// A text that is all one reference stands for that value, which may be a list.
fn unwrapped(text: Expr) -> Expr {
    match &text.kind {
        ExprKind::Text(template) if let [Part::Fill(whole)] = &template.parts[..] => whole.clone(),
        _ => text,
    }
}

/// Its length if each reference is empty, and its white space is folded.
fn least_chars(template: &Template) -> usize {
    let literals = template.parts.iter().filter_map(|part| match part {
        Part::Literal(text) => Some(text.as_str()),
        Part::Fill(_) => None,
    });
    let written: String = literals.collect();
    written.split_whitespace().map(|word| word.chars().count() + 1).sum::<usize>().saturating_sub(1)
}

pub(super) fn check_seconds(seconds: f64, span: Span) -> Option<Diagnostic> {
    let message = format!("a time must be from 0 to {MAX_SECONDS} seconds");
    (!(0.0..=MAX_SECONDS).contains(&seconds)).then(|| Diagnostic::error(span, message))
}

/// Pairs arguments with parameters, in the parameters' order.
fn bind<'e>(
    spec: &'static CallSpec,
    span: Span,
    args: &'e [Expr],
    options: &'e [(Word, Expr)],
) -> Result<Bound<'e>, Diagnostic> {
    let name = spec.name;
    for (i, (option, _)) in options.iter().enumerate() {
        if !spec.params.iter().any(|param| param.name == option.text) {
            return Err(Diagnostic::error(
                option.span,
                format!("%{name} has no option {}", option.text),
            ));
        }
        if options[..i].iter().any(|(earlier, _)| earlier.text == option.text) {
            return Err(Diagnostic::error(option.span, format!("{} is given twice", option.text)));
        }
    }
    let (mut args, mut given) = (args.iter(), Vec::new());
    for param in spec.params {
        let by_name =
            options.iter().find(|(option, _)| option.text == param.name).map(|(_, value)| value);
        match (param.count, by_name.or_else(|| args.next())) {
            (Count::One, None) => {
                return Err(Diagnostic::error(
                    span,
                    format!("%{name} needs its argument {}", param.name),
                ));
            }
            (Count::Rest, first) => {
                given.extend(first.into_iter().chain(&mut args).map(|arg| (param, arg)))
            }
            (_, arg) => given.extend(arg.map(|arg| (param, arg))),
        }
    }
    match args.next() {
        Some(extra) => {
            Err(Diagnostic::error(extra.span, format!("%{name} has too many arguments")))
        }
        None => Ok(Bound { spec, given }),
    }
}
