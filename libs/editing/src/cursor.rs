//! Where a place is in XML that is being typed. A parser wants a tag to be whole, and the one under
//! the cursor seldom is.

use std::ops::Range;

pub(crate) struct Tag {
    /// In lower case, as its attributes' names are.
    pub name: String,
    /// Each one's name, and where its value is.
    pub attributes: Vec<(String, Range<usize>)>,
}

pub(crate) enum Spot {
    ElementName,
    ClosingName,
    /// In a tag, where an attribute's name is or could be.
    Attribute(Tag),
    /// In the value of this attribute.
    Value(Tag, String),
    Text,
    /// In a comment or a declaration.
    Nowhere,
}

pub(crate) struct Cursor<'t> {
    pub text: &'t str,
    pub offset: usize,
    /// The elements that it is in, outermost first.
    pub open: Vec<Tag>,
    pub spot: Spot,
    /// Where the value or the text that it is in starts.
    pub start: usize,
    /// Its tag, if that has no end yet; or else nothing.
    pub unfinished: Range<usize>,
}

struct Scanned {
    tag: Tag,
    name_end: usize,
    /// Just after its `>`, or at whatever shows that it has none.
    end: usize,
    is_finished: bool,
}

pub(crate) fn is_in_name(c: char) -> bool {
    c.is_alphanumeric() || "_-:.".contains(c)
}

fn skip(text: &str, from: usize, is_skipped: impl Fn(char) -> bool) -> usize {
    text[from..].find(|c| !is_skipped(c)).map_or(text.len(), |found| from + found)
}

/// The tag whose name starts at `from`.
fn scan(text: &str, from: usize) -> Scanned {
    let name_end = skip(text, from, is_in_name);
    let mut tag = Tag { name: text[from..name_end].to_lowercase(), attributes: Vec::new() };
    let (mut at, mut name) = (name_end, "");
    loop {
        match text[at..].chars().next() {
            None | Some('<') => return Scanned { tag, name_end, end: at, is_finished: false },
            Some('>') => return Scanned { tag, name_end, end: at + 1, is_finished: true },
            Some(quote @ ('"' | '\'')) => {
                let mut end = skip(text, at + 1, |c| c != quote && c != '<');
                let is_closed = text[end..].starts_with(quote);
                if !is_closed {
                    end = end.min(skip(text, at + 1, |c| c != '\n'));
                }
                tag.attributes.push((name.to_lowercase(), at + 1..end));
                if !is_closed {
                    return Scanned { tag, name_end, end, is_finished: false };
                }
                at = end + 1;
            }
            Some(c) if is_in_name(c) => {
                name = &text[at..skip(text, at, is_in_name)];
                at += name.len();
            }
            Some(c) => at += c.len_utf8(),
        }
    }
}

/// For markup at `at` that is no tag: where it ends, and whether it holds text.
fn aside(text: &str, at: usize) -> Option<(usize, bool)> {
    let kinds = [("<!--", "-->"), ("<![CDATA[", "]]>"), ("<?", "?>"), ("<!", ">")];
    let (open, close) = kinds.into_iter().find(|(open, _)| text[at..].starts_with(open))?;
    let from = at + open.len();
    let end = text[from..].find(close).map_or(usize::MAX, |found| from + found + close.len());
    Some((end, close == "]]>"))
}

impl<'t> Cursor<'t> {
    pub fn first_name(text: &str) -> Option<String> {
        let mut at = text.find('<')?;
        while let Some((end, _)) = aside(text, at) {
            at = end + text.get(end..)?.find('<')?;
        }
        Some(scan(text, at + 1).tag.name)
    }

    pub fn at(text: &'t str, offset: usize) -> Self {
        let mut cursor =
            Cursor { text, offset, open: Vec::new(), spot: Spot::Text, start: 0, unfinished: 0..0 };
        let mut from = 0;
        while let Some(at) = text[from..offset].find('<').map(|found| from + found) {
            if let Some((end, holds_text)) = aside(text, at) {
                if end > offset {
                    cursor.spot = if holds_text { Spot::Text } else { Spot::Nowhere };
                    break;
                }
                from = end;
                continue;
            }
            let is_closing = text[at + 1..].starts_with('/');
            let Scanned { tag, name_end, end, is_finished } =
                scan(text, at + 1 + usize::from(is_closing));
            if offset < end || offset == end && !is_finished {
                cursor.unfinished = if is_finished { 0..0 } else { at..end };
                let value =
                    tag.attributes.iter().find(|(_, it)| (it.start..=it.end).contains(&offset));
                cursor.spot = match value.cloned() {
                    _ if is_closing => Spot::ClosingName,
                    _ if offset <= name_end => Spot::ElementName,
                    Some((name, value)) => {
                        cursor.start = value.start;
                        Spot::Value(tag, name)
                    }
                    None => Spot::Attribute(tag),
                };
                break;
            }
            if is_closing {
                let depth = cursor.open.iter().rposition(|open| open.name == tag.name);
                cursor.open.truncate(depth.unwrap_or(usize::MAX));
            } else if is_finished && !text[..end].ends_with("/>") {
                cursor.open.push(tag);
            }
            (from, cursor.start) = (end, end);
        }
        cursor
    }

    /// The run of such characters that it touches.
    pub fn word(&self, is_in_word: impl Fn(char) -> bool + Copy) -> Range<usize> {
        let before = self.text[self.start..self.offset].trim_end_matches(is_in_word);
        self.start + before.len()..skip(self.text, self.offset, is_in_word)
    }

    pub fn value(&self, tag: &Tag, attribute: &str) -> Option<&'t str> {
        let (_, value) = tag.attributes.iter().find(|(name, _)| name == attribute)?;
        Some(self.text[value.clone()].trim())
    }
}
