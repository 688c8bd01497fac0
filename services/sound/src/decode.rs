//! WAV, FLAC, Ogg Vorbis and MP3 files, a piece at a time.

use std::fs::File;
use std::io::{self, Read, Seek};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;

use dramaturg_audio::limits::{FILE_RATES, MAX_CHANNELS};
use dramaturg_audio::{Format, Piece};
use symphonia::core::codecs::audio::well_known::CODEC_ID_MP3;
use symphonia::core::codecs::audio::{AudioDecoder, AudioDecoderOptions};
use symphonia::core::common::Limit;
use symphonia::core::errors::Error;
use symphonia::core::formats::probe::Hint;
use symphonia::core::formats::{FormatOptions, FormatReader, TrackType};
use symphonia::core::io::{MediaSourceStream, MediaSourceStreamOptions};
use symphonia::core::meta::MetadataOptions;

use crate::header::{HEAD_BYTES, refusal};

/// A third of a second of stereo, and so quickly decoded that a sound starts at once.
const PIECE_SAMPLES: usize = 32 << 10;

/// A file of floats may go over full scale, but one that goes further than this is damaged.
const LOUDEST: f32 = 16.0;

/// A WAV file that was written to a pipe claims the greatest size that it can, or half of that.
const UNKNOWN_SIZE: u64 = 0x7FFF_0000;

#[derive(Debug, thiserror::Error)]
pub(crate) enum DecodeError {
    #[error("there is no such file")]
    Missing,
    #[error(transparent)]
    Io(#[from] io::Error),
    #[error("it is not WAV, FLAC, Ogg Vorbis or MP3")]
    Unknown,
    #[error("{0}")]
    Refused(String),
    #[error("it has more channels than its decoder takes")]
    Crowded,
    #[error("it has no sound in it")]
    Empty,
    #[error(
        "it has {} channels at {} Hz, and the limits are {MAX_CHANNELS} channels and {} to {} Hz",
        .0.channels, .0.rate, FILE_RATES.start(), FILE_RATES.end()
    )]
    Beyond(Format),
    #[error("it is damaged: {0}")]
    Damaged(String),
}

impl From<Error> for DecodeError {
    fn from(error: Error) -> Self {
        match error {
            Error::IoError(error) if error.kind() != io::ErrorKind::UnexpectedEof => error.into(),
            Error::IoError(_) => DecodeError::Damaged("it ends too soon".into()),
            Error::Unsupported(why) if why.contains("channels") => DecodeError::Crowded,
            Error::Unsupported(_) => DecodeError::Unknown,
            Error::DecodeError(why) => DecodeError::Damaged(why.into()),
            Error::ResetRequired => DecodeError::Damaged("it is several files joined".into()),
            error => DecodeError::Damaged(error.to_string()),
        }
    }
}

pub(crate) struct Decoder {
    reader: Box<dyn FormatReader>,
    codec: Box<dyn AudioDecoder>,
    track: u32,
    format: Format,
    /// How many frames the file says that it has, if it can be believed.
    promised: Option<u64>,
    decoded: u64,
    has_ended: bool,
}

/// The library's parsers trust some fields of a file, and a damaged one must not end a show.
fn guarded<T>(work: impl FnOnce() -> Result<T, DecodeError>) -> Result<T, DecodeError> {
    let result = catch_unwind(AssertUnwindSafe(work));
    result.unwrap_or_else(|_| Err(DecodeError::Damaged("its decoder gave up".into())))
}

impl Decoder {
    /// The format is told by what is in the file, and not by its name.
    pub fn open(path: &Path) -> Result<Self, DecodeError> {
        // Opening a pipe or a device could wait for ever.
        if !path.is_file() {
            return Err(DecodeError::Missing);
        }
        let (mut file, mut head) = (Box::new(File::open(path)?), Vec::new());
        file.by_ref().take(HEAD_BYTES).read_to_end(&mut head)?;
        if let Some(why) = refusal(&head) {
            return Err(DecodeError::Refused(why));
        }
        file.rewind()?;
        guarded(|| Self::of(MediaSourceStream::new(file, MediaSourceStreamOptions::default())))
    }

    fn of(stream: MediaSourceStream<'static>) -> Result<Self, DecodeError> {
        let tags = MetadataOptions::default().limit_visual_bytes(Limit::Maximum(0));
        let probe = symphonia::default::get_probe();
        let reader = probe.probe(&Hint::new(), stream, FormatOptions::default(), tags)?;
        let track = reader.default_track(TrackType::Audio).ok_or(DecodeError::Unknown)?;
        let params = track.codec_params.as_ref().and_then(|params| params.audio());
        let params = params.ok_or(DecodeError::Unknown)?;
        let channels = params.channels.as_ref().map_or(0, |channels| channels.count());
        let format = Format { rate: params.sample_rate.unwrap_or(0), channels };
        if !FILE_RATES.contains(&format.rate) || !(1..=MAX_CHANNELS).contains(&channels) {
            return Err(DecodeError::Beyond(format));
        }
        let frame_bytes = u64::from(params.bits_per_sample.unwrap_or(0) / 8) * channels as u64;
        // The length of an MP3 is often only a guess.
        let promised = track.num_frames.filter(|frames| {
            params.codec != CODEC_ID_MP3 && frames.saturating_mul(frame_bytes) < UNKNOWN_SIZE
        });
        let options = AudioDecoderOptions::default();
        let codec = symphonia::default::get_codecs().make_audio_decoder(params, &options)?;
        Ok(Decoder {
            track: track.id,
            reader,
            codec,
            format,
            promised,
            decoded: 0,
            has_ended: false,
        })
    }

    /// None at the end. A file that is cut short gives all that it has, and then an error.
    pub fn piece(&mut self) -> Result<Option<Piece>, DecodeError> {
        let (mut samples, mut packet) = (Vec::new(), Vec::new());
        while samples.len() < PIECE_SAMPLES && !self.has_ended {
            guarded(|| self.packet(&mut packet))?;
            samples.append(&mut packet);
        }
        if samples.iter().any(|sample| !(-LOUDEST..=LOUDEST).contains(sample)) {
            return Err(DecodeError::Damaged("it has samples that are far past full scale".into()));
        }
        self.decoded += (samples.len() / self.format.channels) as u64;
        let seconds = |frames: u64| frames as f64 / f64::from(self.format.rate);
        match self.promised {
            _ if !samples.is_empty() => Ok(Some(Piece { format: self.format, samples })),
            _ if self.decoded == 0 => Err(DecodeError::Empty),
            // Encoders differ by a few frames over where a stream ends.
            Some(promised) if seconds(promised) - seconds(self.decoded) > 0.01 => {
                let (has, of) = (seconds(self.decoded), seconds(promised));
                Err(DecodeError::Damaged(format!("it has only {has:.2} of its {of:.2} seconds")))
            }
            _ => Ok(None),
        }
    }

    fn packet(&mut self, samples: &mut Vec<f32>) -> Result<(), DecodeError> {
        let packet = match self.reader.next_packet() {
            Err(Error::IoError(error)) if error.kind() == io::ErrorKind::UnexpectedEof => None,
            next => next?,
        };
        self.has_ended = packet.is_none();
        if let Some(packet) = packet.filter(|packet| packet.track_id == self.track) {
            let sound = self.codec.decode(&packet)?;
            let (rate, channels) = (sound.spec().rate(), sound.spec().channels().count());
            if (Format { rate, channels }) != self.format {
                return Err(DecodeError::Damaged("its format changes on the way".into()));
            }
            sound.copy_to_vec_interleaved(samples);
        }
        Ok(())
    }
}
