//! What `solve` comes to, on problems that each have one difficulty.

use dramaturg_planning::model::{Callee, Model};
use dramaturg_planning::verify::verify;
use dramaturg_planning::{Lack, Obstacle, Options, Outcome, Solution, WORK_PER_POLL, solve};

use crate::read::clean;

/// Far more than any problem here needs, so that a search which is lost fails and does not hang.
const AMPLE: u64 = 1 << 30;

fn model(domain: &str, problem: &str) -> Model {
    clean(
        &format!("(define (domain d) {domain})"),
        &format!("(define (problem p) (:domain d) {problem})"),
    )
}

fn outcome(model: &Model, options: Options) -> Outcome {
    solve(model, &Options { work: options.work.min(AMPLE), ..options }, &mut || false)
}

fn solved(model: &Model, options: Options) -> Solution {
    let found = outcome(model, options);
    let Outcome::Solved(solution) = found else { panic!("{found:?}") };
    assert_eq!(verify(model, &solution.display(model).to_string()), Ok(()));
    solution
}

fn actions(model: &Model) -> Vec<&str> {
    let steps = solved(model, Options::default()).steps;
    steps.iter().map(|step| model.actions[step.action.index()].name.as_str()).collect()
}

fn obstacle(model: &Model) -> Obstacle {
    match outcome(model, Options::default()) {
        Outcome::NoPlan(obstacle) => obstacle,
        other => panic!("{other:?}"),
    }
}

fn each(range: std::ops::Range<usize>, text: impl Fn(usize) -> String) -> String {
    range.map(text).collect::<Vec<_>>().join(" ")
}

const VAULT: &str = "
    (:predicates (has ?x) (lies ?x) (fits ?k ?d) (open ?d) (barred ?d))
    (:task rob :parameters (?d)) (:task get :parameters (?x))
    (:method by-key :parameters (?d ?k) :task (rob ?d) :precondition (fits ?k ?d)
        :ordered-subtasks (and (get ?k) (unlock ?d ?k)))
    (:method pick-up :parameters (?x) :task (get ?x) :subtasks (take ?x))
    (:action take :parameters (?x) :precondition (lies ?x) :effect (and (has ?x) (not (lies ?x))))
    (:action drop :parameters (?x) :effect (lies ?x))
    (:action unlock :parameters (?d ?k) :precondition (and (has ?k) (not (barred ?d))) :effect (open ?d))";

fn vault(tasks: &str, rest: &str) -> Model {
    model(VAULT, &format!("(:objects door gate key) (:htn {tasks}) {rest}"))
}

#[test]
fn no_plan_names_the_task_and_the_precondition() {
    for (tasks, init, of, precondition) in [
        (":subtasks (rob door)", "", "by-key", "(fits ?k door)"),
        (":subtasks (rob door)", "(fits key door)", "take", "(lies key)"),
        (
            ":subtasks (and (get gate) (rob door))",
            "(fits key door) (lies gate)",
            "take",
            "(lies key)",
        ),
        (":ordered-subtasks (and (rob door) (drop key))", "(fits key door)", "take", "(lies key)"),
        (
            ":subtasks (rob door)",
            "(fits key door) (lies key) (barred door)",
            "unlock",
            "(not (barred door))",
        ),
    ] {
        let model = vault(tasks, &format!("(:init {init})"));
        let Obstacle::Task { callee: Callee::Task(task), arguments, lack } = obstacle(&model)
        else {
            panic!("{tasks} {init}: {:?}", obstacle(&model))
        };
        assert_eq!(model.tasks[task.index()].name, "rob");
        assert_eq!(model.objects[arguments[0].unwrap().index()].name, "door");
        assert_eq!(lack, Some(Lack { of: of.into(), precondition: precondition.into() }));
    }
}

#[test]
fn no_plan_names_the_part_of_the_goal() {
    let rest = "(:init (fits key door) (lies key)) (:goal (and (open door) (open gate)))";
    let model = vault(":subtasks (rob door)", rest);
    let Obstacle::Goal { fact, wanted: true } = obstacle(&model) else { panic!() };
    assert_eq!(model.predicates[fact.predicate.index()].name, "open");
    assert_eq!(model.objects[fact.arguments[0].index()].name, "gate");
}

#[test]
fn no_plan_where_only_the_whole_is_impossible() {
    for tasks in [":subtasks", ":ordered-subtasks"] {
        let model = vault(&format!("{tasks} (and (get key) (get key))"), "(:init (lies key))");
        assert_eq!(obstacle(&model), Obstacle::Exhausted);
    }
}

#[test]
fn left_recursion_with_no_way_out_comes_to_an_end() {
    let domain = "(:predicates (coin)) (:task play)
        (:method again :task (play) :ordered-subtasks (and (play) (wait)))
        (:method twice :task (play) :ordered-subtasks (and (pay) (pay)))
        (:action wait) (:action pay :precondition (coin) :effect (not (coin)))";
    let model = model(domain, "(:htn :subtasks (play)) (:init (coin))");
    assert_eq!(obstacle(&model), Obstacle::Exhausted);
}

#[test]
fn tasks_interleave_when_they_must() {
    let domain = "(:predicates (asked) (answered) (thanked)) (:task guest) (:task host)
        (:method g :task (guest) :ordered-subtasks (and (ask) (thank)))
        (:method h :task (host) :precondition (not (asked)) :ordered-subtasks (and (answer) (bow)))
        (:action ask :effect (asked)) (:action answer :precondition (asked) :effect (answered))
        (:action thank :precondition (answered) :effect (thanked)) (:action bow :precondition (thanked))";
    let model = model(domain, "(:htn :subtasks (and (guest) (host))) (:init)");
    assert_eq!(actions(&model), ["ask", "answer", "thank", "bow"]);
}

#[test]
fn a_plain_problem_gets_a_direct_plan() {
    let domain = "(:predicates (at ?p) (road ?a ?b) (lit ?p) (carrying))
        (:action lift :effect (carrying))
        (:action go :parameters (?a ?b) :precondition (and (at ?a) (road ?a ?b))
            :effect (and (not (at ?a)) (at ?b) (when (carrying) (lit ?b))))";
    let roads = each(0..9, |n| format!("(road p{n} p{0}) (road p{0} p{n})", n + 1));
    let places = each(0..10, |n| format!("p{n}"));
    let problem =
        format!("(:objects {places}) (:init (at p4) {roads}) (:goal (and (lit p8) (at p7)))");
    assert_eq!(actions(&model(domain, &problem)).len(), 6);
}

/// With too few holes there is no plan, and no short way to see it.
fn pigeons(count: usize, holes: usize) -> Model {
    let domain = "(:types pigeon hole) (:predicates (full ?h - hole) (in ?p - pigeon ?h - hole))
        (:task house :parameters (?p - pigeon))
        (:method any :parameters (?p - pigeon ?h - hole) :task (house ?p) :subtasks (put ?p ?h))
        (:action put :parameters (?p - pigeon ?h - hole) :precondition (not (full ?h))
            :effect (and (full ?h) (in ?p ?h)))";
    let (birds, holes) = (each(0..count, |n| format!("p{n}")), each(0..holes, |n| format!("h{n}")));
    let tasks = each(0..count, |n| format!("(house p{n})"));
    let objects = format!("(:objects {birds} - pigeon {holes} - hole)");
    model(domain, &format!("{objects} (:htn :ordered-subtasks (and {tasks})) (:init)"))
}

#[test]
fn each_limit_has_its_own_outcome() {
    let (model, options) = (pigeons(20, 19), Options::default());
    assert_eq!(outcome(&model, Options { memory: 1 << 20, ..options }), Outcome::OutOfMemory);
    let mut polls = 0;
    let mut stop_at = |last: u64, work| {
        polls = 0;
        let stop = &mut || {
            polls += 1;
            polls == last
        };
        (solve(&model, &Options { work, ..options }, stop), polls)
    };
    assert_eq!(stop_at(40, AMPLE), (Outcome::Stopped, 40));
    let (found, polls) = stop_at(u64::MAX, 40 * WORK_PER_POLL);
    assert_eq!(found, Outcome::OutOfWork);
    assert!((35..=41).contains(&polls), "{polls}");
    assert_eq!(obstacle(&pigeons(5, 4)), Obstacle::Exhausted);
}

const CROWD: &str = "(:predicates (met ?a ?b ?c ?d ?e ?f) (done)) (:task party)
    (:method m :parameters (?a ?b ?c ?d ?e ?f) :task (party) :subtasks (meet ?a ?b ?c ?d ?e ?f))
    (:action meet :parameters (?a ?b ?c ?d ?e ?f) :effect (and (met ?a ?b ?c ?d ?e ?f) (done)))";

#[test]
fn a_grounding_explosion_meets_the_memory_limit() {
    let people = format!("(:objects {})", each(0..100, |n| format!("p{n}")));
    let small = Options { memory: 4 << 20, ..Options::default() };
    let plain = format!("{people} (:init) (:goal (done))");
    assert_eq!(outcome(&model(CROWD, &plain), small), Outcome::OutOfMemory);
    let lifted = model(CROWD, &format!("{people} (:htn :subtasks (party)) (:init)"));
    assert_eq!(solved(&lifted, small).steps.len(), 1);

    let all = "(forall (?a ?b ?c ?d ?e ?f) (met ?a ?b ?c ?d ?e ?f))";
    let effect =
        format!("(:predicates (met ?a ?b ?c ?d ?e ?f) (done)) (:action mix :effect {all})");
    assert_eq!(outcome(&model(&effect, &plain), small), Outcome::OutOfMemory);
}

#[test]
fn a_vast_condition_can_be_stopped() {
    let domain = "(:predicates (met ?a ?b ?c ?d ?e ?f))
        (:action look :precondition (forall (?a ?b ?c ?d ?e ?f) (not (met ?a ?b ?c ?d ?e ?f))))";
    let people = each(0..100, |n| format!("p{n}"));
    let model = model(domain, &format!("(:objects {people}) (:htn :subtasks (look)) (:init)"));
    assert_eq!(
        outcome(&model, Options { work: 1 << 20, ..Options::default() }),
        Outcome::OutOfWork
    );
}

#[test]
fn a_deep_plan_needs_no_deep_stack() {
    let domain = "(:predicates (next ?a ?b) (last ?a) (seen ?a)) (:task tour :parameters (?a))
        (:method on :parameters (?a ?b) :task (tour ?a) :precondition (next ?a ?b)
            :ordered-subtasks (and (tour ?b) (see ?a)))
        (:method end :parameters (?a) :task (tour ?a) :precondition (last ?a))
        (:action see :parameters (?a) :effect (seen ?a))";
    let depth = 5_000;
    let rooms = each(0..depth + 1, |n| format!("r{n}"));
    let doors = each(0..depth, |n| format!("(next r{n} r{})", n + 1));
    let problem =
        format!("(:objects {rooms}) (:htn :subtasks (tour r0)) (:init {doors} (last r{depth}))");
    let model = model(domain, &problem);
    let search = std::thread::Builder::new().stack_size(128 << 10);
    assert_eq!(search.spawn(move || actions(&model).len()).unwrap().join().unwrap(), depth);
}

#[test]
fn a_seed_decides_the_plan() {
    let model = pigeons(5, 5);
    let plans = || (0..4).map(|seed| solved(&model, Options { seed, ..Options::default() }));
    assert!(plans().eq(plans()));
    assert!(plans().any(|plan| Some(plan) != plans().next()));
}

#[test]
fn a_story_takes_little_work() {
    let model = clean(
        include_str!("../../../../docs/plots/heist/domain.hddl"),
        include_str!("../../../../docs/plots/heist/problem.hddl"),
    );
    assert!(solved(&model, Options { work: 400_000, ..Options::default() }).steps.len() >= 30);
}

#[test]
fn a_plain_plan_has_no_step_that_it_can_do_without() {
    let domain = "(:types room prop) (:predicates (me ?r) (at ?p ?r) (has ?p) (free))
        (:action go :parameters (?a ?b - room) :precondition (me ?a) :effect (and (not (me ?a)) (me ?b)))
        (:action take :parameters (?p - prop ?r - room) :precondition (and (me ?r) (at ?p ?r) (free))
            :effect (and (has ?p) (not (free)) (not (at ?p ?r))))
        (:action drop :parameters (?p - prop ?r - room) :precondition (and (me ?r) (has ?p))
            :effect (and (not (has ?p)) (free) (at ?p ?r)))";
    let (rooms, props) = (each(0..5, |n| format!("r{n}")), each(0..6, |n| format!("p{n}")));
    let places = |step| each(0..6, |n| format!("(at p{n} r{})", (n * step + 1) % 5));
    let problem = format!(
        "(:objects {rooms} - room {props} - prop) (:init (me r0) (free) {}) (:goal (and {}))",
        places(1),
        places(3)
    );
    let model = model(domain, &problem);
    for seed in 0..5 {
        let plan = solved(&model, Options { seed, ..Options::default() });
        for (index, pair) in plan.steps.windows(2).enumerate() {
            let mut shorter = plan.clone();
            shorter.steps.drain(index..index + 2);
            assert!(verify(&model, &shorter.display(&model).to_string()).is_err(), "{pair:?}");
        }
    }
}
