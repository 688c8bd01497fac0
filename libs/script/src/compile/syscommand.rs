//! `<syscommand>`. Its words are settled here, so nothing that is filled in can become a verb.

use dramaturg_source::{Diagnostic, Span, did_you_mean};

use super::body::{Body, Operand};
use crate::names::{Form, SYSTEM, normalized};
use crate::program::{Effect, NamePattern, Piece, Source};
use crate::syntax::{Expr, ExprKind, Part, Template};

const USAGES: [(&str, &str); 8] = [
    ("log", "log TEXT"),
    ("debug", "debug on, or debug off"),
    ("stop", "stop"),
    ("restart", "restart"),
    ("reset", "reset AGENT-OR-GROUP"),
    ("spawn", "spawn TEMPLATE as NAME"),
    ("destroy", "destroy NAME"),
    ("record", "record TABLE VALUE…"),
];

pub(super) fn is_system_command(word: &str) -> bool {
    USAGES.iter().any(|(verb, _)| *verb == word)
}

fn literal(word: &[Piece]) -> Option<&str> {
    match word {
        [Piece::Literal(text)] => Some(text),
        _ => None,
    }
}

fn is(word: &[Piece], text: &str) -> bool {
    literal(word).is_some_and(|word| word.eq_ignore_ascii_case(text))
}

impl Body<'_, '_> {
    pub fn syscommand(&mut self, text: &Expr) -> Option<Effect> {
        let span = text.span;
        let template = match &text.kind {
            ExprKind::Text(template) => template,
            ExprKind::Error => return None,
            _ => {
                let error = Diagnostic::error(span, "a system command must be written out");
                self.report(error.hint("fill values in with references, as in 'destroy {@name}'"));
                return None;
            }
        };
        self.span = span;
        let verb = match template.parts.first() {
            Some(Part::Literal(start)) => {
                start.split_whitespace().next().unwrap_or("").to_lowercase()
            }
            _ => String::new(),
        };
        if verb.is_empty() {
            self.error(span, "a system command starts with a word that is written out");
            return None;
        }
        if verb == "log" {
            return Some(Effect::Log(self.log_text(template)));
        }
        let pieces = self.split(template)?;
        let unquoted =
            |word: &[Piece]| word.iter().filter(|piece| **piece != Piece::Quote).cloned().collect();
        let words: Vec<Vec<Piece>> =
            pieces.split(|piece| *piece == Piece::Space).map(unquoted).collect();
        Some(match (if is(&words[0], &verb) { &*verb } else { "" }, &words[1..]) {
            ("debug", [word]) if is(word, "on") || is(word, "off") => Effect::Debug(is(word, "on")),
            ("stop", []) => Effect::Stop,
            ("restart", []) => Effect::Restart,
            ("reset", [whom]) => Effect::Reset(self.address(whom, span)),
            ("destroy", [whom]) => {
                if literal(whom) == Some(SYSTEM) {
                    self.error(span, "SYSTEM cannot be destroyed");
                }
                Effect::Destroy(self.address(whom, span))
            }
            ("spawn", [template]) => self.spawn(template, None, span),
            ("spawn", [template, word, name]) if is(word, "as") => {
                self.spawn(template, Some(name), span)
            }
            ("record", [table, values @ ..]) => {
                let refusal = literal(table).and_then(|table| Form::Agent.refusal(table));
                refusal.into_iter().for_each(|reason| _ = self.error(span, reason));
                let values = values.iter().map(|value| self.word_source(value)).collect();
                Effect::Record { table: self.word_source(table), values }
            }
            _ => {
                let verbs = USAGES.map(|(verb, _)| verb);
                self.report(match USAGES.iter().find(|(known, _)| *known == verb) {
                    Some((_, usage)) => {
                        Diagnostic::error(span, format!("this is written: {usage}"))
                    }
                    None => Diagnostic::error(span, format!("unknown system command {verb}")).hint(
                        did_you_mean(&verb, verbs)
                            .unwrap_or(format!("they are {}", verbs.join(", "))),
                    ),
                });
                return None;
            }
        })
    }

    /// What follows `log`, with its white space folded. It has no words, so quotes are plain.
    fn log_text(&mut self, template: &Template) -> Source {
        let mut pieces = self.pieces(template);
        let last = pieces.len() - 1;
        for (i, piece) in pieces.iter_mut().enumerate() {
            let Piece::Literal(text) = piece else { continue };
            let mut folded = String::with_capacity(text.len());
            for c in text.chars().map(|c| if c.is_ascii_whitespace() { ' ' } else { c }) {
                folded.extend((c != ' ' || !folded.ends_with(' ')).then_some(c));
            }
            let rest = if i == 0 {
                folded.trim_start().split_once(' ').map_or("", |(_, rest)| rest)
            } else {
                &folded
            };
            *text = if i == last { rest.trim_end_matches(' ') } else { rest }.to_owned();
        }
        let text = self.text_of(pieces);
        self.source(text)
    }

    fn word_source(&mut self, word: &[Piece]) -> Source {
        let text = self.text_of(word.to_vec());
        self.source(text)
    }

    fn address(&mut self, word: &[Piece], span: Span) -> Source {
        let name = match literal(word) {
            Some("SELF") => self.word(crate::program::ContextWord::Me),
            name => {
                name.into_iter().for_each(|name| self.check_address(name, span));
                self.name_of(word.to_vec())
            }
        };
        self.source(name)
    }

    fn spawn(&mut self, template: &[Piece], name: Option<&Vec<Piece>>, span: Span) -> Effect {
        let templates = &self.cx.program.template_names;
        let fixed: Option<Operand> = literal(template)
            .map(|wanted| (wanted, templates.hinted(wanted).cloned()))
            .map(|found| match found {
                (SYSTEM, _) => {
                    self.error(span, "there is exactly one SYSTEM, so it cannot be spawned")
                }
                (_, Some(hinted)) => self.constant(hinted),
                (wanted, None) => {
                    let hint = did_you_mean(wanted, self.cx.program.template_names.iter());
                    self.report(
                        Diagnostic::error(span, format!("no template named {wanted}"))
                            .absence(hint),
                    )
                }
            });
        let refusal = name.and_then(|name| Form::Agent.refusal(literal(name)?));
        refusal.into_iter().for_each(|reason| _ = self.error(span, reason));

        let fixed_end = |piece: Option<&Piece>| match piece {
            Some(Piece::Literal(text)) => normalized(text).into_owned(),
            _ => String::new(),
        };
        let word = name.map_or(template, |name| name);
        let start = fixed_end(word.first());
        let pattern = match (name, literal(word)) {
            (Some(_), Some(_)) => NamePattern::Exactly(start),
            (Some(_), None) => NamePattern::Between(start, fixed_end(word.last())),
            (None, Some(_)) => NamePattern::Numbered(start),
            (None, None) => NamePattern::Between(start, String::new()),
        };
        if !self.cx.program.spawn_names.contains(&pattern) {
            self.cx.program.spawn_names.push(pattern);
        }
        let template = match fixed {
            Some(fixed) => self.source(fixed),
            None => self.word_source(template),
        };
        Effect::Spawn { template, name: name.map(|name| self.word_source(name)) }
    }
}
