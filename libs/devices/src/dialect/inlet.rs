//! What every `<input>` has, whatever its protocol.

use std::time::Duration;

use dramaturg_script::Value;
use dramaturg_script::names::{Form, SYSTEM, normalized};
use dramaturg_script::xml::MILLIMETRES_IN;

use super::Attributes;
use crate::space::{Calibration, Matrix};
use crate::{Inlet, Target, Tracking};

/// A link carries 10,000 inputs a second, which is eighty trackers at this rate.
const POSES_A_SECOND: f64 = 120.0;

const LOST_AFTER: Duration = Duration::from_secs(1);

pub(super) fn read(attributes: &mut Attributes, calibration: Option<Calibration>) -> Inlet {
    let given = ["signal", "variable", "pose"].into_iter().filter(|name| attributes.has(name));
    if given.count() != 1 {
        let message = "an input needs exactly one of signal, variable and pose";
        attributes.diagnostics.error(attributes.element.span, message);
    }
    let rate = attributes.numbers("rate", "10").map(|[rate]| rate);
    if rate.is_some_and(|rate| rate < 0.001) {
        attributes.error("rate", "rate is the most inputs in a second, and must be at least 0.001");
    }
    let spacing = |rate: f64| Duration::from_secs_f64(1.0 / rate.max(0.001));
    if let Some(calibration) = calibration.filter(|_| attributes.has("pose")) {
        let tracking = Tracking {
            agent: attributes.name("pose", Form::Agent).unwrap_or_else(|| SYSTEM.into()),
            calibration,
            offset: attributes.vector("offset").unwrap_or_default(),
            smooth: attributes.time("smooth").unwrap_or_default(),
            silence: attributes.time_from("silence", LOST_AFTER / 100).unwrap_or(LOST_AFTER),
        };
        return Inlet {
            target: Target::Pose(Box::new(tracking)),
            is_level: false,
            when: None,
            scale: None,
            debounce: Duration::ZERO,
            spacing: spacing(rate.unwrap_or(POSES_A_SECOND)),
        };
    }

    let to = attributes.text("to").map(|to| normalized(&to).into_owned());
    let (target, when) = match attributes.name("variable", Form::Word) {
        Some(variable) => (Target::Variable { agent: to.unwrap_or(SYSTEM.into()), variable }, None),
        None => {
            let signal = attributes.name("signal", Form::Label).unwrap_or_default();
            let when = attributes.text("when").map(|when| Value::from_attribute(&when));
            (Target::Signal { to, signal }, when)
        }
    };
    let scale = attributes.numbers("scale", "0 1023 0 100");
    if scale.is_some_and(|[low, high, _, _]| low == high) {
        attributes.error("scale", "the two ends of the device's range must differ");
    }
    let is_level = attributes.choice("type", &[("event", false), ("level", true)]);
    Inlet {
        is_level: is_level.unwrap_or(matches!(target, Target::Variable { .. })),
        target,
        when,
        scale,
        debounce: attributes.time("debounce").unwrap_or_default(),
        spacing: rate.map(spacing).unwrap_or_default(),
    }
}

/// It is the device's, since it is the same for all that one system tracks.
pub(super) fn calibration(device: &mut Attributes) -> Calibration {
    let refusal = "expected x, y and z once each, in some order, as in axes=\"x z -y\"";
    Calibration {
        axes: device.read("axes", |text| axes(text).ok_or(refusal)).unwrap_or(Matrix::IDENTITY),
        unit: device.choice("units", &MILLIMETRES_IN).unwrap_or(1000.0),
        turn: device.vector("turn").map_or(Matrix::IDENTITY, Matrix::of_angles),
        origin: device.vector("origin").unwrap_or_default(),
    }
}

fn axes(text: &str) -> Option<Matrix> {
    let row = |word: &str| {
        let (sign, axis) = word.strip_prefix('-').map_or((1.0, word), |axis| (-1.0, axis));
        let axis = ["x", "y", "z"].iter().position(|name| name.eq_ignore_ascii_case(axis))?;
        Some(Matrix::IDENTITY.0[axis].map(|n| n * sign))
    };
    let rows: Vec<[f64; 3]> = text.split_whitespace().map(row).collect::<Option<_>>()?;
    let has_all = (0..3).all(|axis| rows.iter().any(|row| row[axis] != 0.0));
    rows.try_into().ok().filter(|_| has_all).map(Matrix)
}
