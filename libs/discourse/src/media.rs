//! The models, pictures, videos and sounds that a show asks the stage for.
//!
//! They are not read when a show is compiled, and are not in its journal, so only `check` looks.

use std::collections::BTreeMap;

use dramaturg_script::Program;
use dramaturg_source::{Diagnostic, Files, Sources, Span, did_you_mean, sibling};
use serde_json::Value;

/// The stage's asset table.
const TABLE: &str = "assets.json";

/// The stage's own models.
const BUILT_IN: [&str; 5] = ["box", "sphere", "cylinder", "capsule", "person"];

/// Files that only a stage would be asked for. Any other name may be for a client with its own.
const ENDINGS: [&str; 14] = [
    "glb", "gltf", "obj", "png", "jpg", "jpeg", "webp", "gif", "svg", "avif", "mp4", "webm", "ogv",
    "mov",
];

/// What a command asks for.
enum Need<'a> {
    Table(&'a str),
    Asset(&'static str, &'a str),
}

fn need<'a>(kind: &str, words: &[Option<&'a str>], has_room: bool) -> Option<Need<'a>> {
    let folded: Vec<_> = words.iter().map(|word| word.map(str::to_lowercase)).collect();
    let folded: Vec<_> = folded.iter().map(|word| word.as_deref().unwrap_or("")).collect();
    let (what, at) = match (kind, &folded[..]) {
        ("gfx", ["system", "load", "package", _]) => return words[3].map(Need::Table),
        ("gfx", ["hud", _, "off"]) => return None,
        ("gfx", [_, "set", "character", _]) => ("model", 3),
        ("gfx", ["hud", "image", _]) => ("image", 2),
        ("gfx", ["hud", "video", _]) => ("video", 2),
        ("gfx", ["hud", "panel", _, _, "image", _]) => ("image", 5),
        ("gfx", ["world", "background", name]) if name.contains('.') => ("background", 2),
        // A `<sound>` checks its own.
        ("aud", [_, "play" | "loop", _, ..]) if !has_room => ("sound", 2),
        _ => return None,
    };
    words[at].filter(|name| !name.starts_with('/')).map(|name| Need::Asset(what, name))
}

/// Each name's file, from the show's folder.
fn entries(path: &str, bytes: &[u8]) -> Result<BTreeMap<String, String>, String> {
    let (mut sources, mut diagnostics) = (Sources::default(), Default::default());
    let file = sources.add_saved(path, bytes, &mut diagnostics).ok_or("it is not UTF-8")?;
    let table: BTreeMap<String, Value> =
        serde_json::from_str(sources.text(file)).map_err(|error| error.to_string())?;
    let entry = |(name, entry): (String, Value)| {
        let file =
            entry.as_str().or(entry["file"].as_str()).ok_or(format!("{name} has no file"))?;
        Ok((name, if BUILT_IN.contains(&file) { file.into() } else { sibling(path, file) }))
    };
    table.into_iter().map(entry).collect()
}

/// A warning for each that is not in the show's folder. `exists` is given a path from there.
pub fn missing(
    program: &Program,
    has_room: bool,
    files: &dyn Files,
    exists: &dyn Fn(&str) -> bool,
) -> Vec<Diagnostic> {
    let commands = program.codes.iter().flat_map(|code| code.commands());
    let commands: Vec<_> = commands
        .filter_map(|(plan, span)| Some((&plan.kind, plan.words.written()?, span)))
        .collect();
    let needs = commands.iter().filter_map(|(kind, words, span)| {
        let words: Vec<_> = words.iter().map(Option::as_deref).collect();
        Some((need(kind, &words, has_room)?, *span))
    });
    let (mut tables, mut assets) = (Vec::new(), Vec::new());
    tables.extend(exists(TABLE).then_some((TABLE, Span::default())));
    needs.for_each(|(need, span)| match need {
        Need::Table(path) => tables.push((path, span)),
        Need::Asset(what, name) => assets.push((what, name, span)),
    });

    let is_file = |name: &str| BUILT_IN.contains(&name) || exists(name);
    let (mut warnings, mut listed) = (Vec::new(), BTreeMap::new());
    for &(path, span) in &tables {
        let bytes = files.read(path).map_err(|error| match exists(path) {
            true => error.to_string(),
            false => "there is no such file".into(),
        });
        match bytes.and_then(|bytes| entries(path, &bytes)) {
            Ok(table) => {
                listed.extend(table.into_iter().map(|(name, it)| (name, (it, path, span))))
            }
            Err(why) => {
                warnings.push(Diagnostic::warning(span, format!("cannot read {path}: {why}")))
            }
        }
    }
    for (name, (file, table, span)) in listed.iter().filter(|(_, (file, ..))| !is_file(file)) {
        let used = assets.iter().find(|(_, used, _)| used == name).map(|&(.., span)| span);
        let message = format!("{table} gives {file} for {name}, and there is no such file");
        warnings.push(Diagnostic::warning(used.unwrap_or(*span), message));
    }
    for (what, name, span) in assets {
        let ending = name.rsplit_once('.').map(|(_, ending)| ending.to_lowercase());
        let is_for_stage = !tables.is_empty() || ending.is_some_and(|it| ENDINGS.contains(&&*it));
        let is_there = listed.contains_key(name) || is_file(name);
        if is_for_stage && !is_there {
            let hint = did_you_mean(name, listed.keys().map(String::as_str).chain(BUILT_IN));
            let message =
                format!("the {what} {name} is not in the show's folder or its asset table");
            warnings.push(Diagnostic::warning(span, message).maybe_hint(hint));
        }
    }
    warnings
}
