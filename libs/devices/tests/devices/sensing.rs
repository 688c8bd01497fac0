//! Inputs: events, levels and poses.

use std::time::Duration;

use dramaturg_devices::Phase;
use dramaturg_devices::protocol::{Heard, Reading};

use crate::rig::{Bench, values};

fn bench(device: &str, input: &str) -> Bench {
    Bench::new(&format!("<device name='d' protocol='udp' {device}><input {input}/></device>"))
}

/// What the show hears of readings that come 10 ms apart.
fn sensed(input: &str, readings: &[&str]) -> Vec<String> {
    let mut bench = bench("", &format!("to='A' {input}"));
    let log: Vec<_> = readings.iter().flat_map(|text| bench.hear(0, text).wait(10)).collect();
    [log, bench.wait(5000)].concat()
}

#[test]
fn every_event_counts_but_only_the_changes_of_a_level() {
    let readings = ["1", "1", "0", "1"];
    assert_eq!(sensed("signal='S'", &readings), ["0 S 1", "10 S 1", "20 S 0", "30 S 1"]);
    assert_eq!(sensed("signal='S' type='level'", &readings), ["0 S 1", "20 S 0", "30 S 1"]);
    assert_eq!(sensed("signal='S' type='level' when='true'", &readings), ["0 S", "30 S"]);
    assert_eq!(sensed("variable='v'", &readings), ["0 v:=1", "20 v:=0", "30 v:=1"]);
}

#[test]
fn a_bouncing_contact_is_one_press() {
    let bounces = ["1", "0", "1", "0", "1"];
    assert_eq!(sensed("signal='S' when='1' debounce='50ms'", &bounces), ["0 S"]);
    assert_eq!(sensed("signal='S' type='level' debounce='50ms'", &bounces), ["90 S 1"]);
    assert_eq!(sensed("signal='S' debounce='50ms'", &["4", "4", "5"]), ["0 S 4", "20 S 5"]);
}

#[test]
fn a_rate_drops_events_but_never_the_last_value_of_a_level() {
    assert_eq!(sensed("signal='S' rate='10'", &["1", "2", "3"]), ["0 S 1"]);
    assert_eq!(sensed("variable='v' rate='10'", &["1", "2", "3"]), ["0 v:=1", "100 v:=3"]);
}

#[test]
fn a_scale_maps_and_clamps_and_refuses_text() {
    let log = sensed("variable='v' scale='0 1000 100 0'", &["250", "2000", "high"]);
    assert_eq!(log, ["0 v:=75", "10 v:=0", "20 warning"]);
}

#[test]
fn a_stored_press_is_no_press_and_a_time_tag_is_waited_for() {
    let mut bench = bench("", "to='A' signal='S'");
    for (is_stored, delay) in [(true, 0), (false, 250)] {
        let reading = Reading {
            inlet: 0,
            values: values("1"),
            is_stored,
            delay: Duration::from_millis(delay),
        };
        bench.board.heard(bench.now, bench.id, Heard::Reading(reading));
    }
    assert_eq!(bench.wait(1000), ["250 S 1"]);
}

#[test]
fn a_show_that_starts_afresh_is_given_its_variables_again() {
    let mut bench = bench("", "to='A' variable='v'");
    bench.hear(0, "7").wait(0);
    bench.board.reset(bench.now);
    assert_eq!(bench.wait(0), ["0 v:=7"]);
}

#[test]
fn a_device_that_falls_silent_is_offline_and_garbage_does_not_bring_it_back() {
    let mut bench = bench("silence='1s'", "to='A' signal='S'");
    assert_eq!(bench.hear(0, "").wait(2000), ["0 online", "0 S", "1000 offline"]);
    (0..3).for_each(|_| bench.board.heard(bench.now, bench.id, Heard::Garbage("noise")));
    assert_eq!(bench.wait(0), ["2000 warning"]);
    assert_eq!(bench.board.health(bench.id).garbage, 3);
}

#[test]
fn a_pose_is_calibrated_and_its_offset_turns_with_it() {
    let placed = |device, input, reading| {
        bench(device, &format!("pose='A' {input}")).hear(0, reading).wait(0).pop().unwrap()
    };
    assert_eq!(placed("", "", "1 2 3"), "0 pose 1000 2000 3000");
    assert_eq!(placed("units='cm' axes='x z -y' origin='5 0 0'", "", "1 2 3"), "0 pose 15 30 -20");
    assert_eq!(placed("turn='90 0 0'", "", "0 0 1 10 20 30"), "0 pose 1000 0 0 100 20 30");
    assert_eq!(placed("", "offset='0 -50 100'", "0 0 0 90 0 0"), "0 pose 100 -50 0 90 0 0");
    // A quarter turn about the tracker's up, which is z; and about y, seen in a mirror.
    assert_eq!(placed("axes='x z -y'", "", "0 0 0 0 0 1 1"), "0 pose 0 0 0 90 0 0");
    assert_eq!(placed("axes='x y -z'", "", "0 0 0 0 1 0 1"), "0 pose 0 0 0 -90 0 0");
    for garbage in ["1 2", "1 2 x", "0 0 0 0 0 0 0"] {
        assert_eq!(placed("", "", garbage), "0 warning");
    }
}

#[test]
fn a_pose_is_smoothed_the_short_way_round_and_is_lost_and_found() {
    let mut bench = bench("", "pose='A' smooth='100ms' silence='500ms'");
    assert_eq!(
        bench.hear(0, "0 0 0 170 0 0").wait(100),
        ["0 TRACKING_FOUND", "0 pose 0 0 0 170 0 0"]
    );
    assert_eq!(
        bench.hear(0, "1 0 0 -170 0 0").wait(900),
        ["100 pose 632 0 0 183 0 0", "600 TRACKING_LOST"]
    );
    assert_eq!(bench.hear(0, "5 0 0").wait(0), ["1000 TRACKING_FOUND", "1000 pose 5000 0 0"]);
}

#[test]
fn a_paused_show_gets_only_the_last_pose_when_it_goes_on() {
    let mut bench = bench("", "pose='A'");
    bench.phase = Some(Phase::Paused);
    bench.wait(0);
    assert_eq!(bench.hear(0, "1 0 0").hear(0, "2 0 0").wait(100), ["0 TRACKING_FOUND"]);
    bench.phase = Some(Phase::Running);
    assert_eq!(bench.wait(0), ["100 pose 2000 0 0"]);
}
