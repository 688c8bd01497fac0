//! The command language: what the words after a device's name mean.
//!
//! One reader serves `check`, the engine and the bridge, so they cannot disagree. For `check`, a
//! word that the script fills in is `None`, and is taken to be whatever would be right.

use std::time::Duration;

use dramaturg_script::Value;
use dramaturg_script::value::{Shown, written_decimal};
use dramaturg_source::did_you_mean;

use crate::limits::MAX_TIME;
use crate::{Device, Kind};

pub(crate) const VERBS: [&str; 5] = ["on", "off", "set", "fade", "pulse"];

/// The channels that a colour sets.
pub(crate) const PRIMARIES: [&str; 3] = ["red", "green", "blue"];

const COLOURS: [(&str, u32); 11] = [
    ("black", 0x000000),
    ("white", 0xFFFFFF),
    ("red", 0xFF0000),
    ("green", 0x00FF00),
    ("blue", 0x0000FF),
    ("cyan", 0x00FFFF),
    ("magenta", 0xFF00FF),
    ("yellow", 0xFFFF00),
    ("amber", 0xFFBF00),
    ("orange", 0xFF8000),
    ("purple", 0x8000FF),
];

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Order {
    /// Outlets take new values, at once or over a time.
    Change(Vec<(usize, Value)>, Duration),
    /// Outlets go on, and after a time off.
    Pulse(Vec<usize>, Duration),
    Event(usize, Vec<Value>),
}

/// A command that its device cannot take.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{message}{}", hint.as_ref().map(|hint| format!("; {hint}")).unwrap_or_default())]
pub struct BadCommand {
    pub(crate) message: String,
    pub(crate) hint: Option<String>,
}

fn bad<T>(message: String, hint: impl Into<Option<String>>) -> Result<T, BadCommand> {
    Err(BadCommand { message, hint: hint.into() })
}

type Word<'a> = Option<&'a str>;

impl Device {
    /// Reads the words that follow its name.
    pub(crate) fn order(&self, words: &[String]) -> Result<Order, BadCommand> {
        let words: Vec<Word> = words.iter().map(|word| Some(word.as_str())).collect();
        Ok(self.read(&words)?.expect("all the words are known"))
    }

    /// Gives no order if that depends on a word that is not known.
    pub(crate) fn read(&self, words: &[Word]) -> Result<Option<Order>, BadCommand> {
        let named = match words {
            _ if self.outlets.is_empty() => {
                return bad(format!("{} has no outputs, so it takes no commands", self.name), None);
            }
            [None, ..] => return Ok(None),
            [Some(first), ..] if !first.is_empty() => self.outlet(first),
            _ => None,
        };
        let (subject, outlets, words) = match &named {
            Some(at) => {
                let subject = format!("{} {}", self.name, self.outlets[*at].name);
                (subject, std::slice::from_ref(at), &words[1..])
            }
            None => (self.name.clone(), &self.main[..], words),
        };
        let kind = outlets.first().map(|&at| self.outlets[at].kind);
        if let Some(Kind::Event { words: count, .. }) = kind {
            return match count.filter(|&count| count != words.len()) {
                Some(count) => {
                    let s = if count == 1 { "" } else { "s" };
                    bad(format!("{subject} takes {count} word{s}, not {}", words.len()), None)
                }
                None => {
                    let values = words.iter().map(|&word| word.map(Value::from));
                    Ok(values.collect::<Option<_>>().map(|values| Order::Event(outlets[0], values)))
                }
            };
        }
        Phrase { device: self, subject, outlets, is_whole: named.is_none() }.read(words)
    }
}

/// A command for outlets that hold states.
struct Phrase<'a> {
    device: &'a Device,
    /// What the command calls them.
    subject: String,
    outlets: &'a [usize],
    /// It names the device alone, so a colour may be meant.
    is_whole: bool,
}

impl Phrase<'_> {
    fn read(&self, words: &[Word]) -> Result<Option<Order>, BadCommand> {
        let subject = &self.subject;
        let (verb, rest) = match words {
            [None, ..] => return Ok(None),
            [Some(verb), rest @ ..] => (verb.to_lowercase(), rest),
            [] => {
                let hint = "write on, off, set, fade or pulse after it, or make it type=\"event\"";
                return bad(format!("this does not say what {subject} should do"), hint.to_owned());
            }
        };
        let usage = |form: &str| {
            bad(format!("{verb} has the wrong number of words"), format!("write {subject} {form}"))
        };
        let (value, fade) = match (&*verb, rest) {
            ("on" | "off", []) => {
                let ends = self.ends(&verb)?;
                return Ok(Some(Order::Change(ends, Duration::ZERO)));
            }
            ("pulse", [length]) => {
                self.ends("pulse")?;
                let length = length.map(time).transpose()?;
                return Ok(length.map(|length| Order::Pulse(self.outlets.to_vec(), length)));
            }
            ("set", [value]) => (value, Some(Duration::ZERO)),
            ("fade", [value, length]) => {
                if let Some(kind @ (Kind::Switch | Kind::Text)) = self.kinds().next() {
                    return bad(format!("{subject} is a {}, which cannot fade", kind.name()), None);
                }
                (value, length.map(time).transpose()?)
            }
            ("on" | "off", _) => return usage(&verb),
            ("pulse", _) => return usage("pulse 2s"),
            ("set", _) => return usage("set VALUE"),
            ("fade", _) => return usage("fade 80% 2s"),
            _ => return self.unknown(words[0].unwrap_or_default()),
        };
        let values = value.map(|value| self.values(value)).transpose()?;
        Ok(values.zip(fade).map(|(values, fade)| Order::Change(values, fade)))
    }

    fn kinds(&self) -> impl Iterator<Item = Kind> {
        self.outlets.iter().map(|&at| self.device.outlets[at].kind)
    }

    fn names(&self) -> impl Iterator<Item = &str> + Clone {
        let names = self.device.outlets.iter().map(|outlet| outlet.name.as_str());
        names.filter(|name| self.is_whole && !name.is_empty())
    }

    fn unknown<T>(&self, word: &str) -> Result<T, BadCommand> {
        let known = VERBS.into_iter().chain(self.names());
        let hint = did_you_mean(word, known.clone())
            .unwrap_or_else(|| format!("it takes {}", known.collect::<Vec<_>>().join(", ")));
        bad(format!("{} cannot take {word:.40?}", self.subject), hint)
    }

    fn each(
        &self,
        value: impl Fn(Kind) -> Result<Value, BadCommand>,
    ) -> Result<Vec<(usize, Value)>, BadCommand> {
        if self.outlets.is_empty() {
            let names = self.names().collect::<Vec<_>>().join(", ");
            return bad(format!("say which output of {} is meant", self.subject), names);
        }
        self.outlets.iter().zip(self.kinds()).map(|(&at, kind)| Ok((at, value(kind)?))).collect()
    }

    fn ends(&self, verb: &str) -> Result<Vec<(usize, Value)>, BadCommand> {
        let refusal = || bad(format!("{} is a text, so it takes only set", self.subject), None);
        self.each(|kind| kind.end(verb != "off").map_or_else(refusal, Ok))
    }

    fn values(&self, word: &str) -> Result<Vec<(usize, Value)>, BadCommand> {
        let coloured = colour(word).filter(|_| self.is_whole).and_then(|rgb| self.mix(rgb));
        coloured.map_or_else(|| self.each(|kind| value(kind, word, &self.subject)), Ok)
    }

    /// A white channel takes over what the other three have in common.
    fn mix(&self, rgb: [f64; 3]) -> Option<Vec<(usize, Value)>> {
        let level = |name: &str, share: f64| {
            let at = self.device.outlet(name)?;
            let Kind::Level { low, high, .. } = self.device.outlets[at].kind else { return None };
            Some((at, Value::Number(low + (high - low) * share)))
        };
        let common = rgb.into_iter().fold(1.0, f64::min);
        let white = level("white", common);
        let taken = if white.is_some() { common } else { 0.0 };
        let primaries = PRIMARIES.iter().zip(rgb).map(|(name, share)| level(name, share - taken));
        primaries.chain(white.map(Some)).collect()
    }
}

/// Reads a word as a value for an outlet of a kind.
pub(crate) fn value(kind: Kind, word: &str, subject: &str) -> Result<Value, BadCommand> {
    let folded = word.to_lowercase();
    match (kind, &*folded) {
        (Kind::Text | Kind::Event { .. }, _) => Ok(word.into()),
        (Kind::Switch, "on" | "true" | "1" | "100%") => Ok(Value::Bool(true)),
        (Kind::Switch, "off" | "false" | "0" | "0%") => Ok(Value::Bool(false)),
        (Kind::Switch, _) => {
            bad(format!("{subject} is on or off, and cannot be {word:.40?}"), None)
        }
        (Kind::Level { high, .. }, "on" | "true") => Ok(high.into()),
        (Kind::Level { low, .. }, "off" | "false") => Ok(low.into()),
        (Kind::Level { low, high, .. }, _) => {
            let level = match word.strip_suffix('%') {
                Some(percent) => written_decimal(percent)
                    .filter(|percent| (0.0..=100.0).contains(percent))
                    .map(|percent| (low + (high - low) * percent / 100.0).min(high)),
                None => written_decimal(word).filter(|level| (low..=high).contains(level)),
            };
            let hint = || match colour(word) {
                Some(_) => "a colour needs a device with red, green and blue".to_owned(),
                None => format!("it goes from 0% to 100%, or {} to {}", Shown(low), Shown(high)),
            };
            let refusal = || bad(format!("{subject} cannot be {word:.40?}"), hint());
            level.map_or_else(refusal, |level| Ok(level.into()))
        }
    }
}

fn colour(word: &str) -> Option<[f64; 3]> {
    let is_hex = |hex: &&str| hex.len() == 6 && hex.bytes().all(|b| b.is_ascii_hexdigit());
    let rgb = match word.strip_prefix('#').filter(is_hex) {
        Some(hex) => u32::from_str_radix(hex, 16).ok()?,
        None => COLOURS.iter().find(|(name, _)| name.eq_ignore_ascii_case(word))?.1,
    };
    Some([16, 8, 0].map(|shift| f64::from(rgb >> shift & 0xFF) / 255.0))
}

/// Seconds, or a number with its unit.
pub(crate) fn time(word: &str) -> Result<Duration, BadCommand> {
    const UNITS: [(&str, f64); 6] =
        [("ms", 0.001), ("s", 1.0), ("min", 60.0), ("m", 60.0), ("h", 3600.0), ("", 1.0)];
    let folded = word.trim().to_lowercase();
    let seconds = UNITS
        .iter()
        .find_map(|(unit, size)| Some(written_decimal(folded.strip_suffix(unit)?)? * size));
    let time = seconds.and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    let hint = "write a time such as 2s, 500ms or 5m, of 24 hours at most";
    let refusal = || bad(format!("{word:.40?} is not a time"), hint.to_owned());
    time.filter(|&time| time <= MAX_TIME).map_or_else(refusal, Ok)
}
