//! The time that a sample of events takes against 50 laws, and that bodies with mass take. Rounds
//! alternate between the sizes, and each checks that a law changed every event.
//!
//!     scripts/bench laws

#![allow(clippy::print_stdout)]

use std::fmt::Write;
use std::sync::Arc;

use cpu_time::ThreadTime;
use dramaturg_engine::{Bundle, Engine, Event, Input, Outcome, Show, Value};

const LAWS: u32 = 50;
const OBJECTS: u32 = 1_000;
const BODIES: u32 = 100;

/// A metre apart, on a square floor.
fn placed(count: u32, height: u32) -> String {
    let side = count.isqrt();
    let place = format!("INDEX mod {side} * 1000, {height}, %floor(INDEX / {side}) * 1000");
    format!("<init><asl>location = %vec({place});</asl></init>")
}

fn compiled(xml: String) -> Arc<Show> {
    let compiled = Show::compile(&Bundle::single(xml), "show.xml");
    compiled.show.unwrap_or_else(|| panic!("{}", compiled.report))
}

/// Every law is on the same context, so each has its guard read for each event. One holds, and
/// searches the 80 or so glasses within five metres.
fn glasses(count: u32) -> Arc<Show> {
    let mut xml = format!(
        r#"<causality rate="60" surprise="0.5"/>
        <event name="HIT" params="force"/>
        <event name="CRACK" to="Glass"><guard>cracks lt 9</guard></event>
        <context name="Smash">
          <role name="target" of="Glass"/>
          <when event="HIT" to="target" args="force"/>
          <then event="CRACK" to="target"/>
        </context>
        <agent name="Glass" count="{count}">
          <var name="cracks" value="0"/>{}
          <action signal="CRACK"><result>cracks += 1</result></action>
        </agent>"#,
        placed(count, 0)
    );
    for law in 0..LAWS {
        _ = write!(
            xml,
            r#"<law name="law{law}" on="Smash"><guard>force eq {law}</guard>
                 <swap role="target"/><otherwise><delete event="CRACK"/></otherwise></law>"#
        );
    }
    compiled(xml)
}

fn timed<T>(work: impl FnOnce() -> T) -> (f64, T) {
    let began = ThreadTime::now();
    let done = work();
    (began.elapsed().as_secs_f64() * 1e3, done)
}

/// Milliseconds to freeze an event for each glass, to judge them, and to release them.
fn sample(show: &Arc<Show>, count: u32) -> [f64; 3] {
    let mut engine = Engine::new(show.clone(), 0);
    engine.tick(&[]);
    let hit = |nth: u32| Input::Signal {
        to: Some(format!("Glass{nth}")),
        signal: "HIT".into(),
        args: vec![Value::Number((nth % LAWS).into())],
    };
    let hits: Vec<Input> = (1..=count).map(hit).collect();
    let (freezing, output) = timed(|| engine.tick(&hits));
    let request = output.requests[0].id;
    let (judging, verdict) =
        timed(|| engine.sample(request).unwrap().judge().unwrap().into_value());
    let reply = [Input::Reply { request, outcome: Outcome::Ok(Some(verdict)) }];
    let (releasing, output) = timed(|| engine.tick(&reply));
    let is_ruling =
        |event: &&Event| matches!(event, Event::Note { text, .. } if text.starts_with("by "));
    assert_eq!(output.events.iter().filter(is_ruling).count(), count as usize);
    [freezing, judging, releasing]
}

fn balls(count: u32) -> Arc<Show> {
    compiled(format!(
        r#"<agent name="Floor"><body size="90000 100 90000"/></agent>
        <agent name="Ball" count="{count}"><body radius="100" mass="1" bounce="0.9"/>{}</agent>"#,
        placed(count, 400)
    ))
}

/// Milliseconds for each tick of a second of bouncing.
fn bouncing(show: &Arc<Show>) -> f64 {
    let mut engine = Engine::new(show.clone(), 0);
    timed(|| (0..60).for_each(|_| assert_eq!(engine.tick(&[]).events, []))).0 / 60.0
}

fn main() {
    let rounds = std::env::args().nth(1).map_or(21, |n| n.parse().expect("ROUNDS is a number"));
    let shows = [OBJECTS, 10 * OBJECTS].map(|count| (glasses(count), count));
    let rooms = [BODIES, 10 * BODIES].map(balls);
    let round = |_| {
        let [one, ten] = shows.each_ref().map(|(show, count)| sample(show, *count));
        let ([few, many], all) = (rooms.each_ref().map(bouncing), one.iter().sum::<f64>());
        [one[0], one[1], one[2], all, ten.iter().sum::<f64>() / all, few, many / few]
    };
    let rounds: Vec<[f64; 7]> = (0..rounds).map(round).collect();
    let rows = [
        "1,000 events, 50 laws: the tick that freezes, ms",
        "  the causal engine, ms",
        "  the tick that releases, ms",
        "  all three, ms",
        "ten times the objects and events, ×",
        "a tick of 100 bouncing bodies, ms",
        "ten times the bodies, ×",
    ];
    println!("The median of {} rounds, and their range.\n", rounds.len());
    for (column, what) in rows.into_iter().enumerate() {
        let mut all: Vec<f64> = rounds.iter().map(|round| round[column]).collect();
        all.sort_by(f64::total_cmp);
        println!(
            "{what:<52} {:>7.2}  ({:.2} to {:.2})",
            all[all.len() / 2],
            all[0],
            all[all.len() - 1]
        );
    }
}
