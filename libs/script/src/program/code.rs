//! One behaviour's, function's or expression's instructions, and the tables that they point into.

use dramaturg_source::Span;

use super::{Arithmetic, N, Op, Slot, Source, StateId, V};
use crate::value::{Text, Type, Value};

#[derive(Clone, Debug, Default)]
pub struct Code {
    /// Names a behaviour within its agent, so that a snapshot can find it in an edited show: its
    /// state and then its `id`, or its kind and its place among those like it.
    pub key: String,
    /// The state whose leaving cancels the waits and delayed communiques that this begins.
    pub owner: Option<StateId>,
    /// Its element, or its text.
    pub span: Span,
    pub ops: Vec<Op>,
    /// Where each instruction was written.
    pub spans: Vec<Span>,
    /// How many registers of each kind it uses.
    pub numbers: u16,
    pub values: u16,
    pub constants: Vec<Value>,
    pub arguments: Vec<Vec<Source>>,
    pub texts: Vec<Vec<Piece>>,
    pub changes: Vec<Change>,
    pub effects: Vec<Effect>,
    pub waits: Vec<WaitPoint>,
}

impl Code {
    /// Its commands, each with where it was written.
    pub fn commands(&self) -> impl Iterator<Item = (&CommandPlan, Span)> {
        self.ops.iter().zip(&self.spans).filter_map(|(op, &span)| match op {
            Op::Effect { effect } => match &self.effects[usize::from(*effect)] {
                Effect::Command(plan) => Some((plan, span)),
                _ => None,
            },
            _ => None,
        })
    }
}

/// A piece of a text or of a command.
#[derive(Clone, Debug, PartialEq)]
pub enum Piece {
    Literal(String),
    Value(Source),
    /// In a command, the space between two words.
    Space,
    /// In a command, a quote, which is in its text but not in its words.
    Quote,
}

/// Folds the white space in a command and marks its words. A value is never split or scanned.
#[derive(Debug, Default)]
pub struct Splitter {
    pieces: Vec<Piece>,
    quoted: bool,
    after_space: bool,
}

impl Splitter {
    pub fn literal(&mut self, text: &str) {
        let mut chars = text.chars().peekable();
        while let Some(c) = chars.next() {
            // Text that is pasted from a page has no-break spaces, which only quotes keep.
            if c.is_ascii_whitespace() || c.is_whitespace() && !self.quoted {
                self.after_space = true;
                continue;
            }
            self.flush_space();
            if c != '"' {
                self.push(c);
            } else if self.quoted && chars.next_if_eq(&'"').is_some() {
                self.pieces.push(Piece::Quote);
                self.push('"');
            } else {
                self.quoted = !self.quoted;
                self.pieces.push(Piece::Quote);
            }
        }
    }

    pub fn value(&mut self, source: Source) {
        self.flush_space();
        self.pieces.push(Piece::Value(source));
    }

    /// The pieces, unless a quote is left open.
    pub fn finish(self) -> Option<Vec<Piece>> {
        (!self.quoted).then_some(self.pieces)
    }

    fn flush_space(&mut self) {
        match std::mem::take(&mut self.after_space) && !self.pieces.is_empty() {
            true if self.quoted => self.push(' '),
            true => self.pieces.push(Piece::Space),
            false => {}
        }
    }

    fn push(&mut self, c: char) {
        match self.pieces.last_mut() {
            Some(Piece::Literal(text)) => text.push(c),
            _ => self.pieces.push(Piece::Literal(c.into())),
        }
    }
}

/// An assignment that is not to a plain number, bool or vector.
#[derive(Clone, Debug)]
pub struct Change {
    pub root: Root,
    pub path: Vec<Step>,
    pub how: How,
    pub value: Source,
    /// It is a `<result>`, and changes the pending value alone.
    pub deferred: bool,
}

#[derive(Clone, Copy, Debug)]
pub enum Root {
    Local(V),
    /// A local that was declared without a value, and so has no type to keep.
    Untyped(V),
    Own(Slot),
    /// The variable, or the agent, with this name.
    Named(Source),
}

#[derive(Clone, Copy, Debug)]
pub enum Step {
    Index(N),
    Field(Source),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum How {
    Set,
    Operate(Arithmetic),
    /// `list = %append(list, item)`, without a copy.
    Append,
}

#[derive(Clone, Debug)]
pub enum Effect {
    Send {
        to: Source,
        signal: Source,
        args: Vec<Source>,
        after: Option<N>,
        key: Option<Source>,
    },
    Cancel {
        key: Source,
    },
    Become {
        state: Source,
    },
    Command(CommandPlan),
    Request {
        service: Source,
        reply: Source,
        args: Vec<Source>,
        timeout: Option<N>,
        key: Option<Source>,
    },
    Log(Source),
    Debug(bool),
    Stop,
    Restart,
    Reset(Source),
    Spawn {
        template: Source,
        name: Option<Source>,
    },
    Destroy(Source),
    Record {
        table: Source,
        values: Vec<Source>,
    },
    Extension {
        extension: u8,
        call: u8,
        args: Vec<Source>,
    },
}

#[derive(Clone, Debug)]
pub struct CommandPlan {
    pub kind: Text,
    pub words: Words,
    pub to: Option<Source>,
    pub hold: N,
    pub keep: Option<Source>,
    pub done: Option<Source>,
    pub key: Option<Source>,
    pub expires: Option<N>,
    pub timeout: Option<N>,
}

#[derive(Clone, Debug)]
pub enum Words {
    Written(Vec<Piece>),
    /// A text that a script put together, which is split when it is sent.
    Computed(Source),
}

impl Words {
    /// As far as they can be told before the show runs: a word that is filled in is `None`.
    pub fn written(&self) -> Option<Vec<Option<String>>> {
        let Words::Written(pieces) = self else { return None };
        let word = |pieces: &[Piece]| {
            let parts = pieces.iter().map(|piece| match piece {
                Piece::Literal(text) => Some(text.as_str()),
                Piece::Value(_) => None,
                Piece::Space | Piece::Quote => Some(""),
            });
            parts.collect()
        };
        let words = pieces.split(|piece| *piece == Piece::Space);
        Some(words.filter(|word| !word.is_empty()).map(word).collect())
    }
}

#[derive(Clone, Debug)]
pub struct WaitPoint {
    /// Names it within its behaviour: its case, and its place among that case's waits.
    pub key: String,
    pub time: N,
    pub cancel_key: Option<Source>,
    /// The locals and parameters that the rest of the case can see.
    pub locals: Vec<Local>,
    /// The instruction after it.
    pub resume: u32,
}

#[derive(Clone, Debug)]
pub struct Local {
    pub name: String,
    pub ty: Type,
    /// Numeric if its type has a width.
    pub register: u16,
}
