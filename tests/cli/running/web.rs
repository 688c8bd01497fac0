//! The protocol as JSON over WebSockets, and which pages may use it.

use std::net::TcpStream;

use tungstenite::client::IntoClientRequest;
use tungstenite::http::StatusCode;
use tungstenite::{Error, HandshakeError, Message, WebSocket};

use super::COUNTER;
use super::venue::{PATIENCE, Running, Venue};

type Socket = WebSocket<TcpStream>;

fn open(
    show: &Running,
    path: &str,
    headers: &[(&'static str, &str)],
) -> Result<Socket, StatusCode> {
    let mut request = format!("ws://{}{path}", show.address).into_client_request().unwrap();
    for (name, value) in headers {
        request.headers_mut().insert(*name, value.parse().unwrap());
    }
    let stream = TcpStream::connect(&show.address).unwrap();
    stream.set_read_timeout(Some(PATIENCE)).unwrap();
    match tungstenite::client(request, stream) {
        Ok((socket, _)) => Ok(socket),
        Err(HandshakeError::Failure(Error::Http(response))) => Err(response.status()),
        Err(error) => panic!("{error}"),
    }
}

/// The first message that has `part` in it.
fn find(socket: &mut Socket, part: &str) -> String {
    let texts = std::iter::repeat_with(|| socket.read().unwrap().into_text().unwrap().to_string());
    texts.take(500).find(|text| text.contains(part)).unwrap()
}

#[test]
fn the_exchange_in_the_specification_works() {
    let venue = Venue::new(COUNTER);
    let show = venue.run("");
    let mut socket = open(&show, "/v1/connect", &[]).unwrap();
    socket.send(r#"{"hello":{"name":"dome"}}"#.into()).unwrap();
    assert_eq!(
        find(&mut socket, ""),
        r#"{"welcome":{"show":"Counter","rate":50.0,"resumed":false}}"#
    );
    let say = r#"{"to":"A","name":"SAY","args":[{"number":3},{"text":"x"}]}"#;
    socket.send(format!(r#"{{"input":{{"number":1,"signal":{say}}}}}"#).into()).unwrap();
    assert_eq!(find(&mut socket, "ack"), r#"{"ack":{"number":"1","unjournaled":false}}"#);
    show.stdout.wait_for("4 x1");
    find(&mut open(&show, "/v1/poses", &[]).unwrap(), r#""linearVelocity":[1000.0,0.0,0.0]"#);
}

#[test]
fn a_malformed_message_ends_its_link_with_the_reason_and_the_show_goes_on() {
    let venue = Venue::new(COUNTER);
    let show = venue.run("");
    let deep = format!(r#"{{"input":{{"set":{{"value":{}"#, r#"{"list":{"items":["#.repeat(999));
    for (message, why) in [
        (Message::text("{"), "EOF"),
        (Message::text("{}"), "a message is a hello"),
        (Message::text(r#"{"helo":{}}"#), "unknown field"),
        (Message::text(r#"{"hello":{}}"#), "needs a name"),
        (Message::text(r#"{"alive":{}}"#), "starts with a hello"),
        (Message::text(deep), "recursion limit"),
        (Message::binary(vec![1]), "text frame"),
    ] {
        let mut socket = open(&show, "/v1/connect", &[]).unwrap();
        socket.send(message).unwrap();
        let goodbye = find(&mut socket, "GOODBYE_REASON_REFUSED");
        assert!(goodbye.contains(why), "{goodbye}");
    }
    show.send("A ADD").stdout.wait_for("count 1 of 1");
}

#[test]
fn another_sites_page_is_kept_out() {
    let venue = Venue::new(COUNTER);
    let show = venue.run("--allow-origin http://localhost:8080");
    let refusal = |headers: &[(&'static str, &str)]| open(&show, "/v1/connect", headers).err();
    assert_eq!(refusal(&[("origin", &format!("http://{}", show.address))]), None);
    assert_eq!(refusal(&[("origin", "http://localhost:8080")]), None);
    for origin in ["http://localhost:8081", "https://other.example", "null"] {
        assert_eq!(refusal(&[("origin", origin)]), Some(StatusCode::FORBIDDEN));
    }
    let rebound = [("origin", "http://other.example"), ("host", "other.example")];
    assert_eq!(refusal(&rebound), Some(StatusCode::FORBIDDEN));
}

#[test]
fn a_token_comes_in_the_url() {
    let venue = Venue::new(COUNTER);
    let show = venue.run("--token a&b");
    assert_eq!(open(&show, "/v1/poses?token=a", &[]).err(), Some(StatusCode::UNAUTHORIZED));
    assert!(open(&show, "/v1/poses?token=a%26b", &[("origin", "null")]).is_ok());
}
