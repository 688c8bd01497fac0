//! Each protocol's bytes. The end-to-end tests hold them against other people's software.

use dramaturg_devices::Device;
use dramaturg_devices::limits::{MAX_MESSAGE_BYTES, MAX_NESTING};
use dramaturg_devices::protocol::dmx::{Dmx, SLOTS, Sender};
use dramaturg_devices::protocol::mqtt::Mqtt;
use dramaturg_devices::protocol::{Heard, Protocol};
use dramaturg_script::Value;

use crate::rig::{device, now, plain, summary};

pub fn listener(protocol: &str, inputs: &[&str]) -> String {
    let inputs: String =
        inputs.iter().map(|it| format!("<input to='A' signal='S' {it}/>")).collect();
    format!("<device name='d' {protocol}>{inputs}</device>")
}

/// What one codec makes of pieces that come a millisecond apart.
fn read<'a>(xml: &str, pieces: impl IntoIterator<Item = &'a [u8]>) -> Vec<String> {
    let device = device(xml);
    let (mut codec, mut heard) = (plain(&device).codec(), Vec::new());
    for (piece, ms) in pieces.into_iter().zip(0..) {
        codec.receive(piece, now(f64::from(ms) / 1000.0), &mut heard);
    }
    summary(&heard)
}

fn written(protocol: &str, output: &str, values: &[Value]) -> Result<Vec<u8>, String> {
    let device = device(&format!("<device name='d' {protocol}><output {output}/></device>"));
    plain(&device).encode(0, values, now(0.0)).map_err(|why| why.to_string())
}

pub fn bundle(tag: u64, elements: &[&[u8]]) -> Vec<u8> {
    let sized = elements.iter().flat_map(|it| [&(it.len() as u32).to_be_bytes(), *it].concat());
    [b"#bundle\0", &tag.to_be_bytes()[..], &sized.collect::<Vec<_>>()].concat()
}

/// From the examples of the OSC 1.0 specification.
pub const FOO: &[u8] = b"/foo\0\0\0\0,iisff\0\0\0\0\x03\xe8\xff\xff\xff\xffhello\0\0\0\x3f\x9d\xf3\xb6\x40\xb5\xb2\x2d";

/// Its argument has SLIP's two special bytes in it.
const AWKWARD: &[u8] = b"/b\0\0,i\0\0\0\0\xc0\xdb";

#[test]
fn osc_reads_and_writes_the_specifications_example() {
    let xml = listener("protocol='osc'", &["address='/foo'"]);
    assert_eq!(read(&xml, [FOO]), ["0 1000 -1 hello 1.234 5.678"]);
    let words = ["1000", "-1", "hello", "1.234", "5.678"].map(Value::from);
    assert_eq!(written("protocol='osc'", "type='event' address='/foo'", &words).unwrap(), FOO);
}

#[test]
fn osc_over_tcp_reads_the_same_however_it_is_cut() {
    let xml = listener("protocol='osc' transport='tcp'", &["address='/foo'", "address='/b'"]);
    let packets = [AWKWARD, &bundle(1, &[FOO, &bundle(1, &[AWKWARD])]), &bundle(1, &[]), AWKWARD];
    let slip = |byte: &u8| match byte {
        0xC0 => vec![0xDB, 0xDC],
        0xDB => vec![0xDB, 0xDD],
        _ => vec![*byte],
    };
    let slipped = |packet: &[u8]| packet.iter().flat_map(slip).chain([0xC0]).collect::<Vec<_>>();
    for stream in [
        packets.map(|packet| [&(packet.len() as u32).to_be_bytes(), packet].concat()).concat(),
        packets.map(slipped).concat(),
        packets.map(|packet| [vec![0xC0], slipped(packet)].concat()).concat(),
    ] {
        let expected = ["1 49371", "0 1000 -1 hello 1.234 5.678", "1 49371", "1 49371"];
        assert_eq!(read(&xml, stream.chunks(1)), expected);
        for at in 0..stream.len() {
            assert_eq!(read(&xml, <[_; 2]>::from(stream.split_at(at))), expected);
        }
    }
}

#[test]
fn osc_goes_on_after_a_packet_that_is_too_long_or_too_deep() {
    let xml = listener("protocol='osc' transport='tcp'", &["address='/b'"]);
    let nested = |depth| (0..depth).fold(AWKWARD.to_vec(), |inner, _| bundle(1, &[&inner]));
    let packets = [vec![b'/'; MAX_MESSAGE_BYTES + 1], nested(MAX_NESTING + 1), nested(MAX_NESTING)];
    let stream = packets.map(|it| [&(it.len() as u32).to_be_bytes(), &it[..]].concat()).concat();
    assert_eq!(read(&xml, [&stream[..]]), ["!", "!", "0 49371"]);
}

#[test]
fn a_time_tag_in_the_future_is_a_delay() {
    let device = device(&listener("protocol='osc'", &["address='/b'"]));
    let delay = |tag| {
        let mut heard = Vec::new();
        plain(&device).codec().receive(&bundle(tag, &[AWKWARD]), now(0.0), &mut heard);
        if let [Heard::Reading(it)] = &heard[..] { Some(it.delay.as_millis()) } else { None }
    };
    let start = (1_798_761_600 + 2_208_988_800) << 32;
    let tags = [1, start - (5 << 32), start + (3 << 31), start + (61 << 32)];
    assert_eq!(tags.map(delay), [Some(0), Some(0), Some(1500), None]);
    let sent =
        written("protocol='osc' ahead='1.5s'", "address='/b' type='event'", &["49371".into()]);
    assert_eq!(sent.unwrap(), bundle(tags[2], &[AWKWARD]));
}

#[test]
fn a_visitors_words_stay_text() {
    let word = |text: &str| [Value::from(text)];
    assert!(
        written("protocol='osc'", "type='event' address='/cue/{1}/go'", &word("1/../*")).is_err()
    );
    assert!(written("protocol='udp'", "type='event' line='SAY {1}'", &word("hi\nOPEN")).is_err());
    let json = written(
        "protocol='udp' end='none'",
        r#"type='event' line='{"a":"({1})","b":{1}}'"#,
        &word("\",\"x\":1"),
    );
    assert_eq!(json.unwrap(), br#"{"a":"(\",\"x\":1)","b":"\",\"x\":1"}"#);
}

#[test]
fn lines_have_any_ending_and_match_by_whole_words() {
    let xml = listener("protocol='serial'", &["line='KEY'", "line='t='", "line='J' field='a.b'"]);
    let long = vec![b'K'; MAX_MESSAGE_BYTES + 9];
    let pieces = [
        &b"KEY 0451\r\nKEYPAD 1\nKE"[..],
        b"Y:1,2\rt=21.5\n\xff\n",
        &long,
        b"\nJ {\"a\":{\"b\":true}}\nKEY",
    ];
    assert_eq!(read(&xml, pieces), ["0 0451", "0 1 2", "1 21.5", "!", "!", "2 true"]);
    assert_eq!(
        read(&listener("protocol='udp'", &["line='KEY'"]), [&b"KEY 1"[..], b"KEY 2\n"]),
        ["0 1", "0 2"]
    );
}

pub fn sender(attributes: &str, instance: &str) -> Sender {
    let device = device(&format!("<device name='d' {attributes} channel='1'/>"));
    let Protocol::Dmx(Dmx::Fixture(fixture)) = &device.protocol else { panic!() };
    Sender::new(&fixture.universe, "test", instance)
}

fn frame(sender: &mut Sender, level: u8) -> Vec<u8> {
    sender.packet(&[level; SLOTS]).to_vec()
}

#[test]
fn sacn_passes_over_other_start_codes_previews_and_what_was_overtaken() {
    let mut sender = sender("protocol='sacn'", "a");
    let mut packets: Vec<_> = (1..=5).map(|level| frame(&mut sender, level)).collect();
    (packets[1][125], packets[2][112]) = (0xDD, 0x80);
    packets.swap(3, 4);
    let xml = listener("protocol='sacn'", &["channel='512'"]);
    assert_eq!(read(&xml, packets.iter().map(Vec::as_slice)), ["0 1", "0 5"]);
}

#[test]
fn sacn_merges_by_priority_then_by_level_and_forgets_who_has_gone() {
    let (mut a, mut b) = (sender("protocol='sacn'", "a"), sender("protocol='sacn'", "b"));
    let mut boss = sender("protocol='sacn' priority='101'", "c");
    let mut packets =
        vec![frame(&mut a, 10), frame(&mut b, 20), frame(&mut a, 15), frame(&mut boss, 1)];
    packets.extend(boss.farewells(&[99; SLOTS]));
    packets.extend((0..2600).map(|_| frame(&mut a, 15)));
    let xml = listener("protocol='sacn'", &["channel='1'"]);
    assert_eq!(
        read(&xml, packets.iter().map(Vec::as_slice)),
        ["0 10", "0 20", "0 1", "0 20", "0 15"]
    );
}

#[test]
fn artnet_numbers_frames_from_one_and_carries_16_bits() {
    let mut sender = sender("protocol='artnet' universe='0'", "a");
    assert!((0..600).all(|_| frame(&mut sender, 0)[12] != 0));
    let xml =
        listener("protocol='artnet'", &["channel='511' bits='16'", "channel='1' universe='1'"]);
    assert_eq!(read(&xml, [&frame(&mut sender, 1)[..]]), ["0 257"]);
}

/// OLA subscribes a node by the net and the whole of that byte; the standard, by three fields.
#[test]
fn an_artnet_poll_reply_names_its_universe_in_both_ways() {
    let desk = device(&listener("protocol='artnet' universe='4660'", &["channel='1'"]));
    let own = || Some([10, 0, 0, 1].into());
    let replies = plain(&desk).answers(b"Art-Net\0\0\x20\0\x0e\0\0", &own);
    assert_eq!([18, 19, 190].map(|at| replies[0][at]), [0x12, 0x03, 0x34]);
}

#[test]
fn enttec_finds_its_place_again_after_noise() {
    let stream = b"\x01\x7e\x7e\x05\x04\x00\0\0\x7e\xe7\xe7\x7e\x05\x04\x00\0\0\x01\x02\xe7";
    let heard = read(&listener("protocol='enttec'", &["channel='2'"]), stream.chunks(1));
    assert_eq!(heard, ["!", "!", "0 231", "0 2"]);
}

pub fn mqtt(device: &Device) -> &Mqtt {
    let Protocol::Mqtt(mqtt) = &device.protocol else { panic!() };
    mqtt
}

#[test]
fn mqtt_reads_zigbee2mqtts_json_and_subscribes_once_to_each_topic() {
    let inputs = ["topic='z/button' field='action'", "topic='z/+' field='battery'", "topic='k/#'"];
    let device = device(&listener("protocol='mqtt' status='k/up'", &inputs));
    assert_eq!(mqtt(&device).filters(), ["z/+", "k/#"]);
    let mut heard = Vec::new();
    let statuses = [
        ("z/button", r#"{"action":"single","battery":97}"#),
        ("z/button", r#"{"action":""}"#),
        ("z/button", "{"),
        ("k/up", r#"{"state":"online"}"#),
        ("k/up", "offline"),
    ]
    .map(|(topic, text)| mqtt(&device).receive((topic, text.as_bytes(), false), &mut heard));
    assert_eq!(statuses, [None, None, None, Some(true), Some(false)]);
    assert_eq!(summary(&heard)[..4], ["0 single", "1 97", "!", "!"]);
}

#[test]
fn an_mqtt_wildcard_does_not_stand_for_the_brokers_own_topics() {
    let device = device(&listener("protocol='mqtt'", &["topic='#'", "topic='$SYS/uptime'"]));
    assert_eq!(mqtt(&device).filters(), ["#", "$SYS/uptime"]);
    let mut heard = Vec::new();
    mqtt(&device).receive(("$SYS/uptime", b"7", false), &mut heard);
    assert_eq!(summary(&heard), ["1 7"]);
}

#[test]
fn an_mqtt_will_turns_off_what_must_not_stay_on() {
    let device = device(
        "<device name='d' protocol='mqtt'><output name='a' topic='a'/>
           <output name='fog' topic='fog/set' field='state' longest='5s'/></device>",
    );
    let will = mqtt(&device).will.as_ref().unwrap();
    assert_eq!((&*will.topic, &*will.payload), ("fog/set", r#"{"state":"OFF"}"#));
}
