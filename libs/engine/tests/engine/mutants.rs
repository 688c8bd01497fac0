//! The language's scripts, damaged at random. `SEEDS=0..100000` tries more than the usual.

use std::fs;
use std::path::Path;

use dramaturg_engine::Show;
use fastrand::Rng;

use crate::harness::{Run, play_every_way, seeds};
use crate::language::{bundle, scripts, settings};

#[rustfmt::skip]
const SCRAPS: &[&str] = &[
    "<", ">", "/>", "</", "&", "&lt;", "&#0;", "\"", "'", "“", "=", "<!--", "<![CDATA[", "]]>", "<?",
    "{", "}", "{@", "{=", "{{", "(", ")", "[", "]", ",", ";", ":", "?", ".", "%", "\\", "/*", "//",
    "é", "e\u{301}", "🐟", "\u{feff}", "\u{a0}", "\0", "\n", " ", "-", "++", "+=", "not ", "var ",
];

#[rustfmt::skip]
const OPERANDS: &[&str] = &[
    "0", "-1", "0.5", "17", "1e308", "-1e-320", "9007199254740993", "true", "''", "'é🐟'", "'*'", "[]",
    "[[1], 'a']", "[1, 2, 3]", "location", "location.x", "SELF", "SENDER", "SYSTEM", "STATE", "INDEX",
    "TICK", "%random()", "[0][0]", "['1'][0]", "[[]][0]", "[location][0]", "{@{@SELF}}",
];

/// Words, numbers and single signs.
fn tokens(text: &str) -> Vec<&str> {
    let mut rest = text;
    std::iter::from_fn(|| {
        let word = rest.find(|c: char| !c.is_alphanumeric()).unwrap_or(rest.len());
        let (token, after) = rest.split_at(word.max(rest.chars().next()?.len_utf8()));
        rest = after;
        Some(token)
    })
    .collect()
}

fn pick<'a>(rng: &mut Rng, from: &[&'a str]) -> &'a str {
    from[rng.usize(..from.len())]
}

/// Half of the kinds of damage tend to leave a script that still compiles, and so reach the machine.
fn mutate(rng: &mut Rng, text: &str, other: &str) -> String {
    let kind = rng.u8(..8);
    let split =
        |text| if kind < 2 { str::split_inclusive(text, '\n').collect() } else { tokens(text) };
    let (mut parts, others): (Vec<&str>, Vec<&str>) = (split(text), split(other));
    if parts.is_empty() {
        return other.into();
    }
    let at = rng.usize(..parts.len());
    let is_operand = |&i: &usize| {
        parts[i].starts_with(char::is_alphanumeric)
            && parts.get(i + 1).is_some_and(|next| ",;)]}".contains(next))
    };
    let operand = (at..parts.len()).find(is_operand).unwrap_or(at);
    match kind {
        0 => parts[at] = pick(rng, &parts),
        1 => parts.insert(at, pick(rng, &others)),
        2 | 3 => parts[operand] = pick(rng, OPERANDS),
        4 => parts[at] = pick(rng, &others),
        5 => _ = parts.drain(at..parts.len().min(at + rng.usize(1..4))),
        6 if rng.u8(..8) == 0 => parts.truncate(at),
        _ => parts.insert(at, pick(rng, SCRAPS)),
    }
    parts.concat()
}

/// Whether it compiled, and so was run.
fn try_out(text: &str, original: &str) -> Result<bool, String> {
    let mut files = bundle(original, |text| text.into());
    files.files.insert(files.main.clone(), text.into());
    let compiled = Show::compile(&files, &files.main);
    let shown = compiled.report.to_string();
    if compiled.show.is_none() && !shown.contains("error") {
        return Err("it was refused without an error".into());
    }
    let Some(show) = compiled.show else { return Ok(false) };
    let run = settings(original, &show).unwrap_or_default();
    play_every_way(&show, &Run { ticks: 7, ..run }).map(|_| true)
}

#[test]
fn a_damaged_script_is_refused_or_runs_the_same_every_way() {
    let paths = scripts(&Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/language"));
    let texts: Vec<String> =
        paths.iter().map(|path| fs::read_to_string(path).unwrap().replace("\r\n", "\n")).collect();
    let texts: Vec<&str> = texts.iter().map(String::as_str).collect();
    let code = |text: &str| {
        let ends = ["<!-- input", "<!-- expect", "\n==> "].map(|end| text.find(end));
        text[..ends.into_iter().flatten().min().unwrap_or(text.len())].to_owned()
    };
    let (mut tried, mut ran) = (0, 0);
    for seed in seeds(0..600) {
        let rng = &mut Rng::with_seed(seed);
        let original = pick(rng, &texts);
        let mut text = code(original);
        for _ in 0..rng.u8(1..4) {
            let other = code(pick(rng, &texts));
            text = mutate(rng, &text, &other);
        }
        let result = std::panic::catch_unwind(|| try_out(&text, original));
        match result.unwrap_or(Err("it panicked".into())) {
            Ok(compiled) => (tried, ran) = (tried + 1, ran + u32::from(compiled)),
            Err(reason) => panic!("seed {seed}: {reason}\n{text}"),
        }
    }
    assert!(tried < 100 || ran * 20 > tried, "only {ran} of {tried} reached the machine");
}
