//! The library's processes against their closed forms, at each rate.

use dramaturg_script::Value;
use libm::{exp, log};

use crate::rig::{RATES, Rig, scene};

pub fn joined_containers() -> String {
    let (left, right) = ("amount=9 area=1 level=0", "amount=0 area=2 level=0");
    let pipe = ("Pipe", "pipes", "from=Right to=Left conductance=2");
    scene("fluid-flow", &[("Left", "containers", left), ("Right", "containers", right), pipe])
}

#[test]
fn two_joined_containers_level_out_and_conserve_their_liquid() {
    for rate in RATES {
        let mut rig = Rig::new(rate, &joined_containers());
        rig.run_checking(10.0, |rig| {
            rig.assert_near("Left.amount", 3.0 + 6.0 * exp(-3.0 * rig.seconds()));
            assert!((rig.get("Left.amount") + rig.get("Right.amount") - 9.0).abs() < 1e-12);
            assert!(rig.get("Left.level") >= rig.get("Right.level"));
        });
        assert_eq!(rig.heard(), ["Pipe FLOW_STARTED Left Right", "Pipe FLOW_STOPPED Left Right"]);
        assert!(rig.is_skipping());
    }
}

#[test]
fn a_glass_fills_to_its_brim_and_spills_the_rest_until_the_tank_is_empty() {
    let tank = ("Tank", "containers", "amount=4 area=1000000000 head=3");
    let glass = ("Glass", "containers", "amount=0 capacity=1 spilt=0 mass=0.25");
    for rate in RATES {
        let mut rig = Rig::new(
            rate,
            &scene("fluid-flow", &[tank, glass, ("Pipe", "pipes", "from=Tank to=Glass")]),
        );
        rig.run_checking(4.0, |rig| {
            assert!(rig.get("Glass.amount") <= 1.0 && rig.get("Tank.amount") >= 0.0);
            let all = rig.get("Tank.amount") + rig.get("Glass.amount") + rig.get("Glass.spilt");
            assert!((all - 4.0).abs() < 1e-9);
        });
        let (full, empty) = (log(1.5), log(1.5) + 1.5);
        rig.assert_signals(&[
            (0.0, "Pipe FLOW_STARTED Tank Glass"),
            (full, "Glass FULL full"),
            (full, "Glass OVERFLOW_STARTED"),
            (empty, "Tank EMPTY empty"),
            (empty, "Pipe FLOW_STOPPED Tank Glass"),
            (empty, "Glass OVERFLOW_STOPPED"),
        ]);
        assert_eq!(
            ["Tank.amount", "Glass.amount", "Glass.mass"].map(|it| rig.get(it)),
            [0.0, 1.0, 1.25]
        );
        assert!(rig.is_skipping());
    }
}

pub fn heated_pot() -> String {
    let pot = ("Pot", "thermal liquids", "amount=0.5 temperature=20 steam=0");
    scene("boiling", &[pot, ("Hob", "heaters", "to=Pot power=200")])
}

#[test]
fn a_heated_pot_warms_holds_at_boiling_and_runs_dry() {
    let capacity = 1.0 + 0.5 * 4.186;
    let boils = 80.0 * capacity / 200.0;
    let dries = boils + 0.5 * 2257.0 / 200.0;
    for rate in RATES {
        let mut rig = Rig::new(rate, &heated_pot());
        rig.run_checking(9.0, |rig| match rig.seconds() {
            now if now < boils => rig.assert_near("Pot.temperature", 20.0 + 200.0 * now / capacity),
            now if now < dries => {
                assert_eq!(rig.get("Pot.temperature"), 100.0);
                rig.assert_near("Pot.steam", (now - boils) * 200.0 / 2257.0);
            }
            now => {
                assert_eq!(rig.get("Pot.amount"), 0.0);
                rig.assert_near("Pot.temperature", 100.0 + 200.0 * (now - dries));
            }
        });
        rig.assert_signals(&[
            (boils, "Pot BOILING_STARTED"),
            (dries, "Pot DRY dry"),
            (dries, "Pot BOILING_STOPPED"),
        ]);
    }
}

#[test]
fn two_bodies_reach_the_temperature_that_their_heat_capacities_predict() {
    let (iron, stone) = ("temperature=90 heatCapacity=2", "temperature=10 heatCapacity=6");
    // The second contact settles them in a few milliseconds.
    for (rate, conductance) in RATES.into_iter().flat_map(|rate| [(rate, 6.0), (rate, 3000.0)]) {
        let contact = format!("from=Iron to=Stone conductance={conductance}");
        let agents = [
            ("Iron", "thermal", iron),
            ("Stone", "thermal", stone),
            ("Touch", "contacts", &contact),
        ];
        let mut rig = Rig::new(rate, &scene("heat-flow", &agents));
        rig.run_checking(8.0, |rig| {
            let left = exp(-conductance * (1.0 / 2.0 + 1.0 / 6.0) * rig.seconds());
            rig.assert_near("Iron.temperature", 30.0 + 60.0 * left);
            rig.assert_near("Stone.temperature", 30.0 - 20.0 * left);
        });
        assert_eq!(
            rig.heard(),
            ["Touch HEAT_FLOW_STARTED Iron Stone", "Touch HEAT_FLOW_STOPPED Iron Stone"]
        );
        assert!(rig.is_skipping());
    }
}

#[test]
fn ice_warms_holds_while_it_melts_and_freezes_again() {
    let jug = ("Jug", "thermal liquids freezable", "amount=0 ice=1 temperature=-10");
    let melts = 10.0 * (1.0 + 2.09) / 100.0;
    let thaws = melts + 334.0 / 100.0;
    for rate in RATES {
        let mut rig =
            Rig::new(rate, &scene("freezing", &[jug, ("Hob", "heaters", "to=Jug power=100")]));
        rig.run_checking(5.0, |rig| {
            if (melts..thaws).contains(&rig.seconds()) {
                assert_eq!(rig.get("Jug.temperature"), 0.0);
            }
        });
        rig.assert_near("Jug.temperature", (5.0 - thaws) * 100.0 / (1.0 + 4.186));
        rig.set("Hob", "power", -100.0);
        rig.run(10.0);
        assert!((rig.get("Jug.temperature") + 10.0).abs() < 1e-3);
        rig.run(11.0);
        rig.assert_signals(&[
            (melts, "Jug MELTING_STARTED"),
            (thaws, "Jug THAWED thawed"),
            (thaws, "Jug MELTING_STOPPED"),
            (10.0 - thaws, "Jug FREEZING_STARTED"),
            (10.0 - melts, "Jug DRY dry"),
            (10.0 - melts, "Jug FREEZING_STOPPED"),
        ]);
    }
}

#[test]
fn a_puddle_evaporates_as_fast_as_it_is_warm() {
    let puddle = ("Puddle", "liquids", "amount=1 temperature=25 volatility=1.6 steam=0");
    for rate in RATES {
        let mut rig = Rig::new(rate, &scene("boiling", &[puddle]));
        rig.run_checking(4.0, |rig| {
            rig.assert_near("Puddle.steam", (0.4 * rig.seconds()).min(1.0))
        });
        rig.assert_signals(&[(2.5, "Puddle DRY dry")]);
    }
}

#[test]
fn a_fire_lights_what_is_near_it_and_burns_out() {
    let log = |name: &str, x: u32, temperature: u32| {
        format!(
            "<agent name='{name}' group='thermal fuels'><var name='location' value='{x} 0 0'/>
             <var name='temperature' value='{temperature}'/><var name='fuel' value='0.2'/>
             <var name='burnRate' value='0.08'/><var name='reach' value='300'/></agent>"
        )
    };
    let logs = [log("Lit", 0, 400), log("Near", 250, 20), log("Far", 600, 20)].concat();
    for rate in RATES {
        let mut rig = Rig::new(rate, &(scene("burning", &[]) + &logs));
        rig.run(20.0);
        let ends = [
            "Lit BURNT_OUT burnt-out",
            "Lit BURNING_STOPPED",
            "Near BURNT_OUT burnt-out",
            "Near BURNING_STOPPED",
        ];
        assert_eq!(
            rig.heard(),
            [&["Lit BURNING_STARTED", "Near BURNING_STARTED"][..], &ends].concat()
        );
        rig.assert_near("Near.temperature", (420.0 + 0.4 * 16_000.0) / 2.0);
        assert_eq!(["Far.temperature", "Near.fuel"].map(|it| rig.get(it)), [20.0, 0.0]);
    }
}

#[test]
fn a_puck_stops_where_friction_says_and_stays_there() {
    let slowing = 0.1 * 9810.0;
    for rate in RATES {
        let mut rig =
            Rig::new(rate, &scene("motion", &[("Puck", "sliding", "speed=2500 friction=0.1")]));
        rig.run_checking(5.0, |rig| assert!(rig.get("Puck.speed") >= 0.0));
        let Value::Vector([x, 0.0, 0.0]) = rig.value("Puck.location") else { panic!() };
        assert!((x - 2500.0 * 2500.0 / (2.0 * slowing)).abs() < 0.01, "{x}");
        rig.assert_signals(&[
            (0.0, "Puck MOTION_STARTED"),
            (2500.0 / slowing, "Puck MOTION_STOPPED"),
        ]);
        assert!(rig.is_skipping());
    }
}
