//! Results as JUnit XML, which CI systems show.

use std::io::{self, BufWriter, Write};
use std::time::Duration;

use quick_xml::Writer;
use quick_xml::events::{BytesDecl, BytesText, Event};

use super::Outcome;

/// XML has no way to write most control characters, and a visitor's text may have any.
fn legal(text: &str) -> String {
    let is_barred = |c: char| c.is_control() && c != '\n' || matches!(c, '\u{fffe}' | '\u{ffff}');
    text.replace(is_barred, "\u{fffd}")
}

fn totals(name: &str, outcomes: &[&Outcome]) -> [(&'static str, String); 5] {
    let failures = outcomes.iter().filter(|outcome| outcome.failure.is_some()).count();
    let time: Duration = outcomes.iter().map(|outcome| outcome.time).sum();
    [
        ("name", legal(name)),
        ("tests", outcomes.len().to_string()),
        ("failures", failures.to_string()),
        ("errors", "0".into()),
        ("time", format!("{:.3}", time.as_secs_f64())),
    ]
}

/// A suite for each file of tests.
pub fn write(to: impl Write, show: &str, outcomes: &[Outcome]) -> io::Result<()> {
    let mut outcomes: Vec<&Outcome> = outcomes.iter().collect();
    outcomes.sort_by_key(|outcome| &outcome.file);
    let mut out = Writer::new_with_indent(BufWriter::new(to), ' ', 2);
    out.write_event(Event::Decl(BytesDecl::new("1.0", Some("UTF-8"), None)))?;
    let all = totals(show, &outcomes);
    let root =
        out.create_element("testsuites").with_attributes(all.iter().map(|(k, v)| (*k, &**v)));
    root.write_inner_content(|out| {
        outcomes.chunk_by(|a, b| a.file == b.file).try_for_each(|outcomes| {
            let own = totals(&outcomes[0].file, outcomes);
            let suite = out
                .create_element("testsuite")
                .with_attributes(own.iter().map(|(k, v)| (*k, &**v)));
            suite
                .write_inner_content(|out| outcomes.iter().try_for_each(|it| write_case(it, out)))
                .map(drop)
        })
    })?;
    writeln!(out.get_mut())?;
    out.into_inner().flush()
}

fn write_case(outcome: &Outcome, out: &mut Writer<impl Write>) -> io::Result<()> {
    let (name, file) = (legal(&outcome.name), legal(&outcome.file));
    let time = format!("{:.3}", outcome.time.as_secs_f64());
    let attributes = [("name", &*name), ("classname", &file), ("file", &file), ("time", &time)];
    let case = out.create_element("testcase").with_attributes(attributes);
    let Some((report, advice)) = &outcome.failure else { return case.write_empty().map(drop) };
    let (message, text) = (report.first_error().unwrap_or_default(), format!("{report}{advice}"));
    let written = case.write_inner_content(|out| {
        let failure = out.create_element("failure").with_attribute(("message", &*legal(&message)));
        failure.write_text_content(BytesText::new(&legal(&text))).map(drop)
    });
    written.map(drop)
}
