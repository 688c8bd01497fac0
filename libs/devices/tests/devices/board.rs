//! Outputs: states, pulses, fades, safe states and frames.

use dramaturg_devices::Phase;
use dramaturg_devices::limits::MAX_WRITES;

use crate::rig::Bench;

const PROP: &str = "<device name='prop' protocol='udp' host='127.0.0.1:9' grace='3s'>
    <output name='lock' safe='on'/>
    <output name='fog' longest='10s'/>
    <output name='glow' range='0 10' step='1'/>
    <output name='ring' type='event'/>
  </device>";

const WASH: &str = "
  <device name='wash' protocol='sacn' channel='1' channels='dimmer red green blue - pan:16' safe='20%'/>
  <device name='lamp' protocol='sacn' channel='8'/>";

const NOTHING: [&str; 0] = [];

#[test]
fn a_device_that_comes_back_gets_its_states_and_no_pulse() {
    let mut bench = Bench::new(PROP);
    bench.say("prop lock off").say("prop fog on").say("prop glow pulse 5s").wait(100);
    assert_eq!(bench.plug(false).wait(0), ["100 failed", "100 offline"]);
    bench.say("prop ring").say("prop fog pulse 9s").say("prop glow set 7");
    assert_eq!(bench.wait(100), ["100 failed"; 3]);
    let back = ["200 online", "200 lock=false", "200 fog=false", "200 glow=7"];
    assert_eq!(bench.plug(true).wait(20_000), back);
}

#[test]
fn a_device_that_says_again_that_it_is_there_keeps_its_pulse() {
    let mut bench = Bench::new(PROP);
    bench.say("prop fog pulse 1s").wait(500);
    assert_eq!(bench.plug(true).wait(500), ["500 lock=true", "1000 fog=false", "1000 ok"]);
}

#[test]
fn a_pulse_and_a_fade_finish_at_their_ends() {
    let mut bench = Bench::new(PROP);
    assert_eq!(
        bench.say("prop fog pulse 1.5").wait(2000),
        ["0 fog=true", "1500 fog=false", "1500 ok"]
    );
    let steps = ["2000 glow=0", "2040 glow=1", "2120 glow=2", "2200 glow=3", "2240 ok"];
    assert_eq!(bench.say("prop glow fade 30% 240ms").wait(1000), steps);
    let log = bench.say("prop glow fade 10 1s").say("prop glow set 3").wait(2000);
    assert_eq!(log, ["3000 failed", "3000 glow=3", "3000 ok"]);
}

#[test]
fn what_must_not_stay_on_goes_off_however_often_it_is_told_to_be_on() {
    let mut bench = Bench::new(PROP);
    let log: Vec<_> = (0..60).flat_map(|_| bench.say("prop fog on").wait(500)).collect();
    assert_eq!(log.iter().rfind(|line| line.contains("fog")).unwrap(), "10000 fog=false");
    bench.wait(1000);
    assert_eq!(bench.say("prop fog pulse 1h").wait(0), ["31000 fog=true"]);
    assert!(bench.wait(10_000).contains(&"41000 fog=false".into()));
}

#[test]
fn outputs_go_safe_at_a_stop_and_when_the_show_is_lost_but_not_in_a_pause() {
    for (phase, expected) in [
        (Some(Phase::Paused), &[][..]),
        (Some(Phase::Idle), &["0 lock=true"]),
        (None, &["3000 abandoned", "3000 lock=true"]),
    ] {
        let mut bench = Bench::new(PROP);
        bench.say("prop lock off").say("prop glow set 4").wait(0);
        bench.phase = phase;
        assert_eq!(bench.wait(60_000), expected);
    }
}

#[test]
fn a_bridge_that_starts_goes_straight_to_the_wanted_state() {
    let mut bench = Bench::cold(PROP);
    assert_eq!(bench.plug(true).wait(1000), ["0 online"]);
    bench.board.reset(bench.now);
    assert_eq!(
        bench.say("prop lock off").wait(0),
        ["1000 lock=false", "1000 ok", "1000 fog=false"]
    );

    let log = Bench::cold(PROP).plug(true).wait(5000);
    assert_eq!(log, ["0 online", "3000 lock=true", "3000 fog=false"]);
}

#[test]
fn a_heartbeat_stops_with_the_show() {
    let mut bench = Bench::new(
        "<device name='d' protocol='udp' grace='2s'><output name='beat' every='900ms' line='OK'/></device>",
    );
    assert_eq!(bench.wait(1000), ["900 beat="]);
    bench.phase = None;
    assert_eq!(bench.wait(9000), ["1800 beat=", "2700 beat=", "3000 abandoned"]);
}

#[test]
fn a_device_that_takes_nothing_is_sent_only_so_much() {
    let mut bench = Bench::new(PROP);
    bench.is_stalled = true;
    assert_eq!(bench.say("prop glow fade 10 1s").wait(2000), ["0 glow=0", "1000 glow=10"]);
    let log: Vec<_> = (0..MAX_WRITES).flat_map(|_| bench.say("prop ring").wait(0)).collect();
    assert_eq!(log.iter().filter(|line| line.ends_with("failed")).count(), 2);
}

#[test]
fn a_command_that_was_filled_in_wrongly_fails_and_changes_nothing() {
    let mut bench = Bench::new(PROP);
    assert_eq!(bench.say("prop glow set 11").wait(0), ["0 warning", "0 failed"]);
    assert_eq!(bench.say("prop glow set NaN").say("other on").wait(0), ["0 failed"; 2]);
    assert_eq!(bench.wait(1000), NOTHING);
}

#[test]
fn the_changes_of_one_batch_make_one_frame_at_once() {
    let mut bench = Bench::new(WASH);
    bench.wait(300);
    bench.frames.clear();
    bench.say("wash set #ff8000").say("wash pan set 50%").say("lamp set 7").wait(0);
    assert_eq!(bench.frames, [(300, vec![51, 255, 128, 0, 0, 128, 0, 7])]);
}

#[test]
fn a_colour_uses_the_white_channel_if_there_is_one() {
    let mut bench = Bench::new(
        "<device name='d' protocol='artnet' channel='1' channels='red green blue white'/>",
    );
    bench.say("d set #ff4040").wait(0);
    bench.say("d set 50%").wait(0);
    assert_eq!(bench.frames[0].1[..4], [191, 0, 0, 64]);
    assert_eq!(bench.frames[1].1[..4], [128; 4]);
}

#[test]
fn a_fade_has_44_frames_a_second_and_starts_from_where_the_level_is() {
    let mut bench = Bench::new(WASH);
    bench.say("lamp fade 100% 2s").wait(999);
    assert_eq!(bench.frames.len(), 44);
    assert!(bench.frames.windows(2).all(|pair| (2..=3).contains(&(pair[1].1[7] - pair[0].1[7]))));
    bench.frames.clear();
    bench.say("lamp fade 0 1s").wait(2000);
    assert_eq!((bench.frames[0].1[7], bench.frames.last().unwrap().1[7]), (127, 0));
}

#[test]
fn a_still_look_is_sent_every_second_even_in_a_pause() {
    let mut bench = Bench::new(WASH);
    bench.say("lamp on").phase = Some(Phase::Paused);
    bench.wait(10_000);
    assert!((12..20).contains(&bench.frames.len()));
    assert!(
        bench.frames.windows(2).all(|pair| pair[1].0 - pair[0].0 < 1000 && pair[1].1[7] == 255)
    );
}
