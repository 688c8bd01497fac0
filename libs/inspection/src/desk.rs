//! The operator's page: what it shows, and what a press of it sends.

use std::collections::BTreeMap;
use std::sync::Arc;

use dramaturg_engine::operator::{Check, Item, Kind};
use dramaturg_engine::{Engine, Input, Show, Value};
use dramaturg_script::program::CodeId;
use serde_json::{Value as Json, json};

use crate::shortened;

const READOUT_CHARS: usize = 200;
const MAX_TYPED_CHARS: usize = 1000;

/// The values of all the page's expressions, at one tick.
pub struct Readings {
    show: Arc<Show>,
    values: BTreeMap<CodeId, Result<Value, String>>,
}

fn expressions(item: &Item) -> Vec<CodeId> {
    let own = match &item.kind {
        Kind::Readout { value, alert } => vec![Some(*value), *alert],
        Kind::Puzzle { solved } => vec![Some(*solved)],
        Kind::Reset { checks } => checks.iter().map(|check| check.that).collect(),
        Kind::Button | Kind::Prompt { .. } | Kind::Health { .. } => Vec::new(),
    };
    own.into_iter().chain(item.press.iter().map(|press| press.when)).flatten().collect()
}

impl Readings {
    /// The engine must be a copy that will not be ticked.
    pub fn take(engine: &mut Engine) -> Self {
        let show = engine.show().clone();
        let codes = show.desk().items().flat_map(expressions);
        let values = codes.map(|code| (code, engine.probe(code))).collect();
        Readings { show, values }
    }

    /// A condition that raises an exception does not hold.
    fn holds(&self, code: CodeId) -> bool {
        self.values[&code] == Ok(Value::Bool(true))
    }

    fn is_enabled(&self, item: &Item) -> bool {
        let is_solved = matches!(item.kind, Kind::Puzzle { solved } if self.holds(solved));
        !is_solved && item.press.as_ref().is_some_and(|it| it.when.is_none_or(|it| self.holds(it)))
    }

    pub fn page(&self, is_online: &dyn Fn(&str) -> bool) -> Json {
        let (desk, mut numbers) = (self.show.desk(), 0..);
        let sections = desk.sections.iter().map(|section| {
            let items = section.items.iter().zip(&mut numbers).map(|(item, number): (_, usize)| {
                let mut shown = self.particulars(&item.kind, is_online);
                shown["number"] = number.into();
                shown["label"] = item.label.as_str().into();
                shown["enabled"] = self.is_enabled(item).into();
                shown["confirm"] = json!(item.press.as_ref().map(|press| &press.confirm));
                shown
            });
            json!({ "label": section.label, "items": items.collect::<Json>() })
        });
        let sections: Json = sections.collect();
        json!({ "title": desk.title, "sections": sections })
    }

    fn particulars(&self, kind: &Kind, is_online: &dyn Fn(&str) -> bool) -> Json {
        match kind {
            Kind::Readout { value, alert } => {
                let value = self.values[value].as_ref();
                json!({
                    "kind": "readout",
                    "value": value.ok().map(|value| shortened(value.to_string(), READOUT_CHARS)),
                    "error": value.err(),
                    "alert": alert.is_some_and(|alert| self.holds(alert)),
                })
            }
            Kind::Button => json!({ "kind": "button" }),
            Kind::Prompt { presets } => json!({ "kind": "prompt", "presets": presets }),
            Kind::Puzzle { solved } => json!({ "kind": "puzzle", "solved": self.holds(*solved) }),
            Kind::Reset { checks } => {
                let check = |it: &Check| json!({ "text": it.text, "holds": it.that.map(|that| self.holds(that)) });
                json!({ "kind": "reset", "checks": checks.iter().map(check).collect::<Json>() })
            }
            Kind::Health { names } => {
                let clients = self.show.clients().iter().map(|client| client.name.as_str());
                let names: Vec<&str> = match names.is_empty() {
                    true => self.show.devices().names().chain(clients).collect(),
                    false => names.iter().map(String::as_str).collect(),
                };
                let things = names.iter().map(|it| json!({ "name": it, "online": is_online(it) }));
                json!({ "kind": "health", "things": things.collect::<Json>() })
            }
        }
    }

    /// What a press sends, or why it sends nothing. The label tells a page from before an edit of
    /// the show. `ticked` has the lines of a checklist that were ticked by hand.
    pub fn press(
        &self,
        (number, label): (usize, &str),
        typed: &str,
        ticked: &[usize],
    ) -> Result<Input, String> {
        let item = self.show.desk().items().nth(number).filter(|item| item.label == label);
        let both = item.and_then(|item| Some((item, item.press.as_ref()?)));
        let (item, press) = both.ok_or("the show has no such button")?;
        if !self.is_enabled(item) {
            return Err(format!("“{label}” cannot be used just now"));
        }
        let mut args = press.args.clone();
        match &item.kind {
            Kind::Prompt { .. } => match typed.trim() {
                "" => return Err("type something first".into()),
                long if long.chars().count() > MAX_TYPED_CHARS => {
                    return Err(format!("the text is over {MAX_TYPED_CHARS} characters"));
                }
                text => args.push(text.into()),
            },
            Kind::Reset { checks } => {
                let is_done = |(line, check): &(usize, &Check)| {
                    ticked.contains(line) || check.that.is_some_and(|that| self.holds(that))
                };
                if let Some((_, check)) = checks.iter().enumerate().find(|it| !is_done(it)) {
                    return Err(format!("still to do: {}", check.text));
                }
            }
            _ => {}
        }
        Ok(Input::Signal { to: Some(press.to.clone()), signal: press.signal.clone(), args })
    }
}
