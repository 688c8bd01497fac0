//! The search, against going through every outcome; and samples that make no sense.

use dramaturg_causality::{
    Application, Cue, EventId, EventKind, Law, MAX_STEPS, Object, Occurrence, Recast, Role, Sample,
    Step, Term, TraitId, Unsound, Verdict,
};

const GLASS: TraitId = TraitId(0);
const WHOLE: TraitId = TraitId(1);
const TARGET: Recast = Recast { role: Role(0), needs: Some(GLASS), only: None };
const SWAP: Step = Step::Swap { recast: TARGET, among: GLASS, within: 3000.0 };

/// Glasses at random, some of them broken, of which the first so many are hit.
fn sample(seed: u64, hits: usize, steps: Vec<Step>) -> Sample {
    let mut random = fastrand::Rng::with_seed(seed);
    let glass = |nth| Object {
        name: format!("Glass{nth}").into(),
        location: [(); 3].map(|()| random.f64() * 5000.0),
        classes: vec![0],
        traits: [GLASS, WHOLE][..random.usize(1..=2)].to_vec(),
    };
    let objects: Vec<Object> = (0..40).map(glass).collect();
    let hit = |glass: &Object| Occurrence {
        roles: vec![glass.name.clone().into()],
        effects: vec![Cue {
            event: EventId(0),
            to: Term::Role(Role(0)),
            args: vec![],
            after: None,
        }],
        laws: vec![Application { law: 0, given: vec![] }],
        ..Occurrence::default()
    };
    let breaking =
        EventKind { name: "BREAK".into(), needs: Some(WHOLE), is_once: true, opposite: None };
    Sample {
        surprise: 0.0,
        events: vec![breaking],
        laws: vec![Law { name: "stray".into(), steps }],
        occurrences: objects[..hits].iter().map(hit).collect(),
        objects,
    }
}

fn distance(one: &Object, other: &Object) -> f64 {
    one.location.iter().zip(other.location).map(|(a, b)| (a - b) * (a - b)).sum::<f64>().sqrt()
}

#[test]
fn the_dial_runs_through_the_whole_glasses_from_the_nearest_to_the_furthest() {
    for seed in 0..200 {
        let mut sample = sample(seed, 1, vec![SWAP]);
        let objects = sample.objects.clone();
        let whole = objects[1..].iter().filter(|glass| glass.traits.contains(&WHOLE));
        let mut possible: Vec<f64> = whole.map(|glass| distance(&objects[0], glass)).collect();
        possible.retain(|&mm| mm <= 3000.0);
        possible.sort_by(f64::total_cmp);
        let chosen = (0..=10).filter_map(|tenths| {
            sample.surprise = f64::from(tenths) / 10.0;
            let name = sample.judge().unwrap().rulings.pop()?.effects.pop()?.to;
            Some(distance(&objects[0], objects.iter().find(|glass| glass.name == name)?))
        });
        let chosen: Vec<f64> = chosen.collect();
        assert_eq!((chosen.first(), chosen.last()), (possible.first(), possible.last()), "{seed}");
        assert!(chosen.is_sorted() && chosen.iter().all(|mm| possible.contains(mm)), "{seed}");
    }
}

#[test]
fn no_law_breaks_a_glass_that_is_broken_by_then() {
    for seed in 0..200 {
        let sample = Sample { surprise: 0.5, ..sample(seed, 30, vec![SWAP]) };
        let verdict = sample.judge().unwrap();
        let mut whole: Vec<_> =
            sample.objects.iter().filter(|it| it.traits.contains(&WHOLE)).collect();
        for (glass, at) in sample.objects[..30].iter().zip(0..) {
            let ruling = verdict.rulings.iter().find(|ruling| ruling.occurrence == at);
            let broken = ruling.map_or(&glass.name, |ruling| &ruling.effects[0].to);
            assert!(ruling.is_none() || whole.iter().any(|it| it.name == *broken), "{seed}");
            whole.retain(|it| it.name != *broken);
        }
        assert!(!verdict.rulings.is_empty());
        assert_eq!(Verdict::from_value(&verdict.clone().into_value()), Some(verdict));
    }
}

#[test]
fn a_search_with_no_end_in_sight_stops_on_its_budget() {
    let mut hopeless = sample(0, 2, vec![SWAP; MAX_STEPS]);
    hopeless.events[0].needs = Some(TraitId(9));
    assert_eq!(hopeless.judge(), Ok(Verdict::default()));
}

#[test]
fn a_sample_that_makes_no_sense_is_refused() {
    let refusal = |damage: fn(&mut Sample)| {
        let mut sample = sample(0, 1, vec![SWAP]);
        damage(&mut sample);
        sample.judge().unwrap_err()
    };
    assert_eq!(refusal(|it| it.surprise = f64::NAN), Unsound::OutOfRange("surprise"));
    assert_eq!(
        refusal(|it| it.objects[3].location[1] = f64::NAN),
        Unsound::OutOfRange("a location")
    );
    assert_eq!(refusal(|it| it.events.clear()), Unsound::Dangling("an event"));
    assert_eq!(refusal(|it| it.laws.clear()), Unsound::Dangling("a law"));
    assert_eq!(
        refusal(|it| it.occurrences[0].roles.clear()),
        Unsound::Dangling("a role or a value")
    );
    assert_eq!(
        refusal(|it| it.laws[0].steps = vec![Step::Undo { after: Term::Given(0) }]),
        Unsound::Dangling("a role or a value")
    );
    assert!(matches!(
        refusal(|it| it.laws[0].steps = vec![SWAP; MAX_STEPS + 1]),
        Unsound::TooMany { limit: MAX_STEPS, .. }
    ));
}
