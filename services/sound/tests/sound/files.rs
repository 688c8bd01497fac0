//! Each format, whole and damaged.

use std::fs;

use crate::studio::{RATE, Studio, power, steepest};

fn playing(command: &str) -> String {
    format!(
        r#"<show rate="10"><sound name="s"/><agent name="A">
             <init><audcommand done="DONE">A {command}</audcommand></init>
             <action signal="DONE" params="how"><syscommand>log {{@how}}</syscommand></action>
           </agent></show>"#
    )
}

#[test]
fn each_format_sounds_as_it_does_to_sox() {
    let studio = Studio::new();
    for (options, file) in [
        ("-r 48000 -b 16", "a.wav"),
        ("-r 44100 -b 24", "b.wav"),
        ("-r 96000 -b 32 -e float", "c.wav"),
        ("-r 8000 -b 8", "d.wav"),
        ("-r 8000 -e u-law", "e.wav"),
        ("-r 44100 -b 16", "f.flac"),
        ("-r 44100", "g.ogg"),
        ("-r 22050 -t vorbis", "MRSC_audio.rov"),
    ] {
        studio.sox(&format!("-n -c 2 {options} {file} synth 0.55 sine 300 sine 700 vol 0.5"));
        assert_eq!(studio.record(&playing(&format!("play {file}")), 8), ["6 ok"], "{file}");
        let kind = if file.ends_with("rov") { "-t vorbis " } else { "" };
        studio.sox(&format!("{kind}{file} -r 48000 -b 24 theirs.wav"));
        for channel in [1, 2] {
            let (ours, theirs) =
                (studio.channel("mix.wav", channel), studio.channel("theirs.wav", channel));
            let errors: Vec<f32> = (1000..RATE / 2).map(|at| ours[at] - theirs[at]).collect();
            assert!(power(&errors) < 1e-4 * power(&theirs), "{file}: {}", power(&errors));
        }
    }
}

/// Decoders differ over where an MP3 starts, so this counts its waves.
#[test]
fn an_mp3_has_its_pitch_and_its_level() {
    let studio = Studio::new();
    studio.sox("-n -c 2 -r 44100 a.mp3 synth 1.2 sine 300 sine 700 vol 0.5");
    assert_eq!(studio.record(&playing("play a.mp3"), 15), ["13 ok"]);
    for (channel, hertz) in [(1, 300), (2, 700)] {
        let second = &studio.channel("mix.wav", channel)[RATE / 10..][..RATE];
        let waves = second.windows(2).filter(|two| two[0] < 0.0 && two[1] >= 0.0).count();
        assert!(waves.abs_diff(hertz) <= 1 && (power(second) - 0.125).abs() < 0.02);
    }
}

#[test]
fn a_file_that_is_too_long_to_keep_loops_from_the_disk() {
    let studio = Studio::new();
    studio.sox("-n -c 16 -r 48000 -b 16 long.wav synth 11.003 sine 100 vol 0.5");
    assert_eq!(studio.record(&playing("loop long.wav"), 112), ["1 ok"]);
    let heard = studio.channel("mix.wav", 1);
    assert!(steepest(&heard) < 0.02 && power(&heard[11 * RATE..]) > 0.06);
}

#[test]
fn a_file_of_many_channels_goes_to_those_channels() {
    let studio = Studio::new();
    studio.sox("-n -r 48000 -b 16 bed.wav synth 0.5 sine 300 vol 0.5 remix 0 0 1");
    let speakers = r#"><speaker location="9 0 0"/><speaker location="0 0 9"/><speaker location="0 9 0"/></sound>"#;
    studio.record(&playing("play bed.wav").replacen("/>", speakers, 1), 5);
    let loud = [1, 2, 3].map(|channel| power(&studio.channel("mix.wav", channel)) > 0.01);
    assert_eq!(loud, [false, false, true]);
}

#[test]
fn what_is_wrong_with_a_file_is_said() {
    let studio = Studio::new();
    let fault = |file: &str| studio.media().fault(file).unwrap_or_default();
    fs::write(studio.path("text.wav"), "not a sound").unwrap();
    studio.sox("-n -b 16 empty.wav trim 0 0");
    studio.sox("-n -b 16 -r 1000 slow.wav synth 1 sine 100");
    fs::write(studio.path("piped.wav"), studio.sox("-n -b 16 -t wav - synth 1 sine 100")).unwrap();
    assert_eq!(fault("piped.wav"), "");
    assert_eq!(fault("none.wav"), "cannot play none.wav: there is no such file");
    assert!(
        fault("text.wav").ends_with("not WAV, FLAC, Ogg Vorbis or MP3"),
        "{}",
        fault("text.wav")
    );
    assert!(fault("empty.wav").ends_with("no sound in it"), "{}", fault("empty.wav"));
    assert!(fault("slow.wav").contains("at 1000 Hz"));
    for file in ["cut.wav", "cut.flac"] {
        studio.sox(&format!("-n -b 16 {file} synth 2 noise vol 0.5"));
        let bytes = fs::read(studio.path(file)).unwrap();
        fs::write(studio.path(file), &bytes[..bytes.len() / 2]).unwrap();
        assert!(fault(file).ends_with("of its 2.00 seconds"), "{}", fault(file));
    }
    let log = studio.record(&playing("play cut.wav"), 15);
    assert_eq!(log, [fault("cut.wav"), "11 failed".into()]);
}

#[test]
fn a_wav_file_that_is_not_read_is_told_from_one_that_is_no_wav_file() {
    let studio = Studio::new();
    let fault = |file: &str| studio.media().fault(file).unwrap_or_default();
    for (file, flags, why) in [
        ("18.wav", "-b 16 -c 18", ""),
        ("law.wav", "-e u-law", ""),
        ("19.wav", "-b 16 -c 19", "19 channels are over the limit of 18"),
        ("200.wav", "-b 16 -c 200", "200 channels are over the limit of 18"),
        ("ima.wav", "-e ima-adpcm", "compressed WAV"),
        ("big.wav", "-b 16 -B", "the RIFX form"),
    ] {
        studio.sox(&format!("-n {flags} {file} synth 0.01 sine 100 vol 0.5"));
        let fault = fault(file);
        assert!(fault.contains(why) && fault.is_empty() == why.is_empty(), "{file}: {fault}");
    }
    let wide = fs::read(studio.path("19.wav")).unwrap();
    for (file, bytes, why) in [
        ("noted.wav", [&wide[..12], b"bext\x01\0\0\0x\0", &wide[12..]].concat(), "19 channels"),
        ("long.wav", [b"RF64", &wide[4..]].concat(), "the RF64 form"),
        ("lfs.wav", b"version https://git-lfs.github.com/spec/v1\n".into(), "Git LFS"),
        ("none.wav", Vec::new(), "the file is empty"),
    ] {
        fs::write(studio.path(file), bytes).unwrap();
        assert!(fault(file).contains(why), "{}", fault(file));
    }
}

#[test]
fn a_damaged_file_plays_or_fails_and_does_no_harm() {
    let (studio, mut random) = (Studio::new(), fastrand::Rng::with_seed(6));
    for file in ["a.wav", "a.flac", "a.ogg", "a.mp3"] {
        studio.sox(&format!("-n -r 22050 {file} synth 0.1 sine 300 vol 0.5"));
        let whole = fs::read(studio.path(file)).unwrap();
        let failures = (0..150).filter(|_| {
            let mut bytes = whole.clone();
            for _ in 0..random.usize(1..4) {
                let reach = if random.bool() { 64 } else { bytes.len() };
                bytes[random.usize(..reach)] = random.u8(..);
            }
            bytes.truncate(random.usize(..3 * bytes.len()));
            fs::write(studio.path("damaged"), bytes).unwrap();
            let log = studio.record(&playing("play damaged"), 8);
            let told = log.last().map_or("", String::as_str);
            assert!(told.ends_with("ok") || told.ends_with("failed"), "{file}: {log:?}");
            told.ends_with("failed")
        });
        assert!(failures.count() > 0, "{file}");
    }
}
