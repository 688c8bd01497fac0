//! Reads `<lines>`, and says what a translator has left out.

use std::collections::BTreeSet;
use std::io;

use dramaturg_script::Context;
use dramaturg_script::names::normalized;
use dramaturg_script::xml::{Element, Written};
use dramaturg_source::{Diagnostic, Diagnostics, FileId, Span, decode_table};

use super::sheet::{Cell, Flaw, KEY, ROWS_BEFORE_HEADINGS, Rows};
use super::template::Template;
use super::{Lines, Wording, folded, lineage};
use crate::limits::{MAX_COLUMNS, MAX_LINES};
use crate::table::LINE;

/// Columns that are for the people who edit the table.
const ASIDES: [&str; 6] = ["note", "notes", "comment", "comments", "context", "description"];

/// What a spreadsheet leaves in a cell that it took for a formula, such as one that starts with `-`.
const SPOILT: [&str; 6] = ["#NAME?", "#VALUE!", "#REF!", "#ERROR!", "#WERT!", "#NOM?"];

enum Column {
    Key,
    Language(String),
    Aside,
    Unnamed,
}

/// One file.
struct Sheet {
    file: FileId,
    columns: Vec<Column>,
    /// With their columns. The fallback comes first.
    languages: Vec<(String, usize)>,
}

impl Lines {
    pub fn read(context: &mut Context) -> Self {
        let mut lines = Lines::default();
        for element in context.in_show("lines") {
            if lines.add(element, context).is_none() {
                // What seems to be no line may be in there.
                let error = Diagnostic::error(element.span, "this table was not read to its end");
                context.diagnostics().unread(error);
            }
        }
        lines
    }

    fn add(&mut self, element: &Element, context: &mut Context) -> Option<()> {
        let (text, file) = load(element.get("file")?, context)?;
        let Some((headings, rows)) = Rows::after_headings(&text) else {
            let first = Span::new(file, 0..text.find('\n').unwrap_or(text.len()));
            let error = Diagnostic::error(first, "this table has no headings");
            let hint = "its first row is key and then the languages, as in key,en,de";
            let limits = format!(
                "they must be in its first {ROWS_BEFORE_HEADINGS} rows, with at most {MAX_COLUMNS} columns"
            );
            context.diagnostics().push(error.hint(hint).hint(limits));
            return None;
        };
        let mut sheet = Sheet::headed(&headings, file, context.diagnostics())?;
        let wanted = element.get("fallback");
        let fallback = wanted.map(|it| folded(it)).or(self.fallback.clone());
        match (sheet.languages.iter().position(|(it, _)| Some(it) == fallback.as_ref()), wanted) {
            (Some(at), _) => sheet.languages[..=at].rotate_right(1),
            (None, Some(wanted)) => {
                let message = format!("the table has no column for {}", wanted.trim());
                context.diagnostics().error(wanted.span(), message);
            }
            (None, None) => {}
        }
        self.fallback.get_or_insert_with(|| sheet.languages[0].0.clone());
        for row in rows {
            let row = row.map_err(|Flaw { range, message, hint }| {
                let error = Diagnostic::error(Span::new(file, range), message);
                context.diagnostics().push(error.hint(hint));
            });
            let Some((key, span, wordings)) = sheet.line(&row.ok()?, context.diagnostics()) else {
                continue;
            };
            if self.rows.len() >= MAX_LINES {
                let message = format!("the show is over the limit of {MAX_LINES} lines");
                context.diagnostics().error(span, message);
                return None;
            }
            context.declare(LINE, &key, span);
            self.rows.insert(key, wordings);
        }
        Some(())
    }
}

fn load(written: &Written, context: &mut Context) -> Option<(String, FileId)> {
    let (path, bytes) = context.files(written, |files, path| (path.to_owned(), files.read(path)));
    let decoded = match bytes {
        Ok(bytes) if bytes.starts_with(b"PK\x03\x04") => Err("it is a workbook, not CSV".into()),
        Ok(bytes) => decode_table(&bytes),
        Err(error) if error.kind() == io::ErrorKind::NotFound => {
            Err("there is no such file".into())
        }
        Err(error) => Err(error.to_string()),
    };
    let complain =
        |why| context.diagnostics().error(written.span(), format!("cannot read {path}: {why}"));
    let (text, is_guessed) = decoded.map_err(complain).ok()?;
    let file = context.source(&path, text.clone());
    if let Some(at) = misread(&text).filter(|_| is_guessed) {
        let message = "this file is not UTF-8, and does not read well as Windows-1252";
        let error = Diagnostic::error(Span::new(file, at..at), message);
        context.diagnostics().push(error.hint("save it as \"CSV UTF-8\""));
    }
    Some((text, file))
}

/// Where a text that was taken for Windows-1252 shows that it is in some other code page: no
/// western language has four accented letters together, or a control character.
fn misread(text: &str) -> Option<usize> {
    let mut run = 0;
    let found = text.char_indices().find(|&(_, c)| {
        run = if !c.is_ascii() && c.is_alphabetic() { run + 1 } else { 0 };
        run >= 4 || c.is_control() && !c.is_ascii()
    });
    found.map(|(at, _)| at)
}

/// The tag in `de`, `pt_BR` or `German (de)`.
fn language(heading: &str) -> Option<String> {
    let bracketed = heading.strip_suffix(')').and_then(|rest| rest.rsplit_once('('));
    let tag = folded(bracketed.map_or(heading, |(_, tag)| tag));
    let mut parts = tag.split('-');
    let fits = |part: &str, most| (2..=most).contains(&part.len());
    let first = parts.next()?;
    let is_tag = fits(first, 3)
        && first.bytes().all(|byte| byte.is_ascii_alphabetic())
        && parts.all(|part| fits(part, 8) && part.bytes().all(|byte| byte.is_ascii_alphanumeric()));
    is_tag.then_some(tag)
}

impl Sheet {
    fn headed(headings: &[Cell], file: FileId, diagnostics: &mut Diagnostics) -> Option<Self> {
        let mut sheet = Sheet { file, columns: Vec::new(), languages: Vec::new() };
        for (at, cell) in headings.iter().enumerate() {
            let heading = cell.text.to_lowercase();
            let column = match language(&heading) {
                _ if heading == KEY => Column::Key,
                _ if heading.is_empty() => Column::Unnamed,
                _ if heading.starts_with('#') || ASIDES.contains(&&*heading) => Column::Aside,
                Some(tag) => Column::Language(tag),
                None => {
                    let message = format!("{} is no language's tag, so it is not read", cell.text);
                    let hint = "write a language as de or German (de), and put # before a note";
                    diagnostics.push(Diagnostic::warning(sheet.span(cell), message).hint(hint));
                    Column::Aside
                }
            };
            if let Column::Language(tag) = &column {
                if sheet.languages.iter().any(|(earlier, _)| earlier == tag) {
                    diagnostics.error(sheet.span(cell), format!("there are two columns for {tag}"));
                }
                sheet.languages.push((tag.clone(), at));
            }
            sheet.columns.push(column);
        }
        if sheet.languages.is_empty() {
            diagnostics.error(sheet.span(&headings[0]), "no column is for a language");
            return None;
        }
        Some(sheet)
    }

    fn span(&self, cell: &Cell) -> Span {
        Span::new(self.file, cell.range.clone())
    }

    /// None for a row that is blank, a comment, a subheading, or the headings again.
    fn line(
        &self,
        row: &[Cell],
        diagnostics: &mut Diagnostics,
    ) -> Option<(String, Span, Vec<Wording>)> {
        let filled = |at: usize| row.get(at).filter(|cell| !cell.text.is_empty());
        let key = filled(self.columns.iter().position(|it| matches!(it, Column::Key))?);
        let is_heading = |(tag, at): &(String, usize)| {
            filled(*at).and_then(|cell| language(&cell.text)).as_ref() == Some(tag)
        };
        if key.or(row.first()).is_some_and(|cell| cell.text.starts_with('#'))
            || self.languages.iter().all(is_heading) && key?.text.eq_ignore_ascii_case(KEY)
        {
            return None;
        }
        let is_unnamed = |at: &usize| matches!(self.columns.get(*at), None | Some(Column::Unnamed));
        if let Some(stray) = (0..row.len()).filter(is_unnamed).find_map(filled) {
            let error = Diagnostic::error(self.span(stray), "this cell is under no heading");
            diagnostics.push(error.hint("a text that has the separator in it goes in quotes"));
        }
        let first = self.languages.iter().find_map(|(_, at)| filled(*at))?;
        let Some(key) = key else {
            diagnostics.error(self.span(first), "this line has no key");
            return None;
        };
        let texts = self.languages.iter().filter_map(|(tag, at)| Some((tag, filled(*at)?)));
        let wordings: Vec<_> =
            texts.filter_map(|(tag, cell)| self.wording(tag, cell, diagnostics)).collect();
        let given = self.languages.iter().filter(|(_, at)| filled(*at).is_some());
        let given: BTreeSet<_> = given.map(|(tag, _)| tag.as_str()).collect();
        let is_filled = |tag: &str| given.contains(tag);
        let missing = self.languages.iter().map(|(tag, _)| tag.as_str());
        let missing: Vec<_> = missing.filter(|tag| !lineage(tag).any(is_filled)).collect();
        if !missing.is_empty() {
            let message = format!("{} has no text in {}", key.text, missing.join(", "));
            let hint = wordings.first().map(|it| format!("the one in {} is used", it.language));
            diagnostics.push(Diagnostic::warning(self.span(key), message).maybe_hint(hint));
        }
        compare(&wordings, diagnostics);
        Some((normalized(&key.text).into(), self.span(key), wordings))
    }

    fn wording(&self, tag: &str, cell: &Cell, diagnostics: &mut Diagnostics) -> Option<Wording> {
        let span = self.span(cell);
        if SPOILT.contains(&&*cell.text) {
            let warning = Diagnostic::warning(span, "a spreadsheet took this text for a formula");
            diagnostics.push(warning.hint("type it again, after an apostrophe"));
        }
        let template = Template::parse(&cell.text).map_err(|message| {
            let hint =
                "blanks are as in {1}, {listener.name}, {#1} and {1|day|days}; {{ is a brace";
            diagnostics.push(Diagnostic::error(span, message).hint(hint));
        });
        Some(Wording { language: tag.into(), template: template.ok()?, span })
    }
}

/// A translation should have the blanks of the text that it translates.
fn compare(wordings: &[Wording], diagnostics: &mut Diagnostics) {
    let Some((first, others)) = wordings.split_first() else { return };
    let usual = first.template.blanks();
    for other in others {
        if let Some(blank) = usual.symmetric_difference(&other.template.blanks()).next() {
            let (has, lacks) = if usual.contains(blank) { (first, other) } else { (other, first) };
            let message = format!(
                "the text in {} has {{{blank}}}, and the one in {} does not",
                has.language, lacks.language
            );
            diagnostics.push(Diagnostic::warning(other.span, message));
        }
    }
}
