//! What `backlot list` and `backlot describe` print.

use dramaturg_engine::part::{Kind, Parameter};
use serde_json::{Value, json};

use super::Found;

fn summary(found: &Found) -> String {
    let first = found.part.doc.split("\n\n").next().unwrap_or_default();
    first.split_whitespace().collect::<Vec<_>>().join(" ")
}

pub fn line(found: &Found, width: usize) -> String {
    let origin = found.origin().map(|path| format!(" ({})", path.display())).unwrap_or_default();
    format!("{:width$}  {}{origin}\n", found.part.name, summary(found))
}

/// For each: its name, what it takes and its default; and what it is for.
fn rows(params: &[Parameter], indent: &str) -> Vec<[String; 4]> {
    let own = |param: &Parameter| match (&param.kind, &param.default) {
        (Kind::Rows(each, fields), _) => {
            let head =
                [format!("{indent}<{each}>"), "elements".into(), String::new(), param.doc.clone()];
            [vec![head], rows(fields, &format!("{indent}  "))].concat()
        }
        (kind, default) => {
            let default = default.as_ref().map_or("required".into(), |it| format!("\"{}\"", &**it));
            vec![[
                format!("{indent}{}", param.name),
                kind.name().into(),
                default,
                param.doc.clone(),
            ]]
        }
    };
    params.iter().flat_map(own).collect()
}

/// It reads as plain text and as Markdown.
pub fn page(found: &Found) -> String {
    let part = &found.part;
    let mut page = format!("### {}\n\n{}\n", part.name, part.doc);
    page.extend(found.origin().map(|path| format!("\nIt is in {}.\n", path.display())));
    let rows = rows(&part.params, "");
    let widths = [0, 1, 2].map(|at| rows.iter().map(|row| row[at].chars().count()).max());
    if let [Some(a), Some(b), Some(c)] = widths {
        page += "\n";
        for [name, kind, default, doc] in &rows {
            page += format!("    {name:a$}  {kind:b$}  {default:c$}  {doc}").trim_end();
            page += "\n";
        }
    }
    page + &format!("\n```xml\n{}\n```\n", found.example())
}

fn params(params: &[Parameter]) -> Vec<Value> {
    let one = |param: &Parameter| {
        let (name, kind, doc) = (&param.name, param.kind.name(), &param.doc);
        match &param.kind {
            Kind::Rows(each, fields) => {
                json!({"name": name, "type": kind, "doc": doc, "each": each, "params": self::params(fields)})
            }
            _ => {
                json!({"name": name, "type": kind, "doc": doc, "default": param.default.as_deref()})
            }
        }
    };
    params.iter().map(one).collect()
}

pub fn json(found: &Found) -> String {
    let part = &found.part;
    let line = json!({
        "name": part.name,
        "file": found.origin().map(|path| path.to_string_lossy()),
        "within": if part.is_for_show { "show" } else { "agent" },
        "summary": summary(found),
        "doc": part.doc,
        "params": params(&part.params),
        "example": found.example(),
    });
    format!("{line}\n")
}

impl Found {
    /// Its own, or else a use of it with its required parameters to be filled in.
    pub fn example(&self) -> String {
        let part = &self.part;
        if !part.example.is_empty() {
            return part.example.clone();
        }
        let is_required =
            |it: &&Parameter| it.default.is_none() && !matches!(it.kind, Kind::Rows(..));
        let blanks = part.params.iter().filter(is_required).map(|it| format!(" {}=\"\"", it.name));
        let used = format!("<use part=\"{}\"{}/>", part.name, blanks.collect::<String>());
        if part.is_for_show {
            used
        } else {
            format!("<agent name=\"{}\">\n  {used}\n</agent>", part.name)
        }
    }
}
