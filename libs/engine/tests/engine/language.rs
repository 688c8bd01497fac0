//! The scripts in `tests/language`, each of which carries what it should do. See the README there.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use dramaturg_engine::{Bundle, Report, Show, lines};

use crate::harness::{Run, compare, play_every_way};

pub fn scripts(folder: &Path) -> Vec<PathBuf> {
    let mut paths: Vec<PathBuf> =
        fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).collect();
    paths.sort();
    let inside = |path: PathBuf| match path.extension() {
        _ if path.is_dir() => scripts(&path),
        Some(extension) if extension == "xml" => vec![path],
        _ => vec![],
    };
    paths.into_iter().flat_map(inside).collect()
}

/// The text of each comment that starts with a word.
fn comments<'a>(text: &'a str, word: &str) -> Vec<&'a str> {
    let bodies = text.split("<!--").skip(1).filter_map(|rest| Some(rest.split_once("-->")?.0));
    bodies
        .filter_map(|body| {
            body.trim_start()
                .strip_prefix(word)
                .filter(|rest| rest.starts_with(char::is_whitespace))
        })
        .collect()
}

/// A script's files: itself, and what follows each line `==> path`.
pub fn bundle(text: &str, save: impl Fn(&str) -> Vec<u8>) -> Bundle {
    let mut parts = text.split("\n==> ");
    let mut bundle = Bundle::single(save(parts.next().unwrap()));
    bundle.files.extend(
        parts
            .map(|part| part.split_once('\n').unwrap())
            .map(|(path, text)| (path.into(), save(text))),
    );
    bundle
}

/// Each is `file:line severity «underlined»: message`, and perhaps ` | hint`.
fn expected_diagnostics(bundle: &Bundle) -> BTreeSet<String> {
    let mut expected = BTreeSet::new();
    for (path, bytes) in &bundle.files {
        let mut pending = Vec::new();
        for (line, number) in str::from_utf8(bytes).unwrap().lines().zip(1..) {
            let body = line.trim().strip_prefix("<!-- ").and_then(|rest| rest.strip_suffix(" -->"));
            match body.filter(|body| body.starts_with("error «") || body.starts_with("warning «"))
            {
                Some(body) => pending.push(body),
                None => {
                    expected.extend(pending.drain(..).map(|body| format!("{path}:{number} {body}")))
                }
            }
        }
    }
    expected
}

fn check_diagnostics(bundle: &Bundle, report: &Report) -> Result<(), String> {
    let expected = expected_diagnostics(bundle);
    let found = report.diagnostics.iter().map(|diagnostic| {
        let (at, span) = (report.sources.locate(diagnostic.span), diagnostic.span);
        let underlined =
            report.sources.text(span.file).get(span.range()).unwrap_or_default().replace('\n', " ");
        let bare = format!(
            "{}:{} {} «{underlined}»: {}",
            at.path,
            at.line,
            diagnostic.severity.name(),
            diagnostic.message
        );
        let whole =
            diagnostic.hints.iter().fold(bare.clone(), |line, hint| format!("{line} | {hint}"));
        if expected.contains(&bare) { bare } else { whole }
    });
    let found: BTreeSet<String> = found.collect();
    let missing = expected.difference(&found).map(|line| format!("missing:    {line}\n"));
    let differences: String = missing
        .chain(found.difference(&expected).map(|line| format!("unexpected: {line}\n")))
        .collect();
    // Whatever is reported must be possible to show.
    assert_eq!(report.to_string().is_empty(), found.is_empty());
    if differences.is_empty() { Ok(()) } else { Err(differences) }
}

/// The lines of `expect`, with each `«source»` made the place where that is first written.
fn with_places(expected: &str, bundle: &Bundle) -> Result<String, String> {
    let place = |source: &str| {
        bundle.files.iter().find_map(|(path, bytes)| {
            let code = str::from_utf8(bytes).unwrap().split("<!-- expect").next()?;
            let before = &code[..code.find(source)?];
            let column = before.rsplit('\n').next()?.chars().count() + 1;
            Some(format!("{path}:{}:{column}", before.split('\n').count()))
        })
    };
    let mut parts = expected.split('«');
    let first = parts.next().unwrap_or_default().to_owned();
    parts.try_fold(first, |lines, part| {
        let (source, rest) = part.split_once('»').ok_or("a « is never closed")?;
        Ok(lines + &place(source).ok_or(format!("«{source}» is not in the script"))? + rest)
    })
}

pub fn settings(text: &str, show: &Show) -> Result<Run, String> {
    let mut run = Run { ticks: 10, ..Run::default() };
    for setting in comments(text, "run").into_iter().flat_map(str::split_whitespace) {
        match setting.split_once('=') {
            Some(("ticks", n)) => run.ticks = n.parse().unwrap(),
            Some(("seed", n)) => run.seed = n.parse().unwrap(),
            Some(("start", time)) => run.start = Some(time.into()),
            _ => return Err(format!("unknown setting {setting}")),
        }
    }
    let (inputs, report) =
        lines::read_inputs(show, "input", comments(text, "input").join("\n").as_bytes());
    let inputs = crate::harness::inputs_among(inputs);
    if report.has_errors() { Err(report.to_string()) } else { Ok(Run { inputs, ..run }) }
}

fn check(text: &str) -> Result<(), String> {
    let plain = bundle(text, |text| text.into());
    let compiled = Show::compile(&plain, &plain.main);
    check_diagnostics(&plain, &compiled.report)?;
    let expected = comments(text, "expect");
    let Some(show) = compiled.show.filter(|_| !expected.is_empty()) else {
        let asserts_something = expected.is_empty() && !compiled.report.diagnostics.is_empty();
        return if asserts_something {
            Ok(())
        } else {
            Err("it needs a show that runs and an expect, or a diagnostic".into())
        };
    };
    let run = settings(text, &show)?;
    let printed = play_every_way(&show, &run)?;
    compare(&printed, &with_places(&expected.join("\n"), &plain)?)?;

    let as_notepad_saves = |text: &str| {
        format!("\u{feff}{}", text.replace('\n', "\r\n"))
            .encode_utf16()
            .flat_map(u16::to_le_bytes)
            .collect()
    };
    let saved = bundle(text, as_notepad_saves);
    let show =
        Show::compile(&saved, &saved.main).show.ok_or("it does not load as UTF-16 with CRLF")?;
    if crate::harness::play_once(&show, &run) == printed {
        Ok(())
    } else {
        Err("it differs as UTF-16 with CRLF".into())
    }
}

#[test]
fn each_script_does_what_it_says() {
    let only = std::env::var("SCRIPT").unwrap_or_default();
    let mut paths = scripts(&Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/language"));
    paths.retain(|path| path.to_string_lossy().contains(&only));
    assert!(!paths.is_empty(), "no script has {only:?} in its path");
    let failure = |path: &PathBuf| {
        let text = fs::read_to_string(path).unwrap().replace("\r\n", "\n");
        let result = std::panic::catch_unwind(|| check(&text)).unwrap_or(Err("it panicked".into()));
        result.err().map(|reason| format!("\n--- {}\n{reason}\n", path.display()))
    };
    let failures: Vec<String> = paths.iter().filter_map(failure).collect();
    assert!(
        failures.is_empty(),
        "{}\n{} of {} scripts failed",
        failures.concat(),
        failures.len(),
        paths.len()
    );
}

#[test]
fn a_script_that_says_something_false_fails() {
    let script = "<agent name='A'><init><asl>%log(1 + 1);</asl></init></agent>";
    assert_eq!(check(&format!("{script}<!-- expect\n0 A log 2\n-->")), Ok(()));
    for false_claim in
        ["", "<!-- expect\n0 A log 3\n-->", "<!-- expect\n-->", "\n<!-- error «x»: no -->\n."]
    {
        assert!(check(&format!("{script}{false_claim}")).is_err(), "{false_claim}");
    }
}
