//! Random plumbing keeps its liquid within bounds, and ends the same at any rate.

use crate::rig::{Rig, agent};

const TANKS: usize = 6;

fn plumbing(seed: u64) -> String {
    let mut random = fastrand::Rng::with_seed(seed);
    let mut show = String::from("<include library='fluid-flow'/>");
    for tank in 0..TANKS {
        let (capacity, area, head) = (random.u32(1..5), random.u32(1..4), random.u32(0..6));
        let amount = f64::from(capacity * random.u32(0..3)) / 2.0;
        let variables =
            format!("amount={amount} capacity={capacity} area={area} head={head} spilt=0");
        show += &agent(&format!("T{tank}"), "containers", &variables);
    }
    for tank in 1..TANKS {
        let variables =
            format!("from=T{tank} to=T{} conductance={}", random.usize(..tank), random.u32(1..20));
        show += &agent(&format!("P{tank}"), "pipes", &variables);
    }
    show
}

fn of_each(rig: &Rig, variable: &str) -> Vec<f64> {
    (0..TANKS).map(|tank| rig.get(&format!("T{tank}.{variable}"))).collect()
}

#[test]
fn random_plumbing_conserves_its_liquid_and_comes_to_rest() {
    for seed in 0..30 {
        let ends = [1.0, 30.0].map(|rate| {
            let mut rig = Rig::new(rate, &plumbing(seed));
            let (total, capacities) =
                (of_each(&rig, "amount").iter().sum::<f64>(), of_each(&rig, "capacity"));
            while rig.seconds() < 400.0 && (rig.seconds() < 5.0 || !rig.is_skipping()) {
                rig.run_checking(rig.seconds() + 1.0, |rig| {
                    let (amounts, spilt) = (of_each(rig, "amount"), of_each(rig, "spilt"));
                    let fits =
                        |(amount, capacity): (&f64, &f64)| (0.0..=*capacity).contains(amount);
                    assert!(
                        amounts.iter().zip(&capacities).all(fits),
                        "seed {seed} at {rate}: {amounts:?}"
                    );
                    assert!(
                        (amounts.iter().chain(&spilt).sum::<f64>() - total).abs() < 1e-7,
                        "seed {seed} at {rate}"
                    );
                });
            }
            assert!(rig.is_skipping(), "seed {seed} at {rate} never rests");
            assert!(rig.signals.len() < 60, "seed {seed} at {rate} chatters: {:?}", rig.signals);
            of_each(&rig, "amount")
        });
        let agree = ends[0].iter().zip(&ends[1]).all(|(a, b)| (a - b).abs() < 1e-3);
        assert!(agree, "seed {seed}: {ends:?}");
    }
}
