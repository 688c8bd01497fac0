//! Reads `<context>`.

use dramaturg_causality::{MAX_EFFECTS, TraitId};
use dramaturg_script::Formula;
use dramaturg_script::limits::MAX_SECONDS;
use dramaturg_script::names::Form;
use dramaturg_script::xml::Element;
use dramaturg_source::{Span, did_you_mean};

use super::super::book::{ContextKind, Listener, When, Whom};
use super::Reader;

/// Events in one context. Finding them takes a stack frame for each.
const MAX_WHENS: usize = 32;

/// Seconds from its first event to its last, unless it says otherwise.
const WITHIN: f64 = 1.0;

impl Reader<'_, '_, '_, '_> {
    pub(super) fn contexts(&mut self) {
        for element in self.cx.in_show("context") {
            let Some((name, span)) = self.name(element, "name", Form::Label) else { continue };
            self.cx.declare("context", &name, span);
            let within = self.number(element.get("within"), 0.0..=MAX_SECONDS).unwrap_or(WITHIN);
            let (names, roles, whens, guards, thens, given, laws) = Default::default();
            let name = name.into();
            let mut kind =
                ContextKind { name, span, names, roles, whens, within, guards, thens, given, laws };
            self.roles_and_whens(element, &mut kind);
            kind.guards = self.guards(element, &kind.names);
            for then in element.children_named("then") {
                let give = |formula| {
                    kind.given.push(formula);
                    kind.given.len() as u32 - 1
                };
                kind.thens.extend(self.cue(then, &kind.names, give));
            }
            if kind.whens.len() > MAX_WHENS {
                self.error(span, format!("this is over the limit of {MAX_WHENS} <when>s"), None);
            } else if kind.whens.len() + kind.thens.len() > MAX_EFFECTS {
                let message =
                    format!("this is over the limit of {MAX_EFFECTS} <when>s and <then>s together");
                self.error(span, message, None);
            }

            let context = self.book.contexts.len();
            for (when, When { event, .. }) in kind.whens.iter().enumerate().rev() {
                self.book.listeners[event.0 as usize].push(Listener { context, when });
            }
            let fits = (0..kind.roles.len()).map(|role| self.fit(element, &kind, role)).collect();
            self.fits.push(fits);
            self.book.contexts.push(kind);
        }
    }

    fn roles_and_whens(&mut self, element: &Element, kind: &mut ContextKind) {
        let mut spans = Vec::new();
        for role in element.children_named("role") {
            let Some((name, span)) = self.name(role, "name", Form::Word) else { continue };
            if kind.names.contains(&name) {
                self.error(span, format!("there is a role named {name} already"), None);
                continue;
            }
            kind.names.push(name);
            kind.roles.push(self.whom(role, "of"));
            spans.push(span);
        }
        let whens: Vec<_> =
            element.children_named("when").map(|it| (it, self.written(it))).collect();
        if whens.is_empty() {
            return self.error(kind.span, "a context needs a <when>", None);
        }
        // An agent's name is a role that only that agent can play.
        for (name, _) in whens.iter().flat_map(|(_, written)| written) {
            if !kind.names.contains(name) && self.cx.program().agent_names.get(name).is_some() {
                kind.names.push(name.clone());
                kind.roles.push(Whom { agents: vec![name.as_str().into()], groups: Vec::new() });
            }
        }
        for (when, written) in &whens {
            self.check_receiver(written, kind);
            let when = self.when(when, written, &mut kind.names);
            kind.whens.extend(when);
        }
        for at in 0..kind.whens.len() {
            let later = &kind.whens[at + 1..];
            let is_shared = |name: &usize| later.iter().any(|it| it.binds.contains(&Some(*name)));
            kind.whens[at].key = kind.whens[at].binds.iter().flatten().copied().find(is_shared);
        }
        for (name, span) in kind.names.iter().zip(spans) {
            if !whens.iter().flat_map(|(_, written)| written).any(|(found, _)| found == name) {
                let hint = "name it in the to or the args of a <when>".into();
                self.error(span, format!("nothing says who plays {name}"), Some(hint));
            }
        }
    }

    /// The names in its `to` and its `args`.
    fn written(&mut self, when: &Element) -> Vec<(String, Span)> {
        let to = self.name(when, "to", Form::Agent).unwrap_or(("_".into(), when.span));
        [to].into_iter().chain(self.names(when, "args", Form::Agent)).collect()
    }

    fn check_receiver(&mut self, written: &[(String, Span)], kind: &ContextKind) {
        let (roles, (name, span)) = (&kind.names[..kind.roles.len()], &written[0]);
        if name != "_" && !roles.contains(name) {
            let hint = match self.cx.program().groups.get(name) {
                Some(_) => {
                    Some(format!("for one of that group, add <role name=\"…\" of=\"{name}\"/>"))
                }
                None => did_you_mean(name, roles.iter().map(String::as_str)),
            };
            self.error(*span, format!("no role or agent named {name}"), hint);
        }
    }

    fn when(
        &mut self,
        element: &Element,
        written: &[(String, Span)],
        names: &mut Vec<String>,
    ) -> Option<When> {
        let mut bind = |(name, _): &(String, Span)| {
            (name != "_").then(|| {
                names.iter().position(|known| known == name).unwrap_or_else(|| {
                    names.push(name.clone());
                    names.len() - 1
                })
            })
        };
        let binds = written.iter().map(&mut bind).collect();
        let (name, span) = self.name(element, "event", Form::Label)?;
        let event = self.known_event((name.clone(), span))?;
        if let Some(params) = self.params_of(event)
            && let Some((_, extra)) = written.get(params.len() + 1)
        {
            let hint = format!("it is {name}({})", params.join(", "));
            self.error(*extra, format!("{name} has no more arguments"), Some(hint));
        }
        Some(When { event, binds, key: None })
    }

    /// A stand-in must be of the role's groups, and pass the guards that are about that role alone.
    fn fit(&mut self, element: &Element, kind: &ContextKind, role: usize) -> TraitId {
        let guards = kind.guards.iter().zip(element.children_named("guard"));
        let alone = guards.filter(|(guard, _)| guard.reads == [role]);
        let (about, written): (Vec<_>, Vec<_>) = alone
            .map(|(guard, it)| (Formula { reads: vec![0], ..guard.clone() }, it.text.trim()))
            .unzip();
        self.shared_trait(kind.roles[role].clone(), about, &written)
    }
}
