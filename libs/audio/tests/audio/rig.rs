//! A room, with a few made-up files.

use std::f64::consts::TAU;
use std::sync::Arc;

use dramaturg_audio::{
    Ending, Feed, Format, Library, Motion, Next, Piece, Player, Room, SoundDialect,
};
use dramaturg_source::{Bundle, Report};

pub const RATE: usize = 48_000;

/// Front, left, back and right.
pub const QUAD: &str = r#"<sound name="s"><speaker location="0 0 2000"/><speaker location="2000 0 0"/>
    <speaker location="0 0 -2000"/><speaker location="-2000 0 0"/></sound>"#;
pub const MONO: &str = r#"<sound name="s"><speaker location="0 0 0"/></sound>"#;

pub fn compile(xml: &str) -> (Vec<Arc<Room>>, Report) {
    let mut dialect = SoundDialect::default();
    let (_, report) =
        dramaturg_script::compile(&Bundle::single(xml), "show.xml", &mut [&mut dialect]);
    (dialect.into_rooms(), report)
}

/// A cosine at half of full scale, so it starts with a step.
pub fn tone(hertz: f64, rate: usize, frame: usize) -> f32 {
    (0.5 * libm::cos(TAU * hertz * frame as f64 / rate as f64)) as f32
}

/// `HERTZ-RATE-FRAMES` is a tone, which `-stalls` or `-right` may follow. With no hertz it is steady.
struct Tones;

struct Tone {
    steps: std::vec::IntoIter<Next>,
    again: Option<String>,
}

fn steps(file: &str) -> Vec<Next> {
    let numbers: Vec<usize> = file.split('-').map_while(|part| part.parse().ok()).collect();
    let [hertz, rate, frames] = numbers[..] else {
        return vec![Next::Failed("no such file".into())];
    };
    let channels = if file.ends_with("right") { 2 } else { 1 };
    let frame = |at| [0.0, tone(hertz as f64, rate, at)].into_iter().skip(2 - channels);
    let samples: Vec<f32> = (0..frames).flat_map(frame).collect();
    let format = Format { rate: rate as u32, channels };
    let pieces = samples.chunks(1000).flat_map(|samples| {
        let piece = Next::Piece(Piece { format, samples: samples.into() }.into());
        file.ends_with("stalls").then_some(Next::Waiting).into_iter().chain([piece])
    });
    pieces.collect()
}

impl Library for Tones {
    fn open(&mut self, file: &str, looped: bool) -> Box<dyn Feed> {
        Box::new(Tone { steps: steps(file).into_iter(), again: looped.then(|| file.into()) })
    }
}

impl Feed for Tone {
    fn next(&mut self) -> Next {
        self.steps.next().unwrap_or_else(|| {
            let Some(file) = &self.again else { return Next::End };
            self.steps = steps(file).into_iter();
            Next::Again
        })
    }
}

pub struct Rig {
    pub player: Player<String>,
    channels: usize,
    /// All that each channel has played.
    pub heard: Vec<Vec<f32>>,
}

impl Rig {
    pub fn new(xml: &str) -> Self {
        let (rooms, report) = compile(xml);
        assert!(!report.has_errors(), "{}", report.render(false));
        let channels = rooms[0].channels();
        let player = Player::new(rooms[0].clone(), Box::new(Tones));
        Rig { player, channels, heard: vec![Vec::new(); channels] }
    }

    pub fn say(&mut self, command: &str) -> &mut Self {
        let words: Vec<String> = command.split(' ').map(String::from).collect();
        self.player.command(&words, command.into());
        self
    }

    pub fn put(&mut self, agent: &str, location: [f64; 3]) -> &mut Self {
        self.player.pose(agent, Motion { location, ..Motion::default() });
        self
    }

    pub fn wait(&mut self, seconds: f64) -> &mut Self {
        let mut out = vec![0.0; (seconds * RATE as f64).round() as usize * self.channels];
        self.player.render(&mut out);
        for (channel, heard) in self.heard.iter_mut().enumerate() {
            heard.extend(out.iter().skip(channel).step_by(self.channels));
        }
        self
    }

    /// Each channel's last sample, in percent of a steady tone's.
    pub fn levels(&self) -> Vec<i32> {
        self.heard.iter().map(|heard| (heard.last().unwrap() * 200.0).round() as i32).collect()
    }

    pub fn ended(&mut self) -> Vec<String> {
        let told = |(command, ending): (Option<String>, Ending)| {
            format!(
                "{}: {}",
                command.unwrap_or_default(),
                ending.result().err().unwrap_or("ok".into())
            )
        };
        self.player.endings().map(told).collect()
    }

    /// The greatest step between two samples of any channel, from silence on.
    pub fn steepest(&self) -> f32 {
        let steps = self.heard.iter().flat_map(|heard| {
            heard.iter().zip([0.0].iter().chain(heard)).map(|(now, before)| (now - before).abs())
        });
        steps.fold(0.0, f32::max)
    }
}
