//! Keeps a mix that is too loud from being clipped.

/// How long the gain takes to come most of the way back.
const RELEASE_SECONDS: f32 = 0.2;

/// One gain for all the channels, so that no sound seems to move.
pub(crate) struct Limiter {
    /// By how much the gain is below 1.
    reduction: f32,
    /// The share of that which is left after a frame.
    decay: f32,
}

impl Limiter {
    pub fn new(rate: u32) -> Self {
        Limiter { reduction: 0.0, decay: 1.0 - 1.0 / (RELEASE_SECONDS * rate as f32) }
    }

    pub fn apply(&mut self, samples: &mut [f32], channels: usize) {
        if self.reduction < 1e-5 && samples.iter().all(|sample| sample.abs() <= 1.0) {
            return;
        }
        for frame in samples.chunks_exact_mut(channels) {
            let peak = frame.iter().fold(1.0, |peak: f32, sample| peak.max(sample.abs()));
            self.reduction = (self.reduction * self.decay).max(1.0 - 1.0 / peak);
            let gain = 1.0 - self.reduction;
            frame.iter_mut().for_each(|sample| *sample = (*sample * gain).clamp(-1.0, 1.0));
        }
    }
}
