//! A table, as a spreadsheet saves it.
//!
//! The `csv` crate gives no place for a cell, and reads on past a quote that is never closed, which
//! would silently join the rows after it into one line.

use std::ops::Range;

use crate::limits::MAX_COLUMNS;

/// The heading of the column of keys.
pub(super) const KEY: &str = "key";

/// A title and some notes may come before the headings.
pub(super) const ROWS_BEFORE_HEADINGS: usize = 50;

pub(super) struct Cell {
    pub text: String,
    pub range: Range<usize>,
}

pub(super) struct Flaw {
    pub range: Range<usize>,
    pub message: String,
    pub hint: &'static str,
}

pub(super) struct Rows<'a> {
    text: &'a str,
    at: usize,
    separator: char,
}

impl<'a> Rows<'a> {
    /// The headings, and the rows after them. The separator is whichever first makes a cell `key`.
    pub fn after_headings(text: &'a str) -> Option<(Vec<Cell>, Self)> {
        let starts = std::iter::once(0).chain(text.match_indices('\n').map(|(at, _)| at + 1));
        starts.take(ROWS_BEFORE_HEADINGS).find_map(|at| {
            [',', ';', '\t', '|'].into_iter().find_map(|separator| {
                let mut rows = Rows { text, at, separator };
                let row = rows.next()?.ok()?;
                let has_key = row.iter().any(|cell| cell.text.eq_ignore_ascii_case(KEY));
                (has_key && row.len() > 1).then_some((row, rows))
            })
        })
    }

    fn skip_padding(&mut self) {
        let is_padding = |c: char| c.is_whitespace() && c != '\n' && c != self.separator;
        self.at = self.text.len() - self.text[self.at..].trim_start_matches(is_padding).len();
    }

    /// Leaves `at` on the separator or the line end after the cell.
    fn cell(&mut self) -> Result<Cell, Flaw> {
        self.skip_padding();
        let (start, ends) = (self.at, [self.separator, '\n']);
        let Some(quoted) = self.text[start..].strip_prefix('"') else {
            let text = self.text[start..].split(ends).next().unwrap_or_default();
            self.at += text.len();
            let text = text.trim_end();
            return Ok(Cell { text: text.into(), range: start..start + text.len() });
        };
        let flaw = |message: &str| Flaw {
            range: start..start + 1,
            message: message.into(),
            hint: "put a cell that has a quote in it in quotes, and write that quote twice",
        };
        let mut length = 0;
        loop {
            length +=
                quoted[length..].find('"').ok_or_else(|| flaw("this quote is never closed"))?;
            if !quoted[length..].starts_with("\"\"") {
                break;
            }
            length += 2;
        }
        let range = start..start + length + 2;
        self.at = range.end;
        self.skip_padding();
        if self.at < self.text.len() && !self.text[self.at..].starts_with(ends) {
            return Err(flaw("this cell goes on after its quote is closed"));
        }
        Ok(Cell { text: quoted[..length].replace("\"\"", "\"").trim().into(), range })
    }

    fn row(&mut self) -> Result<Vec<Cell>, Flaw> {
        let mut row = Vec::new();
        loop {
            let cell = self.cell()?;
            if row.len() < MAX_COLUMNS {
                row.push(cell);
            } else if !cell.text.is_empty() {
                let message = format!("this row is over the limit of {MAX_COLUMNS} columns");
                return Err(Flaw { range: cell.range, message, hint: "a line is a row" });
            }
            self.at += 1;
            if self.text.as_bytes().get(self.at - 1).is_none_or(|&byte| byte == b'\n') {
                return Ok(row);
            }
        }
    }
}

impl Iterator for Rows<'_> {
    type Item = Result<Vec<Cell>, Flaw>;

    fn next(&mut self) -> Option<Self::Item> {
        (self.at < self.text.len()).then(|| self.row().inspect_err(|_| self.at = self.text.len()))
    }
}
