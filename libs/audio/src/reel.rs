//! A feed as one unbroken waveform.
//!
//! A file may start or end away from zero, a loop's ends may not meet, and a decoder may fall
//! behind. Each would be a step, which is a click. So the step is taken off what follows it, and
//! given back over a few milliseconds. Unlike a fade or a crossfade, that blunts no attack, keeps a
//! loop's length, and leaves a well-made file exactly as it is.

use std::f64::consts::PI;
use std::sync::Arc;

use crate::feed::{Feed, Format, Next, Piece};

const MEND_SECONDS: f64 = 0.005;

/// How many frames on each side of a loop's seam show what an ordinary step is there.
const NEARBY_FRAMES: usize = 64;

pub(crate) struct Reel {
    feed: Box<dyn Feed>,
    pub format: Format,
    piece: Arc<Piece>,
    /// The samples of `piece` that have been read.
    read: usize,
    /// The last frame that was given out.
    last: Vec<f32>,
    /// The step that is being given back, and for how many more frames.
    step: Vec<f32>,
    mending: usize,
    is_silent: bool,
    ending: Option<Result<(), String>>,
}

impl Reel {
    pub fn new(feed: Box<dyn Feed>, piece: Arc<Piece>) -> Self {
        let (format, silence) = (piece.format, vec![0.0; piece.format.channels]);
        let (last, step) = (silence.clone(), silence);
        let mut reel = Reel {
            feed,
            format,
            piece,
            read: 0,
            last,
            step,
            mending: 0,
            is_silent: false,
            ending: None,
        };
        reel.mend();
        reel
    }

    /// How it ended, once it has nothing but silence left to give.
    pub fn ending(&self) -> Option<&Result<(), String>> {
        self.ending.as_ref().filter(|_| self.mending == 0)
    }

    /// Fills `out` with whole frames, interleaved.
    pub fn fill(&mut self, mut out: &mut [f32]) {
        let channels = self.format.channels;
        while !out.is_empty() {
            if self.read == self.piece.samples.len() && self.ending.is_none() {
                self.advance();
            }
            let left = &self.piece.samples[self.read..];
            let count = if self.is_silent { out.len() } else { left.len().min(out.len()) };
            let (run, rest) = out.split_at_mut(count);
            if self.is_silent {
                run.fill(0.0);
            } else {
                run.copy_from_slice(&left[..count]);
                self.read += count;
            }
            for frame in run.chunks_exact_mut(channels).take(self.mending) {
                let share = self.mending as f64 / self.mend_frames() as f64;
                let share = (0.5 - 0.5 * libm::cos(PI * share)) as f32;
                frame.iter_mut().zip(&self.step).for_each(|(sample, step)| *sample += step * share);
                self.mending -= 1;
            }
            self.last.copy_from_slice(&run[count - channels..]);
            out = rest;
        }
    }

    fn advance(&mut self) {
        let (is_seam, next) = match self.feed.next() {
            Next::Again => (true, self.feed.next()),
            next => (false, next),
        };
        let was_silent = std::mem::replace(&mut self.is_silent, true);
        let mut is_broken_seam = false;
        match next {
            Next::Piece(piece) => {
                is_broken_seam = is_seam && !meet(&self.piece, &piece);
                (self.piece, self.read, self.is_silent) = (piece, 0, false);
            }
            Next::Again | Next::Waiting => {}
            Next::End => self.ending = Some(Ok(())),
            Next::Failed(reason) => self.ending = Some(Err(reason)),
        }
        if is_broken_seam || was_silent != self.is_silent {
            self.mend();
        }
    }

    fn mend(&mut self) {
        for (channel, step) in self.step.iter_mut().enumerate() {
            let next = if self.is_silent { 0.0 } else { self.piece.samples[channel] };
            *step = self.last[channel] - next;
        }
        self.mending = self.mend_frames();
    }

    fn mend_frames(&self) -> usize {
        (f64::from(self.format.rate) * MEND_SECONDS) as usize
    }
}

/// Whether the step from one piece to the next is like the steps on either side of it.
fn meet(before: &Piece, after: &Piece) -> bool {
    let channels = before.format.channels;
    (0..channels).all(|channel| {
        let tail = before.samples.iter().rev().skip(channels - 1 - channel).step_by(channels);
        let head = after.samples.iter().skip(channel).step_by(channels);
        let seam = tail.clone().zip(head.clone()).next().map_or(0.0, |(a, b)| (a - b).abs());
        seam <= 1.25 * steepest(tail).max(steepest(head))
    })
}

fn steepest<'a>(samples: impl Iterator<Item = &'a f32> + Clone) -> f32 {
    let steps = samples.clone().zip(samples.skip(1)).map(|(a, b)| (a - b).abs());
    steps.take(NEARBY_FRAMES).fold(0.0, f32::max)
}
