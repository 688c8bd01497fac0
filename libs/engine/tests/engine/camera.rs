//! The camera, judged by geometry of the tests' own; and the storyboard.

use dramaturg_engine::{Bundle, Mishaps, Pose, Rehearsal, Show, Tick};

use crate::harness::{Run, brief, compiled, forge, play_every_way, seeds, signal};

type Point = [f64; 3];

const HEAD: f64 = 1650.0;
const PERSON: &str = r#"<body radius="250" height="1800" eye="0 1650 0"/>"#;

fn pose(show: &Rehearsal, name: &str) -> Pose {
    let mut found = None;
    show.engine.for_each_pose(|agent, pose| found = found.or((**agent == *name).then_some(*pose)));
    found.unwrap()
}

fn head(show: &Rehearsal, name: &str) -> Point {
    let [x, y, z] = pose(show, name).location;
    [x, y + HEAD, z]
}

/// In degrees, between the way that the camera faces and the way to a point.
fn off_centre(camera: &Pose, point: Point) -> f64 {
    let way: Point = std::array::from_fn(|at| point[at] - camera.location[at]);
    let facing = dramaturg_geometry::facing(camera.orientation);
    let along: f64 = (0..3).map(|at| way[at] * facing[at]).sum();
    libm::acos(along / way.iter().map(|n| n * n).sum::<f64>().sqrt()).to_degrees()
}

/// Whether a line crosses a pillar of 900 by 900 mm that is taller than any camera stands.
fn crosses(from: Point, to: Point, [x, z]: [f64; 2]) -> bool {
    let (mut enters, mut leaves) = (0.0_f64, 1.0_f64);
    for (axis, middle) in [(0, x), (2, z)] {
        let [a, b] =
            [-450.0, 450.0].map(|side| (middle + side - from[axis]) / (to[axis] - from[axis]));
        (enters, leaves) = (enters.max(a.min(b)), leaves.min(a.max(b)));
    }
    enters < leaves
}

/// The share of ticks in which pillars hide someone who walks at random between them.
fn hidden(idiom: &str, seed: u64, mishaps: Mishaps) -> f64 {
    let mut dice = fastrand::Rng::with_seed(seed);
    let pillars: Vec<[f64; 2]> =
        (0..49).map(|at| [at % 7, at / 7].map(|cell| f64::from(cell) * 3000.0 - 7500.0)).collect();
    let mut at = [0, 0];
    let walk: Vec<String> = (0..12)
        .map(|_| {
            let axis = dice.usize(..2);
            at[axis] += if at[axis] < 0 || at[axis] == 0 && dice.bool() { 3000 } else { -3000 };
            format!("%vec({}, 0, {})", at[0], at[1])
        })
        .collect();
    let agents = pillars.iter().enumerate().map(|(number, [x, z])| {
        format!(r#"<agent name="P{number}"><var name="location" value="{x} 0 {z}"/><body size="900 30000 900"/></agent>"#)
    });
    let show = compiled(&format!(
        r#"<show rate="30">{}<agent name="Camera"><camera/></agent>
           <agent name="Ann">{PERSON}<action signal="START">
             <follow points="[{}]" speed="1500"/><shot idiom="{idiom}" subject="SELF"/>
           </action></agent></show>"#,
        agents.collect::<String>(),
        walk.join(", ")
    ));
    let mut show = Rehearsal::new(show, seed, 0);
    show.mishaps = mishaps;
    (0..30).for_each(|_| _ = show.tick());
    let ticks = (0..600).filter(|_| {
        show.tick();
        let (camera, head) = (pose(&show, "Camera"), head(&show, "Ann"));
        let is_hidden = pillars.iter().any(|&pillar| crosses(camera.location, head, pillar));
        assert!(is_hidden || off_centre(&camera, head) < 27.0, "seed {seed}: out of the picture");
        is_hidden
    });
    ticks.count() as f64 / 600.0
}

#[test]
fn line_of_sight_keeps_a_walker_among_pillars_in_view() {
    for idiom in ["tracking", "establishing"] {
        let mean = |mishaps| {
            let all = seeds(0..3);
            all.clone().map(|seed| hidden(idiom, seed, mishaps)).sum::<f64>() / all.count() as f64
        };
        let [seeing, late, blind] =
            [(0.0, 0.0), (0.1, 0.0), (0.0, 1.0)].map(|(delay, loss)| mean(Mishaps { delay, loss }));
        println!(
            "{idiom}: hidden for {seeing:.3}; {late:.3} with late answers; {blind:.3} with none"
        );
        assert!(seeing < 0.03 && late < 0.06 && blind > 0.15, "{idiom}: {seeing} {late} {blind}");
    }
}

fn two(shot: &str, more: &str) -> Rehearsal {
    let show = compiled(&format!(
        r#"<show rate="10"><agent name="Camera"><camera/></agent>{more}
           <agent name="Ann">{PERSON}<action signal="START">{shot}</action>
             <action signal="TALK"><say>Good morning to you.</say></action></agent>
           <agent name="Bo" like="Ann"><var name="location" value="2000 0 1000"/></agent></show>"#
    ));
    Rehearsal::new(show, 0, 0)
}

/// Who is further from the camera, and which side of the line from Ann to Bo it is on.
fn facing(show: &mut Rehearsal, ticks: u32) -> (&'static str, bool) {
    (0..ticks).for_each(|_| _ = show.tick());
    let camera = pose(show, "Camera");
    let [x, _, z] = camera.location;
    let far = if libm::hypot(x, z) > libm::hypot(x - 2000.0, z - 1000.0) { "Ann" } else { "Bo" };
    assert!(off_centre(&camera, head(show, far)) < 5.0);
    // The nearer head is in the picture too.
    assert!(["Ann", "Bo"].iter().all(|name| off_centre(&camera, head(show, name)) < 27.0));
    (far, 2000.0 * z > 1000.0 * x)
}

#[test]
fn a_reverse_shot_faces_the_speaker_and_never_crosses_the_line() {
    let mut show = two(r#"<shot idiom="shot-reverse-shot" subject="Ann" other="Bo"/>"#, "");
    let (first, side) = facing(&mut show, 5);
    assert_eq!(first, "Ann");
    for (speaker, ticks) in [("Bo", 5), ("Ann", 15)] {
        show.schedule(Tick(0), signal(speaker, "TALK", &[]));
        assert_eq!(facing(&mut show, ticks), (speaker, side));
    }
    assert_eq!(facing(&mut show, 35), ("Ann", side));
    assert_eq!(facing(&mut show, 15), ("Bo", side));
}

#[test]
fn a_stored_take_that_faces_nobody_is_begun_again() {
    let mut show = two(r#"<shot idiom="shot-reverse-shot" subject="Ann" other="Bo"/>"#, "");
    facing(&mut show, 5);
    let (_, ran) = forge(show.engine.show(), &show.engine, "discourse");
    assert!(ran > 5, "{ran}");
}

#[test]
fn a_wall_moves_the_camera_to_the_other_shoulder() {
    let shot = r#"<shot idiom="over-the-shoulder" subject="Ann" other="Bo"/>"#;
    let (_, usual) = facing(&mut two(shot, ""), 5);
    let wall = r#"<agent name="Wall"><var name="location" value="1160 0 180"/>
        <var name="orientation" value="63.43 0 0"/><body size="50 9000 20000"/></agent>"#;
    assert_eq!(facing(&mut two(shot, wall), 5), ("Ann", !usual));
}

const DOMAIN: &str =
    "(define (domain walk) (:requirements :hierarchy :typing :negative-preconditions)
  (:types room) (:constants hall yard cellar - room) (:predicates (open ?room - room) (bell))
  (:task tour) (:task look)
  (:method all :task (tour) :ordered-subtasks (and (visit hall) (rest) (look)))
  (:method out :task (look) :ordered-subtasks (greet yard))
  (:method down :task (look) :ordered-subtasks (visit cellar))
  (:action visit :parameters (?room - room)) (:action rest)
  (:action greet :parameters (?room - room) :precondition (open ?room))
  (:action lock :parameters (?room - room) :precondition (open ?room) :effect (not (open ?room))))";

const WALK: &str = r#"<show rate="10"><lines file="lines.csv"/>
  <story domain="domain.hddl" problem="problem.hddl">
    <step action="visit" by="Ann" signal="GO" time="6"/>
    <step action="rest" by="Ann" signal="GO" time="6"/>
    <step action="greet" by="Ann" signal="GO" time="6"/>
    <act action="lock" to="Ann" signal="LOCK"/>
    <beat action="visit" shot="tracking" subject="Ann" place="room" line="visits"/>
    <beat action="greet" shot="over-the-shoulder" subject="Bo" other="Ann" place="room"/>
  </story>
  <agent name="Camera"><camera/></agent>
  <agent name="Ann"><listener speech="off"/><action signal="GO"/><action signal="LOCK"/></agent>
  <agent name="Bo"><var name="location" value="0 0 2000"/></agent></show>"#;

fn walk(xml: &str) -> Bundle {
    let mut bundle = Bundle::single(xml);
    let problem =
        "(define (problem one) (:domain walk) (:htn :subtasks (tour)) (:init (open yard)))";
    let lines = "key,en\nvisits,Ann is in {#room}.\nhall,the great hall\n";
    let files = [("domain.hddl", DOMAIN), ("problem.hddl", problem), ("lines.csv", lines)];
    bundle.files.extend(files.map(|(path, text)| (path.into(), text.into())));
    bundle
}

#[test]
fn the_storyboard_follows_the_plan_and_is_drawn_again_when_that_changes() {
    let compiled = Show::compile(&walk(WALK), "show.xml");
    assert_eq!(compiled.report.to_string(), "");
    let show = compiled.show.unwrap();
    let told = |inputs| {
        let printed = play_every_way(&show, &Run { ticks: 220, inputs, ..Run::default() }).unwrap();
        let lines = printed.lines().map(brief);
        lines.filter(|it| it.contains(" camera ") || it.contains("Ann is")).collect::<Vec<_>>()
    };
    let opening = [
        "2 SYSTEM camera the storyboard is: establishing Ann; tracking Ann; establishing Bo; over-the-shoulder Bo with Ann",
        "2 Camera camera establishing Ann",
        r#"2 SYSTEM gfx hud subtitle "Ann is in the great hall." for 20s"#,
        "27 Camera camera tracking Ann",
        // While she rests, it goes ahead to the yard.
        "62 Camera camera establishing Bo",
        "87 Camera camera over-the-shoulder Bo with Ann",
    ];
    assert_eq!(told(Vec::new()), opening);
    let after_locking = [
        "110 SYSTEM camera the storyboard is: establishing Ann; tracking Ann",
        "110 Camera camera establishing Ann",
        r#"122 SYSTEM gfx hud subtitle "Ann is in cellar." for 20s"#,
        "135 Camera camera tracking Ann",
    ];
    let locked = told(vec![(Tick(110), signal("Ann", "LOCK", &["yard".into()]))]);
    assert_eq!(locked, [&opening[..], &after_locking[..]].concat());
}

#[test]
fn a_beat_that_cannot_be_told_is_refused() {
    for (old, new, message) in [
        (r#"<beat action="visit""#, r#"<beat action="visits""#, "no action named visits"),
        (r#"shot="tracking""#, r#"shot="dolly""#, "no idiom named dolly"),
        (r#"subject="Bo" other="Ann""#, r#"subject="Bo""#, "needs a subject and an other"),
        (r#"subject="Bo""#, r#"subject="Cy""#, "Cy is neither an agent nor a parameter of greet"),
        (r#"line="visits""#, r#"line="visit""#, "no line named visit"),
        (r#"line="visits""#, r#"speaker="Bo""#, "speaker goes with line"),
        (
            "</story>",
            r#"<beat action="rest" line="visits"/></story>"#,
            "rest has no such parameter",
        ),
        ("<camera/>", "", "the show has no camera"),
    ] {
        let report = Show::compile(&walk(&WALK.replace(old, new)), "show.xml").report;
        assert!(report.first_error().is_some_and(|it| it.contains(message)), "{message}: {report}");
    }
}

#[test]
fn a_beats_line_must_be_short_enough_to_say() {
    let report = |chars: usize| {
        let mut bundle = walk(WALK);
        let lines = format!("key,en\nvisits,{}\n", "é".repeat(chars));
        bundle.files.insert("lines.csv".into(), lines.into());
        Show::compile(&bundle, "show.xml").report.to_string()
    };
    assert_eq!(report(4000), "");
    assert!(report(4001).contains("the line visits is over the limit of 4000 characters"));
}

#[test]
fn a_device_may_send_what_only_an_act_takes() {
    let device = r#"<device name="latch" protocol="osc" listen="9000">
        <input address="/shut" to="Ann" signal="LOCK"/></device></show>"#;
    let xml = WALK.replace(r#"<action signal="LOCK"/>"#, "").replace("</show>", device);
    assert_eq!(Show::compile(&walk(&xml), "show.xml").report.to_string(), "");
}
