//! Takes of one signal, as an action with a case for each way that it was answered.

use dramaturg_engine::Value;

use crate::guard::{self, Column, Guard, Takes, Test};
use crate::xml::{Xml, escaped, label};
use crate::{Error, Facts, MAX_CUES, MAX_TAKES, in_seconds, in_ticks};

/// Cues that were fired closer together than this were meant to be together.
const TOGETHER: f64 = 0.25;

const MAX_ALTERNATIVES: usize = 6;

#[derive(Clone, Debug)]
pub struct Cue {
    /// Since the signal.
    pub seconds: f64,
    pub kind: String,
    pub to: Option<String>,
    pub text: String,
}

#[derive(Clone, Debug)]
pub struct Take {
    pub args: Vec<Value>,
    pub facts: Facts,
    pub cues: Vec<Cue>,
}

#[derive(Debug)]
pub struct Written {
    pub xml: String,
    /// Other guards that the takes would allow, each with what it reads, for `prefer`.
    pub alternatives: Vec<(String, String)>,
}

/// One way to answer, and the takes that did so.
struct Answer {
    takes: Takes,
    elements: Vec<String>,
}

/// `prefer` is an expression to try before any other for a guard.
pub fn action(signal: &str, takes: &[Take], prefer: &str, rate: f64) -> Result<Written, Error> {
    if !(1..=MAX_TAKES).contains(&takes.len()) || takes.iter().any(|it| it.cues.len() > MAX_CUES) {
        return Err(Error::Takes);
    } else if takes.iter().any(|take| take.args.len() != takes[0].args.len()) {
        return Err(Error::Arguments);
    } else if takes.iter().all(|take| take.cues.is_empty()) {
        return Err(Error::NoCues);
    }
    let params = params(&takes[0]);
    let columns = columns(takes, &params, prefer);
    let tests = guard::tests(&columns);
    let (mut answers, mut cases, mut alternatives) = (answers(takes, &params)?, vec![], vec![]);

    // Each case is an `else`, so it needs telling only from those that come after it. Doing nothing
    // needs no case, so that comes last.
    while let Some(all) = answers.iter().map(|answer| answer.takes).reduce(|a, b| a | b) {
        let mut guards = Vec::new();
        for (at, answer) in answers.iter().enumerate().filter(|(_, it)| !it.elements.is_empty()) {
            let guard = guard::guard(&tests, answer.takes, all & !answer.takes);
            let alike =
                |(a, b): (u32, u32)| Error::Alike(a.min(b) as usize + 1, a.max(b) as usize + 1);
            guards.push((at, guard.map_err(alike)?));
        }
        let simplicity = |(_, guard): &(usize, Guard)| {
            (guard.iter().flatten().count(), guard.iter().flatten().map(|it| it.column).max())
        };
        let Some((at, guard)) = guards.into_iter().min_by_key(simplicity) else { break };
        let answer = answers.remove(at);
        let is_unused = |it: &&Test| guard.iter().flatten().all(|used| used.column != it.column);
        let others = guard::sufficient(&tests, answer.takes, all & !answer.takes).filter(is_unused);
        for test in others.filter(|_| all != answer.takes) {
            let name = &columns[test.column].name;
            if alternatives.iter().all(|(_, listed)| listed != name) {
                alternatives.push((test.text.clone(), name.clone()));
            }
        }
        cases.push((guard, answer));
    }
    alternatives.truncate(MAX_ALTERNATIVES);

    let (mut xml, mut open) = (Xml::default(), format!("<action signal=\"{}\"", label(signal)?));
    open.extend((!params.is_empty()).then(|| format!(" params=\"{}\"", params.join(" "))));
    xml.block((&format!("{open}>"), "</action>"), |xml| {
        for (at, (guard, answer)) in cases.iter().enumerate() {
            let write = |xml: &mut Xml| case(xml, guard, answer, takes, rate);
            match at {
                _ if cases.len() == 1 => write(xml),
                0 => xml.block(("<case>", "</case>"), write),
                _ => xml.block(("<case else=\"y\">", "</case>"), write),
            }
        }
    });
    Ok(Written { xml: xml.finish(), alternatives })
}

/// Names for the arguments, which hide none of the agent's variables that a guard might read.
fn params(take: &Take) -> Vec<String> {
    let name = |at: usize| {
        let mut name =
            if take.args.len() == 1 { "value".into() } else { format!("value{}", at + 1) };
        while take.facts.0.iter().any(|(fact, _)| *fact == name) {
            name.insert(0, '_');
        }
        name
    };
    (0..take.args.len()).map(name).collect()
}

/// The arguments, and the facts that all the takes have.
fn columns(takes: &[Take], params: &[String], prefer: &str) -> Vec<Column> {
    let args = params.iter().enumerate().map(|(at, name)| Column {
        name: name.clone(),
        values: takes.iter().map(|take| take.args[at].clone()).collect(),
    });
    let facts = takes[0].facts.0.iter().enumerate().filter_map(|(at, (name, _))| {
        let value = |take: &Take| {
            let all = take.facts.0.get(at).into_iter().chain(&take.facts.0);
            all.into_iter().find(|(own, _)| own == name).map(|(_, value)| value.clone())
        };
        Some(Column { name: name.clone(), values: takes.iter().map(value).collect::<Option<_>>()? })
    });
    let mut columns: Vec<Column> = args.chain(facts).collect();
    columns.sort_by_key(|column| column.name != prefer);
    columns
}

fn element(cue: &Cue, filled: &[(&String, &Value)]) -> Result<String, Error> {
    let mut text =
        cue.text.split_ascii_whitespace().collect::<Vec<_>>().join(" ").replace('{', "{{");
    if text.contains(char::is_control) {
        return Err(Error::Control);
    }
    for (name, value) in filled {
        text = with_reference(&text, &value.to_string(), name);
    }
    let (tag, mut attributes) = match &*cue.kind {
        "gfx" | "aud" | "sfx" => (format!("{}command", cue.kind), String::new()),
        other => ("command".into(), format!(" kind=\"{}\"", label(other)?)),
    };
    if let Some(to) = &cue.to {
        attributes += &format!(" to=\"{}\"", label(to)?);
    }
    // A command that is given by hand holds nothing up.
    if cue.kind != "sfx" {
        attributes += " hold=\"n\"";
    }
    Ok(format!("<{tag}{attributes}>{}</{tag}>", escaped(&text)))
}

/// With a reference to `name` wherever `value` stands by itself. A value that has spaces is left
/// outside quotes, where a reference would make one word of it.
fn with_reference(text: &str, value: &str, name: &str) -> String {
    let (mut result, mut done) = (String::new(), 0);
    let is_plain = !value.is_empty() && !value.contains(['"', '{', '}']);
    for (at, _) in text.match_indices(value).filter(|_| is_plain) {
        let (before, after) = (&text[..at], &text[at + value.len()..]);
        let is_joined = |c: char| c.is_alphanumeric() || "{@_".contains(c);
        let is_quoted = before.matches('"').count() % 2 == 1;
        if !before.ends_with(is_joined)
            && !after.starts_with(is_joined)
            && (is_quoted || !value.contains(' '))
        {
            result += &format!("{}{{@{name}}}", &text[done..at]);
            done = at + value.len();
        }
    }
    result + &text[done..]
}

/// Takes are alike if their cues are, or if those differ only as their arguments do.
fn answers(takes: &[Take], params: &[String]) -> Result<Vec<Answer>, Error> {
    let (mut plain, mut general) = (Vec::new(), Vec::new());
    let varies = |at: &usize| takes.iter().any(|take| take.args[*at] != takes[0].args[*at]);
    for take in takes {
        let filled = (0..params.len()).filter(varies).map(|at| (&params[at], &take.args[at]));
        let elements = |filled: &[_]| -> Result<Vec<String>, Error> {
            take.cues.iter().map(|cue| element(cue, filled)).collect()
        };
        plain.push(elements(&[])?);
        general.push(elements(&filled.collect::<Vec<_>>())?);
    }
    let mut answers: Vec<Answer> = Vec::new();
    for take in 0..takes.len() {
        let is_evidence =
            |other: usize| general[other] == general[take] && plain[other] != plain[take];
        let elements =
            if (0..takes.len()).any(is_evidence) { &general[take] } else { &plain[take] };
        match answers.iter_mut().find(|answer| answer.elements == *elements) {
            Some(answer) => answer.takes |= 1 << take,
            None => answers.push(Answer { takes: 1 << take, elements: elements.clone() }),
        }
    }
    Ok(answers)
}

fn case(xml: &mut Xml, guard: &Guard, answer: &Answer, takes: &[Take], rate: f64) {
    let all =
        |tests: &Vec<Test>| tests.iter().map(|it| &*it.text).collect::<Vec<_>>().join(" and ");
    let condition = guard.iter().map(all).collect::<Vec<_>>().join(" or ");
    if !condition.is_empty() {
        xml.line(&format!("<guard>{}</guard>", escaped(&condition)));
    }
    let own: Vec<&Take> =
        (0..takes.len()).filter(|at| answer.takes >> at & 1 == 1).map(|at| &takes[at]).collect();
    let (mut reached, mut last) = (0, 0.0);
    for (at, element) in answer.elements.iter().enumerate() {
        let mut times: Vec<f64> = own.iter().map(|take| take.cues[at].seconds).collect();
        times.sort_by(f64::total_cmp);
        let median = times[(times.len() - 1) / 2].midpoint(times[times.len() / 2]);
        let tick = in_ticks(median, rate);
        if median - last >= TOGETHER && tick > reached {
            xml.line(&format!("<wait time=\"{}\"/>", in_seconds(tick - reached, rate)));
            (reached, last) = (tick, median);
        }
        xml.line(element);
    }
}
