//! What the engine remembers of devices.

use dramaturg_devices::Wanted;
use dramaturg_script::Value;
use dramaturg_world::{Extension, Input, PartialPose, Snapshot, Tick, World};

use crate::rig::show;

const DEVICES: &str = "<device name='lamp' protocol='sacn' channel='1'/>
  <device name='prop' protocol='udp'>
    <output name='lock'/><output name='fog' longest='9s'/><output name='ring' type='event'/>
    <output name='clip' type='text'/><input pose='Fish'/>
  </device>
  <agent name='Fish'><reflex><asl>location.x += 1;</asl></reflex></agent>";

fn world(xml: &str, snapshot: Option<&Snapshot>) -> World {
    let (program, devices) = show(xml);
    let extensions: Vec<Box<dyn Extension>> = vec![Box::new(Wanted::new(devices, program.rate))];
    match snapshot {
        Some(snapshot) => World::restore(program, extensions, snapshot).unwrap(),
        None => World::new(program, extensions, 0, Tick(0)),
    }
}

fn catch_up(world: &World) -> Vec<String> {
    world.catch_up().into_iter().map(|command| command.words.join("|")).collect()
}

#[test]
fn a_late_bridge_is_told_each_state_as_it_now_is_and_no_pulse() {
    let xml = format!(
        "{DEVICES}<agent name='B'><init>
           <sfxcommand>prop ring</sfxcommand> <sfxcommand>bubbles on</sfxcommand>
           <sfxcommand keep='fog'>prop fog on</sfxcommand> <sfxcommand>prop lock pulse 9s</sfxcommand>
           <sfxcommand>prop clip set \"act one\"</sfxcommand> <sfxcommand>lamp fade 200 4s</sfxcommand>
         </init></agent>"
    );
    let mut first = world(&xml, None);
    (0..60).for_each(|_| _ = first.tick(&[]));
    let mut resumed = world(&xml, Some(&first.snapshot()));
    let states = ["prop|clip|set|act one", "prop|lock|set|false"];
    assert_eq!(
        catch_up(&resumed),
        [&["bubbles|on", "lamp|set|50", "lamp|fade|200|3"], &states[..]].concat()
    );
    (0..180).for_each(|_| _ = resumed.tick(&[]));
    assert_eq!(catch_up(&resumed), [&["bubbles|on", "lamp|set|200"], &states[..]].concat());

    let edited = DEVICES.replace("'clip' type='text'", "'clip'").replace("'lock'", "'latch'");
    let told = catch_up(&world(&edited, Some(&resumed.snapshot())));
    assert!(told.contains(&"lamp|set|200".into()) && !told.concat().contains("prop"), "{told:?}");
}

#[test]
fn a_pose_is_the_trackers_until_it_is_lost() {
    let mut world = world(DEVICES, None);
    let mut x_after = |input: Option<Input>| {
        world.tick(input.as_slice());
        let fish = world.agents().find(|agent| &*agent.name == "Fish").unwrap();
        let Value::Vector([x, ..]) = fish.variables[0].1 else { panic!("{fish:?}") };
        x
    };
    let pose = PartialPose { location: Some([500.0, 0.0, 0.0]), ..Default::default() };
    let seen = Some(Input::Pose { agent: "Fish".into(), pose: pose.into() });
    let lost =
        Input::Signal { to: Some("Fish".into()), signal: "TRACKING_LOST".into(), args: vec![] };
    assert_eq!(
        [None, seen.clone(), None, Some(lost), seen].map(&mut x_after),
        [1.0, 500.0, 500.0, 501.0, 500.0]
    );
}
