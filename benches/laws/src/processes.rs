//! The time of a tick with many active processes, and of finding their instances. It is by the
//! clock, on all cores; `RAYON_NUM_THREADS=1` gives one core's.
//!
//!     scripts/bench processes

#![allow(clippy::print_stdout)]

use std::sync::Arc;
use std::time::Instant;

use dramaturg_qualitative::{ProcessDialect, Processes};
use dramaturg_source::Bundle;
use dramaturg_world::{Input, Tick, World};

const TICKS: usize = 60;

/// Destroying it and spawning another has the instances found again.
const STRANGER: &str = r#"
    <agent name="Stranger" template="y" group="containers thermal">
      <var name="amount" value="0"/><var name="temperature" value="0"/>
      <action signal="GO"><syscommand>destroy {@SELF}</syscommand></action>
    </agent>
    <agent name="SYSTEM">
      <action signal="GO"><syscommand>spawn Stranger</syscommand><communique to="Stranger" signal="GO"/></action>
    </agent>"#;

/// Taps that each fill a glass: many small islands.
fn pairs(n: usize) -> String {
    format!(
        r#"<include library="fluid-flow"/>
        <agent name="Tap" count="{n}" group="containers"><var name="amount" value="100"/></agent>
        <agent name="Glass" count="{n}" group="containers"><var name="amount" value="0"/></agent>
        <agent name="Pipe" count="{n}" group="pipes">
          <var name="from" type="text"/><var name="to" type="text"/>
          <init><asl>from = 'Tap' + INDEX; to = 'Glass' + INDEX;</asl></init>
        </agent>"#
    )
}

/// Blocks at random temperatures, each in contact with the next: one island.
fn chain(n: usize) -> String {
    format!(
        r#"<include library="heat-flow"/>
        <agent name="Block" count="{}" group="thermal">
          <var name="temperature" value="0"/><init><asl>temperature = %random(0, 100);</asl></init>
        </agent>
        <agent name="Contact" count="{n}" group="contacts">
          <var name="from" type="text"/><var name="to" type="text"/>
          <init><asl>from = 'Block' + INDEX; to = 'Block' + (INDEX + 1);</asl></init>
        </agent>"#,
        n + 1
    )
}

/// Stones on a square grid, each within reach of its four neighbours, which are found by place.
fn field(n: usize) -> String {
    let side = (n / 2).isqrt() + 2;
    format!(
        r#"<include library="heat-flow"/>
        <agent name="Stone" count="{}" group="thermal">
          <var name="temperature" value="0"/><var name="reach" value="110"/><var name="radiance" value="0.25"/>
          <init><asl>
            temperature = %random(0, 100);
            location = %vec((INDEX - 1) mod {side}, 0, %floor((INDEX - 1) / {side})) * 100;
          </asl></init>
        </agent>"#,
        side * side
    )
}

fn started(xml: &str) -> World {
    let mut dialect = ProcessDialect::default();
    let bundle = Bundle::single(format!("{xml}{STRANGER}"));
    let (program, report) = dramaturg_script::compile(&bundle, "show.xml", &mut [&mut dialect]);
    let program = Arc::new(program.unwrap_or_else(|| panic!("{report}")));
    let mut world = World::new(program, vec![Box::new(dialect.into_extension())], 0, Tick(0));
    (0..3).for_each(|_| assert_eq!(world.tick(&[]).events, []));
    world
}

/// The median and the greatest, in ms.
fn tick_times(world: &mut World, inputs: &[Input]) -> (f64, f64) {
    let timed = |_| {
        let began = Instant::now();
        assert_eq!(world.tick(inputs).events, []);
        began.elapsed().as_secs_f64() * 1e3
    };
    let mut times: Vec<f64> = (0..TICKS).map(timed).collect();
    times.sort_by(f64::total_cmp);
    (times[TICKS / 2], times[TICKS - 1])
}

fn main() {
    println!("scene  active processes  tick (ms)  worst  ratio  with a spawn (ms)  ratio");
    let go = [Input::Signal { to: None, signal: "GO".into(), args: Vec::new() }];
    for (name, scene) in
        [("pairs", pairs as fn(usize) -> String), ("chain", chain), ("field", field)]
    {
        let mut smaller = None;
        for n in [1_000, 10_000] {
            let mut world = started(&scene(n));
            let (tick, worst) = tick_times(&mut world, &[]);
            let active = world.extension::<Processes>().expect("it was given one").active();
            let active = active.filter(|it| *it.name != *"contained-liquid").count();
            let (recast, _) = tick_times(&mut world, &go);
            let [tick_ratio, recast_ratio] = smaller
                .replace([tick / active as f64, recast / active as f64])
                .map(|[a, b]| {
                    [tick / a, recast / b].map(|it| format!("{:.1}", 10.0 * it / active as f64))
                })
                .unwrap_or_default();
            println!(
                "{name}  {active:16}  {tick:9.2}  {worst:5.1}  {tick_ratio:>5}  {recast:17.2}  {recast_ratio:>5}"
            );
        }
    }
}
