//! The commands that a room takes. One reader serves both `check` and the running show.

use std::fmt;

use dramaturg_script::value::written_decimal;
use dramaturg_source::did_you_mean;

use crate::limits::{FURTHEST, MAX_FADE_SECONDS, MAX_GAIN, MAX_SPEECH_CHARS};
use crate::space::Vector;

/// A word of a command; none if it is filled in when the show runs, and so cannot be checked yet.
pub(crate) type Word<'a> = Option<&'a str>;

#[derive(Debug, PartialEq)]
pub(crate) enum Order<'a> {
    Make(Word<'a>),
    /// Has a source follow its agent, or have no place.
    Show(Word<'a>, bool),
    At(Word<'a>, Vector),
    Play {
        source: Word<'a>,
        what: What<'a>,
        how: How,
        volume: f64,
        fade: f64,
    },
    Stop {
        whom: Whom<'a>,
        asset: Option<Word<'a>>,
        fade: f64,
    },
    /// Stops a source's speech.
    Hush(Word<'a>),
    Level {
        whom: Whom<'a>,
        volume: f64,
        fade: f64,
    },
    /// Its verb is filled in when the show runs.
    Unknown,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum What<'a> {
    Asset(Word<'a>),
    Speech { text: Word<'a>, language: Word<'a> },
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Whom<'a> {
    All,
    Source(Word<'a>),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum How {
    /// In place of what the source was playing once.
    Once,
    /// Beside it.
    Overlap,
    Loop,
}

#[derive(Debug, PartialEq)]
pub(crate) struct Refusal {
    pub message: String,
    pub hint: Option<String>,
}

impl fmt::Display for Refusal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)?;
        self.hint.iter().try_for_each(|hint| write!(f, "; {hint}"))
    }
}

fn refusal(message: String, hint: &str) -> Refusal {
    Refusal { message, hint: Some(hint.to_owned()) }
}

const DEFAULT_LANGUAGE: &str = "en";

/// Each verb, and how it is written.
const VERBS: [(&str, &str); 11] = [
    ("play", "SOURCE play ASSET [volume LEVEL] [fade TIME] [overlap]"),
    ("loop", "SOURCE loop ASSET [volume LEVEL] [fade TIME]"),
    ("say", "SOURCE say \"TEXT\" [language TAG] [volume LEVEL] [fade TIME] [overlap]"),
    ("hush", "SOURCE hush"),
    ("stop", "SOURCE stop [ASSET] [fade TIME]"),
    ("set", "SOURCE set LEVEL"),
    ("fade", "SOURCE fade LEVEL TIME"),
    ("at", "SOURCE at X Y Z"),
    ("make", "system make SOURCE as character"),
    ("show", "Surround show SOURCE"),
    ("hide", "Surround hide SOURCE"),
];

pub(crate) fn read<'a>(words: &[Word<'a>]) -> Result<Order<'a>, Refusal> {
    let &[subject, verb, ref rest @ ..] = words else {
        let message = "a sound command needs a source and a verb".into();
        return Err(refusal(message, "write one such as Rover play ping.wav"));
    };
    let Some(verb) = verb else { return Ok(Order::Unknown) };
    let Some(&(verb, form)) = VERBS.iter().find(|(known, _)| known.eq_ignore_ascii_case(verb))
    else {
        let verbs = VERBS.map(|(verb, _)| verb);
        let hint = did_you_mean(verb, verbs);
        let hint = hint.or_else(|| Some(format!("the verbs are {}", verbs.join(", "))));
        return Err(Refusal { message: format!("sound has no command {verb}"), hint });
    };
    let misshapen =
        || refusal(format!("this is not how {verb} is written"), &format!("write {form}"));
    let is = |word: Word, name: &str| word.is_none_or(|word| word.eq_ignore_ascii_case(name));
    let whom = match subject {
        Some(_) if is(subject, "system") => Whom::All,
        source => Whom::Source(source),
    };
    Ok(match (verb, rest) {
        ("make", &[source]) if is(subject, "system") => Order::Make(source),
        ("make", &[source, word, _]) if is(subject, "system") && is(word, "as") => {
            Order::Make(source)
        }
        ("show" | "hide", &[source]) if is(subject, "surround") => {
            Order::Show(source, verb == "show")
        }
        ("at", &[x, y, z]) => Order::At(subject, [place(x)?, place(y)?, place(z)?]),
        // A vector that is filled in is one word.
        ("at", &[vector]) => {
            let parts: Vec<&str> = vector.unwrap_or("0 0 0").split_whitespace().collect();
            let [x, y, z] = parts[..] else { return Err(misshapen()) };
            Order::At(subject, [place(Some(x))?, place(Some(y))?, place(Some(z))?])
        }
        ("set", &[level]) => Order::Level { whom, volume: or_any(level, volume)?, fade: 0.0 },
        ("fade", &[level, time]) => {
            Order::Level { whom, volume: or_any(level, volume)?, fade: or_any(time, seconds)? }
        }
        ("stop", _) => {
            let (asset, fade) = match *rest {
                [] => (None, 0.0),
                [asset] => (Some(asset), 0.0),
                [word, time] if is(word, "fade") => (None, or_any(time, seconds)?),
                [asset, word, time] if is(word, "fade") => (Some(asset), or_any(time, seconds)?),
                _ => return Err(misshapen()),
            };
            Order::Stop { whom, asset, fade }
        }
        ("hush", []) => Order::Hush(subject),
        ("play" | "loop" | "say", &[first, ref options @ ..]) => {
            let mut language = Some(DEFAULT_LANGUAGE);
            let mut how = if verb == "loop" { How::Loop } else { How::Once };
            let (mut level, mut fade, mut options) = (1.0, 0.0, options.iter());
            // What follows an option that is filled in cannot be told yet.
            while let Some(&option @ Some(_)) = options.next() {
                let mut value = || options.next().copied().ok_or_else(misshapen);
                if is(option, "volume") {
                    level = or_any(value()?, volume)?;
                } else if is(option, "fade") {
                    fade = or_any(value()?, seconds)?;
                } else if is(option, "language") && verb == "say" {
                    language = value()?;
                } else if is(option, "overlap") && how == How::Once {
                    how = How::Overlap;
                } else {
                    return Err(misshapen());
                }
            }
            let what = if verb == "say" { speech(first, language)? } else { What::Asset(first) };
            Order::Play { source: subject, what, how, volume: level, fade }
        }
        _ => return Err(misshapen()),
    })
}

/// Whether it can name a language or a voice. It may be a visitor's text, and goes to a program.
pub(crate) fn is_tag(text: &str) -> bool {
    let is_plain = |byte: u8| byte.is_ascii_alphanumeric() || b"-_+".contains(&byte);
    (1..=40).contains(&text.len()) && !text.starts_with('-') && text.bytes().all(is_plain)
}

fn speech<'a>(text: Word<'a>, language: Word<'a>) -> Result<What<'a>, Refusal> {
    if text.is_some_and(|text| text.chars().count() > MAX_SPEECH_CHARS) {
        let message = format!("this speech is over the limit of {MAX_SPEECH_CHARS} characters");
        return Err(refusal(message, "say it in parts"));
    }
    match language.filter(|tag| !is_tag(tag)) {
        Some(tag) => Err(refusal(format!("{tag:?} is no language"), "write it as de or en-GB")),
        None => Ok(What::Speech { text, language }),
    }
}

fn or_any(word: Word, read: fn(&str) -> Result<f64, Refusal>) -> Result<f64, Refusal> {
    word.map_or(Ok(0.0), read)
}

/// `80%`, `-6dB` or `0.8`, as a gain.
pub(crate) fn volume(text: &str) -> Result<f64, Refusal> {
    let folded = text.trim().to_ascii_lowercase();
    let gain = match (folded.strip_suffix('%'), folded.strip_suffix("db")) {
        (Some(percent), _) => written_decimal(percent).map(|percent| percent / 100.0),
        (_, Some(decibels)) => written_decimal(decibels).map(|db| libm::pow(10.0, db / 20.0)),
        _ => written_decimal(&folded),
    };
    gain.filter(|gain| (0.0..=MAX_GAIN).contains(gain)).ok_or_else(|| {
        let message = format!("expected a level from 0% to {}%, found {text:?}", MAX_GAIN * 100.0);
        refusal(message, "write it as 80%, 0.8 or -2dB")
    })
}

/// `2s`, `500ms`, `5m`, `1h` or `2`.
fn seconds(text: &str) -> Result<f64, Refusal> {
    let folded = text.to_ascii_lowercase();
    let seconds = match folded.strip_suffix("ms") {
        Some(milliseconds) => written_decimal(milliseconds).map(|ms| ms / 1000.0),
        None => [('s', 1.0), ('m', 60.0), ('h', 3600.0)]
            .into_iter()
            .find_map(|(unit, each)| Some(written_decimal(folded.strip_suffix(unit)?)? * each))
            .or_else(|| written_decimal(&folded)),
    };
    seconds.filter(|seconds| (0.0..=MAX_FADE_SECONDS).contains(seconds)).ok_or_else(|| {
        let message = format!("expected a time of at most a day, found {text:?}");
        refusal(message, "write it as 2s, 500ms or 5m")
    })
}

fn place(word: Word) -> Result<f64, Refusal> {
    or_any(word, |text| {
        written_decimal(text).filter(|mm| mm.abs() <= FURTHEST).ok_or_else(|| Refusal {
            message: format!("expected a number of mm, found {text:?}"),
            hint: None,
        })
    })
}

#[cfg(test)]
mod tests {
    use super::seconds;

    #[test]
    fn a_time_has_the_units_that_a_devices_has() {
        let read = ["2", "2s", "500ms", "1.5m", "24h", "25h", "2d"].map(|it| seconds(it).ok());
        assert_eq!(read, [Some(2.0), Some(2.0), Some(0.5), Some(90.0), Some(86_400.0), None, None]);
    }
}
