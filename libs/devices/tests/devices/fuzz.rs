//! Damaged packets through each parser that we wrote, and on through a board.

use dramaturg_devices::protocol::Heard;
use dramaturg_devices::protocol::dmx::SLOTS;
use fastrand::Rng;

use crate::codecs::{FOO, bundle, listener, mqtt, sender};
use crate::rig::{Bench, device, now, plain};

const ROUNDS: usize = 10_000;

pub fn damaged(sample: &[u8], rng: &mut Rng) -> Vec<u8> {
    let mut bytes = sample.to_vec();
    for _ in 0..rng.usize(0..4) {
        // Most of what a parser decides is in the headers.
        let reach = if rng.bool() { 128 } else { usize::MAX };
        let at = rng.usize(..=bytes.len().min(reach));
        match rng.u8(..5) {
            0 => bytes.truncate(at),
            1 => bytes.insert(at, rng.u8(..)),
            2 => bytes.extend_from_within(at..),
            _ if at == bytes.len() => {}
            3 => bytes[at] ^= 1 << rng.u8(..8),
            _ => bytes[at] = *rng.choice(b"\0\xff\x7f\x80\xc0[]{*#,").unwrap(),
        }
    }
    bytes
}

/// Nothing panics, all garbage is counted, and enough still gets through to have gone deep.
fn storm(xml: &str, sample: &[u8], mut receive: impl FnMut(&[u8], f64, &mut Vec<Heard>)) {
    let (mut rng, mut bench) = (Rng::with_seed(5), Bench::new(xml));
    let (mut garbage, mut readings) = (0, 0);
    for round in 0..ROUNDS {
        let mut heard = Vec::new();
        receive(&damaged(sample, &mut rng), round as f64 * 11.0, &mut heard);
        for heard in heard {
            garbage += u64::from(matches!(heard, Heard::Garbage(_)));
            readings += usize::from(matches!(heard, Heard::Reading(_)));
            bench.board.heard(bench.now, bench.id, heard);
        }
        let log = bench.wait(10).concat();
        assert!(!log.contains("NaN") && !log.contains("inf"), "{log}");
    }
    assert!(garbage > 100 && readings > 5, "{garbage} and {readings} from {xml}");
    assert!(bench.board.health(bench.id).garbage >= garbage);
}

pub fn fuzz(xml: &str, sample: &[u8]) {
    let device = device(xml);
    let mut codec = plain(&device).codec();
    storm(xml, sample, |bytes, seconds, heard| codec.receive(bytes, now(seconds), heard));
}

#[test]
fn osc() {
    let rich =
        b"/{f,g}o*[a-p]\0\0\0,[b[T]]dcS\0\0\0\0\0\x01x\0\0\0\x3f\xf0\0\0\0\0\0\0\0\0\0As\0\0\0";
    let packet = bundle(1, &[FOO, &bundle(1, &[rich])]);
    let inputs = ["address='/foo'", "address='//*o'"];
    fuzz(&listener("protocol='osc'", &inputs), &packet);
    fuzz(&listener("protocol='osc' transport='serial'", &inputs), &[&packet[..], b"\xc0"].concat());

    let xml = listener("protocol='osc' transport='tcp'", &inputs);
    let (device, framed) =
        (device(&xml), [&(packet.len() as u32).to_be_bytes(), &packet[..]].concat());
    storm(&xml, &framed, |bytes, _, heard| plain(&device).codec().receive(bytes, now(0.0), heard));
}

#[test]
fn dmx() {
    for protocol in ["protocol='sacn'", "protocol='artnet'"] {
        let packet = sender(protocol, "a").packet(&[7; SLOTS]).to_vec();
        fuzz(&listener(protocol, &["channel='1'", "channel='511' bits='16'"]), &packet);
    }
    fuzz(&listener("protocol='enttec'", &["channel='1'"]), b"\x7e\x05\x04\x00\0\0\x01\x02\xe7");
}

#[test]
fn posistagenet() {
    let chunk = |id: u16, data: &[u8]| {
        [&id.to_le_bytes(), &(data.len() as u16).to_le_bytes(), data].concat()
    };
    let vector = [1.0f32, 2.0, 3.0].map(f32::to_le_bytes).concat();
    let tracker = chunk(7, &[chunk(0, &vector), chunk(2, &vector)].concat());
    let packet = chunk(0x6755, &[chunk(0, &[0; 12]), chunk(1, &tracker)].concat());
    fuzz(
        "<device name='d' protocol='psn'><input tracker='7' pose='A' smooth='1s'/></device>",
        &packet,
    );
}

#[test]
fn lines_and_payloads() {
    let json = br#"{"a":{"b":[1,2e3,"x"]}}"#;
    fuzz(
        &listener("protocol='serial'", &["line='J' field='a.b.1 a'", ""]),
        &[b"J ", &json[..], b"\r\n"].concat(),
    );
    let xml = listener("protocol='mqtt' status='t'", &["topic='t' field='a.b'", "topic='#'"]);
    let device = device(&xml);
    storm(&xml, json, |bytes, _, heard| _ = mqtt(&device).receive(("t", bytes, false), heard));
}
