//! Attributes read as what they stand for. Each reader reports what is wrong, and gives nothing.

use dramaturg_source::{Diagnostic, Diagnostics, Span};

use super::{Element, Written};
use crate::names::{Form, normalized};
use crate::value::{plain_decimal, written_decimal};

/// What `units="…"` may say.
pub const MILLIMETRES_IN: [(&str, f64); 5] =
    [("m", 1000.0), ("cm", 10.0), ("mm", 1.0), ("ft", 304.8), ("in", 25.4)];

impl Written {
    /// A yes or a no, in any of its spellings.
    pub fn flag(&self, diagnostics: &mut Diagnostics) -> Option<bool> {
        match &*self.trim().to_lowercase() {
            "y" | "yes" | "true" | "1" => Some(true),
            "n" | "no" | "false" | "0" => Some(false),
            _ => {
                let message = format!("expected y or n, found {:?}", self.trim());
                diagnostics.error(self.span(), message);
                None
            }
        }
    }

    pub fn number(&self, diagnostics: &mut Diagnostics) -> Option<f64> {
        let number = written_decimal(self);
        if number.is_none() {
            let message = format!("expected a number, found {:?}", self.trim());
            diagnostics
                .push(Diagnostic::error(self.span(), message).maybe_hint(decimal_comma(self)));
        }
        number
    }

    /// Three numbers with spaces between them.
    pub fn vector(&self, diagnostics: &mut Diagnostics) -> Option<[f64; 3]> {
        let numbers: Option<Vec<f64>> = self.split_whitespace().map(written_decimal).collect();
        let vector = numbers.and_then(|numbers| numbers.try_into().ok());
        if vector.is_none() {
            let message = format!("expected three numbers, found {:?}", self.trim());
            let hint = "put spaces between them, and a point before a fraction: 0 1.5 -20";
            diagnostics.push(Diagnostic::error(self.span(), message).hint(hint));
        }
        vector
    }

    pub fn name(&self, form: Form, diagnostics: &mut Diagnostics) -> Option<String> {
        self.checked(self.trim(), self.span(), form, diagnostics)
    }

    /// Names with spaces or commas between them.
    pub fn names(&self, form: Form, diagnostics: &mut Diagnostics) -> Vec<(String, Span)> {
        self.split(|c: char| c.is_whitespace() || c == ',')
            .filter(|word| !word.is_empty())
            .filter_map(|word| {
                let start = word.as_ptr().addr() - self.as_ptr().addr();
                let span = self.span_of(start..start + word.len());
                Some((self.checked(word, span, form, diagnostics)?, span))
            })
            .collect()
    }

    fn checked(
        &self,
        name: &str,
        span: Span,
        form: Form,
        diagnostics: &mut Diagnostics,
    ) -> Option<String> {
        let name = normalized(name);
        if let Some(reason) = form.refusal(&name) {
            diagnostics.error(span, reason);
            return None;
        }
        if let Some(clash) =
            self.scope().filter(|_| form != Form::Label).and_then(|it| it.clash(&name, span))
        {
            diagnostics.push(clash);
        }
        Some(name.into_owned())
    }
}

impl Element {
    /// A yes-or-no attribute, which is no unless it is given.
    pub fn flag(&self, attribute: &str, diagnostics: &mut Diagnostics) -> bool {
        self.get(attribute).and_then(|value| value.flag(diagnostics)).unwrap_or(false)
    }
}

/// A hint for `0,5`.
pub(crate) fn decimal_comma(text: &str) -> Option<String> {
    let pointed = text.trim().replacen(',', ".", 1);
    (text.contains(',') && plain_decimal(&pointed).is_some()).then(|| {
        format!("a number has a point before its fraction, as in {pointed}, and no commas")
    })
}
