//! Modbus and PJLink, in virtual time.

use std::time::Duration;

use dramaturg_devices::protocol::{Dialogue, Protocol, Step};
use dramaturg_devices::{Action, Board, Phase, Write};

use crate::fuzz::damaged;
use crate::rig::{device, device_at, show, told};

const BOARD: &str = r#"<device name="d" protocol="modbus">
    <output coil="172"/>
    <input coil="19" to="A" signal="S"/><input coil="21" to="A" signal="S"/><input coil="20" to="A" signal="S"/>
    <input register="107" to="A" signal="S"/><input register="109" to="A" signal="S"/>
  </device>"#;

const PROJECTOR: &str = r#"<device name="d" protocol="pjlink">
    <input field="errors" to="A" signal="S"/><input field="lamp" to="A" signal="S"/>
  </device>"#;

/// The write that a board makes of a command.
fn write(xml: &str, command: &str) -> Write {
    let (devices, start) = (show(xml).1, Duration::ZERO);
    let mut board = Board::new(devices.clone(), |_| false);
    board.phase(start, Phase::Running);
    board.port(start, devices.find("d").unwrap(), Ok(()));
    board.command(
        start,
        Default::default(),
        &command.split(' ').map(String::from).collect::<Vec<_>>(),
    );
    let mut actions = std::iter::from_fn(|| board.poll(start));
    actions
        .find_map(|it| if let Action::Write(_, write) = it { Some(write) } else { None })
        .unwrap()
}

struct Line<D> {
    dialogue: D,
    now: Duration,
    steps: Vec<Step>,
}

impl<D: Dialogue> Line<D> {
    fn new(dialogue: D) -> Self {
        Line { dialogue, now: Duration::ZERO, steps: Vec::new() }
    }

    fn write(&mut self, xml: &str, command: &str) {
        self.dialogue.write(self.now, write(xml, command), &mut self.steps);
    }

    /// Lets time pass until something is sent.
    fn request(&mut self) -> Result<Vec<u8>, String> {
        loop {
            let due = self.dialogue.advance(self.now, &mut self.steps)?;
            assert!(due > self.now);
            match self.steps.pop_if(|step| matches!(step, Step::Send(_))) {
                Some(Step::Send(bytes)) => return Ok(bytes),
                _ => self.now = due,
            }
        }
    }

    fn answer(&mut self, bytes: &[u8]) -> Result<(), String> {
        bytes.chunks(1).try_for_each(|byte| self.dialogue.receive(self.now, byte, &mut self.steps))
    }

    fn news(&mut self) -> Vec<String> {
        let news = self.steps.drain(..).filter_map(|step| match step {
            Step::Heard(heard) => told(&heard),
            Step::Written(_, result) => Some(result.err().unwrap_or("written".into())),
            _ => None,
        });
        news.collect()
    }
}

#[test]
fn modbus_reads_neighbours_at_once_and_takes_turns_with_writes() {
    let Protocol::Modbus(modbus) = &device(BOARD).protocol else { panic!() };
    let mut line = Line::new(modbus.dialogue());
    assert_eq!(line.request().unwrap(), b"\0\x01\0\0\0\x06\x01\x01\0\x13\0\x03");
    line.write(BOARD, "d on");
    line.answer(b"\0\x01\0\0\0\x04\x01\x01\x01\x05").unwrap();
    assert_eq!(line.news(), ["0: true", "1: true", "2: false"]);
    let request = line.request().unwrap();
    assert_eq!(request[7..], *b"\x05\0\xAC\xFF\0");
    line.answer(&[b"\0\x09\0\0\0\x03\x01\x85\x04", &request[..]].concat()).unwrap();
    assert_eq!(line.news(), ["it answers no request", "written"]);
    line.write(BOARD, "d off");
    assert_eq!(line.request().unwrap()[7..], *b"\x03\0\x6B\0\x01");
    assert_eq!(line.request(), Err("it does not answer".into()));
}

#[test]
fn modbus_sends_a_write_again_while_the_device_is_busy() {
    const RELAY: &str = r#"<device name="d" protocol="modbus"><output coil="1"/></device>"#;
    let Protocol::Modbus(modbus) = &device(RELAY).protocol else { panic!() };
    for (busy_until, expected) in
        [(1, Ok(vec!["written".into()])), (9, Err("it stays busy".into()))]
    {
        let mut line = Line::new(modbus.dialogue());
        line.write(RELAY, "d off");
        let mut finish = || -> Result<Vec<String>, String> {
            while !line.dialogue.has_room() {
                let request = line.request()?;
                let busy = [&request[..5], &[3, 1, request[7] | 0x80, 6]].concat();
                let is_busy = line.now.as_secs() < busy_until || request[7] != 5;
                line.answer(if is_busy { &busy } else { &request })?;
            }
            Ok(line.news())
        };
        assert_eq!(finish(), expected);
        assert_eq!(line.now.as_secs(), busy_until.min(3));
    }
}

/// The token, the password and the digest are the example in PJLink's specification.
#[test]
fn pjlink_proves_its_password_once_on_each_connection() {
    let device = device_at(PROJECTOR, r#"<device name="d" password="JBMIAProjectorLink"/>"#);
    let Protocol::PjLink(projector) = &device.protocol else { panic!() };
    let mut line = Line::new(projector.dialogue());
    line.answer(b"PJLINK 1 498e4a67\r").unwrap();
    assert_eq!(line.request().unwrap(), b"5d8409bc1c3fa39749434aa3a5c38682%1POWR ?\r");
    line.answer(b"%1POWR=0\r").unwrap();
    assert_eq!(line.request().unwrap(), b"%1LAMP ?\r");
    assert!(line.dialogue.survives_close(line.now));
    line.answer(b"PJLINK 0\r\n").unwrap();
    for (request, answer) in
        [("%1LAMP ?\r", "%1LAMP=8262 1 13 0\r"), ("%1ERST ?\r", "%1erst=100020\r")]
    {
        assert_eq!(line.request().unwrap(), request.as_bytes());
        line.answer(answer.as_bytes()).unwrap();
    }
    assert_eq!(line.news(), ["1: 8262", "0: fan filter"]);
    assert!(line.dialogue.survives_close(line.now) && !line.dialogue.survives_close(line.now));
}

#[test]
fn a_projector_that_is_cooling_is_switched_on_when_it_can_be() {
    let Protocol::PjLink(projector) = &device(PROJECTOR).protocol else { panic!() };
    let mut line = Line::new(projector.dialogue());
    line.answer(b"PJLINK 0\r").unwrap();
    line.write(PROJECTOR, "d off");
    line.write(PROJECTOR, "d on");
    line.write(PROJECTOR, "d shutter on");
    let (mut struck, mut log) = (Vec::new(), Vec::new());
    while line.now.as_secs() < 400 {
        let (request, now) =
            (String::from_utf8(line.request().unwrap()).unwrap(), line.now.as_secs());
        let answer = match request.trim() {
            "%1POWR 1" => {
                struck.push(now);
                "OK"
            }
            "%1POWR ?" if now < 60 => "2",
            // It misses the first, and for a while after the second it still says that it is off.
            "%1POWR ?" if now < 75 => "0",
            "%1POWR ?" if now < 100 => "3",
            "%1POWR ?" => "1",
            _ => "ERR3",
        };
        line.answer(format!("{}={answer}\r", &request[..6]).as_bytes()).unwrap();
        log.extend(line.news().iter().map(|news| format!("{now} {news}")));
    }
    assert_eq!(struck, [60, 70]);
    assert_eq!(
        log,
        [
            "0 another command took over",
            "100 written",
            "300 the projector has not done it in five minutes"
        ]
    );
}

/// Gives how many connections were ended, and how many answers were taken.
fn fuzz<D: Dialogue>(
    open: impl Fn() -> Line<D>,
    answer: impl Fn(&[u8]) -> Vec<u8>,
) -> (usize, usize) {
    let (mut random, mut taken) = (fastrand::Rng::with_seed(2), 0);
    let ended = (0..2000).filter(|_| {
        let mut line = open();
        let mut exchange = || {
            let bytes = answer(&line.request()?);
            line.answer(&if random.bool() { bytes } else { damaged(&bytes, &mut random) })?;
            taken += 1;
            Ok::<_, String>(())
        };
        (0..20).any(|_| exchange().is_err())
    });
    (ended.count(), taken)
}

#[test]
fn damaged_answers_are_dropped_or_end_the_connection() {
    let (board, projector) = (device(BOARD), device(PROJECTOR));
    let (Protocol::Modbus(modbus), Protocol::PjLink(projector)) =
        (&board.protocol, &projector.protocol)
    else {
        panic!()
    };
    let registers = |request: &[u8]| match request[7] {
        1 => [&request[..5], b"\x04\x01\x01\x01\x05"].concat(),
        _ => [&request[..5], b"\x05\x01\x03\x02\x02\x2B"].concat(),
    };
    let on = write(PROJECTOR, "d on");
    let greeted = || {
        let mut line = Line::new(projector.dialogue());
        line.answer(b"PJLINK 0\r").unwrap();
        line.dialogue.write(line.now, on.clone(), &mut line.steps);
        line
    };
    let digits = |request: &[u8]| [&request[..6], b"=000002\r"].concat();
    for (ended, taken) in [fuzz(|| Line::new(modbus.dialogue()), registers), fuzz(greeted, digits)]
    {
        assert!(ended > 100 && taken > 2000, "{ended} {taken}");
    }
}
