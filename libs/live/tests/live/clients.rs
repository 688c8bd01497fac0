//! What each client gets, and what the script hears back.

use dramaturg_delivery::{FromClient, Hello, Item, Phase, ToClient};
use dramaturg_engine::{CommandId, Input, Outcome};
use dramaturg_live::Action;

use crate::rig::{Client, Rig, signal};

const NOTHING: [&str; 0] = [];

const SHOW: &str = r#"<show name="T" rate="10">
  <client name="dome" kind="gfx" group="screens"/>
  <client name="wall" kind="gfx" group="screens" join="restart"/>
  <client name="speakers" kind="aud"/>
  <agent name="A">
    <init><gfxcommand>make</gfxcommand></init>
    <action signal="SAY" params="x"><gfxcommand>say {@x}</gfxcommand></action>
    <action signal="KEEP" params="x"><gfxcommand keep="k">keep {@x}</gfxcommand></action>
    <action signal="FOG"><gfxcommand expires="2">fog</gfxcommand></action>
    <action signal="ALL">
      <gfxcommand>picture</gfxcommand>
      <audcommand>sound</audcommand>
      <gfxcommand to="screens">group</gfxcommand>
      <gfxcommand to="dome">name</gfxcommand>
    </action>
    <action signal="PLAY"><audcommand done="DONE" timeout="10">play</audcommand></action>
    <action signal="DONE" params="how"><syscommand>log {@how}</syscommand></action>
  </agent>
</show>"#;

fn with<const N: usize>(names: [&str; N]) -> (Rig, [Client; N]) {
    let mut rig = Rig::start(SHOW);
    let mut clients = names.map(|name| rig.join(name));
    rig.run(1).take_said();
    clients.iter_mut().for_each(|client| _ = client.heard(&mut rig));
    (rig, clients)
}

fn come_back(rig: &mut Rig, name: &str, was: &Client) -> Client {
    rig.connect(Hello { name: name.into(), position: was.position.clone(), ..Hello::default() })
}

fn play(rig: &mut Rig) -> CommandId {
    let tick = rig.live.engine().next_tick();
    assert_eq!(rig.send("PLAY", &[]).take_said(), ["play"]);
    CommandId { tick, index: 0 }
}

#[test]
fn a_command_goes_by_kind_group_or_name() {
    let (mut rig, [mut dome, mut wall, mut speakers]) = with(["dome", "wall", "speakers"]);
    let mut console = rig.connect(Hello { name: "c".into(), observer: true, ..Hello::default() });
    rig.send("ALL", &[]);
    assert_eq!(dome.heard(&mut rig), ["picture", "group", "name"]);
    assert_eq!(wall.heard(&mut rig), ["picture", "group"]);
    assert_eq!(speakers.heard(&mut rig), ["sound"]);
    assert_eq!(console.heard(&mut rig), ["RESET", "make", "picture", "sound", "group", "name"]);
}

#[test]
fn the_start_waits_for_a_required_client() {
    let mut rig = Rig::start(&SHOW.replace(r#"name="dome""#, r#"name="dome" required="y""#));
    assert_eq!(rig.run(5).live.status().waiting_for, ["dome"]);
    let mut dome = rig.join("dome");
    assert_eq!(dome.heard(rig.run(1)), ["RESET", "make"]);
}

#[test]
fn a_late_joiner_gets_the_inits_and_the_latest_kept_and_then_follows() {
    let (mut rig, []) = with([]);
    rig.send("KEEP", &[1.0.into()]).send("SAY", &[2.0.into()]).send("KEEP", &[3.0.into()]);
    let mut dome = rig.join("dome");
    assert_eq!(dome.heard(rig.send("SAY", &[4.0.into()])), ["RESET", "make", "keep 3", "say 4"]);
}

#[test]
fn a_catch_up_too_large_for_one_batch_comes_whole() {
    let init = format!("<init><gfxcommand>{} {{@INDEX}}</gfxcommand></init>", "x".repeat(999));
    let mut rig =
        Rig::start(&format!(r#"<show name="T"><agent name="F" count="500">{init}</agent></show>"#));
    let made = rig.run(1).take_said();
    let mut late = rig.join("late");
    assert_eq!(late.heard(rig.run(1))[1..], made);
}

#[test]
fn the_holding_queue_is_let_in_at_the_next_start() {
    let (mut rig, []) = with([]);
    let mut wall = rig.join("wall");
    assert_eq!(wall.heard(rig.send("SAY", &[1.0.into()])), NOTHING);
    assert!(rig.live.status().clients[0].held);
    rig.live.control(rig.now, Action::Restart).unwrap();
    assert_eq!(wall.heard(rig.run(7)), ["RESET", "make"]);
}

#[test]
fn one_that_comes_back_gets_what_it_missed_less_what_has_expired() {
    let (mut rig, [dome]) = with(["dome"]);
    rig.live.closed(rig.now, dome.link);
    rig.send("SAY", &[1.0.into()]).send("FOG", &[]).run(20).send("FOG", &[]);
    assert_eq!(come_back(&mut rig, "dome", &dome).heard(&mut rig), ["say 1", "fog"]);
}

#[test]
fn commands_expire_while_the_show_is_down() {
    let (mut rig, [dome]) = with(["dome"]);
    rig.send("FOG", &[]).send("SAY", &[1.0.into()]).run(40);
    let mut rig = rig.crash(SHOW, 3);
    assert_eq!(come_back(&mut rig, "dome", &dome).heard(&mut rig), ["say 1"]);
}

#[test]
fn one_that_stops_reading_is_left_behind_and_catches_up() {
    let (mut rig, [mut dome]) = with(["dome"]);
    rig.send("SAY", &[1.0.into()]).send("KEEP", &[2.0.into()]).run(3010);
    assert_eq!(dome.heard(&mut rig), NOTHING);
    assert_eq!(dome.heard(rig.run(1)), ["RESET", "make", "keep 2"]);
}

#[test]
fn a_second_link_with_a_name_ends_the_first() {
    let (mut rig, [mut dome]) = with(["dome"]);
    come_back(&mut rig, "dome", &dome);
    assert_eq!(dome.heard(&mut rig), ["Replaced"]);
}

#[test]
fn a_client_whose_old_hello_comes_late_is_told_to_try_again() {
    let (mut rig, [_]) = with(["dome"]);
    let hello = Hello { name: "lamp".into(), instance: "1".into(), ..Hello::default() };
    let mut newer = rig.connect(hello.clone());
    rig.connect(hello);
    assert_eq!(newer.heard(&mut rig), ["Retry"]);
}

#[test]
fn inputs_are_taken_once_and_in_turn_and_a_bad_one_uses_its_number() {
    let (mut rig, [mut speakers]) = with(["speakers"]);
    for number in [1, 1, 3, 2] {
        speakers.input(&mut rig, number, Item::Input(signal("SAY", &[(number as f64).into()])));
    }
    let nobody = Input::Signal { to: Some("Nobody".into()), signal: "X".into(), args: vec![] };
    speakers.input(&mut rig, 3, Item::Input(nobody));
    assert_eq!(speakers.heard(&mut rig), ["refusal 3"]);
    assert_eq!(speakers.heard(rig.run(1)), ["ack 3"]);
    assert_eq!(rig.said, ["say 1", "say 2"]);
}

#[test]
fn a_flood_ends_its_own_link_and_no_other() {
    let (mut rig, [mut flood, mut speakers]) = with(["flood", "speakers"]);
    let nothing = || Item::Input(signal("DONE", &["x".into()]));
    (1..=4096).for_each(|number| flood.input(&mut rig, number, nothing()));
    assert_eq!(flood.heard(&mut rig), NOTHING);
    flood.input(&mut rig, 4097, nothing());
    speakers.input(&mut rig, 1, nothing());
    assert_eq!(flood.heard(&mut rig), ["Retry"]);
    assert_eq!(speakers.heard(rig.run(1)), ["ack 1"]);
}

#[test]
fn done_fails_at_once_if_no_client_takes_the_command() {
    let (mut rig, _) = with(["dome"]);
    play(&mut rig);
    assert_eq!(rig.run(1).take_said(), ["failed"]);
}

#[test]
fn done_is_ok_when_all_have_finished_and_comes_once() {
    let (mut rig, [speakers, other]) = with(["speakers", "other"]);
    let finish = Item::Finish(play(&mut rig), Outcome::Ok(None));
    speakers.input(&mut rig, 1, finish.clone());
    assert_eq!(rig.run(2).take_said(), NOTHING);
    other.input(&mut rig, 1, finish.clone());
    other.input(&mut rig, 2, finish);
    assert_eq!(rig.run(200).take_said(), ["ok"]);
}

#[test]
fn a_timeout_runs_from_the_end_of_the_hold_before() {
    let (mut rig, [speakers]) = with(["speakers"]);
    let (_, second) = (play(&mut rig), play(&mut rig));
    assert_eq!(rig.run(103).take_said(), NOTHING);
    assert_eq!(rig.run(3).take_said(), ["timeout"]);
    rig.run(50);
    rig.live.receive(
        rig.now,
        speakers.link,
        FromClient::Alive { waiting: vec![second], devices: vec![] },
    );
    assert_eq!(rig.run(110).take_said(), NOTHING);
    assert_eq!(rig.run(10).take_said(), ["timeout"]);
}

#[test]
fn done_fails_when_its_client_has_been_gone_for_five_seconds() {
    let (mut rig, [speakers]) = with(["speakers"]);
    rig.live.closed(rig.now, speakers.link);
    play(&mut rig);
    assert_eq!(rig.run(48).take_said(), NOTHING);
    assert_eq!(rig.run(2).take_said(), ["failed"]);
}

#[test]
fn a_stop_gives_the_last_commands_and_then_a_goodbye() {
    let stop = r#"<action signal="STOP"><gfxcommand>bye</gfxcommand></action></agent>"#;
    let mut rig = Rig::start(&SHOW.replace("</agent>", stop));
    let mut dome = rig.join("dome");
    dome.heard(rig.run(1));
    rig.live.shut_down(rig.now);
    assert_eq!(dome.heard(rig.run(4)), ["bye"]);
    rig.run(1);
    let last = [(); 2].map(|()| rig.live.poll_link(rig.now, dome.link).unwrap());
    assert!(
        matches!(&last, [ToClient::Batch(it), ToClient::Goodbye(..)] if it.phase == Phase::Stopped)
    );
}
