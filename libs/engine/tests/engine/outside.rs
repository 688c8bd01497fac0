//! The rules of the language that a script cannot show alone: those that compare two runs, or need
//! an input that only the world outside gives.

use dramaturg_engine::{Engine, Input, Outcome, Output, Persisted, Tick, Value, lines};

use crate::harness::{Run, brief, compiled, play_every_way};

fn played(xml: &str, run: &Run) -> Vec<String> {
    play_every_way(&compiled(xml), run).unwrap().lines().map(brief).collect()
}

fn printed(output: &Output) -> Vec<String> {
    let mut out = Vec::new();
    lines::write_output(&mut out, output).unwrap();
    str::from_utf8(&out).unwrap().lines().map(brief).collect()
}

#[test]
fn an_agents_random_numbers_follow_the_seed_and_no_other_agent() {
    let die = "<agent name='Die'><reflex><asl>%log(%random());</asl></reflex></agent>";
    let others = "<agent name='Coin' count='20'><reflex><asl>%random();</asl></reflex></agent>";
    let with_seed = |seed| Run { ticks: 3, seed, ..Run::default() };
    let alone = played(die, &with_seed(1));
    assert_eq!(alone.len(), 3);
    assert_eq!(played(&format!("{others}{die}"), &with_seed(1)), alone);
    assert!(played(die, &with_seed(2)).iter().all(|line| !alone.contains(line)));
}

#[test]
fn stored_values_enter_at_the_start_and_resumed_comes_first() {
    let show = "<agent name='A'>
        <var name='best' value='0' persist='y'/><var name='score' value='0'/>
        <init><asl>%log([best, score]);</asl></init>
        <action signal='RESUMED' params='seconds'><asl>%log('down for {@seconds}');</asl></action>
        <action signal='OFFLINE' params='client'><asl>%log([client, %online(client)]);</asl></action>
      </agent><client name='dome'/>";
    let stored = |variable: &str| {
        let value = Value::Number(7.0);
        Input::Persisted(Persisted { agent: "A".into(), variable: variable.into(), value })
    };
    let inputs = vec![
        (Tick(0), stored("best")),
        (Tick(0), stored("score")),
        (Tick(0), stored("removed")),
        (Tick(2), Input::Presence { name: "dome".into(), online: false }),
        (Tick(2), Input::Resumed { seconds_down: 12.5 }),
    ];
    assert_eq!(
        played(show, &Run { ticks: 3, inputs, ..Run::default() }),
        ["0 A log [7, 0]", "2 A log down for 12.5", "2 A log ['dome', false]"]
    );
}

#[test]
fn each_command_and_request_has_exactly_one_end() {
    let show = "<show rate='1'><agent name='A'>
        <init>
          <audcommand done='END'>one</audcommand><audcommand done='END'>two</audcommand>
          <request service='s' reply='REPLY'/><request service='s' reply='REPLY'/>
        </init>
        <action signal='END' params='how'><asl>%log(how);</asl></action>
        <action signal='REPLY' params='how, answer'><asl>%log([how, answer]);</asl></action>
      </agent></show>";
    let mut engine = Engine::new(compiled(show), 0);
    let first = engine.tick(&[]);
    let done: Vec<_> = first.commands().filter_map(|command| command.done).collect();
    let replies = [
        (done[1], Outcome::Timeout),
        (done[0], Outcome::Failed("no such file".into())),
        (done[0], Outcome::Ok(None)),
        (first.requests[0].id, Outcome::Ok(Some(Value::Number(3.0)))),
    ];
    let replies = replies.map(|(request, outcome)| Input::Reply { request, outcome });
    let mut heard = printed(&engine.tick(&replies));
    heard.extend((2..9).flat_map(|_| printed(&engine.tick(&[]))));
    assert_eq!(
        heard,
        ["1 A log timeout", "1 A log failed", "1 A log ['ok', 3]", "5 A log ['timeout', '']"]
    );
}

#[test]
fn a_late_client_is_told_of_the_living_and_their_latest_keeps() {
    let show = "<agent name='Room' count='3'>
        <init><gfxcommand>make {@SELF}</gfxcommand></init>
        <action signal='START'>
          <guard>TICK eq 0</guard>
          <gfxcommand keep='hud'>old</gfxcommand><gfxcommand keep='hud'>hud {@SELF}</gfxcommand>
          <gfxcommand keep='fog'>fog</gfxcommand><gfxcommand keep='fog'/>
          <gfxcommand>flash</gfxcommand>
        </action>
      </agent>
      <agent name='Master'>
        <init><syscommand>reset Room1</syscommand><syscommand>destroy Room2</syscommand></init>
      </agent>";
    let mut engine = Engine::new(compiled(show), 0);
    (0..2).for_each(|_| _ = engine.tick(&[]));
    let told: Vec<String> = engine.catch_up().into_iter().map(|command| command.text).collect();
    assert_eq!(told, ["make Room1", "make Room3", "hud Room3"]);
}

#[test]
fn commands_have_their_kinds_timeouts_and_expiries() {
    let show = "<agent name='A'><init>
        <gfxcommand>a</gfxcommand><sfxcommand>b</sfxcommand><audcommand done='END'>c</audcommand>
        <sfxcommand timeout='1' expires='0.5'>d</sfxcommand>
      </init><action signal='END'/></agent>";
    let output = Engine::new(compiled(show), 0).tick(&[]);
    let times: Vec<_> =
        output.commands().map(|command| (command.timeout, command.expires)).collect();
    assert_eq!(times, [(10.0, None), (10.0, Some(2.0)), (600.0, None), (1.0, Some(0.5))]);
}

#[test]
fn the_state_line_has_every_digit_of_what_the_next_tick_would_read() {
    let show = "<agent name='Fish' count='1' type='model'>
        <var name='n' value='0.1'/><init><result>n += 0.2; location.y = 1000</result></init>
      </agent>";
    let (mut engine, mut out) = (Engine::new(compiled(show), 0), Vec::new());
    engine.tick(&[]);
    lines::write_state(&mut out, &engine).unwrap();
    let line: serde_json::Value = serde_json::from_slice(&out).unwrap();
    assert_eq!(line["agents"]["Fish1"]["n"].to_string(), "0.30000000000000004");
    assert_eq!(line["agents"]["Fish1"]["location"].to_string(), "[0,1000,0]");
    assert_eq!(engine.agents().next().unwrap().label.as_str(), "model");
}
