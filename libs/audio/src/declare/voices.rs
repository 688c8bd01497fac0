//! `<voice>`: who sounds how, in which language.

use dramaturg_script::names::Form;
use dramaturg_script::xml::{Element, Written};
use dramaturg_source::{Diagnostic, Diagnostics, Span, sibling};

use crate::command::is_tag;
use crate::feed::Utterance;
use crate::limits::SPEECH_SPEEDS;

pub(super) struct Voice {
    /// The sources that have it; all if there are none.
    of: Vec<String>,
    /// In small letters.
    language: Option<String>,
    espeak: Option<String>,
    /// From the show's folder, with where that is written.
    pub piper: Option<(String, Span)>,
    pub speed: f64,
}

fn tag(written: &Written, diagnostics: &mut Diagnostics) -> String {
    if !is_tag(written.trim()) {
        let error = Diagnostic::error(written.span(), "this is no language's or voice's name");
        diagnostics.push(error.hint("write a language as de or en-GB, and a voice as en-us+f3"));
    }
    written.trim().to_owned()
}

fn folded(language: &str) -> String {
    language.to_ascii_lowercase().replace('_', "-")
}

pub(super) fn read(sound: &Element, diagnostics: &mut Diagnostics) -> Vec<Voice> {
    let voice = |element: &Element| {
        let speed = element.get("speed").and_then(|written| {
            let speed = written.number(diagnostics)?;
            if !SPEECH_SPEEDS.contains(&speed) {
                let (least, most) = SPEECH_SPEEDS.into_inner();
                diagnostics.error(written.span(), format!("speed must be from {least} to {most}"));
            }
            Some(speed)
        });
        let of = element.get("of").map(|of| of.names(Form::Label, diagnostics));
        let piper = element.get("piper");
        if let Some(model) = piper.filter(|_| element.get("language").is_none()) {
            diagnostics
                .error(model.span(), "a model speaks one language, so it needs language=\"…\"");
        }
        Voice {
            of: of.into_iter().flatten().map(|(name, _)| name).collect(),
            language: element.get("language").map(|it| folded(&tag(it, diagnostics))),
            espeak: element.get("espeak").map(|it| tag(it, diagnostics)),
            piper: piper.map(|model| (sibling("", model.trim()), model.span())),
            speed: speed.unwrap_or(1.0),
        }
    };
    sound.children_named("voice").map(voice).collect()
}

/// In the first voice that fits. One for `Guard` fits `Guard2`, and one for `de` fits `de-CH`.
pub(super) fn utterance(voices: &[Voice], source: &str, text: &str, language: &str) -> Utterance {
    let (language, stem) =
        (folded(language), source.trim_end_matches(|c: char| c.is_ascii_digit()));
    let speaks = |own: &String| {
        language.strip_prefix(own).is_some_and(|rest| rest.is_empty() || rest.starts_with('-'))
    };
    let voice = voices.iter().find(|voice| {
        (voice.of.is_empty() || voice.of.iter().any(|name| name == source || name == stem))
            && voice.language.as_ref().is_none_or(speaks)
    });
    Utterance {
        text: text.to_owned(),
        espeak: match voice.and_then(|voice| voice.espeak.as_deref()) {
            Some(own) if !own.starts_with('+') => own.to_owned(),
            variant => format!("{language}{}", variant.unwrap_or_default()),
        },
        piper: voice.and_then(|voice| Some(voice.piper.as_ref()?.0.clone())),
        speed: voice.map_or(1.0, |voice| voice.speed),
    }
}
