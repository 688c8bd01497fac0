//! Limit points: none is stepped over, and nothing chatters at one.

use libm::{exp, sqrt};

use crate::rig::{RATES, Rig, agent, process};

fn landmark(name: &str, variable: &str, at: f64) -> String {
    format!(
        "<landmark name='{name}' of='A' variable='{variable}' at='{at}' rising='UP' falling='DOWN'/>"
    )
}

#[test]
fn landmarks_that_are_passed_in_one_tick_are_all_announced_in_order() {
    let marks =
        [("c", 0.3), ("a", 0.1), ("b", 0.2)].map(|(name, at)| landmark(name, "x", at)).concat();
    for rate in RATES {
        let mut rig = Rig::new(
            rate,
            &[agent("A", "", "x=0"), process("go", "A", &["influence it.x += 1"]), marks.clone()]
                .concat(),
        );
        rig.run(2.0);
        rig.assert_signals(&[(0.0, "A go"), (0.1, "A UP a"), (0.2, "A UP b"), (0.3, "A UP c")]);
    }
}

#[test]
fn a_ball_that_grazes_a_landmark_between_two_ticks_is_seen_to() {
    let flight = process("fly", "A", &["influence it.y += it.v", "influence it.v -= 10"]);
    // It peaks at 0.45, after 0.3 s.
    let show = [
        agent("A", "", "y=0 v=3"),
        flight,
        landmark("top", "y", 0.4495),
        landmark("hand", "y", 0.0),
        landmark("over", "y", 0.4505),
    ];
    for rate in RATES {
        let mut rig = Rig::new(rate, &show.concat());
        rig.run(2.0);
        rig.assert_signals(&[
            (0.0, "A fly"),
            (0.29, "A UP top"),
            (0.31, "A DOWN top"),
            (0.6, "A DOWN hand"),
        ]);
    }
}

#[test]
fn a_landmark_that_pauses_lets_a_script_act_at_its_very_value() {
    let show = "<agent name='A'><var name='x' value='0'/><var name='open' value='true'/>
        <landmark name='line' variable='x' at='0.777' rising='LINE' pause='y'/>
        <action signal='LINE'><result>open = false</result></action></agent>";
    for rate in RATES {
        let mut rig = Rig::new(
            rate,
            &[show, &process("go", "A", &["precondition it.open", "influence it.x += 3"])].concat(),
        );
        rig.run(3.0);
        assert_eq!(rig.get("A.x"), 0.777);
    }
}

#[test]
fn a_thermostat_holds_its_temperature_without_chatter() {
    let cooling = process("cool", "A", &["influence it.t -= (it.t - 10) / 2"]);
    let direct = process("heat", "A", &["condition it.t lt 20", "influence it.t += 20"]);
    let through_a_relation = |test: &str| {
        process("heat", "A", &[&format!("condition it.t {test} 20"), "relation it.power = 20"])
            + &process("warm", "A", &["influence it.t += it.power"]).replace("starts='warm'", "")
    };
    let reaches = 2.0 * libm::log(4.0 / 3.0);
    for heater in [direct, through_a_relation("lt"), through_a_relation("le")] {
        for rate in RATES {
            let mut rig = Rig::new(
                rate,
                &[agent("A", "", "t=10 power=0"), cooling.clone(), heater.clone()].concat(),
            );
            rig.run_checking(3.0, |rig| match rig.seconds() {
                now if now < reaches => rig.assert_near("A.t", 50.0 - 40.0 * exp(-now / 2.0)),
                _ => assert_eq!(rig.get("A.t"), 20.0),
            });
            rig.assert_signals(&[(0.0, "A cool"), (0.0, "A heat")]);
            assert!(rig.is_skipping());
        }
    }
}

#[test]
fn an_empty_basin_drains_as_fast_as_the_tap_runs_until_the_tap_outruns_it() {
    let tap = process("tap", "A", &["influence it.x += it.flow", "influence it.flow += 1"]);
    let drain = process(
        "drain",
        "A",
        &["condition it.x gt 0", "influence it.x -= 2.5", "influence it.gone += 2.5"],
    );
    for rate in RATES {
        let mut rig = Rig::new(
            rate,
            &[agent("A", "", "x=2 flow=0 gone=0"), tap.clone(), drain.clone()].concat(),
        );
        rig.run_checking(5.0, |rig| {
            let now = rig.seconds();
            match now {
                ..1.0 => rig.assert_near("A.x", 2.0 - 2.5 * now + now * now / 2.0),
                ..2.5 => assert!((0.0..1e-9).contains(&rig.get("A.x"))),
                _ => rig.assert_near("A.x", (now - 2.5) * (now - 2.5) / 2.0),
            }
            rig.assert_near("A.gone", 2.0 + now * now / 2.0 - rig.get("A.x"));
        });
        rig.assert_signals(&[(0.0, "A tap"), (0.0, "A drain")]);
    }
}

#[test]
fn a_quantity_slides_along_a_limit_that_curves() {
    let clock = process("age", "A", &["influence it.t += 1"]);
    let chase = process("chase", "A", &["condition it.x * it.x lt it.t", "influence it.x += 5"]);
    for rate in RATES {
        let mut rig =
            Rig::new(rate, &[agent("A", "", "x=1 t=1"), clock.clone(), chase.clone()].concat());
        rig.run_checking(4.0, |rig| rig.assert_near("A.x", sqrt(1.0 + rig.seconds())));
        rig.assert_signals(&[(0.0, "A age"), (0.0, "A chase")]);
    }
}

#[test]
fn torricellis_tank_empties_in_finite_time() {
    let leak = process("leak", "A", &["condition it.x gt 0", "influence it.x -= %sqrt(it.x)"]);
    for rate in RATES {
        let mut rig = Rig::new(rate, &(agent("A", "", "x=1.69") + &leak));
        rig.run_checking(4.0, |rig| {
            let root = (1.3 - rig.seconds() / 2.0).max(0.0);
            rig.assert_near("A.x", root * root);
        });
        assert_eq!((rig.heard(), rig.get("A.x")), (vec!["A leak", "A unleak"], 0.0));
    }
}

#[test]
fn a_spring_keeps_its_period_and_every_swing_is_announced() {
    let spring = process("swing", "A", &["influence it.x += it.v", "influence it.v -= 400 * it.x"]);
    for rate in RATES {
        let mut rig = Rig::new(
            rate,
            &[agent("A", "", "x=1 v=0"), spring.clone(), landmark("middle", "x", 0.0)].concat(),
        );
        rig.run(3.0);
        assert!((rig.get("A.x") - libm::cos(60.0)).abs() < 1e-3);
        rig.tick(&[]);
        assert_eq!(rig.signals.len(), 1 + 19);
    }
}

#[test]
fn what_is_not_a_number_is_reported_and_stops_only_its_own_quantities() {
    let show = [
        agent("A", "g", "x=1 d=0"),
        agent("B", "g", "x=1 d=1"),
        process("go", "g", &["influence it.x += 1 / it.d"]),
    ];
    let mut rig = Rig::new(1.0, &show.concat());
    rig.tick(&[]);
    assert!(
        rig.errors[0]
            .ends_with("this is not a finite number in go(A), so its quantities stand still")
    );
    assert_eq!([rig.get("A.x"), rig.get("B.x")], [1.0, 2.0]);
    rig.set("A", "d", 0.5);
    assert_eq!(rig.get("A.x"), 3.0);
}

#[test]
fn what_is_too_fast_to_follow_lags_and_is_reported() {
    for parts in [
        &["influence it.x += it.v * 1e9", "influence it.v -= it.x * 1e9"][..],
        &["influence it.x += it.x * it.x * 1000"],
    ] {
        let mut rig = Rig::new(60.0, &(agent("A", "", "x=1 v=0") + &process("go", "A", parts)));
        (0..3).for_each(|_| rig.tick(&[]));
        assert!(
            rig.errors[0].contains("go(A) is over the limit of 2000 steps in a tick"),
            "{:?}",
            rig.errors
        );
        assert!(rig.get("A.x").is_finite());
    }
}
