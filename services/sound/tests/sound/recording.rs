//! Whole shows in virtual time.

use std::fs;

use dramaturg_sound::Recording;

use crate::studio::{RATE, Studio, compile, power, steepest};

/// Channels 1 to 4 are front, left, back and right, and 5 to 8 are above them.
const FLY_OVER: &str = r#"<show rate="20">
  <sound name="dome" listener="0 0 0" rolloff="0">
    <speaker location="0 0 3000"/><speaker location="3000 0 0"/><speaker location="0 0 -3000"/><speaker location="-3000 0 0"/>
    <speaker location="0 2000 2000"/><speaker location="2000 2000 0"/><speaker location="0 2000 -2000"/><speaker location="-2000 2000 0"/>
    <asset name="MRSC_audio.rov" file="motor.flac"/>
  </sound>
  <agent name="Rover">
    <var name="location" value="0 2000 20000"/>
    <var name="linearVelocity" value="0 0 -4000"/>
    <init>
      <audcommand>system make {@SELF} as character</audcommand>
      <audcommand>Surround show {@SELF}</audcommand>
      <audcommand hold="n">{@SELF} loop MRSC_audio.rov</audcommand>
    </init>
  </agent>
</show>"#;

#[test]
fn a_fly_over_goes_from_the_front_by_the_upper_tier_to_the_back() {
    let studio = Studio::new();
    studio.sox("-n -r 44100 -b 16 motor.flac synth 1 sine 200 vol 0.5");
    assert_eq!(studio.record(FLY_OVER, 200), [""; 0]);
    let channels: Vec<_> = (1..=8).map(|channel| studio.channel("mix.wav", channel)).collect();
    assert!(channels.iter().all(|heard| heard.len() == 10 * RATE && steepest(heard) < 0.015));

    let mut loudest = Vec::new();
    for window in 1..200 {
        let powers: Vec<_> =
            channels.iter().map(|it| power(&it[window * RATE / 20..][..RATE / 20])).collect();
        assert!((powers.iter().sum::<f32>() / 0.125 - 1.0).abs() < 0.01, "{window}: {powers:?}");
        assert!(powers[1] + powers[3] < 1e-9 && (powers[5] - powers[7]).abs() < 1e-6);
        loudest.extend((0..8).max_by(|&a, &b| powers[a].total_cmp(&powers[b])).map(|at| at + 1));
    }
    // It is level with the upper front speaker at 4.5 seconds, and with the back one at 5.5.
    assert_eq!([loudest[89], loudest[109]], [5, 7]);
    loudest.dedup();
    assert_eq!(loudest, [1, 5, 7, 3]);

    let first = fs::read(studio.path("mix.wav")).unwrap();
    studio.record(FLY_OVER, 200);
    assert!(first == fs::read(studio.path("mix.wav")).unwrap());
}

#[test]
fn a_hold_keeps_back_only_its_own_agent_until_the_end_or_the_timeout() {
    let studio = Studio::new();
    studio.sox("-n -b 16 a.wav synth 0.95 sine 200 vol 0.1");
    let agent = |name: &str, first: &str| {
        format!(
            r#"<agent name="{name}"><action signal="START">
                 <audcommand {first} done="DONE">{name} play a.wav overlap</audcommand>
                 <audcommand done="DONE">{name} play a.wav</audcommand></action>
               <action signal="DONE" params="how"><syscommand>log {name} {{@how}}</syscommand></action>
               </agent>"#
        )
    };
    let agents =
        [agent("Held", ""), agent("Free", r#"hold="n""#), agent("Late", r#"timeout="0.45""#)];
    let log = studio
        .record(&format!(r#"<show rate="10"><sound name="s"/>{}</show>"#, agents.concat()), 30);
    assert_eq!(
        log,
        ["5 Late timeout", "10 Held ok", "10 Free ok", "10 Free ok", "15 Late ok", "20 Held ok"]
    );
}

#[test]
fn a_restart_silences_the_room() {
    let studio = Studio::new();
    studio.sox("-n -b 16 a.wav synth 1 sine 200 vol 0.5");
    let show = r#"<show rate="10"><sound name="s"/><agent name="A"><trigger time="1">
        <audcommand>A loop a.wav</audcommand><syscommand>restart</syscommand></trigger></agent></show>"#;
    studio.record(show, 25);
    let heard = studio.channel("mix.wav", 1);
    let is_loud = |tick: usize| power(&heard[tick * RATE / 10..][..RATE / 10]) > 1e-9;
    assert_eq!([9, 10, 15, 17, 24].map(is_loud), [false, true, true, false, false]);
}

#[test]
fn a_recording_never_takes_the_place_of_an_asset() {
    let studio = Studio::new();
    fs::write(studio.path("motor.flac"), "precious").unwrap();
    let room = compile(FLY_OVER).rooms()[0].clone();
    assert!(Recording::create(room, studio.media(), &studio.path("./motor.flac")).is_err());
    assert_eq!(fs::read(studio.path("motor.flac")).unwrap(), b"precious");
}
