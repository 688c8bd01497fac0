//! The protocol's JSON.

use std::collections::BTreeMap;

use dramaturg_editing::{Inquiry, Place, Position, Sort, Symbol};
use dramaturg_engine::{Diagnostic, Report, Severity};
use serde::Deserialize;
use serde_json::{Value, json};

/// Gives the address of a file of a show's, if it has one.
pub type Address<'a> = &'a dyn Fn(&str) -> Option<String>;

#[derive(Deserialize)]
pub struct TextDocument {
    pub uri: String,
    pub text: Option<String>,
}

#[derive(Deserialize)]
pub struct Change {
    pub text: String,
}

/// A document was opened, edited, saved or closed.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Changed {
    pub text_document: TextDocument,
    #[serde(default)]
    pub content_changes: Vec<Change>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Asked {
    pub text_document: TextDocument,
    position: At,
}

#[derive(Deserialize)]
struct At {
    line: usize,
    character: usize,
}

impl Asked {
    pub fn position(&self) -> Position {
        Position { line: self.position.line, column: self.position.character }
    }
}

pub fn initialized() -> Value {
    const WHOLE_TEXT: u8 = 1;
    json!({
        "serverInfo": { "name": "dramaturg", "version": env!("CARGO_PKG_VERSION") },
        "capabilities": {
            "textDocumentSync": { "openClose": true, "change": WHOLE_TEXT, "save": true },
            "completionProvider": { "triggerCharacters": ["<", "\"", "'", ".", "%", "@"] },
            "hoverProvider": true,
            "definitionProvider": true,
        },
    })
}

fn range(ends: [Position; 2]) -> Value {
    let [start, end] = ends.map(|at| json!({ "line": at.line, "character": at.column }));
    json!({ "start": start, "end": end })
}

fn location(place: &Place, address: Address) -> Option<Value> {
    Some(json!({ "uri": address(&place.path)?, "range": range(place.range) }))
}

/// The protocol's number for a kind of completion, which chooses its icon.
fn kind(symbol: &Symbol) -> u8 {
    match symbol.sort {
        Sort::Function => 3,
        Sort::Variable => 6,
        Sort::Agent => 7,
        Sort::Other => 9,
        Sort::Attribute => 10,
        Sort::Element => 14,
        Sort::State => 20,
        Sort::Constant => 21,
        Sort::Signal => 23,
    }
}

pub fn completions(inquiry: &Inquiry, _: Address) -> Value {
    let item = |symbol: &Symbol| {
        json!({
            "label": symbol.name,
            "kind": kind(symbol),
            "detail": symbol.detail,
            "documentation": symbol.doc,
            "textEdit": { "range": range(inquiry.range), "newText": symbol.name },
        })
    };
    inquiry.symbols.iter().map(item).collect()
}

/// It is plain text, so that nothing in an author's comment is taken for markup.
pub fn hover(inquiry: &Inquiry, _: Address) -> Value {
    json!(inquiry.meaning().map(|symbol| {
        let text = format!("{}\n\n{}", symbol.detail, symbol.doc);
        json!({ "contents": { "kind": "plaintext", "value": text.trim() }, "range": range(inquiry.range) })
    }))
}

pub fn definitions(inquiry: &Inquiry, address: Address) -> Value {
    inquiry.definitions().iter().filter_map(|place| location(place, address)).collect()
}

/// By the address of their file.
pub fn diagnostics(report: &Report, address: Address) -> BTreeMap<String, Vec<Value>> {
    let mut by_file: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for Diagnostic { severity, span, message, notes, hints, related, .. } in &report.diagnostics {
        let place = Place::of(*span, &report.sources);
        let related = related.iter().filter_map(|(span, label)| {
            let location = location(&Place::of(*span, &report.sources), address)?;
            Some(json!({ "location": location, "message": label }))
        });
        let lines = [std::slice::from_ref(message), notes, hints].concat();
        let Some(uri) = address(&place.path) else { continue };
        by_file.entry(uri).or_default().push(json!({
            "range": range(place.range),
            "severity": if *severity == Severity::Error { 1 } else { 2 },
            "source": "dramaturg",
            "message": lines.join("\n"),
            "relatedInformation": related.collect::<Vec<_>>(),
        }));
    }
    by_file
}
