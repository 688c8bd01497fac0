//! The verifier accepts plans that were written out by hand, and refuses each way of spoiling them.

use dramaturg_planning::verify::{read_plan, verify};

use crate::read::{DOMAIN, PROBLEM, clean};

const PLAN: &str = "==>
0 take ada key hall
1 cut-lights
2 unlock ada vault
3 go ada hall vault
4 take ada gem vault
root 5
5 steal ada gem -> in-the-dark 1 6 4
6 get-in ada vault -> quietly 0 2 3
<==
";

fn verdict(domain: &str, problem: &str, plan: &str) -> String {
    verify(&clean(domain, problem), plan).map_or_else(|flaw| flaw.to_string(), |()| "ok".into())
}

#[test]
fn a_plan_reads_back_as_it_was_written() {
    let model = clean(DOMAIN, PROBLEM);
    assert_eq!(read_plan(&model, PLAN).unwrap().display(&model).to_string(), PLAN);
    for plan in
        [PLAN.into(), PLAN.to_uppercase(), format!("log\n{}", PLAN.replace("1 6 4", "6 1 4"))]
    {
        assert_eq!(verify(&model, &plan), Ok(()));
    }
}

#[test]
fn each_flaw_is_named() {
    let last = "3 go ada hall vault\n4 take ada gem vault";
    for (old, new, expected) in [
        (last, "4 take ada gem vault\n3 go ada hall vault", "line 5: this step comes before"),
        ("1 6 4", "4 6 1", "line 8: the children are not the subtasks"),
        ("quietly", "by-force", "line 9: the children are not the subtasks"),
        ("quietly", "in-the-dark", "line 9: in-the-dark is not a method of this task"),
        ("root 5", "7 cut-lights\nroot 5", "line 7: this step is part of no task"),
        ("hall", "vault", "line 9: the method's precondition"),
        ("0 2 3", "0 2 5", "line 9: 5 is used twice"),
        ("<==", "", "the plan is cut short"),
    ] {
        let verdict = verdict(DOMAIN, PROBLEM, &PLAN.replace(old, new));
        assert!(verdict.starts_with(expected), "{new}: {verdict}");
    }
    let dark = PROBLEM.replace("(lit)", "");
    assert_eq!(verdict(DOMAIN, &dark, PLAN), "line 3: the step's precondition does not hold");
    let lit = PROBLEM.replace("(:init", "(:goal (lit)) (:init");
    assert_eq!(verdict(DOMAIN, &lit, PLAN), "the goal does not hold at the end");
}

#[test]
fn no_plan_with_one_word_changed_or_one_line_gone_is_accepted() {
    let model = clean(DOMAIN, PROBLEM);
    let words: Vec<_> = PLAN.split_inclusive([' ', '\n']).collect();
    for (index, word) in words.iter().enumerate() {
        for other in words.iter().map(|other| other.trim()).filter(|other| *other != word.trim()) {
            let (changed, mut plan) = (word.replace(word.trim(), other), words.clone());
            plan[index] = &changed;
            assert!(verify(&model, &plan.concat()).is_err(), "{}", plan.concat());
        }
    }
    for line in PLAN.split_inclusive('\n') {
        assert!(verify(&model, &PLAN.replace(line, "")).is_err(), "{line}");
    }
}

#[test]
fn a_methods_precondition_may_hold_at_any_point_in_its_window() {
    let domain = "(define (domain d) (:constants a b) (:predicates (on ?x) (good ?x)) (:task t)
        (:method m :parameters (?x) :task (t) :precondition (and (on ?x) (good ?x)) :subtasks (wait))
        (:action wait) (:action up :effect (on b)) (:action down :effect (not (on b))))";
    let problem = "(define (problem p) (:init (on a) (good b))
        (:htn :subtasks (and (x (up)) (y (down)) (z (t))) :ordering (and (< x y))))";
    let plan = |steps: &str| format!("==>\n{steps}\nroot 0 1 3\n3 t -> m 2\n<==");
    assert_eq!(verdict(domain, problem, &plan("0 up\n1 down\n2 wait")), "ok");
    assert_ne!(verdict(domain, problem, &plan("2 wait\n0 up\n1 down")), "ok");
    let late = problem.replace("(< x y)", "(< x y) (< y z)");
    assert_ne!(verdict(domain, &late, &plan("0 up\n1 down\n2 wait")), "ok");
}

#[test]
fn effects_read_the_state_before_and_adds_win() {
    let domain = "(define (domain d) (:predicates (on ?x) (busy))
        (:action flip :effect (and (busy) (not (busy))
          (forall (?x) (and (when (on ?x) (not (on ?x))) (when (not (on ?x)) (on ?x)))))))";
    let problem = "(define (problem p) (:objects a b) (:init (on a))
        (:goal (and (busy) (on b) (not (on a)))))";
    assert_eq!(verdict(domain, problem, "==>\n0 flip\nroot\n<=="), "ok");
    assert_ne!(verdict(domain, problem, "==>\n0 flip\n1 flip\nroot\n<=="), "ok");
}
