//! Shortens a flight, by changes that each leave every leg clear.

use dramaturg_geometry::Point;

use super::air::{Air, between};
use crate::path::distance;

const ROUNDS: usize = 4;
/// The moves that a turn tries in a round, each as long as the last if that helped, or else half as long.
const TRIES: usize = 16;
/// A turn is made into two only to save this share of its legs.
const WORTHWHILE: f64 = 0.002;

pub(super) fn tighten(air: &mut Air, points: &mut Vec<Point>) {
    for round in 0..ROUNDS {
        skip_turns(air, points);
        if round > 0 {
            round_turns(air, points);
        }
        for i in 1..points.len().saturating_sub(1) {
            points[i] = pull(air, [points[i - 1], points[i], points[i + 1]]);
        }
    }
    skip_turns(air, points);
}

fn span([before, turn, after]: [Point; 3]) -> f64 {
    distance(before, turn) + distance(turn, after)
}

fn skip_turns(air: &mut Air, points: &mut Vec<Point>) {
    let mut kept: Vec<Point> = Vec::with_capacity(points.len());
    for &point in points.iter() {
        while let [.., before, _] = kept[..]
            && air.clear(before, point)
        {
            kept.pop();
        }
        kept.push(point);
    }
    *points = kept;
}

/// Cuts across each turn that has room for it.
fn round_turns(air: &mut Air, points: &mut Vec<Point>) {
    let mut i = 1;
    while i + 1 < points.len() {
        let [before, turn, after] = [points[i - 1], points[i], points[i + 1]];
        let shorter = distance(before, turn).min(distance(turn, after));
        let cut = |share: f64| {
            [before, after].map(|end| between(turn, end, share * shorter / distance(turn, end)))
        };
        let cuts = [0.5, 0.25, 0.125, 0.0625, 0.03125].into_iter().map(cut);
        let mut cuts = cuts.take_while(|&[a, b]| {
            span([a, turn, b]) - distance(a, b) > WORTHWHILE * span([before, turn, after])
        });
        if let Some(cut) =
            cuts.find(|&[a, b]| air.clear(a, b) && air.clear(before, a) && air.clear(b, after))
        {
            points.splice(i..=i, cut);
            i += 1;
        }
        i += 1;
    }
}

/// Moves a turn along its legs and along the axes, for as long as that shortens them.
fn pull(air: &mut Air, [before, mut turn, after]: [Point; 3]) -> Point {
    let mut stride = distance(before, turn).min(distance(turn, after)) / 2.0;
    for _ in 0..TRIES {
        let length = span([before, turn, after]);
        let chord = between(before, after, distance(before, turn) / length);
        let along_axes = (0..6).map(|n| {
            [0, 1, 2].map(|i| turn[i] + if i == n / 2 { [stride, -stride][n % 2] } else { 0.0 })
        });
        let inwards = [chord, before, after]
            .map(|aim| between(turn, aim, (stride / distance(turn, aim)).min(0.9)));
        let moved = inwards.into_iter().chain(along_axes).find(|&to| {
            span([before, to, after]) < length
                && air.confine(to) == to
                && air.clear(before, to)
                && air.clear(to, after)
        });
        match moved {
            Some(to) => turn = to,
            None => stride /= 2.0,
        }
    }
    turn
}
