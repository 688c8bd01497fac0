//! A part's file: what it says of itself, and the parameters that it takes.

mod bind;

use std::sync::Arc;

use dramaturg_source::{Diagnostic, Diagnostics, FileId, Files, Report, Sources, Span};

pub(crate) use self::bind::{Claim, bind};
use crate::declare::{self, Loader, clash, schema};
use crate::names::Form;
use crate::value::Type;
use crate::vocabulary::{PART_ELEMENTS, Rule, Vocabulary};
use crate::xml::{self, Element, Written};

/// The folder beside a show's first file in which its own parts are.
pub const OWN_FOLDER: &str = "backlot";

/// The folders in which a show looks for parts, in order, whether or not it compiles.
pub fn folders(files: &dyn Files, main: &str) -> Vec<String> {
    let mut loader = Loader::new(files, main);
    declare::folders(&loader.show(&Vocabulary::new(&[])), &loader)
}

#[derive(Debug)]
pub struct Part {
    pub name: String,
    /// It is used in a show, and not in an agent.
    pub is_for_show: bool,
    /// Paragraphs, the first of which sums it up.
    pub doc: String,
    /// XML that uses it.
    pub example: String,
    pub params: Vec<Parameter>,
}

#[derive(Debug)]
pub struct Parameter {
    pub name: String,
    pub kind: Kind,
    /// With none, it must be given.
    pub default: Option<Written>,
    pub doc: String,
    span: Span,
    min: Option<f64>,
    max: Option<f64>,
    /// What a text may look like, where `#` is any digit. With none, anything.
    forms: Vec<String>,
    /// No two rows have the same.
    is_key: bool,
    /// The rows whose key it must be.
    among: Option<String>,
}

#[derive(Debug)]
pub enum Kind {
    Value(Type),
    /// A time of day, as text such as `09:05`.
    Time,
    /// The name of an agent or a group.
    Agent,
    Signal,
    /// A list, with a list of these fields for each child element of this name.
    Rows(String, Vec<Parameter>),
}

const KINDS: [(&str, Kind); 9] = [
    ("number", Kind::Value(Type::Number)),
    ("bool", Kind::Value(Type::Bool)),
    ("vector", Kind::Value(Type::Vector)),
    ("list", Kind::Value(Type::List)),
    ("text", Kind::Value(Type::Text)),
    ("value", Kind::Value(Type::Any)),
    ("time", Kind::Time),
    ("agent", Kind::Agent),
    ("signal", Kind::Signal),
];

impl Kind {
    /// As `type=` has it.
    pub fn name(&self) -> &'static str {
        match self {
            Kind::Value(ty) => ty.name(),
            Kind::Time => "time",
            Kind::Agent => "agent",
            Kind::Signal => "signal",
            Kind::Rows(..) => "rows",
        }
    }
}

impl Part {
    /// Reads what a part's file says of it. What it holds is checked when a show uses it.
    pub fn read(name: &str, path: &str, bytes: &[u8]) -> Result<Part, Report> {
        let (mut sources, mut diagnostics) = (Sources::default(), Diagnostics::default());
        let file = sources.add_saved(path, bytes, &mut diagnostics);
        match file.and_then(|file| Part::parse(name, file, sources.text(file), &mut diagnostics)) {
            Some((part, _)) if !diagnostics.has_errors() => Ok(part),
            _ => Err(Report::new(Arc::new(sources), diagnostics)),
        }
    }

    /// The part, and what it holds as an `<agent>` or a `<show>` that is not checked yet.
    pub(crate) fn parse(
        name: &str,
        file: FileId,
        source: &str,
        diagnostics: &mut Diagnostics,
    ) -> Option<(Part, Element)> {
        let mut root = xml::parse(file, source, diagnostics);
        let rules: Vec<Rule> = PART_ELEMENTS.iter().map(Rule::from).collect();
        let [part] = &mut root.children[..] else {
            let span = root.children.last().map_or(root.span, |last| last.span);
            diagnostics.error(span, "a part's file holds one <part>, and nothing else");
            return None;
        };
        let is_content = |child: &mut Element| rules.iter().all(|rule| rule.name != child.name);
        let children = part.children.extract_if(.., is_content).collect();
        let span = part.span;
        schema::check(&mut root, None, &rules, diagnostics);
        let part = root.children.first()?;
        let within = part.get("within").map_or("agent".into(), |at| at.trim().to_lowercase());
        if within != "agent" && within != "show" {
            diagnostics.error(span, format!("within is agent or show, not {within:?}"));
            return None;
        }
        let prose = |name| part.children_named(name).next().map(|it| dedented(&it.text));
        let described = Part {
            name: name.to_owned(),
            is_for_show: within == "show",
            doc: prose("doc").unwrap_or_default(),
            example: prose("example").unwrap_or_default(),
            params: parameters(part, diagnostics)?,
        };
        Some((described, Element { name: within, span, children, ..Element::default() }))
    }
}

/// Text without the indentation that all its lines have, or the blank lines round it.
fn dedented(text: &str) -> String {
    let written = text.lines().filter(|line| !line.trim().is_empty());
    let indent = written.map(|line| line.len() - line.trim_ascii_start().len()).min().unwrap_or(0);
    let lines = text.lines().map(|line| line.get(indent..).unwrap_or_default().trim_end());
    lines.collect::<Vec<_>>().join("\n").trim_matches('\n').to_owned()
}

fn parameters(parent: &Element, diagnostics: &mut Diagnostics) -> Option<Vec<Parameter>> {
    let mut params: Vec<Parameter> = Vec::new();
    for element in parent.children_named("param") {
        let param = parameter(element, diagnostics)?;
        let folded = param.name.to_lowercase();
        if let Some(earlier) = params.iter().find(|other| other.name.to_lowercase() == folded) {
            diagnostics.push(clash("a parameter", &param.name, param.span, earlier.span));
            return None;
        }
        let refusal = match &*folded {
            "part" if parent.name == "part" => "a parameter cannot be named part".into(),
            _ if params.len() >= xml::MAX_ATTRIBUTES - 2 => {
                format!("this is over the limit of {} parameters", xml::MAX_ATTRIBUTES - 2)
            }
            _ => {
                params.push(param);
                continue;
            }
        };
        diagnostics.error(param.span, refusal);
        return None;
    }
    Some(params)
}

fn parameter(element: &Element, diagnostics: &mut Diagnostics) -> Option<Parameter> {
    let named = element.get("name")?;
    let kind = match (element.get("type"), element.get("each")) {
        (None, Some(each)) => {
            Kind::Rows(each.trim().to_lowercase(), parameters(element, diagnostics)?)
        }
        (Some(ty), None) => {
            let found = KINDS.into_iter().find(|(name, _)| ty.trim().eq_ignore_ascii_case(name));
            if found.is_none() {
                let error = Diagnostic::error(ty.span(), format!("no type named {}", ty.trim()));
                let names = KINDS.map(|(name, _)| name).join(", ");
                diagnostics.push(error.hint(format!("a parameter's types are {names}")));
            }
            found?.1
        }
        _ => {
            diagnostics.error(element.span, "<param> needs either type=\"…\" or each=\"…\"");
            return None;
        }
    };
    let [min, max] = ["min", "max"].map(|bound| element.get(bound)?.number(diagnostics));
    let forms = element.get("form").into_iter().flat_map(|forms| forms.split_whitespace());
    Some(Parameter {
        name: named.name(Form::Word, diagnostics)?,
        kind,
        default: element.get("default").cloned(),
        doc: element.text.split_whitespace().collect::<Vec<_>>().join(" "),
        span: named.span(),
        min,
        max,
        forms: forms.map(String::from).collect(),
        is_key: element.flag("key", diagnostics),
        among: element.get("among").map(|rows| rows.trim().to_owned()),
    })
}
