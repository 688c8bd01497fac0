//! A drag, as a few straight legs with their times.

use crate::xml::{Xml, label};
use crate::{Error, MAX_SAMPLES, in_seconds, in_ticks};

/// How far the legs may be from the drag at any moment: this part of its extent, but at least so
/// many mm. Then places are rounded to `GRAIN` mm.
const TOLERANCE: (f64, f64) = (0.03, 20.0);
const GRAIN: f64 = 10.0;

/// More would not be readable. A longer scribble keeps the corners that matter most.
const MAX_LEGS: usize = 100;

#[derive(Clone, Copy, Debug)]
pub struct Sample {
    pub seconds: f64,
    pub location: [f64; 3],
}

fn distance(a: [f64; 3], b: [f64; 3]) -> f64 {
    (0..3).map(|axis| (a[axis] - b[axis]) * (a[axis] - b[axis])).sum::<f64>().sqrt()
}

/// The sample between two others that is furthest from where an even pace would be at its time.
/// Measured so, a pause or a change of speed on a straight line is a corner too.
fn worst(samples: &[Sample], (first, last): (usize, usize)) -> (f64, usize) {
    let (from, to) = (samples[first], samples[last]);
    let errors = (first + 1..last).map(|at| {
        let part = (samples[at].seconds - from.seconds) / (to.seconds - from.seconds).max(1e-9);
        let even = [0, 1, 2].map(|i| from.location[i] + part * (to.location[i] - from.location[i]));
        (distance(samples[at].location, even), at)
    });
    errors.max_by(|a, b| a.0.total_cmp(&b.0)).unwrap_or((0.0, first))
}

/// Douglas and Peucker's method, with the worst leg split first.
fn simplified(samples: &[Sample]) -> Vec<Sample> {
    let corner = |pick: fn(f64, f64) -> f64| {
        [0, 1, 2].map(|axis| samples.iter().map(|it| it.location[axis]).reduce(pick).unwrap_or(0.0))
    };
    let tolerance = (TOLERANCE.0 * distance(corner(f64::min), corner(f64::max))).max(TOLERANCE.1);
    let leg = |ends| (ends, worst(samples, ends));
    let mut legs = vec![leg((0, samples.len() - 1))];
    while legs.len() < MAX_LEGS {
        let bad = (0..legs.len()).max_by(|&a, &b| legs[a].1.0.total_cmp(&legs[b].1.0));
        let Some(bad) = bad.filter(|&bad| legs[bad].1.0 > tolerance) else { break };
        let ((first, last), (_, middle)) = legs[bad];
        legs.splice(bad..=bad, [leg((first, middle)), leg((middle, last))]);
    }
    std::iter::once(samples[0]).chain(legs.iter().map(|((_, last), _)| samples[*last])).collect()
}

/// An action for `signal`, in a show of `rate` ticks a second, that takes its agent along the path.
pub fn path(signal: &str, samples: &[Sample], rate: f64) -> Result<String, Error> {
    let is_sane = |it: &Sample| it.location.iter().chain([&it.seconds]).all(|n| n.abs() < 1e12);
    if !(2..=MAX_SAMPLES).contains(&samples.len())
        || !samples.iter().all(is_sane)
        || !samples.is_sorted_by_key(|it| it.seconds)
    {
        return Err(Error::Samples);
    }
    let corners = simplified(samples);
    // Adding zero makes minus zero a zero.
    let place = |it: &Sample| it.location.map(|n| (n / GRAIN).round() * GRAIN + 0.0);
    let (mut rows, mut reached) = (Vec::new(), 0);
    for corner in &corners[1..] {
        let tick = in_ticks(corner.seconds - corners[0].seconds, rate).max(reached + 1);
        let (seconds, [x, y, z]) = (in_seconds(tick - reached, rate), place(corner));
        rows.push(format!("[{seconds}, {x}, {y}, {z}]"));
        reached = tick;
    }

    let mut xml = Xml::default();
    xml.block((&format!("<action signal=\"{}\">", label(signal)?), "</action>"), |xml| {
        xml.line("<cancel key=\"path\"/>");
        xml.block(("<asl>", "</asl>"), |xml| {
            let [x, y, z] = place(&corners[0]);
            xml.line(&format!("location = %vec({x}, {y}, {z});"));
            xml.line("// Each leg's seconds, and the x, y and z of its end.");
            xml.block(("var legs = [", "];"), |xml| {
                for (at, row) in rows.iter().enumerate() {
                    xml.line(&format!("{row}{}", if at + 1 < rows.len() { "," } else { "" }));
                }
            });
            xml.block(("for (var leg in legs) {", "}"), |xml| {
                xml.line("linearVelocity = (%vec(leg[1], leg[2], leg[3]) - location) / leg[0];");
                xml.line("%wait(leg[0], key='path');");
            });
            xml.line("linearVelocity = %vec(0, 0, 0);");
        });
    });
    Ok(xml.finish())
}
