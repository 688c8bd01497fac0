//! Snapshots across edits of a show, and as files.

use dramaturg_engine::{Bundle, Engine, Input, Snapshot, SnapshotError, Value};

use crate::harness::{briefly, compiled, signal, variable};

const BEFORE: &str = r#"
<show rate="10">
  <region name="porch" min="0 0 0" max="9 9 9"/>
  <agent name="Gone"/>
  <agent name="Bee" template="y"><var name="pollen" value="0"/></agent>
  <agent name="Door">
    <var name="knocks" value="0"/>
    <var name="code" value="12"/>
    <var name="mood" value="calm"/>
    <action signal="ENTER"><asl>%log('entered');</asl></action>
    <trigger time="2"><asl>%log('two seconds');</asl></trigger>
    <state name="shut">
      <action signal="KNOCK" params="who" id="knock">
        <asl>knocks++; %syscommand('spawn Bee as Maya'); %become('open'); %send(SELF, 'X', after=9);</asl>
      </action>
    </state>
    <state name="open">
      <enter><asl>var n = knocks * 7; %wait(1); %log('old {@n}');</asl></enter>
    </state>
  </agent>
</show>"#;

/// The same, but everything has another slot.
const AFTER: &str = r#"
<show rate="20">
  <region name="garden" min="50 0 0" max="99 9 9"/>
  <region name="porch" min="0 0 0" max="9 9 9"/>
  <agent name="Door">
    <var name="fresh" value="5"/>
    <var name="mood" value="0 0 1"/>
    <var name="code" value="none"/>
    <var name="knocks" value="100"/>
    <action signal="ENTER"><asl>%log('entered');</asl></action>
    <trigger time="0.1" id="new"><asl>%log('new trigger');</asl></trigger>
    <trigger time="2"><asl>%log('two seconds, at {@CLOCK}');</asl></trigger>
    <state name="ajar"/>
    <state name="open">
      <enter><asl>var m = 1, n = 0; %log('again');</asl></enter>
    </state>
  </agent>
  <agent name="Bee" template="y"><var name="wings" value="2"/><var name="pollen" value="9"/></agent>
  <agent name="New"><init><asl>%log('hello');</asl></init></agent>
</show>"#;

/// Half a second in, with the door open and waiting.
fn knocked() -> Engine {
    let mut engine = Engine::new(compiled(BEFORE), 7);
    engine.tick(&[signal("Door", "KNOCK", &["Ada".into()])]);
    (1..5).for_each(|_| drop(engine.tick(&[])));
    engine
}

#[test]
fn an_edit_keeps_what_is_still_there_by_its_name() {
    let edited = AFTER.replace(
        "var m = 1, n = 0; %log('again');",
        "var n = 0; n++; %wait(1); %log('new {@n} at {@CLOCK}');",
    );
    let mut engine = knocked();
    let first = engine.tick(&[Input::Reload(Bundle::single(edited))]);
    assert_eq!(first.departed, ["Gone".into()]);
    let mut printed = briefly(&first);
    printed.extend((0..40).flat_map(|_| briefly(&engine.tick(&[]))));
    assert_eq!(
        printed,
        [
            "5 New log hello",
            "7 Door log new trigger",
            "17 Door log new 7 at 1.1",
            "35 Door log two seconds, at 2"
        ]
    );
    let door = ["knocks", "code", "mood", "fresh"].map(|name| variable(&engine, "Door", name));
    assert_eq!(door, [1.0.into(), "12".into(), Value::Vector([0.0, 0.0, 1.0]), 5.0.into()]);
    assert_eq!(
        ["pollen", "wings"].map(|name| variable(&engine, "Maya", name)),
        [0.0.into(), 2.0.into()]
    );
}

#[test]
fn a_wait_that_has_no_place_after_an_edit_is_dropped_aloud() {
    let output = knocked().tick(&[Input::Reload(Bundle::single(AFTER))]);
    assert!(briefly(&output)[0].starts_with("5 Door log the edit dropped a wait"), "{output:?}");
}

#[test]
fn a_broken_edit_changes_nothing() {
    let (mut edited, mut untouched) = (knocked(), knocked());
    let output = edited.tick(&[Input::Reload(Bundle::single("<agent/>"))]);
    assert_eq!(
        briefly(&output),
        [r#"5 SYSTEM error the edited show was not loaded: show.xml:1:2: <agent> needs name="…""#]
    );
    untouched.tick(&[]);
    assert_eq!(edited.snapshot(), untouched.snapshot());
}

#[test]
fn the_hash_follows_the_state() {
    let (mut one, mut other) = (knocked(), knocked());
    assert_eq!(one.snapshot().hash(), other.snapshot().hash());
    one.tick(&[]);
    other.tick(&[Input::Set {
        agent: "Maya".into(),
        variable: "pollen".into(),
        value: 1e-300.into(),
    }]);
    assert_ne!(one.snapshot().hash(), other.snapshot().hash());
}

#[test]
fn the_sample_of_version_1_goes_on() {
    let snapshot = Snapshot::from_bytes(include_bytes!("../samples/snapshot-1.json")).unwrap();
    let mut engine = Engine::restore(compiled(BEFORE), &snapshot).unwrap();
    let printed: Vec<String> = (0..20).flat_map(|_| briefly(&engine.tick(&[]))).collect();
    assert_eq!(printed, ["11 Door log old 7", "20 Door log two seconds"]);
    assert_eq!(variable(&engine, "Maya", "pollen"), 0.0.into());
}

#[test]
fn a_damaged_or_later_snapshot_is_refused() {
    let bytes = knocked().snapshot().to_bytes();
    for length in 0..bytes.len() {
        assert!(matches!(Snapshot::from_bytes(&bytes[..length]), Err(SnapshotError::Damaged(_))));
    }
    assert!(matches!(
        Snapshot::from_bytes(br#"{"version":2,"all":"else"}"#),
        Err(SnapshotError::Version(2))
    ));
    let text = String::from_utf8(bytes)
        .unwrap()
        .replace(r#""regions":{"version":1"#, r#""regions":{"version":2"#);
    let restored =
        Engine::restore(compiled(BEFORE), &Snapshot::from_bytes(text.as_bytes()).unwrap());
    assert!(matches!(restored, Err(SnapshotError::Extension { .. })));
}
