//! Characters act only for their goals, and demanded events happen.

use dramaturg_planning::Options;
use dramaturg_plot::{Budget, Halt, Plot, Premise, Words};

use crate::harness::*;

/// A guard and a thief. The gate opens for whoever has the key, which lies in the shed.
const YARD: &str = "(define (domain yard) (:types person place)
    (:predicates (at ?who - person ?where - place) (path ?a ?b - place) (key-at ?where - place)
                 (has-key ?who - person) (open) (hungry ?who - person) (caught ?who - person))
    (:action go :parameters (?who - person ?from ?to - place)
      :precondition (and (at ?who ?from) (path ?from ?to))
      :effect (and (not (at ?who ?from)) (at ?who ?to)))
    (:action take :parameters (?who - person ?where - place)
      :precondition (and (at ?who ?where) (key-at ?where))
      :effect (and (has-key ?who) (not (key-at ?where))))
    (:action unlock :parameters (?who - person) :precondition (has-key ?who) :effect (open))
    (:action catch :parameters (?who ?whom - person ?where - place)
      :precondition (and (at ?who ?where) (at ?whom ?where) (not (= ?who ?whom)))
      :effect (caught ?whom))
    (:action pine :parameters (?who - person) :effect (hungry ?who))
    (:task opened)
    (:method by-anyone :parameters (?who - person ?from ?to - place) :task (opened)
      :ordered-subtasks (and (go ?who ?from ?to) (take ?who ?to) (unlock ?who))))";

fn yard(asked: &str, narrative: &str) -> Premise {
    let problem = format!(
        "(define (problem p) (:objects guard thief - person  post lane shed - place)
           (:init (at guard post) (at thief lane) (key-at shed) (path post shed) (path lane shed)
                  (path shed lane)) {asked})"
    );
    let consents =
        "(:consent go ?who) (:consent take ?who) (:consent unlock ?who) (:consent catch ?who)";
    premise(&[YARD, &problem, &format!("(define (narrative n) {consents} {narrative})")])
}

/// The steps, or why there are none.
fn told(premise: &Premise) -> String {
    match premise.plot(&ample()) {
        Ok(plot) => {
            assert!(is_valid(premise, &plot.solution));
            steps(premise, &plot).join(" ")
        }
        Err(halt) => halt.to_string(),
    }
}

fn intentions(premise: &Premise, plot: &Plot) -> Vec<String> {
    let words = Words(&premise.model);
    let lines = plot.intentions.iter().map(|own| {
        format!("{} {}", words.object(own.character), words.wants(&premise.narrative, own))
    });
    lines.collect()
}

#[test]
fn only_the_character_who_wants_a_thing_does_it_with_methods_or_without() {
    for asked in ["(:goal (open))", "(:htn :subtasks (opened))"] {
        for (who, from) in [("guard", "post"), ("thief", "lane")] {
            let premise = yard(asked, &format!("(:goal :character {who} :wants (open))"));
            assert_eq!(
                told(&premise),
                format!("(go {who} {from} shed) (take {who} shed) (unlock {who})")
            );
        }
        let nobody = told(&yard(asked, ""));
        assert!(
            nobody.contains("no reason to take, as") && nobody.contains("has none for (go "),
            "{nobody}"
        );
    }
}

#[test]
fn a_motive_comes_before_the_first_step_for_its_goal() {
    let premise =
        yard("(:goal (open))", "(:goal :character thief :while (hungry thief) :wants (open))");
    assert_eq!(
        told(&premise),
        "(pine thief) (go thief lane shed) (take thief shed) (unlock thief)"
    );
    let structure = premise.structure(&premise.plot(&ample()).unwrap(), &ample()).unwrap();
    assert_eq!(all_orders(4, &closure(&structure)).len(), 1);
}

#[test]
fn a_character_goes_on_to_its_goal_though_the_author_needs_only_the_first_step() {
    let premise = yard("(:goal (at guard shed))", "(:goal :character guard :wants (open))");
    assert_eq!(told(&premise), "(go guard post shed) (take guard shed) (unlock guard)");
}

#[test]
fn a_step_that_could_help_and_does_not_is_refused() {
    let goals = "(:goal :parameters (?who - person) :character ?who :wants (open))";
    let both = yard("(:goal (and (at guard shed) (has-key thief)))", goals);
    assert!(told(&both).starts_with("there is no plan: every way has a step"));
}

#[test]
fn a_goal_that_may_fail_explains_an_attempt_that_could_have_worked() {
    let asked = "(:goal (and (at guard shed) (has-key thief)))";
    let goal = |who| format!("(:goal :character {who} :wants (has-key {who}) :may-fail true)");
    let premise = yard(asked, &(goal("guard") + &goal("thief")));
    let plot = premise.plot(&ample()).unwrap();
    let mut ends: Vec<_> = intentions(&premise, &plot)
        .into_iter()
        .zip(plot.intentions.iter().map(|own| own.achieved_by))
        .collect();
    ends.sort();
    assert_eq!(
        ends,
        [("guard (has-key guard)".into(), None), ("thief (has-key thief)".into(), Some(2))]
    );
    let too_late = "(:demand (do (take thief ?where)) (do (go guard ?from ?to)))";
    assert!(
        told(&yard(asked, &(goal("guard") + &goal("thief") + too_late)))
            .starts_with("there is no plan")
    );
}

#[test]
fn demanded_events_come_in_order_in_every_allowed_order() {
    let narrative = "(:goal :character guard :wants (open))
        (:demand (do (pine thief)) (holds (has-key guard)) (do (pine guard)))";
    let premise = yard("(:goal (open))", narrative);
    let plot = premise.plot(&ample()).unwrap();
    let (names, structure) = (steps(&premise, &plot), premise.structure(&plot, &ample()).unwrap());
    let orders = all_orders(names.len(), &closure(&structure));
    assert!(orders.len() > 1);
    for order in orders {
        let place = |name| order.iter().position(|&step| names[step] == name).unwrap();
        assert!(place("(pine thief)").max(place("(take guard shed)")) < place("(pine guard)"));
    }
    let unmet = told(&yard(
        "(:goal (open))",
        "(:goal :character guard :wants (open)) (:demand (do (pine ?x)) (holds (caught thief)))",
    ));
    assert_eq!(
        unmet,
        "there is no plan: no way meets the demand (holds (caught thief)), after the events before it"
    );
}

#[test]
fn aladdin_is_told_through_orders_and_spells_in_little_work() {
    let premise = premise(&ALADDIN);
    for seed in 0..10 {
        let budget = Budget::new(Options { seed, work: 500_000, ..Options::default() }, &|| false);
        let plot = premise.plot(&budget).unwrap();
        let (mut aims, count) = (intentions(&premise, &plot), plot.solution.steps.len());
        aims.retain(|aim| aim != "aladdin (not (alive wyrm))");
        aims.sort();
        let expected = [
            "aladdin (has jafar lamp)",
            "aladdin (not (alive djinn))",
            "djinn (loves jasmine jafar)",
            "jafar (married jafar jasmine)",
            "jasmine (married jasmine jafar)",
        ];
        assert_eq!(aims, expected, "{:#?}", steps(&premise, &plot));
        let pairs = closure(&premise.structure(&plot, &ample()).unwrap());
        for intention in &plot.intentions {
            let last = intention.achieved_by.unwrap();
            assert!(
                intention.steps.iter().all(|&step| step == last || pairs.contains(&(step, last)))
            );
        }
        let order = random_order(count, &pairs, &mut fastrand::Rng::with_seed(seed));
        assert!(is_valid(&premise, &reordered(&plot.solution, &order)));
    }
    let bare = crate::harness::premise(&ALADDIN[..2]);
    assert!(!told(&bare).contains("love-spell"));
}

#[test]
fn each_limit_ends_the_search_in_its_own_way() {
    let premise = premise(&ALADDIN);
    assert_eq!(premise.plot(&work(1000)), Err(Halt::OutOfWork));
    assert_eq!(premise.plot(&Budget::new(Options::default(), &|| true)), Err(Halt::Stopped));
    let objects: String = (0..300).map(|number| format!("p{number} ")).collect();
    let crowd = ALADDIN[1].replace("aladdin - knight", &format!("aladdin {objects} - knight"));
    let small = Budget::new(Options { memory: 20 << 20, ..Options::default() }, &|| false);
    assert_eq!(
        crate::harness::premise(&[ALADDIN[0], &crowd, ALADDIN[2]]).plot(&small),
        Err(Halt::OutOfMemory)
    );
}

#[test]
fn mistakes_in_a_narrative_are_reported_together() {
    let narrative =
        "(define (narrative n) (:consent travle ?who) (:consent slay ?he) (:consent give)
        (:goal :character jafar) (:demand (do (slay aladdin)) (alive jafar)))";
    let report = try_read(&[ALADDIN[0], ALADDIN[1], narrative], None).unwrap_err();
    for part in [
        "did you mean travel?",
        "unknown variable ?he",
        "who must want it",
        "what it :wants",
        "takes 3 arguments",
        "expected (do STEP)",
    ] {
        assert!(report.contains(part), "{part}: {report}");
    }
}
