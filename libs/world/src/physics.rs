//! The paper's Table 1: constant acceleration within a tick, for place and for orientation.

use crate::block::{Block, bits};

/// The first of the nine columns, value, rate and acceleration, of place and of orientation.
const FIRSTS: [usize; 2] = [0, 9];

/// The columns of velocities and accelerations.
pub(crate) const MOTION_COLUMNS: u64 = 0b111_111_000_111_111_000;

pub(crate) const LOCATION_COLUMNS: u64 = 0b111;

/// Moves a block's pending poses on by `dt`. An axis on which nothing moves costs nothing.
///
/// Gives the lanes whose pose would have left the finite numbers; those stop where they were.
pub(crate) fn step(block: &mut Block, dt: f64) -> u64 {
    let width = block.next.width;
    for column in bits(block.dirty_columns & MOTION_COLUMNS) {
        let any = block.next.numbers[column * width..][..width]
            .iter()
            .fold(false, |any, &n| any | (n != 0.0));
        block.motion = block.motion & !(1 << column) | u64::from(any) << column;
    }
    let (half_square, mut runaways) = (dt * dt / 2.0, 0);
    for axis in FIRSTS.into_iter().flat_map(|first| first..first + 3) {
        let (moves, accelerates) =
            (block.motion >> (axis + 3) & 1 != 0, block.motion >> (axis + 6) & 1 != 0);
        if !moves && !accelerates {
            continue;
        }
        let column = |n: usize| (axis + n) * width..(axis + n + 1) * width;
        let Ok([places, rates, accelerations]) =
            block.next.numbers.get_disjoint_mut([0, 3, 6].map(column))
        else {
            unreachable!("every class has the columns of a pose");
        };
        let mut finite = true;
        if accelerates {
            for ((p, v), a) in places.iter_mut().zip(rates.iter_mut()).zip(&*accelerations) {
                *p += *v * dt + a * half_square;
                *v += a * dt;
                finite &= p.is_finite() & v.is_finite();
            }
            block.motion |= 1 << (axis + 3);
            block.dirty_columns |= 1 << (axis + 3);
        } else {
            for (p, v) in places.iter_mut().zip(&*rates) {
                *p += v * dt;
                finite &= p.is_finite();
            }
        }
        block.dirty_columns |= 1 << axis;
        for lane in (0..width).filter(|_| !finite) {
            if !(places[lane].is_finite() && rates[lane].is_finite()) {
                (places[lane], rates[lane], accelerations[lane]) =
                    (block.own.numbers[axis * width + lane], 0.0, 0.0);
                block.dirty_columns |= 0b1001000 << axis;
                runaways |= 1 << lane;
            }
        }
    }
    runaways
}
