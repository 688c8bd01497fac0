//! A room's `<speaker>`s.

use dramaturg_script::xml::{Element, Written};
use dramaturg_source::{Diagnostic, Diagnostics, Span};

use super::{Speaker, volume};
use crate::limits::{FURTHEST, MAX_CHANNELS};
use crate::pan::{LayoutError, Panner};
use crate::space::{Vector, mean, plus};

/// A room with no speakers has these, 2 m away and 30 degrees to each side. The listener faces +Z,
/// as an agent does, and so has +X on the left.
const STEREO: [Vector; 2] = [[1000.0, 0.0, 1732.0], [-1000.0, 0.0, 1732.0]];

/// The least reach that a room has unless it says so: a lone speaker is where the listener is.
const LEAST_RADIUS: f64 = 1000.0;

pub(super) struct Layout {
    pub speakers: Vec<Speaker>,
    pub panner: Panner,
    /// From the listener to the furthest speaker.
    pub radius: f64,
}

pub(super) fn read(sound: &Element, diagnostics: &mut Diagnostics) -> Option<Layout> {
    let listener = sound.get("listener").map(|written| place(written, diagnostics));
    let elements: Vec<&Element> = sound.children_named("speaker").collect();
    if let Some(extra) = elements.get(MAX_CHANNELS) {
        diagnostics.error(extra.span, format!("a room can have at most {MAX_CHANNELS} speakers"));
        return None;
    }
    let mut speakers = wiring(&elements, diagnostics);
    let places: Vec<_> = elements.iter().map(|e| place(e.get("location")?, diagnostics)).collect();
    let mut places = places.into_iter().collect::<Option<Vec<Vector>>>()?;
    let listener = match listener {
        Some(listener) => listener?,
        None if places.is_empty() => [0.0; 3],
        None => mean(places.iter().copied()),
    };
    if places.is_empty() {
        places.extend(STEREO.map(|offset| plus(listener, offset)));
        speakers.extend([0, 1].map(|channel| Speaker { channel, volume: 1.0 }));
    }
    let panner = Panner::new(listener, &places).map_err(|error| {
        let at = |speaker: usize| elements[speaker].span;
        let diagnostic = match error {
            LayoutError::AtListener(speaker) => Diagnostic::error(at(speaker), error.to_string()),
            LayoutError::InLine { speaker, earlier } => {
                Diagnostic::error(at(speaker), error.to_string()).related(at(earlier), "the other")
            }
        };
        let [x, y, z] = listener.map(|mm| mm.round() + 0.0);
        let hint = format!("the listener is at {x} {y} {z}; listener=\"…\" on <sound> moves it");
        diagnostics.push(diagnostic.hint(hint));
    });
    let panner = panner.ok()?;
    let radius = places.iter().map(|&place| panner.distance(place)).fold(LEAST_RADIUS, f64::max);
    Some(Layout { speakers, panner, radius })
}

/// A speaker that names no channel has the one after that of the speaker before it.
fn wiring(elements: &[&Element], diagnostics: &mut Diagnostics) -> Vec<Speaker> {
    let mut taken: [Option<Span>; MAX_CHANNELS] = [None; MAX_CHANNELS];
    let (mut speakers, mut number) = (Vec::new(), 0.0);
    for element in elements {
        let written = element.get("channel");
        number = written.and_then(|written| written.number(diagnostics)).unwrap_or(number + 1.0);
        let span = written.map_or(element.span, Written::span);
        let volume = volume(element.get("volume"), diagnostics);
        if number.fract() != 0.0 || !(1.0..=MAX_CHANNELS as f64).contains(&number) {
            diagnostics
                .error(span, format!("a channel is a whole number from 1 to {MAX_CHANNELS}"));
            number = 0.0;
            continue;
        }
        let channel = number as usize - 1;
        if let Some(earlier) = taken[channel].replace(span) {
            let error = Diagnostic::error(span, format!("channel {number} has a speaker already"));
            diagnostics.push(error.related(earlier, "this one"));
        }
        speakers.push(Speaker { channel, volume });
    }
    speakers
}

fn place(written: &Written, diagnostics: &mut Diagnostics) -> Option<Vector> {
    let place = written.vector(diagnostics)?;
    if place.iter().any(|mm| mm.abs() > FURTHEST) {
        diagnostics.error(written.span(), format!("this is past the limit of {FURTHEST} mm"));
        return None;
    }
    Some(place)
}
