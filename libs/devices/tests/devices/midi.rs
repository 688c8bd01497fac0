//! MIDI's bytes, in and out.

use dramaturg_devices::protocol::Heard;

use crate::fuzz::{damaged, fuzz};
use crate::rig::{device, errors, now, told};

const DESK: &str = r#"<device name="d" protocol="midi" id="5" format="lighting">
    <input note="60" to="A" signal="S"/>
    <input note="any" channel="2" type="level" to="A" signal="S"/>
    <input control="7" to="A" signal="S"/>
    <input program="any" to="A" signal="S"/>
    <input msc="go" to="A" signal="S"/>
    <input msc="fire" to="A" signal="S"/>
    <input sysex="F0 7D 01 F7" to="A" signal="S"/>
    <input timecode="any" to="A" signal="S"/>
    <input timecode="00:01:00:00" to="A" signal="S"/>
  </device>"#;

/// What is heard of some bytes, which must be the same whole and one at a time.
fn hear(hex: &str) -> Vec<String> {
    let bytes: Vec<u8> =
        hex.split_whitespace().map(|it| u8::from_str_radix(it, 16).unwrap()).collect();
    let desk = device(DESK);
    let [whole, split] = [bytes.len(), 1].map(|size| {
        let (mut codec, mut heard) = (desk.protocol.plain().unwrap().codec(), Vec::new());
        bytes.chunks(size).for_each(|chunk| codec.receive(chunk, now(0.0), &mut heard));
        heard.iter().filter_map(told).collect::<Vec<_>>()
    });
    assert_eq!(whole, split);
    whole
}

#[test]
fn note_on_at_127_at_0_and_at_127_is_two_presses() {
    assert_eq!(hear("90 3C 7F 90 3C 00 90 3C 7F"), ["0: 127", "0: 127"]);
    assert_eq!(hear("90 3C 7F 3C 00 3C 7F 80 3C 40"), ["0: 127", "0: 127"]);
    assert_eq!(hear("91 3D 7F 3D 00 81 3E 40"), ["1: 61,127", "1: 61,0", "1: 62,0"]);
}

#[test]
fn real_time_bytes_break_nothing_and_other_system_messages_end_a_running_status() {
    assert_eq!(hear("B3 F8 07 FE 01 F8 07 02 C0 03 04"), ["2: 1", "2: 2", "3: 3", "3: 4"]);
    assert_eq!(hear("F0 7D F8 01 F7"), ["6: "]);
    assert_eq!(hear("B0 07 01 F6 07 02 07 03 B0 07 04"), ["2: 1", "data has no status", "2: 4"]);
    assert_eq!(
        hear("F0 7D 01 90 3C B0 07 09"),
        ["a message was cut short", "a message was cut short", "2: 9"]
    );
    assert_eq!(
        hear(&format!("F0 {} F7 C0 01", "01 ".repeat(70_000))),
        ["a sysex is too long", "3: 1"]
    );
}

#[test]
fn show_control_is_heard_if_it_is_for_this_device() {
    assert_eq!(hear("F0 7F 05 02 01 01 32 33 35 2E 36 30 00 33 36 00 35 39 F7"), ["4: 235.60,36"]);
    assert_eq!(hear("F0 7F 7F 02 7F 01 F7 F0 7F 05 02 02 07 09 F7"), ["4: ,", "5: 9"]);
    assert_eq!(hear("F0 7F 06 02 01 01 F7 F0 7F 05 02 10 01 F7 F0 7F 05 02 01 07 F7"), [""; 0]);
}

/// The quarter frames of times at 25 frames a second, each given as a count of frames.
fn running(frames: impl Iterator<Item = u32>) -> String {
    let quarters = frames.flat_map(|at| {
        let parts = [at % 25, at / 25 % 60, at / 1500, 1 << 5];
        (0..8)
            .map(move |piece| format!("F1 {piece}{:X} ", parts[piece / 2] >> (piece % 2 * 4) & 0xF))
    });
    quarters.collect()
}

#[test]
fn time_code_fires_once_on_passing_a_place_and_not_on_a_jump_over_it() {
    let fired = |hex: &str| hear(hex).iter().filter(|it| it.starts_with("8:")).count();
    assert_eq!(
        hear(&running([1495, 1497, 1499].into_iter())),
        ["7: 59.88", "7: 59.96", "7: 60.04", "8: "]
    );
    assert_eq!(fired(&running((1490..1510).step_by(2))), 1);
    assert_eq!(fired(&running([1490, 1510].into_iter())), 1, "some frames were lost");
    assert_eq!(fired(&running([1400, 1600, 1400].into_iter())), 0);
    assert_eq!(fired(&running([1498, 1498, 1498].into_iter())), 1, "a source that stands still");

    let locate = "F0 7F 7F 01 01 20 01 00 00 F7 ";
    assert_eq!(hear(locate), ["7: 60"]);
    assert_eq!(fired(&(locate.to_owned() + &running([1502, 1504].into_iter()))), 1);
    assert_eq!(hear("F1 72 F1 60 F1 50 F1 41 F1 30 F1 20 F1 10 F1 00 F1 72"), [""; 0]);
}

#[test]
fn a_part_that_makes_no_sense_is_an_error() {
    for (part, expected) in [
        (r#"<input to="A" signal="S"/>"#, "exactly one of note, control"),
        (r#"<input note="128" to="A" signal="S"/>"#, "from 0 to 127"),
        (r#"<input note="1" channel="0" to="A" signal="S"/>"#, "from 1 to 16"),
        (r#"<input timecode="1:00" to="A" signal="S"/>"#, "01:00:30:12"),
        (r#"<output sysex="F0 80 F7"/>"#, "bytes up to 7F"),
        (r#"<output msc="go" type="level"/>"#, "msc go cannot be a level"),
        (r#"<output control="7" range="0 255"/>"#, "within 0 to 127"),
    ] {
        let said = errors(&format!(r#"<device name="d" protocol="midi">{part}</device>"#));
        assert!(said.contains(expected), "{part}: {said}");
    }
}

#[test]
fn after_any_garbage_the_next_message_is_heard() {
    let (desk, mut random) = (device(DESK), fastrand::Rng::with_seed(1));
    let sample =
        b"\x90\x3C\x7F\xF0\x7F\x05\x02\x01\x01\x31\x00\x32\xF7\xF0\x7F\x7F\x01\x01\x20\x01\0\0\xF7\
                   \xF1\x00\xF1\x10\xF1\x20\xF1\x30\xF1\x41\xF1\x50\xF1\x60\xF1\x72\xC0\x01";
    let (mut codec, mut garbage) = (desk.protocol.plain().unwrap().codec(), 0);
    for _ in 0..20_000 {
        let mut heard = Vec::new();
        codec.receive(
            &[&damaged(sample, &mut random)[..], b"\xB0\x07\x2A"].concat(),
            now(0.0),
            &mut heard,
        );
        assert_eq!(heard.last().and_then(told).unwrap(), "2: 42");
        garbage += heard.iter().filter(|it| matches!(it, Heard::Garbage(_))).count();
    }
    assert!(garbage > 1000);
    fuzz(DESK, sample);
}
