//! Builds the tree from `quick-xml`'s events, and goes on after an error.

use std::ops::Range;

use dramaturg_source::{Diagnostic, Diagnostics, FileId, Span};
use quick_xml::Reader;
use quick_xml::escape::unescape;
use quick_xml::events::{BytesStart, Event};

use super::{Attribute, Element, Written};
use crate::limits::MAX_XML_DEPTH;

/// The whole file as a nameless element, with whatever could be made out.
pub(crate) fn parse(file: FileId, source: &str, diagnostics: &mut Diagnostics) -> Element {
    let span = Span::new(file, 0..0);
    let root = Element { span, text: Written::empty(span), ..Element::default() };
    let mut builder = Builder { file, source, diagnostics, open: vec![root], cut_short: false };
    let mut from = Some(0);
    while let Some(at) = from {
        from = builder.read(at);
    }
    builder.close_down_to(1);
    builder.open.pop().unwrap_or_default()
}

struct Builder<'a> {
    file: FileId,
    source: &'a str,
    diagnostics: &'a mut Diagnostics,
    open: Vec<Element>,
    /// Reading stopped at an error, which explains the elements that are left open.
    cut_short: bool,
}

fn is_name(name: &str) -> bool {
    name.starts_with(|c: char| c.is_alphabetic() || c == '_')
        && name.chars().all(|c| c.is_alphanumeric() || "_-:.".contains(c))
}

/// What to say of markup that the reader could not get through.
fn unfinished(markup: &str) -> (&'static str, &'static str) {
    match markup {
        _ if markup.starts_with("<!--") => ("this comment is never closed", "end it with -->"),
        _ if markup.starts_with("<![CDATA[") => {
            ("this CDATA section is never closed", "end it with ]]>")
        }
        _ if markup.starts_with("<?") => ("this declaration is never closed", "end it with ?>"),
        _ if markup.starts_with("</") => ("this closing tag is never finished", "end it with >"),
        _ => ("this starts neither a comment nor CDATA", "write <!-- … -->, or <![CDATA[ … ]]>"),
    }
}

/// Whether the next tag of this name is a closing one.
fn closes_next(rest: &str, name: &str) -> bool {
    let closes = rest.split('<').skip(1).find_map(|tag| {
        let bare = tag.trim_start_matches('/');
        let written = bare.split(|c: char| c.is_whitespace() || "/>".contains(c)).next()?;
        written.eq_ignore_ascii_case(name).then_some(bare.len() < tag.len())
    });
    closes.unwrap_or(false)
}

impl Builder<'_> {
    fn span(&self, range: Range<usize>) -> Span {
        Span::new(self.file, range)
    }

    fn innermost(&mut self) -> &mut Element {
        self.open.last_mut().expect("the root is never closed")
    }

    /// Reads from an offset to the end, or to a stray `<`, and then says where to go on.
    fn read(&mut self, from: usize) -> Option<usize> {
        // The reader would skip a byte-order mark without counting it.
        let from = self.source.len() - self.source[from..].trim_start_matches('\u{feff}').len();
        let mut reader = Reader::from_str(&self.source[from..]);
        let config = reader.config_mut();
        config.allow_dangling_amp = true;
        config.allow_unmatched_ends = true;
        config.check_end_names = false;
        while !self.diagnostics.is_full() {
            let start = from + reader.buffer_position() as usize;
            let event = reader.read_event();
            let end = from + reader.buffer_position() as usize;
            let empty = matches!(event, Ok(Event::Empty(_)));
            match event {
                Ok(Event::Start(tag) | Event::Empty(tag)) => {
                    if let Some(resume) = self.refuse_broken_tag(start, Some(&tag)) {
                        return Some(resume);
                    }
                    if self.open.len() > MAX_XML_DEPTH {
                        let message =
                            format!("elements nest over the limit of {MAX_XML_DEPTH} deep");
                        return self.give_up(start, message, "look for tags that are never closed");
                    }
                    self.open_element(&tag, empty);
                }
                Ok(Event::End(tag)) => self.close_element(start..end, tag.name().0),
                Ok(Event::Text(_) | Event::GeneralRef(_)) => {
                    let mut text = std::mem::take(&mut self.innermost().text);
                    self.resolve(start..end, &mut text, false);
                    self.innermost().text = text;
                }
                Ok(Event::CData(data)) => {
                    let span = self.span(start + "<![CDATA[".len()..end - "]]>".len());
                    self.innermost().text.push(&data, span);
                }
                Ok(Event::Eof) => return None,
                Ok(_) => {}
                Err(_) if self.source[start..].get(1..2).is_some_and(|c| "!?/".contains(c)) => {
                    let (message, hint) = unfinished(&self.source[start..]);
                    return self.give_up(start, message.into(), hint);
                }
                Err(_) => return self.refuse_broken_tag(start, None),
            }
        }
        None
    }

    fn give_up(&mut self, at: usize, message: String, hint: &str) -> Option<usize> {
        self.diagnostics.unread(Diagnostic::error(self.span(at..at + 1), message).hint(hint));
        self.cut_short = true;
        None
    }

    /// Reports a `<` that starts no proper tag, and says where to go on. `tag` is what the reader
    /// took for one, if it found an end.
    fn refuse_broken_tag(&mut self, at: usize, tag: Option<&BytesStart>) -> Option<usize> {
        let tag = tag.filter(|tag| is_name(tag.name().0));
        if tag.is_some_and(|tag| tag.attributes().all(|attribute| attribute.is_ok())) {
            return None;
        }
        // This looks through all the white space between the tags so far, so sound ones are spared it.
        let in_text = !self.innermost().text.trim().is_empty();
        if tag.is_some_and(|tag| !in_text && !tag.contains('<')) {
            return None;
        }
        let rest = self.source.get(at + 1..).unwrap_or_default();
        let name =
            rest.split(|c: char| c.is_whitespace() || "/><".contains(c)).next().unwrap_or("");
        if in_text || !is_name(name) {
            self.refuse_raw('<', at);
            // Read on as if it had been escaped, so that the expression is still checked.
            let span = self.span(at..at + 1);
            self.innermost().text.push("<", span);
            return Some(self.source.ceil_char_boundary(at + 1));
        }
        let span = self.span(at + 1..at + 1 + name.len());
        self.diagnostics.unread(
            Diagnostic::error(span, format!("the tag <{name}> is never finished"))
                .hint("look for a missing quote or >"),
        );
        self.cut_short = true;
        Some(self.source.len())
    }

    fn refuse_raw(&mut self, sign: char, at: usize) {
        let hint = match sign {
            '<' => "write lt (or le for <=), or &lt;, or put the text in <![CDATA[ … ]]>",
            _ => "write and (for &&), or &amp;, or put the text in <![CDATA[ … ]]>",
        };
        let error =
            Diagnostic::error(self.span(at..at + 1), format!("XML does not allow a raw {sign}"));
        self.diagnostics.push(error.hint(hint));
    }

    /// Adds a stretch of the source to `out`, with its entities resolved.
    fn resolve(&mut self, range: Range<usize>, out: &mut Written, in_attribute: bool) {
        let plain = |text: &str| match in_attribute {
            true => text.replace(['\n', '\t'], " "),
            false => text.to_owned(),
        };
        let mut at = range.start;
        while let Some(found) = self.source[at..range.end].find(['&', '<']) {
            let sign = at + found;
            out.push(&plain(&self.source[at..sign]), self.span(at..sign));
            let rest = &self.source[sign..range.end];
            let name = rest[1..].bytes().take_while(|b| b.is_ascii_alphanumeric() || *b == b'#');
            let entity =
                rest.get(..name.count() + 2).filter(|e| e.starts_with('&') && e.ends_with(';'));
            let written = entity.unwrap_or(&rest[..1]);
            at = sign + written.len();
            match entity.map(unescape) {
                Some(Ok(text)) => out.push(&text, self.span(sign..at)),
                Some(Err(_)) => self.diagnostics.push(
                    Diagnostic::error(self.span(sign..at), format!("unknown entity {written}"))
                        .hint("write the character itself, or &amp; for a plain &"),
                ),
                None => {
                    if !(written == "&" && self.source[..sign].ends_with('&')) {
                        self.refuse_raw(if written == "&" { '&' } else { '<' }, sign);
                    }
                    out.push(written, self.span(sign..at));
                }
            }
        }
        out.push(&plain(&self.source[at..range.end]), self.span(at..range.end));
    }

    /// Where a part of a tag is in the source. The reader hands out slices of it.
    fn range_of(&self, part: &str) -> Range<usize> {
        let start = part.as_ptr().addr() - self.source.as_ptr().addr();
        start..start + part.len()
    }

    /// Takes an attribute's name and value from the front of `rest`. The reader's own way gives up
    /// on a value without quotes, and the element would then seem to lack it.
    fn attribute<'s>(&mut self, rest: &mut &'s str) -> Option<(&'s str, &'s str)> {
        let word_end = |text: &str, or: &str| {
            text.find(|c: char| c.is_whitespace() || or.contains(c)).unwrap_or(text.len())
        };
        let (name, after) = rest.split_at(word_end(rest, "=").max(rest.ceil_char_boundary(1)));
        *rest = after.trim_start();
        let Some(written) = rest.strip_prefix('=').map(str::trim_start).filter(|v| !v.is_empty())
        else {
            let span = self.span(self.range_of(name));
            self.diagnostics.error(span, "an attribute needs a value: name=\"value\"");
            *rest = rest.trim_start_matches('=');
            return None;
        };
        let (first, inside) = written.split_at(written.ceil_char_boundary(1));
        let (value, after) = match first {
            "\"" | "'" => inside.split_once(first).unwrap_or(inside.split_at(inside.len())),
            _ => {
                let curly = ['“', '”', '„', '‘', '’'];
                let quoted = inside.split_once(curly).filter(|_| first.starts_with(curly));
                let (value, after) = quoted.unwrap_or(written.split_at(word_end(written, "")));
                let (blamed, message) = match quoted {
                    Some(_) => (first, "this value needs straight quotes, \" or '"),
                    None => (value, "this value needs quotes"),
                };
                self.diagnostics.error(self.span(self.range_of(blamed)), message);
                (value, after)
            }
        };
        *rest = after.trim_start();
        Some((name, value))
    }

    fn open_element(&mut self, tag: &BytesStart, empty: bool) {
        let span = self.span(self.range_of(tag.name().0));
        let name = tag.name().0.to_lowercase();
        let mut element = Element { name, span, text: Written::empty(span), ..Element::default() };
        let mut rest = tag[tag.name().0.len()..].trim_start();
        while !rest.is_empty() {
            let Some((written, raw)) = self.attribute(&mut rest) else { continue };
            let (name, span) = (written.to_lowercase(), self.span(self.range_of(written)));
            let mut value = Written::empty(span);
            self.resolve(self.range_of(raw), &mut value, true);
            if element.get(&name).is_some() {
                self.diagnostics.error(span, format!("{name} is given twice"));
            } else if element.attributes.len() < MAX_ATTRIBUTES {
                element.attributes.push(Attribute { name, span, value });
            }
        }
        if empty { self.innermost().children.push(element) } else { self.open.push(element) }
    }

    fn close_element(&mut self, range: Range<usize>, written: &str) {
        let name = written.to_lowercase();
        let depth = self.open[1..].iter().rposition(|element| element.name == name);
        if let Some(depth) = depth {
            self.close_down_to(depth + 2);
            return self.close_innermost();
        }
        let (rest, span) = (&self.source[range.end..], self.span(range));
        let Element { name: open, span: opened, .. } = self.innermost();
        if open.is_empty() {
            return self.diagnostics.error(span, format!("</{written}> closes nothing"));
        }
        let is_spare = closes_next(rest, open);
        let error = Diagnostic::error(span, format!("expected </{open}>, found </{written}>"))
            .related(*opened, "opened here");
        self.diagnostics.push(error);
        if !is_spare {
            self.close_innermost();
        }
    }

    fn close_down_to(&mut self, depth: usize) {
        while self.open.len() > depth {
            self.innermost().is_unclosed = !self.cut_short;
            let Element { name, span, .. } = self.innermost();
            let error = Diagnostic::error(*span, format!("<{name}> is never closed"))
                .hint(format!("add </{name}>, or end the tag with />"));
            if !self.cut_short {
                self.diagnostics.push(error);
            }
            self.close_innermost();
        }
    }

    fn close_innermost(&mut self) {
        let closed = self.open.pop();
        self.innermost().children.extend(closed);
    }
}

/// No element takes this many, so any beyond it come after a reported error.
pub(crate) const MAX_ATTRIBUTES: usize = 64;
