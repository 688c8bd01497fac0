//! Instances come and go with their individuals, and the library gives way to the show.

use dramaturg_script::Value;
use dramaturg_source::Bundle;

use crate::rig::{Rig, agent, process, scene};

const CUP: &str =
    "<agent name='Cup' template='y' group='containers'><var name='amount' value='0'/></agent>
    <agent name='SYSTEM'>
      <action signal='MAKE'><syscommand>spawn Cup as Mug</syscommand></action>
      <action signal='BREAK'><syscommand>destroy Mug</syscommand></action>
      <action signal='RESET'><syscommand>reset Mug</syscommand></action>
    </agent>";

fn pouring() -> String {
    let pipe = ("Pipe", "pipes", "from=Tank to=Mug aligned=true conductance=0.01");
    scene(
        "fluid-flow",
        &[("Tank", "containers", "amount=100"), ("Jar", "containers", "amount=0"), pipe],
    ) + CUP
}

#[test]
fn a_flow_follows_a_spawn_a_reset_a_new_link_and_a_destroy() {
    let mut rig = Rig::new(10.0, &pouring());
    let mut after = |change: &dyn Fn(&mut Rig)| {
        change(&mut rig);
        rig.run(rig.seconds() + 0.3);
        let heard = rig.heard().into_iter().filter_map(|it| it.strip_prefix("Pipe FLOW_"));
        let heard = heard.collect::<Vec<_>>().join(", ");
        rig.signals.clear();
        heard
    };
    assert_eq!(after(&|_| {}), "");
    assert_eq!(after(&|rig| rig.send("SYSTEM", "MAKE")), "STARTED Tank Mug");
    assert_eq!(after(&|rig| rig.send("SYSTEM", "RESET")), "STOPPED Tank Mug, STARTED Tank Mug");
    assert_eq!(after(&|rig| rig.set("Pipe", "to", "Jar")), "STOPPED Tank Mug, STARTED Tank Jar");
    assert_eq!(after(&|rig| rig.set("Pipe", "to", "Mug")), "STOPPED Tank Jar, STARTED Tank Mug");
    assert_eq!(after(&|rig| rig.set("Pipe", "aligned", Value::Bool(false))), "STOPPED Tank Mug");
    assert_eq!(after(&|rig| rig.set("Pipe", "aligned", Value::Bool(true))), "STARTED Tank Mug");
    assert_eq!(after(&|rig| rig.send("SYSTEM", "BREAK")), "STOPPED Tank Mug");
    assert!(rig.is_skipping());
}

#[test]
fn a_thing_warms_only_while_it_passes_the_fire() {
    let fire = ("Fire", "thermal", "temperature=500 reach=1000 heatCapacity=1000000000000");
    let visitor = "<agent name='Visitor' group='thermal'><var name='temperature' value='0'/>
        <var name='location' value='-2050 0 0'/><var name='linearVelocity' value='1000 0 0'/></agent>";
    let mut rig = Rig::new(10.0, &(scene("heat-flow", &[fire]) + visitor));
    rig.run_checking(4.0, |rig| {
        assert_eq!(
            rig.active("radiant-heat").len(),
            usize::from((1.05..3.05).contains(&rig.seconds()))
        )
    });
    rig.assert_near("Visitor.temperature", 500.0 * (1.0 - libm::exp(-2.0)));
}

#[test]
fn a_shows_own_process_takes_the_place_of_the_librarys_wherever_it_stands() {
    let own = process("friction", "sliding", &["influence it.speed += 100"]);
    let puck = scene("motion", &[("Puck", "sliding", "speed=0")]);
    for show in [own.clone() + &puck, puck + &own] {
        let mut rig = Rig::new(10.0, &show);
        rig.run(2.0);
        rig.assert_near("Puck.speed", 200.0);
        assert_eq!(rig.active("motion"), ["motion(Puck)"]);
    }
}

#[test]
fn a_bundle_keeps_the_library_as_it_was() {
    let mut bundle: Bundle =
        Rig::new(10.0, &scene("motion", &[("Puck", "sliding", "speed=1000")])).bundle().clone();
    let file = bundle.files.get_mut("@library/motion.xml").unwrap();
    *file = str::from_utf8(file).unwrap().replace("9810", "1000").into();
    let mut rig = Rig::from_bundle(&bundle);
    rig.run(1.0);
    rig.assert_near("Puck.speed", 700.0);
}

#[test]
fn a_process_with_too_many_instances_has_none_and_the_others_go_on() {
    let crowd = "<agent name='P' count='700'><var name='x' value='0'/></agent>
        <process name='mix'><individual name='a' of='P'/><individual name='b' of='P'/><influence>a.x += 1</influence></process>";
    let mut rig =
        Rig::new(20.0, &[crowd, &process("go", "P1", &["influence it.x += 20"])].concat());
    rig.tick(&[]);
    assert!(
        rig.errors[0]
            .ends_with("mix takes the show over the limit of 400000 instances, so it has none")
    );
    assert_eq!([rig.get("P1.x"), rig.get("P2.x")], [1.0, 0.0]);
}

#[test]
fn a_show_with_no_processes_stores_nothing() {
    let mut rig = Rig::new(10.0, &agent("A", "", "x=1"));
    rig.run(1.0);
    assert!(!String::from_utf8(rig.world.snapshot().to_bytes()).unwrap().contains("processes"));
    assert!(rig.is_skipping());
}

/// The twin builds every island afresh in each tick, and the rig only those that a change touches.
#[test]
fn islands_that_are_kept_through_comings_and_goings_are_like_those_made_afresh() {
    let show = "<include library='fluid-flow'/><include library='heat-flow'/>
      <agent name='Part' template='y'>
        <action signal='DIE'><syscommand>destroy {@SELF}</syscommand></action>
        <action signal='RESET'><syscommand>reset {@SELF}</syscommand></action>
      </agent>
      <agent name='Cup' like='Part' template='y' group='containers thermal'>
        <var name='amount' value='0'/><var name='capacity' value='6'/><var name='level' value='0'/>
        <var name='temperature' value='0'/><var name='reach' value='150'/>
        <init><asl>amount = %random(0, 6); temperature = %random(0, 90);</asl></init>
        <action signal='CHANGE'><asl>location.x = %random(0, 1000);</asl></action>
      </agent>
      <agent name='Pipe' like='Part' template='y' group='pipes'>
        <var name='from' value='Cup0'/><var name='to' value='Cup1'/>
        <action signal='CHANGE'><asl>from = to; to = 'Cup' + %floor(%random(0, 6));</asl></action>
      </agent>
      <agent name='SYSTEM'>
        <action signal='MAKE'><asl>
          var kind = %random(0, 1) lt 0.6 ? 'Cup' : 'Pipe';
          var name = kind + %floor(%random(0, 6));
          if (not %exists(name)) {
            if (kind eq 'Cup') %syscommand('spawn Cup as {@name}'); else %syscommand('spawn Pipe as {@name}');
          }
        </asl></action>
      </agent>";
    for seed in 0..4 {
        let (mut rig, mut random) = (Rig::new(10.0, show), fastrand::Rng::with_seed(seed));
        for _ in 0..250 {
            let to = format!("{}{}", ["Cup", "Pipe"][random.usize(..2)], random.u8(..6));
            let is_alive = rig.world.view().find(&to.as_str().into()).is_some();
            match is_alive {
                true => rig.send(&to, ["DIE", "RESET", "CHANGE", "CHANGE"][random.usize(..4)]),
                false => rig.send("SYSTEM", "MAKE"),
            }
        }
        assert_eq!(rig.errors, [""; 0]);
        assert!(rig.heard().iter().any(|it| it.contains("FLOW_STOPPED")), "seed {seed}");
    }
}

#[test]
fn many_islands_go_the_same_way_on_one_core_as_on_several() {
    let run = |cores| {
        let mut rig = Rig::new(
            20.0,
            r#"<include library="fluid-flow"/>
            <agent name="Tap" count="300" group="containers">
              <var name="amount" value="0"/><init><asl>amount = INDEX;</asl></init>
            </agent>
            <agent name="Glass" count="300" group="containers">
              <var name="amount" value="0"/><var name="capacity" value="20"/>
            </agent>
            <agent name="Pipe" count="300" group="pipes">
              <var name="from" type="text"/><var name="to" type="text"/>
              <init><asl>from = 'Tap' + INDEX; to = 'Glass' + INDEX;</asl></init>
            </agent>"#,
        );
        rayon_core::ThreadPoolBuilder::new().num_threads(cores).build().unwrap().install(|| {
            rig.run(0.5);
        });
        (rig.world.snapshot().hash(), rig.signals)
    };
    let alone = run(1);
    assert!(alone.1.iter().filter(|(_, signal)| signal.contains("FULL")).count() > 100);
    assert_eq!(alone, run(3));
}
