//! Values as text or as JSON, for the protocols that carry text.

use dramaturg_script::Value;
use dramaturg_script::value::{PlainJson, plain_decimal};
use serde_json::Value as Json;

use super::Unsendable;
use super::template::Template;
use crate::dialect::Attributes;
use crate::{Kind, Outlet};

/// What a switch says for off and for on. It is `None` for any other kind of outlet.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Wording(Option<[String; 2]>);

impl Wording {
    pub fn read(output: &mut Attributes, outlet: &Outlet, usual: [&str; 2]) -> Wording {
        let mut word = |name, usual: &str| output.text(name).unwrap_or(usual.into());
        Wording(
            (outlet.kind == Kind::Switch).then(|| [word("off", usual[0]), word("on", usual[1])]),
        )
    }

    pub fn words(&self, values: &[Value]) -> Vec<String> {
        let word = |value: &Value| match (value, &self.0) {
            (Value::Bool(on), Some(words)) => words[usize::from(*on)].clone(),
            _ => value.to_string(),
        };
        values.iter().map(word).collect()
    }
}

/// How an outlet's values are written.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Payload {
    wording: Wording,
    form: Form,
    /// Its words are never read as numbers or bools.
    is_text: bool,
}

#[derive(Clone, Debug, PartialEq)]
enum Form {
    /// The words, with spaces between them.
    Words,
    Text(Template),
    /// A template that is JSON.
    Json(Template),
    /// A JSON object, with the value at the end of this path.
    Field(Vec<String>),
}

impl Payload {
    /// `attribute` is the protocol's name for the template.
    pub fn read(output: &mut Attributes, outlet: &mut Outlet, attribute: &'static str) -> Payload {
        let wording = Wording::read(output, outlet, ["OFF", "ON"]);
        let template = output.read(attribute, |text| Template::parse_whole(text, outlet));
        let form = match (template, output.text("field")) {
            (Some(template), None) if is_json(&template) => Form::Json(template),
            (Some(template), None) => Form::Text(template),
            (None, None) => Form::Words,
            (template, Some(field)) => {
                if template.is_some() {
                    output.error("field", format!("an output has field or {attribute}, not both"));
                }
                if let Kind::Event { words, .. } = &mut outlet.kind {
                    words.get_or_insert(1);
                }
                Form::Field(path(&field))
            }
        };
        if let Form::Text(template) | Form::Json(template) = &form
            && !template.has_words()
            && !matches!(outlet.kind, Kind::Event { .. })
        {
            output.error(attribute, "this needs {1} where the value goes, or else type=\"event\"");
        }
        Payload { wording, form, is_text: outlet.kind == Kind::Text }
    }

    pub fn words(&self, values: &[Value]) -> Vec<String> {
        self.wording.words(values)
    }

    pub fn is_json(&self) -> bool {
        matches!(self.form, Form::Json(_) | Form::Field(_))
    }

    pub fn write(&self, values: &[Value]) -> Result<String, Unsendable> {
        let words = self.words(values);
        match &self.form {
            Form::Words => Ok(words.join(" ")),
            Form::Text(template) => template.fill(&words, |word| Ok(word.into())),
            Form::Json(template) => fill_json(template, &words),
            Form::Field(path) => {
                let word = words.last().map_or("", String::as_str);
                let value = if self.is_text { word.into() } else { scalar(word) };
                let nest =
                    |inner: String, name: &String| format!("{{{}:{inner}}}", Json::from(&**name));
                Ok(path.iter().rev().fold(json(&value), nest))
            }
        }
    }
}

impl std::fmt::Display for Payload {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match (&self.form, &self.wording.0) {
            (Form::Text(template) | Form::Json(template), _) => template.fmt(f),
            (Form::Field(path), _) => f.write_str(&path.join(".")),
            (Form::Words, Some([off, on])) => write!(f, "{on} / {off}"),
            (Form::Words, None) => Ok(()),
        }
    }
}

fn json(value: &Value) -> String {
    serde_json::to_string(&PlainJson(value)).expect("a value has no keys")
}

fn is_json(template: &Template) -> bool {
    let sample = template.fill(&[], |_| Ok("1".into())).unwrap_or_default();
    matches!(serde_json::from_str(&sample), Ok(Json::Object(_) | Json::Array(_)))
}

/// Inside quotes a word is escaped. Outside them it is one whole value, whatever it holds.
fn fill_json(template: &Template, words: &[String]) -> Result<String, Unsendable> {
    // No attribute can hold a NUL, so it marks the words' places.
    let places = std::cell::RefCell::new(Vec::new());
    let marked = template.fill(words, |word| {
        places.borrow_mut().push(word.to_owned());
        Ok("\0".into())
    })?;
    let (mut words, mut out) = (places.take().into_iter(), String::new());
    let (mut is_quoted, mut is_escaped) = (false, false);
    for c in marked.chars() {
        match if c == '\0' { words.next() } else { None } {
            Some(word) if is_quoted => {
                let quoted = json(&word.into());
                out += &quoted[1..quoted.len() - 1];
            }
            Some(word) => out += &json(&scalar(&word)),
            None => out.push(c),
        }
        is_quoted ^= c == '"' && !is_escaped;
        is_escaped = c == '\\' && !is_escaped;
    }
    Ok(out)
}

/// A word as the number or the bool that it plainly is, or else as text.
pub(crate) fn scalar(word: &str) -> Value {
    match word {
        "true" | "false" => Value::Bool(word == "true"),
        _ => plain_decimal(word).map_or_else(|| word.into(), Value::Number),
    }
}

fn path(field: &str) -> Vec<String> {
    field.split('.').map(String::from).collect()
}

/// The fields of a JSON message that an inlet takes.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Fields(Vec<Vec<String>>);

impl Fields {
    pub fn read(input: &mut Attributes) -> Option<Fields> {
        Some(Fields(input.text("field")?.split_whitespace().map(path).collect()))
    }

    pub fn names(&self) -> impl Iterator<Item = String> {
        self.0.iter().map(|path| path.join("."))
    }

    /// None if one of them is missing, null or empty: that is how Zigbee2MQTT says "no press".
    pub fn of(&self, text: &str) -> Result<Option<Vec<Value>>, &'static str> {
        let message: Json = serde_json::from_str(text).map_err(|_| "it is not JSON")?;
        let field = |path: &Vec<String>| {
            let found = path.iter().try_fold(&message, |json, name| match json {
                Json::Array(items) => items.get(name.parse::<usize>().ok()?),
                _ => json.get(name),
            });
            found.filter(|found| !found.is_null() && found.as_str() != Some("")).map(from_json)
        };
        Ok(self.0.iter().map(field).collect())
    }
}

/// An object comes as its text, since scripts have none.
fn from_json(json: &Json) -> Value {
    match json {
        Json::Bool(b) => Value::Bool(*b),
        Json::Number(n) => Value::Number(n.as_f64().unwrap_or_default()),
        Json::String(text) => text.as_str().into(),
        Json::Array(items) => items.iter().map(from_json).collect(),
        Json::Null | Json::Object(_) => json.to_string().into(),
    }
}
