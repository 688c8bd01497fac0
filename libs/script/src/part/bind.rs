//! From what a `<use>` gives to the values of a part's parameters.

use dramaturg_source::{Diagnostic, Diagnostics, Span, did_you_mean};
use foldhash::HashMap;

use super::{Kind, Parameter, Part};
use crate::names::normalized;
use crate::syntax::{self, Constant, Expr, ExprKind, Meaning};
use crate::value::{Type, Value};
use crate::xml::{Element, Written};

/// A name that a part was given, to be checked when the show has been compiled.
pub(crate) enum Claim {
    Agent(String, Span),
    Signal(String, Span),
    /// A signal that a part has by default, which a test can look for though no action takes it.
    Offer(String),
}

struct Binder<'b> {
    claims: &'b mut Vec<Claim>,
    diagnostics: &'b mut Diagnostics,
    /// By the name of their rows' parameter.
    keys: HashMap<&'b str, HashMap<String, Span>>,
    /// The rows that each must be a key of.
    references: Vec<(&'b str, String, Span)>,
    has_failed: bool,
}

/// The part's parameters as constants, unless something is wrong with what was given.
pub(crate) fn bind(
    part: &Part,
    used: &Element,
    claims: &mut Vec<Claim>,
    diagnostics: &mut Diagnostics,
) -> Option<HashMap<String, Constant>> {
    let (keys, references) = Default::default();
    let mut binder = Binder { claims, diagnostics, keys, references, has_failed: false };
    let constants = binder.all(&format!("the part {}", part.name), "", &part.params, used);
    for (rows, key, span) in std::mem::take(&mut binder.references) {
        let keys = binder.keys.get(rows);
        if !keys.is_some_and(|keys| keys.contains_key(&key)) {
            let hint = did_you_mean(&key, keys.into_iter().flatten().map(|(key, _)| &**key));
            let error = Diagnostic::error(span, format!("none of the {rows} is named {key}"));
            binder.fail(error.maybe_hint(hint));
        }
    }
    let names = part.params.iter().map(|param| param.name.clone());
    (!binder.has_failed).then(|| names.zip(constants).collect())
}

/// `9:05` as `09:05`.
fn time_of_day(text: &str) -> Option<String> {
    let (hour, minute) = text.split_once(':')?;
    let is_shaped = has_form(text, "#:##") || has_form(text, "##:##");
    let padded = format!("{hour:0>2}:{minute}");
    (is_shaped && minute < "60" && *padded <= *"24:00").then_some(padded)
}

/// Text between tags is wrapped and indented to suit the file.
fn unwrapped(text: &str) -> String {
    let mut lines = text.split('\n');
    let first = lines.next().unwrap_or_default().to_owned();
    lines.fold(first, |mut joined, line| {
        joined.truncate(joined.trim_end().len());
        joined + " " + line.trim_start()
    })
}

fn has_form(text: &str, form: &str) -> bool {
    text.chars().count() == form.chars().count()
        && text.chars().zip(form.chars()).all(|(c, f)| c == f || f == '#' && c.is_ascii_digit())
}

impl<'b> Binder<'b> {
    fn fail(&mut self, error: Diagnostic) {
        self.has_failed = true;
        self.diagnostics.push(error);
    }

    /// A constant for each of `params`. `rows` is the parameter that the element is a row of.
    fn all(
        &mut self,
        whose: &str,
        rows: &'b str,
        params: &'b [Parameter],
        element: &Element,
    ) -> Vec<Constant> {
        self.refuse_strays(whose, params, element);
        let mut constants = Vec::new();
        for param in params {
            let text =
                Some(&element.text).filter(|it| param.name == "text" && !it.trim().is_empty());
            let given = element.get(&param.name.to_lowercase()).or(text);
            let (expr, height, written) = match (&param.kind, given.or(param.default.as_ref())) {
                (Kind::Rows(each, fields), _) => self.rows(whose, param, (each, fields), element),
                (_, Some(source)) => self.one(param, rows, source, given.is_some()),
                (_, None) => {
                    let message = format!("{whose} needs {}=\"…\"", param.name);
                    let hint = Some(param.doc.clone()).filter(|doc| !doc.is_empty());
                    self.fail(Diagnostic::error(element.span, message).maybe_hint(hint));
                    continue;
                }
            };
            self.has_failed |= matches!(expr.kind, ExprKind::Error);
            let meaning = Meaning::Argument(expr, height);
            constants.push(Constant { meaning, written, declared: param.span });
        }
        constants
    }

    fn refuse_strays(&mut self, whose: &str, params: &[Parameter], element: &Element) {
        let (mut attributes, mut children) = (Vec::new(), Vec::new());
        for param in params {
            match &param.kind {
                Kind::Rows(each, _) => children.push(&**each),
                _ => attributes.push(&*param.name),
            }
        }
        let given = element.attributes.iter().filter(|it| it.name != "part" || !element.is_open);
        let given = given.map(|it| ("parameter", &it.name, it.span, &attributes));
        let inside = element.children.iter().map(|it| ("element", &it.name, it.span, &children));
        for (what, name, span, known) in given.chain(inside) {
            if !known.iter().any(|known| known.to_lowercase() == *name) {
                let hint = did_you_mean(name, known.iter().copied()).unwrap_or(match &known[..] {
                    [] => "it takes none".into(),
                    _ => format!("it takes {}", known.join(", ")),
                });
                self.fail(
                    Diagnostic::error(span, format!("{whose} has no {what} {name}")).hint(hint),
                );
            }
        }
        let takes_text = attributes.contains(&"text") && element.get("text").is_none();
        if !takes_text && !element.text.trim().is_empty() {
            let message = format!("text cannot be inside this <{}>", element.name);
            self.fail(Diagnostic::error(element.text.span(), message));
        }
    }

    fn rows(
        &mut self,
        whose: &str,
        param: &'b Parameter,
        (each, fields): (&str, &'b [Parameter]),
        element: &Element,
    ) -> (Expr, usize, Written) {
        let (mut rows, mut tallest) = (Vec::new(), 0);
        for row in element.children_named(each) {
            let mut values = Vec::new();
            for field in self.all(&format!("<{each}>"), &param.name, fields, row) {
                if let Meaning::Argument(expr, height) = field.meaning {
                    tallest = tallest.max(height);
                    values.push(expr);
                }
            }
            rows.push(Expr { kind: ExprKind::List(values), span: row.span });
        }
        let count = rows.len() as f64;
        let few = param.min.filter(|&min| count < min).map(|min| format!("needs at least {min}"));
        let many = param.max.filter(|&max| count > max).map(|max| format!("takes at most {max}"));
        if let Some(bound) = few.or(many) {
            self.fail(Diagnostic::error(element.span, format!("{whose} {bound} <{each}>")));
        }
        // In a declaration, as in count="{@rows}", it is how many there are.
        let written = Written::standing_for(&rows.len().to_string(), element.span);
        (Expr { kind: ExprKind::List(rows), span: element.span }, tallest + 2, written)
    }

    /// A value that is written out is checked here, and an expression where the part uses it.
    fn one(
        &mut self,
        param: &'b Parameter,
        rows: &'b str,
        source: &Written,
        is_given: bool,
    ) -> (Expr, usize, Written) {
        let span = source.span();
        let ty = if let Kind::Value(ty) = param.kind { ty } else { Type::Text };
        let name = source.trim();
        if matches!(param.kind, Kind::Value(Type::Text))
            && source.scope().is_some_and(|scope| scope.get(name).is_some())
        {
            let warning =
                Diagnostic::warning(span, format!("this is the text {name}, not its value"));
            self.diagnostics.push(warning.hint(format!("for the constant, write {{@{name}}}")));
        }
        let mut written = source.resolved(ty != Type::Text, self.diagnostics);
        let value = match (ty, Value::from_attribute(&written)) {
            (Type::Text, _) => {
                let (expr, _) = syntax::measured(&written, true, &mut Diagnostics::default());
                let text =
                    if let ExprKind::Text(text) = &expr.kind { text.literal() } else { None };
                text.map(|text| self.text(param, rows, text, span, is_given).into())
            }
            (Type::Bool, _) if let Some(flag) = written.flag(&mut Diagnostics::default()) => {
                Some(Value::Bool(flag))
            }
            (_, Value::Text(_)) => None,
            (_, value) => Some(value),
        };
        let Some(value) = value else {
            let (mut expr, height) = syntax::measured(source, ty == Type::Text, self.diagnostics);
            if let (ExprKind::Text(template), Type::Text) = (&mut expr.kind, ty) {
                for part in &mut template.parts {
                    if let syntax::Part::Literal(text) = part {
                        *text = unwrapped(text);
                    }
                }
            }
            return (expr, height, written);
        };
        let (name, n) = (&param.name, value.to_number().filter(|_| ty != Type::Text));
        let refusal = match (param.min, param.max) {
            _ if value.converted(ty).is_none() => {
                Some(format!("{name} is {ty}, and cannot be {}", value.described()))
            }
            (Some(min), _) if n.is_some_and(|n| n < min) => {
                Some(format!("{name} is at least {min}"))
            }
            (_, Some(max)) if n.is_some_and(|n| n > max) => {
                Some(format!("{name} is at most {max}"))
            }
            _ => None,
        };
        refusal.into_iter().for_each(|message| self.fail(Diagnostic::error(span, message)));
        if matches!(param.kind, Kind::Time | Kind::Value(Type::Bool)) {
            written = Written::standing_for(&value.to_string(), span);
        }
        (Expr::of(&value, span), 1, written)
    }

    /// Checks a text that has nothing to fill in, and gives it as the part gets it.
    fn text(
        &mut self,
        param: &'b Parameter,
        rows: &'b str,
        text: &str,
        span: Span,
        is_given: bool,
    ) -> String {
        let text = unwrapped(text);
        if text.is_empty() && param.default.as_ref().is_some_and(|it| it.trim().is_empty()) {
            return text;
        }
        let name = normalized(&text).into_owned();
        match param.kind {
            Kind::Agent if is_given => self.claims.push(Claim::Agent(name, span)),
            Kind::Signal if is_given => self.claims.push(Claim::Signal(name, span)),
            Kind::Signal => self.claims.push(Claim::Offer(name)),
            Kind::Time => {
                return time_of_day(&text).unwrap_or_else(|| {
                    let error = Diagnostic::error(span, format!("{text:?} is not a time of day"));
                    self.fail(error.hint("write it as in 09:30 or 18:00"));
                    text
                });
            }
            _ => {}
        }
        if !param.forms.is_empty() && !param.forms.iter().any(|form| has_form(&text, form)) {
            let message = format!("expected {}, found {text:?}", param.forms.join(" or "));
            self.fail(Diagnostic::error(span, message));
        }
        if param.is_key
            && let Some(earlier) = self.keys.entry(rows).or_default().insert(text.clone(), span)
        {
            let error = Diagnostic::error(span, format!("two of the {rows} are named {text}"));
            self.fail(error.related(earlier, "the first"));
        }
        self.references.extend(param.among.as_deref().map(|rows| (rows, text.clone(), span)));
        text
    }
}
