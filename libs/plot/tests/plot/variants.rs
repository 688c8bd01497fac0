//! Variants are valid, and differ in what is done.

use std::collections::BTreeSet;

use crate::harness::*;

/// The steps of each variant.
fn variants(texts: &[&str], count: usize) -> Vec<BTreeSet<String>> {
    let premise = premise(texts);
    let plots = premise.plots(count, &ample()).unwrap();
    assert!(plots.iter().all(|plot| is_valid(&premise, &plot.solution)));
    assert_eq!(plots[0], premise.plot(&ample()).unwrap());
    let all: Vec<BTreeSet<_>> =
        plots.iter().map(|plot| steps(&premise, plot).into_iter().collect()).collect();
    assert_eq!(all.iter().collect::<BTreeSet<_>>().len(), all.len());
    all
}

fn does(steps: &BTreeSet<String>, action: &str) -> bool {
    steps.iter().any(|step| step.starts_with(&format!("({action} ")))
}

#[test]
fn the_heists_variants_use_other_methods() {
    let all = variants(&HEIST, 4);
    let ways: BTreeSet<_> =
        all.iter().map(|steps| (does(steps, "cut-wire"), does(steps, "listen"))).collect();
    assert_eq!(ways.len(), 4);
}

#[test]
fn aladdin_slays_the_dragon_in_one_and_steals_from_it_in_another() {
    let all = variants(&ALADDIN, 2);
    assert_ne!(does(&all[0], "steal"), does(&all[1], "steal"));
    assert!(all.iter().all(|steps| does(steps, "love-spell")));
}

#[test]
fn other_orders_of_the_same_steps_are_not_variants() {
    assert_eq!(variants(&VAULT, 5).len(), 1);
}
