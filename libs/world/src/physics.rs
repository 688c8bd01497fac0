//! The paper's Table 1: constant acceleration within a tick, for place and for orientation.

use std::collections::BTreeSet;
use std::ops::Range;

use crate::block::bits;
use crate::columns::Columns;

/// The first of the nine columns, value, rate and acceleration, of place and of orientation.
const FIRSTS: [usize; 2] = [0, 9];

/// The columns of velocities and accelerations.
pub(crate) const MOTION_COLUMNS: u64 = 0b111_111_000_111_111_000;

pub(crate) const LOCATION_COLUMNS: u64 = 0b111;

/// The columns whose motion changes a location.
pub(crate) const TRAVEL_COLUMNS: u64 = 0b111_111_000;

/// Which columns of motion may have anything but zeros, now that those in `written` have changed.
pub(crate) fn motion(before: u64, written: u64, columns: &Columns, rows: &Range<usize>) -> u64 {
    bits(written & MOTION_COLUMNS).fold(before & !written, |motion, column| {
        let any =
            columns.numbers[column * columns.height..][rows.clone()].iter().any(|&n| n != 0.0);
        motion | u64::from(any) << column
    })
}

/// Moves some rows' poses on by `dt`. An axis on which nothing moves costs nothing.
///
/// Gives the rows whose pose left the finite numbers; those stop at the edge of them.
#[multiversion::multiversion(targets("x86_64+avx2"))]
pub(crate) fn step(
    columns: &mut Columns,
    rows: &Range<usize>,
    motion: &mut u64,
    dt: f64,
) -> BTreeSet<usize> {
    let (height, half_square, mut runaways) = (columns.height, dt * dt / 2.0, BTreeSet::new());
    for axis in FIRSTS.into_iter().flat_map(|first| first..first + 3) {
        let (moves, accelerates) = (*motion >> (axis + 3) & 1 != 0, *motion >> (axis + 6) & 1 != 0);
        if !moves && !accelerates {
            continue;
        }
        let (places, rest) = columns.numbers[axis * height..].split_at_mut(3 * height);
        let (rates, accelerations) = rest.split_at_mut(3 * height);
        let (places, rates, accelerations) =
            (&mut places[rows.clone()], &mut rates[rows.clone()], &mut accelerations[rows.clone()]);
        // Anything times zero is a zero, unless it was not finite.
        let mut residue = 0;
        if accelerates {
            for ((p, v), a) in places.iter_mut().zip(rates.iter_mut()).zip(&*accelerations) {
                *p += *v * dt + a * half_square;
                *v += a * dt;
                residue |= (*p * 0.0).to_bits() | (*v * 0.0).to_bits();
            }
            *motion |= 1 << (axis + 3);
        } else {
            for (p, v) in places.iter_mut().zip(&*rates) {
                *p += v * dt;
                residue |= (*p * 0.0).to_bits();
            }
        }
        for lane in 0..if residue << 1 == 0 { 0 } else { rows.len() } {
            if !(places[lane].is_finite() && rates[lane].is_finite()) {
                let edge = if places[lane].is_nan() {
                    0.0
                } else {
                    places[lane].clamp(f64::MIN, f64::MAX)
                };
                (places[lane], rates[lane], accelerations[lane]) = (edge, 0.0, 0.0);
                runaways.insert(rows.start + lane);
            }
        }
    }
    runaways
}
