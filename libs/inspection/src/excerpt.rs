//! Lines of a show's source, to go beside what they did.

use std::collections::BTreeMap;

use dramaturg_engine::Show;
use dramaturg_source::{Diagnostics, FileId, Sources};
use dramaturg_world::Site;
use serde_json::{Value as Json, json};

use crate::shortened;

const LINE_CHARS: usize = 240;

/// Of a long case, so many lines are shown at its start, and so many up to the step.
const ENDS: usize = 5;

/// Finds the lines that errors name.
pub struct SourceLines<'a> {
    show: &'a Show,
    sources: Sources,
    files: BTreeMap<&'a str, Option<FileId>>,
}

impl<'a> SourceLines<'a> {
    pub fn of(show: &'a Show) -> Self {
        SourceLines { show, sources: Sources::default(), files: BTreeMap::new() }
    }

    /// For a message that starts `FILE:LINE:COLUMN: `; null for any other.
    pub fn named_by(&mut self, message: &str) -> Json {
        json!(self.find(message))
    }

    fn find(&mut self, message: &str) -> Option<Json> {
        let (place, _) = message.split_once(": ")?;
        let mut parts = place.rsplitn(3, ':');
        let mut number = || parts.next()?.parse::<usize>().ok();
        let (column, line) = (number()?, number()?);
        let (path, bytes) = self.show.bundle().files.get_key_value(parts.next()?)?;
        let read = || self.sources.add_saved(path, bytes, &mut Diagnostics::default());
        let file = (*self.files.entry(path).or_insert_with(read))?;
        let text = self.sources.text(file).lines().nth(line.checked_sub(1)?)?;
        let lines = [(line, shortened(text.into(), LINE_CHARS))];
        Some(json!({ "file": path, "line": line, "column": column, "lines": lines }))
    }
}

/// The behaviour that a step ran in, its case with the guards, and the step itself.
pub(crate) fn excerpt(show: &Show, site: &Site) -> Option<Json> {
    let (program, sources) = (show.program(), &show.program().sources);
    let behaviour = program.code(site.behaviour?).span;
    let (opening, step) = (sources.locate(behaviour), sources.locate(site.span));
    let text = sources.text(site.span.file);
    let element = sources.text(behaviour.file).get(behaviour.range())?.to_ascii_lowercase();

    // A step that is in a function is anywhere but between its behaviour's tags.
    let between = text.get(behaviour.range().start..site.span.range().start);
    let between = between.filter(|_| behaviour.file == site.span.file).map(str::to_ascii_lowercase);
    let between = between.filter(|between| !between.contains(&format!("</{element}")));
    let first = match &between {
        Some(between) => {
            let case = between.rfind("<case").unwrap_or(0);
            opening.line + between[..case].matches('\n').count()
        }
        None => step.line,
    };
    let is_shown = |line: usize| {
        (line == opening.line && between.is_some())
            || (line >= first && (line < first + ENDS || line + ENDS > step.line))
    };
    let lines = (1..).zip(text.lines()).take(step.line).filter(|(line, _)| is_shown(*line));
    let lines: Vec<_> = lines.map(|(n, text)| (n, shortened(text.into(), LINE_CHARS))).collect();
    Some(json!({
        "behaviour": element,
        "calledFrom": between.is_none().then(|| format!("{}:{}", opening.path, opening.line)),
        "file": step.path,
        "line": step.line,
        "lines": lines,
    }))
}
