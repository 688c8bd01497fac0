//! Text to words and lists.

use std::borrow::Cow;
use std::ops::Range;

use dramaturg_source::{Diagnostic, Diagnostics, FileId, Span};

/// How deep lists may nest, which bounds every recursion over a condition. Real domains reach ten.
pub const MAX_NESTING: usize = 100;

/// A file's forms, each list followed by its items.
pub struct Tree {
    file: FileId,
    text: String,
    nodes: Vec<Node>,
}

#[derive(Clone, Copy)]
struct Node {
    start: u32,
    end: u32,
    /// The first node that is not inside this one.
    after: u32,
}

/// A word or a list.
#[derive(Clone, Copy)]
pub struct Form<'a> {
    tree: &'a Tree,
    index: u32,
}

/// What is left of a list.
#[derive(Clone)]
pub struct Items<'a> {
    tree: &'a Tree,
    rest: Range<u32>,
}

impl Tree {
    /// A missing or spare parenthesis is made good at the next section, so that it is reported near
    /// its place, and the other sections are still checked.
    pub(super) fn parse(file: FileId, text: &str, diagnostics: &mut Diagnostics) -> Option<Tree> {
        let mut tree = Tree { file, text: text.into(), nodes: Vec::new() };
        let mut open: Vec<usize> = Vec::new();
        let mut at = skip_blanks(text, 0);
        while let Some(&byte) = text.as_bytes().get(at) {
            let end = if matches!(byte, b'(' | b')') { at + 1 } else { word_end(text, at) };
            let span = Span::new(file, at..end);
            let next = skip_blanks(text, end);
            if byte == b')' {
                match open.pop() {
                    Some(list) => tree.close(list, end),
                    None => diagnostics.unread(Diagnostic::error(span, "this ) closes nothing")),
                }
            } else {
                if byte == b'(' {
                    if text[next..].starts_with(':') {
                        tree.start_section(&mut open, span, diagnostics);
                    }
                    if open.len() == MAX_NESTING {
                        let message = format!("lists are nested over the limit of {MAX_NESTING}");
                        diagnostics.unread(Diagnostic::error(span, message));
                        return None;
                    }
                    open.push(tree.nodes.len());
                }
                let after = tree.nodes.len() as u32 + 1;
                tree.nodes.push(Node { start: at as u32, end: end as u32, after });
            }
            at = next;
        }
        if let Some(&list) = open.last() {
            diagnostics.unread(tree.unclosed(list));
        }
        open.into_iter().for_each(|list| tree.close(list, text.len()));
        Some(tree)
    }

    /// Sees to it that only the outermost list is open.
    fn start_section(&mut self, open: &mut Vec<usize>, at: Span, diagnostics: &mut Diagnostics) {
        if open.len() > 1 {
            let error = self.unclosed(open[open.len() - 1]);
            diagnostics.unread(error.related(at, "the next section starts here"));
            open.drain(1..).for_each(|list| self.close(list, at.range().start));
        } else if open.is_empty() && self.forms().next().is_some_and(|first| first.is_list()) {
            let end = self.nodes[0].end as usize;
            let span = Span::new(self.file, end - 1..end);
            let error = Diagnostic::error(span, "this ) ends the definition too early");
            diagnostics.unread(error.related(at, "another section starts here"));
            open.push(0);
        }
    }

    fn unclosed(&self, list: usize) -> Diagnostic {
        let start = self.nodes[list].start as usize;
        Diagnostic::error(Span::new(self.file, start..start + 1), "this ( is never closed")
    }

    fn close(&mut self, list: usize, end: usize) {
        self.nodes[list].after = self.nodes.len() as u32;
        self.nodes[list].end = end as u32;
    }

    /// The outermost forms.
    pub fn forms(&self) -> Items<'_> {
        Items { tree: self, rest: 0..self.nodes.len() as u32 }
    }

    pub(super) fn start(&self) -> Span {
        Span::new(self.file, 0..0)
    }
}

/// Past spaces and comments. Old editors end a file with Ctrl-Z, and joined files have inner marks.
fn skip_blanks(text: &str, mut at: usize) -> usize {
    loop {
        match text[at..].chars().next() {
            Some(';') => at = text[at..].find('\n').map_or(text.len(), |length| at + length),
            Some(c) if c.is_whitespace() || c == '\u{feff}' || c == '\u{1a}' => at += c.len_utf8(),
            _ => return at,
        }
    }
}

/// No name starts with a dash or holds a question mark, so `?a?b -block` is four words.
fn word_end(text: &str, start: usize) -> usize {
    let word = &text[start..];
    if word.starts_with('-') {
        return start + 1;
    }
    let ends = |c: char| matches!(c, '(' | ')' | ';' | '?') || c.is_whitespace();
    word.char_indices().skip(1).find(|&(_, c)| ends(c)).map_or(text.len(), |(at, _)| start + at)
}

/// A name as it is compared.
pub(super) fn folded(name: &str) -> Cow<'_, str> {
    match name.bytes().all(|byte| byte.is_ascii() && !byte.is_ascii_uppercase()) {
        true => Cow::Borrowed(name),
        false => Cow::Owned(name.to_lowercase()),
    }
}

impl<'a> Form<'a> {
    fn node(self) -> Node {
        self.tree.nodes[self.index as usize]
    }

    /// As it is written.
    pub fn text(self) -> &'a str {
        &self.tree.text[self.span().range()]
    }

    pub fn span(self) -> Span {
        Span::new(self.tree.file, self.node().start as usize..self.node().end as usize)
    }

    pub fn is_list(self) -> bool {
        self.tree.text.as_bytes()[self.node().start as usize] == b'('
    }

    /// Whether it is this word, in any letter case.
    pub fn is(self, word: &str) -> bool {
        self.text().eq_ignore_ascii_case(word)
    }

    /// A word has none.
    pub fn items(self) -> Items<'a> {
        Items { tree: self.tree, rest: self.index + 1..self.node().after }
    }

    /// The word that a list starts with, and the rest.
    pub fn split(self) -> Option<(Form<'a>, Items<'a>)> {
        let mut items = self.items();
        Some((items.next().filter(|head| !head.is_list())?, items))
    }

    /// The parts of `(and …)`, nothing for `()`, and otherwise itself.
    pub fn conjuncts(self) -> Items<'a> {
        match self.split() {
            Some((head, rest)) if head.is("and") => rest,
            _ if self.is_list() && self.size() == 1 => self.items(),
            _ => Items { tree: self.tree, rest: self.index..self.node().after },
        }
    }

    /// How many forms it is made of, with itself.
    pub(super) fn size(self) -> usize {
        (self.node().after - self.index) as usize
    }
}

impl<'a> Items<'a> {
    /// The items, if there are just so many.
    pub fn exactly<const N: usize>(self) -> Option<[Form<'a>; N]> {
        self.take(N + 1).collect::<Vec<_>>().try_into().ok()
    }
}

impl<'a> Iterator for Items<'a> {
    type Item = Form<'a>;

    fn next(&mut self) -> Option<Form<'a>> {
        let form = Form { tree: self.tree, index: self.rest.next()? };
        self.rest.start = form.node().after;
        Some(form)
    }
}
