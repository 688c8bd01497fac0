//! One sound as it plays: from its feed to the speakers.

use std::collections::BTreeMap;
use std::sync::Arc;

use crate::declare::Room;
use crate::feed::{Feed, Next};
use crate::pan::all_round;
use crate::player::BLOCK_FRAMES;
use crate::reel::Reel;
use crate::resample::{Kernel, Resampler};
use crate::space::Vector;

/// A gain goes most of the way to a new value in this time, so a leap across the room is no click.
const GLIDE_SECONDS: f64 = 0.008;

/// A gain that is this near its aim, 100 dB below full, is there.
const SETTLED: f64 = 1e-5;

/// What all of a room's voices work with.
pub(crate) struct Desk {
    pub room: Arc<Room>,
    /// This block's mix, for each speaker.
    pub buses: Vec<[f32; BLOCK_FRAMES]>,
    /// By the rate of the files that each is for.
    kernels: BTreeMap<u32, Arc<Kernel>>,
    input: Vec<f32>,
    aim: Vec<f64>,
}

impl Desk {
    pub fn new(room: Arc<Room>) -> Self {
        let speakers = room.speakers.len();
        let (buses, aim) = (vec![[0.0; BLOCK_FRAMES]; speakers], vec![0.0; speakers]);
        Desk { room, buses, kernels: BTreeMap::new(), input: Vec::new(), aim }
    }

    /// Sets `aim` for one of a file's channels.
    fn take_aim(&mut self, heard: Heard, channel: usize, channels: usize) {
        let (room, aim) = (&*self.room, &mut self.aim[..]);
        let mut gain = heard.level;
        match heard.from {
            Some(place) => {
                // Every channel of a sound that has a place has the same gains.
                if channel > 0 {
                    return;
                }
                room.panner.pan(place, aim);
                gain *= room.attenuation(place) / channels as f64;
            }
            None if channels == 2 => room.panner.side(channel == 0, aim),
            None if (3..=room.channels()).contains(&channels) => {
                let wired = room.speakers.iter().map(|speaker| speaker.channel == channel);
                aim.iter_mut().zip(wired).for_each(|(aim, is_wired)| *aim = is_wired.into());
            }
            None => {
                all_round(aim);
                gain /= channels as f64;
            }
        }
        aim.iter_mut().zip(&room.speakers).for_each(|(aim, speaker)| *aim *= gain * speaker.volume);
    }
}

/// How a voice's source sounds just now.
#[derive(Clone, Copy)]
pub(crate) struct Heard {
    pub from: Option<Vector>,
    pub level: f64,
}

pub(crate) enum Voice {
    /// Its first piece has not come.
    Cued(Box<dyn Feed>),
    Playing(Playing),
    Ended(Result<(), String>),
}

pub(crate) struct Playing {
    reel: Reel,
    /// One for each channel, or none if the file has the room's rate.
    resamplers: Vec<Resampler>,
    /// For each channel, each speaker's gain at the end of the last block; none before the first.
    gains: Vec<f64>,
}

impl Voice {
    /// Adds a block to the buses, under an envelope that goes from one level to another.
    pub fn mix(&mut self, desk: &mut Desk, frames: usize, heard: Heard, envelope: [f64; 2]) {
        *self = match std::mem::replace(self, Voice::Ended(Ok(()))) {
            Voice::Cued(mut feed) => match feed.next() {
                Next::Piece(piece) => Voice::Playing(Playing::new(Reel::new(feed, piece), desk)),
                Next::Again | Next::Waiting => Voice::Cued(feed),
                Next::End => Voice::Ended(Ok(())),
                Next::Failed(reason) => Voice::Ended(Err(reason)),
            },
            begun => begun,
        };
        let Voice::Playing(playing) = self else { return };
        playing.mix(desk, frames, heard, envelope);
        if let Some(ending) = playing.reel.ending()
            && playing.resamplers.iter().all(Resampler::is_drained)
        {
            *self = Voice::Ended(ending.clone());
        }
    }
}

impl Playing {
    fn new(reel: Reel, desk: &mut Desk) -> Self {
        let (from, to) = (reel.format.rate, desk.room.rate);
        let mut resamplers = Vec::new();
        if from != to {
            let kernel = desk.kernels.entry(from).or_insert_with(|| Kernel::new(from, to).into());
            resamplers.resize_with(reel.format.channels, || Resampler::new(kernel.clone()));
        }
        Playing { reel, resamplers, gains: Vec::new() }
    }

    fn mix(&mut self, desk: &mut Desk, frames: usize, heard: Heard, envelope: [f64; 2]) {
        let (channels, speakers) = (self.reel.format.channels, desk.buses.len());
        let wanted = self.resamplers.first().map_or(frames, |resampler| resampler.wants(frames));
        desk.input.resize(wanted * channels, 0.0);
        self.reel.fill(&mut desk.input);

        let seconds = frames as f64 / f64::from(desk.room.rate);
        let lag = libm::exp(-seconds / GLIDE_SECONDS);
        let mut signal = [0.0; BLOCK_FRAMES];
        let signal = &mut signal[..frames];
        for channel in 0..channels {
            let input = desk.input.chunks_exact(channels).map(|frame| frame[channel]);
            match self.resamplers.get_mut(channel) {
                Some(resampler) => resampler.convert(input, signal),
                None => signal.iter_mut().zip(input).for_each(|(to, from)| *to = from),
            }
            desk.take_aim(heard, channel, channels);
            if self.gains.len() == channel * speakers {
                self.gains.extend(&desk.aim);
            }
            let gains = self.gains[channel * speakers..].iter_mut().zip(&desk.aim);
            for ((gain, &aim), bus) in gains.zip(&mut desk.buses) {
                let (was, short) = (*gain, (*gain - aim) * lag);
                *gain = if short.abs() < SETTLED { aim } else { aim + short };
                add(bus, signal, (was * envelope[0]) as f32, (*gain * envelope[1]) as f32);
            }
        }
    }
}

fn add(bus: &mut [f32], signal: &[f32], from: f32, to: f32) {
    if from == 0.0 && to == 0.0 {
        return;
    }
    let step = (to - from) / signal.len() as f32;
    for (frame, (sum, sample)) in bus.iter_mut().zip(signal).enumerate() {
        // By way of 32 bits, which a vector instruction can convert.
        *sum += sample * (from + step * frame as i32 as f32);
    }
}
