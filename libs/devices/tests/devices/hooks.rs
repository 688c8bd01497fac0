//! What HTTP requests mean.

use dramaturg_devices::protocol::Protocol;
use dramaturg_devices::protocol::http::Incoming;

use crate::fuzz::damaged;
use crate::rig::{device, device_at, errors};

fn hook(attributes: &str) -> String {
    format!(
        r#"<device name="d" protocol="http" {attributes}><input path="/a b" field="x" to="A" signal="S"/></device>"#
    )
}

#[test]
fn listening_beyond_loopback_needs_a_token_or_a_list_of_senders() {
    for (attributes, venue, is_refused) in [
        (r#"listen="80""#, "", false),
        (r#"listen="0.0.0.0:80""#, "", true),
        (r#"listen="80" interface="eth0""#, "", true),
        (r#"listen="0.0.0.0:80""#, r#"token="""#, true),
        (r#"listen="0.0.0.0:80""#, r#"token="t""#, false),
        (r#"listen="0.0.0.0:80" from="10.0.0.0/24""#, "", false),
    ] {
        let device = device_at(&hook(attributes), &format!(r#"<device name="d" {venue}/>"#));
        let Protocol::Http(http) = &device.protocol else { panic!() };
        assert_eq!(http.exposure().is_some(), is_refused, "{attributes} {venue}");
    }
}

#[test]
fn a_part_that_makes_no_sense_is_an_error() {
    for (parts, expected) in [
        (r#"<input path="a" to="A" signal="S"/>"#, "starts with /"),
        (r#"<input path="/a?b" to="A" signal="S"/>"#, "has no query"),
        (r#"<input path="/a" to="A" signal="S"/><output path="/b"/>"#, "takes no <output>"),
        (r#"<output path="/a" method="GET"/>"#, "needs {1}"),
        (r#"<output path="/a" method="GET" payload="{1}"/>"#, "a GET has no payload"),
    ] {
        let said = errors(&format!(r#"<device name="d" protocol="http">{parts}</device>"#));
        assert!(said.contains(expected), "{parts}: {said}");
    }
}

#[test]
fn a_damaged_request_gives_one_reading_or_is_refused() {
    let Protocol::Http(http) = &device(&hook("")).protocol else { panic!() };
    let (mut random, mut counts) = (fastrand::Rng::with_seed(3), [0, 0]);
    for _ in 0..20_000 {
        let mut parts = [&b"/a%20b"[..], b"y=%E9&x=1", br#"{"x": [1, "\u00e9"]}"#].map(Vec::from);
        let part = &mut parts[random.usize(..3)];
        *part = damaged(part, &mut random);
        let [path, query] = [&parts[0], &parts[1]].map(|part| String::from_utf8_lossy(part));
        let request = Incoming {
            method: "PUT",
            path: &path,
            query: &query,
            body: &parts[2],
            ..Incoming::default()
        };
        let answer = http.receive(request);
        assert!(
            answer
                .as_ref()
                .map_or_else(|(status, _)| [400, 404].contains(status), |it| it.len() == 1)
        );
        counts[usize::from(answer.is_ok())] += 1;
    }
    assert!(counts.iter().all(|&count| count > 1000));
}
