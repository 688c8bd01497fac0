//! A file's rate to the room's, by a windowed sinc.
//!
//! It works inside a voice, so that a loop's seam is filtered like any other place. All the voices
//! of one rate share a kernel, and starting one costs only its buffer.

use std::f64::consts::PI;
use std::sync::Arc;

use crate::player::BLOCK_FRAMES;

/// At 44.1 kHz this is flat to 17 kHz, and 80 dB down from 22 kHz.
const TAPS: usize = 48;
const KAISER_BETA: f64 = 8.0;
const CUTOFF: f64 = 0.9;

/// The usual pairs of rates need no more phases than this, and others use the nearest.
const MAX_PHASES: usize = 2048;

/// Sums that are kept apart, so that the compiler can work on them at once.
const LANES: usize = 8;

pub(crate) struct Kernel {
    /// The two rates, in their lowest terms.
    from: usize,
    to: usize,
    taps: usize,
    phases: usize,
    /// `taps` weights for each phase.
    weights: Vec<f32>,
}

impl Kernel {
    pub fn new(from: u32, to: u32) -> Self {
        let divisor = greatest_common_divisor(from, to);
        let (from, to) = ((from / divisor) as usize, (to / divisor) as usize);
        let narrowing = (to as f64 / from as f64).min(1.0);
        let taps = ((TAPS as f64 / narrowing) as usize).next_multiple_of(LANES);
        let (phases, half) = (to.min(MAX_PHASES), (taps / 2) as f64);
        let weight = |index: usize| {
            let time = (index % taps) as f64 - (half - 1.0) - (index / taps) as f64 / phases as f64;
            let band = CUTOFF * narrowing;
            let sinc = if time == 0.0 { band } else { libm::sin(PI * band * time) / (PI * time) };
            let window = bessel(KAISER_BETA * (1.0 - (time / half) * (time / half)).sqrt());
            (sinc * window / bessel(KAISER_BETA)) as f32
        };
        Kernel { from, to, taps, phases, weights: (0..phases * taps).map(weight).collect() }
    }
}

fn greatest_common_divisor(a: u32, b: u32) -> u32 {
    if b == 0 { a } else { greatest_common_divisor(b, a % b) }
}

/// The modified Bessel function of order 0.
fn bessel(x: f64) -> f64 {
    let terms = (1..20).scan(1.0, |root, k| {
        *root *= x / f64::from(2 * k);
        Some(*root * *root)
    });
    1.0 + terms.sum::<f64>()
}

/// For one channel.
pub(crate) struct Resampler {
    kernel: Arc<Kernel>,
    /// The input from the next output's first tap on.
    input: Vec<f32>,
    /// How far the next output is between two inputs, in `kernel.to`ths.
    fraction: usize,
}

impl Resampler {
    pub fn new(kernel: Arc<Kernel>) -> Self {
        Resampler { input: vec![0.0; kernel.taps / 2 - 1], kernel, fraction: 0 }
    }

    /// How much input it must be given to make so much output.
    pub fn wants(&self, output: usize) -> usize {
        let Kernel { from, to, taps, .. } = *self.kernel;
        ((self.fraction + output * from) / to + taps).saturating_sub(self.input.len())
    }

    /// Whether all that it still holds is silence.
    pub fn is_drained(&self) -> bool {
        self.input.iter().all(|&sample| sample == 0.0)
    }

    /// Makes a block at most.
    pub fn convert(&mut self, input: impl Iterator<Item = f32>, output: &mut [f32]) {
        let Kernel { from, to, taps, phases, ref weights } = *self.kernel;
        self.input.extend(input);
        let (whole, part, mut at) = (from / to, from % to, 0);
        // With the last additions in this loop, the compiler uses only half of each register.
        let mut partial = [[0.0; LANES / 2]; BLOCK_FRAMES];
        for sums in &mut partial[..output.len()] {
            let phase = if phases == to { self.fraction } else { self.fraction * phases / to };
            *sums = dot(&self.input[at..][..taps], &weights[phase * taps..][..taps]);
            self.fraction += part;
            let carry = usize::from(self.fraction >= to);
            self.fraction -= carry * to;
            at += whole + carry;
        }
        output.iter_mut().zip(&partial).for_each(|(sample, sums)| *sample = sums.iter().sum());
        self.input.drain(..at);
    }
}

/// The parts of a dot product, which are still to be added up.
fn dot(a: &[f32], b: &[f32]) -> [f32; LANES / 2] {
    let mut sums = [0.0; LANES];
    for (a, b) in a.as_chunks::<LANES>().0.iter().zip(b.as_chunks::<LANES>().0) {
        (0..LANES).for_each(|lane| sums[lane] += a[lane] * b[lane]);
    }
    std::array::from_fn(|lane| sums[lane] + sums[lane + LANES / 2])
}
