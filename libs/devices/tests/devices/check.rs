//! What `check` says about devices, and what a venue can change.

use dramaturg_devices::{DeviceDialect, Devices, Venue};
use dramaturg_source::Report;

use crate::rig::{bundle, compile, show};

const ROOM: &str = "<device name='lamp' protocol='sacn' channel='5'/>
  <device name='wash' protocol='sacn' channel='10' channels='red green blue pan:16'/>
  <device name='desk' protocol='osc' listen='9000'><input address='/go' to='A' signal='S'/></device>
  <device name='prop' protocol='mqtt'>
    <output name='lock' topic='l'/><output name='cue' type='event' topic='cue/{1}'/>
  </device>";

fn messages(report: &Report) -> String {
    let lines = report
        .diagnostics
        .iter()
        .map(|it| [std::slice::from_ref(&it.message), &it.hints[..]].concat().join("; "));
    lines.collect::<Vec<_>>().join("\n")
}

fn said(xml: &str) -> String {
    messages(&compile(&bundle(xml), DeviceDialect::default()).2)
}

#[track_caller]
fn assert_one(said: &str, expected: &str) {
    assert!(
        said.contains(expected) && !said.contains('\n'),
        "expected {expected:?} alone in {said:?}"
    );
}

fn commanded(command: &str) -> String {
    said(&format!(
        "{ROOM}<agent name='B'><var name='x' value='1'/><init><sfxcommand>{command}</sfxcommand></init></agent>"
    ))
}

#[test]
fn commands_that_a_device_cannot_take_are_caught() {
    for (command, expected) in [
        ("lamp set 150%", "it goes from 0% to 100%, or 0 to 255"),
        ("lamp fde 80% 2s", "did you mean fade?"),
        ("lamp fade 80%", "write lamp fade 80% 2s"),
        ("lamp fade {@x}% soon", "is not a time"),
        ("lamp pulse 25h", "24 hours at most"),
        ("lamp set red", "a colour needs"),
        ("lamp", "does not say what lamp should do"),
        ("wash pann set 1", "did you mean pan?"),
        ("wash pan set 65536", "0 to 65535"),
        ("desk on", "has no outputs"),
        ("prop on", "say which output"),
        ("prop lock fade 1 2s", "cannot fade"),
        ("prop lock set 50%", "is on or off"),
        ("prop cue", "takes 1 word, not 0"),
        ("lmap on", "did you mean lamp?"),
    ] {
        assert_one(&commanded(command), expected);
    }
}

#[test]
fn commands_that_could_be_right_are_let_through() {
    for command in [
        "lamp fade {@x}% {@x}s",
        "lamp {@x}",
        "{@x} on",
        "LAMP2000 anything",
        "wash FADE Amber 500ms",
        "prop cue \"act one\"",
        "bubbles on",
    ] {
        assert_eq!(commanded(command), "", "{command}");
    }
}

#[test]
fn bad_declarations_are_caught() {
    for (device, expected) in [
        ("protocol='sacn' channel='14'/>", "d overlaps wash at channel 14 of universe 1"),
        ("protocol='sacn' channel='3' channels='a - -'/>", "overlaps lamp at channel 5"),
        ("protocol='sacn' channel='1' priority='150'/>", "need the same priority"),
        ("protocol='sacn' channel='1' universe='0'/>", "from 1 to 63999"),
        ("protocol='artnet' channel='1' universe='32768'/>", "from 0 to 32767"),
        ("protocol='artnet' channel='512' channels='pan:16'/>", "go past 512"),
        ("protocol='artnet' channel='1' channels='a set'/>", "a word of commands"),
        ("protocol='artnet' channel='1' priority='1'/>", "this artnet device takes no priority"),
        ("protocol='sacn'/>", "needs channel"),
        ("protocol='sacm' channel='1'/>", "did you mean sacn?"),
        ("protocol='osc' host='10.0.0.1'/>", "expected a port"),
        ("protocol='osc' host='10.0.0.256:1'/>", "is not an address"),
        ("protocol='osc' from='10.0.0.0/33'/>", "is not an address, or a network"),
        ("protocol='mqtt' password='x'/>", "DRAMATURG_DEVICE_D_PASSWORD"),
        ("protocol='mqtt'><output topic='a/#'/></device>", "only an input's topic"),
        ("protocol='udp'><output line='GO'/></device>", "needs {1}"),
        ("protocol='udp'><output safe='on' longest='1s'/></device>", "safe only when it is off"),
        ("protocol='udp'><input to='A'/></device>", "exactly one of"),
        ("protocol='udp'><input to='B' signal='S'/></device>", "no agent or group named B"),
        ("protocol='udp'><input signal='S'/></device>", "no action of SYSTEM takes"),
        ("protocol='udp'><input to='A' variable='w'/></device>", "A has no variable named w"),
        ("protocol='udp'><input pose='A'/><input pose='A'/></device>", "only one owner"),
        ("protocol='udp' axes='x x z'><input pose='A'/></device>", "once each"),
        ("protocol='psn'><output/></device>", "takes no <output>"),
        (
            "protocol='serial' port='p'/><device name='e' protocol='serial' port='p'/>",
            "cannot share",
        ),
        ("protocol='udp'/><client name='d'/>", "already a client named d"),
    ] {
        assert_one(&said(&format!("{ROOM}<device name='d' {device}")), expected);
    }
    show("<device name='d' protocol='artnet' universe='0' channel='512'/>");
}

fn at_venue(file: &str, variables: &[(&str, &str)]) -> (Devices, String, Vec<String>) {
    let files = bundle(ROOM);
    let mut venue = Venue::new(&files);
    venue.add_file("show.xml", file.into());
    let variables = variables.iter().map(|&(name, value)| (name.into(), value.into()));
    let strays = venue.add_variables(&show(ROOM).1, variables);
    let (_, devices, report) = compile(&venue, DeviceDialect::at(&venue));
    (devices, messages(&report), strays)
}

#[test]
fn a_venue_moves_devices_and_the_environment_has_the_last_word() {
    let (devices, said, strays) = at_venue(
        "<venue><device name='lamp' protocol='artnet' host='a.local' channel='7'/>
           <device name='prop' host='old' user='u' prefix='room2/'/></venue>",
        &[
            ("DRAMATURG_DEVICE_PROP_HOST", "new:1884"),
            ("DRAMATURG_DEVICE_PROP_PASSWORD", "a<&\"b"),
            ("DRAMATURG_DEVICE_PORP_HOST", "x"),
            ("HOME", "/"),
        ],
    );
    assert_eq!((&*said, &*strays), ("", &["DRAMATURG_DEVICE_PORP_HOST".to_owned()][..]));
    let protocol = |name| &devices[devices.find(name).unwrap()].protocol;
    assert_eq!(protocol("lamp").place(), "a.local:6454, universe 0, channel 7");
    assert_eq!([protocol("prop").place(), protocol("prop").outlet(0)], ["new:1884", "room2/l"]);
    let dramaturg_devices::protocol::Protocol::Mqtt(mqtt) = protocol("prop") else { panic!() };
    assert_eq!(mqtt.password.as_ref().unwrap().expose(), "a<&\"b");
    assert!(!format!("{devices:?}").contains("a<&"));
}

#[test]
fn a_venue_is_checked_as_a_show_is() {
    for (file, expected) in [
        ("<device name='lamp' channel='11'/>", "overlaps"),
        ("<device name='lamp' baud='9600'/>", "takes no baud"),
        ("<device name='lamp' longest='1s'/>", "has no attribute longest"),
        ("<device name='lmap' host='h'/>", "did you mean lamp?"),
    ] {
        assert_one(&at_venue(file, &[]).1, expected);
    }
    assert!(at_venue("<device name='desk' protocol='udp'/>", &[]).1.contains("one kind of DMX"));
}
