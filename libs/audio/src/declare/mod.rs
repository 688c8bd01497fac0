//! What sound adds to the language: `<sound>`, with its speakers and its assets.

mod commands;
mod layout;
mod voices;

use std::collections::BTreeMap;
use std::sync::Arc;

use dramaturg_script::names::{Form, normalized};
use dramaturg_script::vocabulary::{ElementSpec, Table};
use dramaturg_script::xml::{Element, Written};
use dramaturg_script::{Client, Context, Dialect};
use dramaturg_source::{Diagnostic, Diagnostics, Span, did_you_mean, sibling};

use crate::command;
use crate::feed::Utterance;
use crate::limits::{MAX_ROOMS, MIX_RATES};
use crate::pan::Panner;
use crate::space::Vector;

/// The kind of command that a room takes.
pub const KIND: &str = "aud";

const DEFAULT_RATE: u32 = 48_000;

#[rustfmt::skip]
static TABLE: Table = Table {
    elements: &[
        ElementSpec::new("sound", &["show", ""], "name output? rate? folder? listener? reach? rolloff?", "A room's speakers, which play the show's audio commands."),
        ElementSpec::new("speaker", &["sound"], "location channel? volume?", "A speaker: where it is, and the channel that it is wired to."),
        ElementSpec::new("asset", &["sound"], "name file volume?", "A name by which commands play a file."),
        ElementSpec::new("voice", &["sound"], "of? language? espeak? piper? speed?", "How some sources sound when they speak."),
    ],
    calls: &[],
};

/// A `<sound>`.
pub struct Room {
    /// Its name as a client.
    pub name: String,
    groups: Vec<String>,
    /// A sound card or a WAV file, if it names one.
    pub output: Option<String>,
    /// Frames a second.
    pub rate: u32,
    pub(crate) speakers: Vec<Speaker>,
    pub(crate) panner: Panner,
    /// Up to this distance from the listener, a sound has its full level.
    reach: f64,
    rolloff: f64,
    /// It ends with a slash, unless it is empty.
    pub folder: String,
    assets: BTreeMap<String, (Asset, Span)>,
    /// The names in commands that are not in `assets`, and so stand for files.
    unlisted: BTreeMap<String, (Asset, Span)>,
    voices: Vec<voices::Voice>,
}

pub(crate) struct Speaker {
    /// From 0.
    pub channel: usize,
    pub volume: f64,
}

#[derive(Clone, Debug)]
pub(crate) struct Asset {
    /// Relative to the show's folder.
    pub file: String,
    pub volume: f64,
}

impl Room {
    /// The channels of its output. One that has no speaker is silent.
    pub fn channels(&self) -> usize {
        self.speakers.iter().map(|speaker| speaker.channel + 1).max().unwrap_or(0)
    }

    /// Whether it is sent a command of that kind, with that `to=`.
    pub fn takes(&self, kind: &str, to: Option<&str>) -> bool {
        match to.filter(|&to| to != "*").map(normalized) {
            Some(to) => to == self.name || self.groups.iter().any(|group| *group == to),
            None => kind == KIND,
        }
    }

    /// The name, the file and the volume of each `<asset>`.
    pub fn assets(&self) -> impl Iterator<Item = (&str, &str, f64)> {
        self.assets.iter().map(|(name, (asset, _))| (&**name, &*asset.file, asset.volume))
    }

    /// The files that the show names outright. The compiler does not read them.
    pub fn files(&self) -> impl Iterator<Item = &str> {
        self.assets.values().chain(self.unlisted.values()).map(|(asset, _)| asset.file.as_str())
    }

    /// An error for each of [`Self::files`] that `fault` has something to say about.
    pub fn check_files(&self, mut fault: impl FnMut(&str) -> Option<String>) -> Vec<Diagnostic> {
        let entries = self.assets.iter().chain(&self.unlisted);
        let errors = entries.filter_map(|(name, (asset, span))| {
            let error = Diagnostic::error(*span, fault(&asset.file)?);
            if self.assets.contains_key(name) {
                return Some(error);
            }
            let hint = did_you_mean(name, self.assets.keys().map(String::as_str));
            Some(error.hint(hint.unwrap_or(format!("{} has no <asset> named {name}", self.name))))
        });
        errors.collect()
    }

    /// A name that is not in the table is a file in the folder. It may be a visitor's text, so it
    /// cannot lead out of there.
    pub(crate) fn asset(&self, name: &str) -> Result<Asset, String> {
        if let Some((asset, _)) = self.assets.get(name) {
            return Ok(asset.clone());
        }
        let is_outward =
            |part: &str| part.trim_matches(['.', ' ']).is_empty() || part.contains(':');
        if name.split(['/', '\\']).any(is_outward) {
            return Err(format!(
                "{name:?} is no asset, and no file in the folder of {}",
                self.name
            ));
        }
        Ok(Asset { file: sibling(&self.folder, name), volume: 1.0 })
    }

    /// The files of its voices for Piper, each with its speed and where it is named.
    pub fn models(&self) -> impl Iterator<Item = (&str, f64, Span)> {
        let voices = self.voices.iter();
        voices.filter_map(|it| it.piper.as_ref().map(|(model, span)| (&**model, it.speed, *span)))
    }

    pub(crate) fn utterance(&self, source: &str, text: &str, language: &str) -> Utterance {
        voices::utterance(&self.voices, source, text, language)
    }

    pub(crate) fn attenuation(&self, place: Vector) -> f64 {
        libm::pow(self.reach / self.panner.distance(place).max(self.reach), self.rolloff)
    }
}

#[derive(Default)]
pub struct SoundDialect(Vec<Room>);

impl SoundDialect {
    pub fn into_rooms(self) -> Vec<Arc<Room>> {
        self.0.into_iter().map(Arc::new).collect()
    }
}

impl Dialect for SoundDialect {
    fn table(&self) -> &'static Table {
        &TABLE
    }

    fn compile(&mut self, context: &mut Context) {
        for (count, element) in context.in_show("sound").into_iter().enumerate() {
            if count == MAX_ROOMS {
                let message = format!("a show can have at most {MAX_ROOMS} <sound>s");
                return context.diagnostics().error(element.span, message);
            }
            let Some(written) = element.get("name") else { continue };
            let Some(name) = written.name(Form::Label, context.diagnostics()) else { continue };
            context.declare("sound", &name, written.span());
            let groups = enrol(&name, written.span(), context);
            self.0.extend(room(name, groups, element, context.diagnostics()));
        }
    }

    fn finish(&mut self, context: &mut Context) {
        for room in &mut self.0 {
            let errors = commands::check(room, context.program());
            errors.into_iter().for_each(|error| context.diagnostics().push(error));
        }
    }
}

/// A room is a client. A `<client>` of its name can give it groups, or have the show wait for it.
fn enrol(name: &str, span: Span, context: &mut Context) -> Vec<String> {
    match context.program().clients.iter().find(|client| client.name == name) {
        Some(client) if client.kinds == [KIND] => return client.groups.clone(),
        Some(_) => {
            let error = Diagnostic::error(span, format!("there is already a client named {name}"));
            let hint = "a <client> with the name of a <sound> must have kind=\"aud\"";
            context.diagnostics().push(error.hint(hint));
        }
        None => context.add_client(Client {
            name: name.to_owned(),
            kinds: vec![KIND.to_owned()],
            groups: Vec::new(),
            required: false,
            joins_at_restart: false,
        }),
    }
    Vec::new()
}

fn room(
    name: String,
    groups: Vec<String>,
    element: &Element,
    diagnostics: &mut Diagnostics,
) -> Option<Room> {
    let mut number = |attribute: &str, is_fit: fn(f64) -> bool, fit: &str| {
        let written = element.get(attribute)?;
        let number = written.number(diagnostics)?;
        if !is_fit(number) {
            diagnostics.error(written.span(), format!("{attribute} must be {fit}"));
        }
        Some(number)
    };
    let rates = format!("a whole number from {} to {}", MIX_RATES.start(), MIX_RATES.end());
    let rate = number("rate", |n| n.fract() == 0.0 && MIX_RATES.contains(&(n as u32)), &rates);
    let reach = number("reach", |mm| mm >= 1.0, "at least 1 mm");
    let rolloff = number("rolloff", |n| (0.0..=10.0).contains(&n), "from 0 to 10");

    let text = |attribute| element.get(attribute).map(|text| text.trim()).filter(|t| !t.is_empty());
    let folder = text("folder").map_or(String::new(), |folder| sibling("", folder));
    let folder = if folder.is_empty() { folder } else { folder + "/" };
    let assets = assets(element, &folder, diagnostics);
    let voices = voices::read(element, diagnostics);
    let layout = layout::read(element, diagnostics)?;
    Some(Room {
        name,
        groups,
        output: text("output").map(String::from),
        rate: rate.map_or(DEFAULT_RATE, |rate| rate as u32),
        speakers: layout.speakers,
        panner: layout.panner,
        reach: reach.unwrap_or(layout.radius),
        rolloff: rolloff.unwrap_or(1.0),
        folder,
        assets,
        unlisted: BTreeMap::new(),
        voices,
    })
}

fn assets(
    sound: &Element,
    folder: &str,
    diagnostics: &mut Diagnostics,
) -> BTreeMap<String, (Asset, Span)> {
    let mut assets = BTreeMap::new();
    for element in sound.children_named("asset") {
        let Some((name, file)) = element.get("name").zip(element.get("file")) else { continue };
        let volume = volume(element.get("volume"), diagnostics);
        let asset = Asset { file: sibling(folder, file.trim()), volume };
        let key = normalized(name.trim()).into_owned();
        if let Some((_, earlier)) = assets.insert(key, (asset, file.span())) {
            let message = format!("there is already an asset named {}", name.trim());
            diagnostics.push(Diagnostic::error(name.span(), message).related(earlier, "its file"));
        }
    }
    assets
}

fn volume(written: Option<&Written>, diagnostics: &mut Diagnostics) -> f64 {
    let Some(written) = written else { return 1.0 };
    command::volume(written).unwrap_or_else(|refusal| {
        diagnostics
            .push(Diagnostic::error(written.span(), refusal.message).maybe_hint(refusal.hint));
        1.0
    })
}
