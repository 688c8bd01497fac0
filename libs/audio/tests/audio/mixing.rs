//! What commands and poses do to the sound.

use dramaturg_audio::Motion;
use dramaturg_audio::limits::MAX_VOICES;

use crate::rig::{MONO, QUAD, RATE, Rig, compile, tone};

/// A second at a steady level.
const STEADY: &str = "0-48000-48000";

/// A tone of 100 Hz steps by 0.0065 at most. Cutting it would step by up to 0.5.
const CLICK: f32 = 0.015;

#[test]
fn figure_2_loops_a_sound_that_follows_its_agent() {
    let asset = format!(r#"<asset name="MRSC_audio.rov" file="{STEADY}"/></sound>"#);
    let mut rig = Rig::new(&QUAD.replace("</sound>", &asset));
    rig.say("system make Rover as character").say("Surround show Rover");
    rig.say("Rover loop MRSC_audio.rov").put("Rover", [2000.0, 0.0, 0.0]);
    assert_eq!(rig.wait(2.5).levels(), [0, 100, 0, 0]);
    assert!(rig.ended().iter().map(|told| told.ends_with(": ok")).eq([true; 3]));
    assert_eq!(rig.put("Rover", [-1000.0, 0.0, -1000.0]).wait(0.2).levels(), [0, 0, 71, 71]);
    assert_eq!(rig.put("Rover", [0.0, 0.0, 8000.0]).wait(0.2).levels(), [25, 0, 0, 0]);
    assert_eq!(rig.say("Surround hide Rover").wait(0.2).levels(), [50; 4]);
    assert_eq!(rig.say("Rover at 0 0 -4000").wait(0.2).levels(), [0, 0, 50, 0]);
}

#[test]
fn an_agent_that_has_never_left_the_origin_has_no_place() {
    let mut rig = Rig::new(r#"<sound name="s" listener="9000 0 0" rolloff="0"/>"#);
    rig.put("Game", [0.0; 3]).say(&format!("Game loop {STEADY}"));
    assert_eq!(rig.wait(0.1).levels(), [71, 71]);
    assert_eq!(rig.say("Surround show Game").wait(0.2).levels(), [0, 100]);
}

#[test]
fn a_pose_is_extrapolated_for_half_a_second() {
    let mut rig = Rig::new(QUAD);
    let (location, velocity) = ([0.0, 0.0, 2000.0], [4000.0, 0.0, -4000.0]);
    rig.player.pose("Bee", Motion { location, velocity, ..Motion::default() });
    assert_eq!(rig.say(&format!("Bee loop {STEADY}")).wait(2.0).levels(), [0, 100, 0, 0]);
}

#[test]
fn a_stereo_file_keeps_its_sides_until_it_has_a_place() {
    let mut rig = Rig::new(QUAD);
    assert_eq!(rig.say("A loop 0-48000-9000-right").wait(0.1).levels(), [41, 0, 41, 82]);
    assert_eq!(rig.say("A at 2000 0 0").wait(0.2).levels(), [0, 50, 0, 0]);
    assert_eq!(
        Rig::new(r#"<sound name="s"/>"#).say("A loop 0-48000-9000-right").wait(0.1).levels(),
        [0, 100]
    );
}

#[test]
fn levels_multiply_and_a_speaker_can_have_any_channel() {
    let mut rig = Rig::new(&format!(
        r#"<sound name="s"><speaker location="0 0 0" channel="3" volume="-6.02dB"/>
           <asset name="a" file="{STEADY}" volume="200%"/></sound>"#
    ));
    rig.say("A loop a volume 80%").say("A set 0.5").say("system set 50%");
    assert_eq!(rig.wait(0.2).levels(), [0, 0, 20]);
    // Said again, a loop goes on, at its new level.
    assert_eq!(rig.say("A loop a").wait(0.2).levels(), [0, 0, 25]);
}

#[test]
fn a_command_ends_when_its_sound_or_its_fade_does() {
    let mut rig = Rig::new(MONO);
    rig.say("A play 0-44100-44100").say("A fade 0% 2s").say("B play nothing").say("B dance");
    let failed = rig.wait(0.99).ended();
    assert!(failed[0].starts_with("B dance: sound has no command dance"));
    assert_eq!(failed[1..], ["B play nothing: no such file"]);
    assert_eq!(rig.levels(), [51]);
    assert_eq!(rig.wait(0.03).ended(), ["A play 0-44100-44100: ok"]);
    assert!(rig.wait(0.97).ended().is_empty());
    assert_eq!(rig.wait(0.02).ended(), ["A fade 0% 2s: ok"]);
}

#[test]
fn a_play_replaces_its_sources_last_but_no_loop_and_no_overlap() {
    let mut rig = Rig::new(MONO);
    rig.say("A loop 0-48000-100 volume 1%").say("A play 0-48000-48001 volume 2% overlap");
    rig.say("A play 0-48000-48002 volume 4%").wait(0.1).ended();
    assert_eq!(rig.say("A play 0-48000-48003 volume 8%").wait(0.1).levels(), [11]);
    assert_eq!(rig.ended(), ["A play 0-48000-48002 volume 4%: it was cut short"]);
    assert_eq!(rig.say("A stop 0-48000-100").wait(0.1).levels(), [10]);
    assert_eq!(rig.say("system stop fade 200ms").wait(0.1).levels(), [5]);
    assert_eq!(rig.wait(0.11).levels(), [0]);
}

#[test]
fn a_destroyed_agents_loop_stops_and_its_last_sound_is_where_it_was() {
    let mut rig = Rig::new(QUAD);
    rig.put("Bomb", [2000.0, 0.0, 0.0]).say(&format!("Bomb loop {STEADY}")).wait(0.1);
    rig.player.depart("Bomb");
    assert_eq!(rig.wait(0.1).levels(), [0; 4]);
    assert_eq!(rig.say("Bomb play 0-48000-600000").wait(11.0).levels(), [0, 100, 0, 0]);
}

#[test]
fn a_reset_forgets_sounds_levels_and_commands() {
    let mut rig = Rig::new(MONO);
    rig.say(&format!("A play {STEADY}")).say("A set 10%").say("system fade 10% 1s").wait(0.1);
    rig.player.reset();
    assert!(rig.wait(1.0).ended().is_empty() && rig.levels() == [0]);
    assert!(rig.heard[0].iter().all(|&sample| sample < 0.051));
    assert_eq!(rig.say(&format!("A play {STEADY}")).wait(0.1).levels(), [100]);
}

#[test]
fn an_edit_can_move_a_speaker_but_cannot_add_one() {
    let mut rig = Rig::new(QUAD);
    assert_eq!(
        rig.say("A at 2000 0 0").say(&format!("A loop {STEADY}")).wait(0.1).levels(),
        [0, 100, 0, 0]
    );
    let mirrored =
        QUAD.replace(r#""2000"#, r#""+"#).replace(r#""-2000"#, r#""2000"#).replace('+', "-2000");
    assert!(
        rig.player.refit(compile(&mirrored).0.remove(0))
            && !rig.player.refit(compile(MONO).0.remove(0))
    );
    assert_eq!(rig.wait(0.2).levels(), [0, 0, 0, 100]);
}

#[test]
fn nothing_clicks() {
    let mut random = fastrand::Rng::with_seed(3);
    // None of these starts or ends at zero, and none has ends that meet.
    for file in ["100-48000-2600", "100-44100-2000", "100-8000-440", "100-96000-9100-stalls"] {
        let mut rig = Rig::new(QUAD);
        for _ in 0..300 {
            let place = [(); 3].map(|()| f64::from(random.i32(-3000..3000)));
            match random.u8(..7) {
                0 => _ = rig.say("A stop").wait(0.02).say(&format!("A loop {file}")),
                1 => _ = rig.say("A stop").wait(0.02).say(&format!("A play {file}")),
                2 => _ = rig.say(&format!("A set {}", random.u8(..2))),
                3 => _ = rig.say("system fade 1 1ms").say("Surround hide A"),
                4 => rig.player.reset(),
                _ => _ = rig.put("A", place),
            }
            rig.wait(random.f64() * 0.1);
        }
        assert!((0.004..CLICK).contains(&rig.steepest()), "{file}: {}", rig.steepest());
    }
}

/// How far the rig's sound is from a pure tone, in dB, once it is under way.
fn error(rig: &Rig, hertz: f64, gain: f32) -> f64 {
    let errors = (1000..RATE).map(|at| rig.heard[0][at] - gain * tone(hertz, RATE, at));
    20.0 * libm::log10(f64::from(errors.map(f32::abs).fold(0.0, f32::max)) / 0.5)
}

#[test]
fn a_well_made_loop_is_left_as_it_is_at_any_rate() {
    let looped = |hertz: usize, rate: usize| {
        let mut rig = Rig::new(MONO);
        rig.say(&format!(
            "A loop {hertz}-{rate}-{}",
            if rate.is_multiple_of(10) { rate / 10 } else { rate }
        ))
        .wait(1.0);
        rig
    };
    assert!(error(&looped(10_000, 48_000), 10_000.0, 1.0) < -130.0);
    for (hertz, rate) in
        [(1000, 44_100), (16_000, 44_100), (1000, 8000), (1000, 44_101), (16_000, 192_000)]
    {
        let error = error(&looped(hertz, rate), hertz as f64, 1.0);
        assert!(error < -70.0, "{hertz} Hz at {rate}: {error} dB");
    }
    // What is too high for the room is taken out, and does not come back lower.
    assert!(error(&looped(25_000, 96_000), 0.0, 0.0) < -70.0);
}

#[test]
fn a_mix_that_is_too_loud_is_turned_down_and_not_clipped() {
    let mut rig = Rig::new(MONO);
    rig.say("A loop 100-48000-4800 volume 400%").wait(1.0);
    assert!(rig.heard[0].iter().all(|sample| sample.abs() <= 1.0));
    assert!(error(&rig, 100.0, 2.0) < -20.0);
    assert_eq!(rig.say("A loop 100-48000-4800").wait(3.0).levels(), [100]);
}

#[test]
fn one_sound_past_the_limit_fails() {
    let mut rig = Rig::new(MONO);
    (0..MAX_VOICES).for_each(|_| _ = rig.say("A play 0-48000-10 overlap"));
    assert!(rig.ended().is_empty());
    assert!(rig.say("B play 0-48000-10").ended()[0].ends_with("which is the limit"));
}

#[test]
fn any_words_at_all_end_exactly_once() {
    let words = "system Surround A play loop stop set fade at make as show hide volume overlap \
                 0-8000-90 1 0 -1 50% 9ms 1e999 NaN ../x é ";
    let words: Vec<&str> = words.split(' ').collect();
    let (mut rig, mut random) = (Rig::new(QUAD), fastrand::Rng::with_seed(4));
    for _ in 0..20_000 {
        let first = [words[random.usize(..3)], words[random.usize(3..13)]];
        let rest: Vec<_> =
            (0..random.usize(..4)).map(|_| words[random.usize(..words.len())]).collect();
        rig.say(&[&first[..], &rest].concat().join(" ")).wait(0.0002);
    }
    assert_eq!(
        rig.wait(1.1).player.endings().filter(|(ticket, _)| ticket.is_some()).count(),
        20_000
    );
    assert!(rig.heard.iter().flatten().all(|sample| sample.abs() <= 1.0));
}
