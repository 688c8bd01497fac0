//! Every allowed order is valid, every precondition has a safe link, and no ordering is spare.

use dramaturg_planning::model::ActionId;
use dramaturg_planning::{Options, Solution, Step};
use dramaturg_plot::{Budget, Consumer, Halt, Plot, Premise, Reason, Structure};
use fastrand::Rng;

use crate::harness::*;

const STEPS: usize = 6;

/// A random problem that has a plan, and for each action its plain preconditions and effects.
struct Sample {
    premise: Premise,
    first: [bool; FACTS],
    actions: Vec<[Vec<Literal>; 2]>,
    goal: Vec<Literal>,
}

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Plain,
    /// With alternatives, quantifiers and conditional effects.
    Rich,
    /// With preconditions of methods.
    Guarded,
}

fn sample(seed: u64, kind: Kind) -> Sample {
    let random = &mut Rng::with_seed(seed);
    let first = [(); FACTS].map(|()| random.bool());
    let (mut state, mut domain, mut actions, mut guards) =
        (first, String::new(), Vec::new(), Vec::new());
    for index in 0..STEPS {
        let (needs, mut effects) = (some(random, Some(state)), some(random, None));
        let (mut precondition, mut effect) = (text(&needs), text(&effects));
        actions.push([needs, effects.clone()]);
        guards.push(if kind == Kind::Guarded {
            text(&some(random, Some(state)))
        } else {
            String::new()
        });
        if kind == Kind::Rich {
            let (given, then) = (some(random, None), some(random, None));
            effect += &format!("(when (and {}) (and {}))", text(&given), text(&then));
            effects.extend(
                then.iter().filter(|_| given.iter().all(|&(fact, holds)| state[fact] == holds)),
            );
            precondition += &match random.usize(..4) {
                0 => format!("(or {} {})", text(&some(random, None)), text(&[(0, state[0])])),
                1 if state.contains(&true) => "(exists (?x) (p ?x))".into(),
                1 => "(forall (?x) (not (p ?x)))".into(),
                _ => String::new(),
            };
        }
        effects.sort_by_key(|&(_, holds)| holds);
        effects.into_iter().for_each(|(fact, holds)| state[fact] = holds);
        domain += &format!(
            "(:action a{index} :precondition (and {precondition}) :effect (and {effect}))"
        );
    }
    // Each task has two steps, and the three are interleaved.
    for (task, guard) in guards.iter().enumerate().take(STEPS / 2) {
        let subtasks = if random.bool() { ":subtasks" } else { ":ordered-subtasks" };
        domain += &format!(
            "(:task t{task}) (:method m{task} :task (t{task}) :precondition (and {guard})
               {subtasks} (and (a{task}) (a{})))",
            task + STEPS / 2
        );
    }
    let goal = some(random, Some(state));
    let init: Vec<_> = first.into_iter().enumerate().collect();
    let problem = format!(
        "(define (problem p) (:htn :subtasks (and (t0) (t1) (t2))) (:init {}) (:goal (and {})))",
        text(&init),
        text(&goal)
    );
    Sample { premise: premise(&[&crate::harness::domain(&domain), &problem]), first, actions, goal }
}

fn planned(premise: &Premise) -> (Solution, Structure) {
    let plot = premise.plot(&ample()).unwrap();
    let structure = premise.structure(&plot, &ample()).unwrap();
    (plot.solution, structure)
}

impl Sample {
    fn effects(&self, solution: &Solution, step: usize) -> &[Literal] {
        &self.actions[solution.steps[step].action.index()][1]
    }

    /// Each precondition with its step. The goal's step is one past the last.
    fn needs(&self, solution: &Solution) -> Vec<(usize, Literal)> {
        let steps = solution.steps.iter().map(|step| &self.actions[step.action.index()][0]);
        let each = steps.chain([&self.goal]).enumerate();
        each.flat_map(|(step, needs)| needs.iter().map(move |&need| (step, need))).collect()
    }

    /// Whether in each of `orders` the producer comes first, and nothing undoes its work in time.
    fn is_safe(
        &self,
        solution: &Solution,
        orders: &[Vec<usize>],
        producer: Option<usize>,
        need: (usize, Literal),
    ) -> bool {
        let (consumer, (fact, holds)) = need;
        let gives = producer.map_or(self.first[fact] == holds, |step| {
            self.effects(solution, step).contains(&(fact, holds))
        });
        gives
            && orders.iter().all(|order| {
                let mut back = order
                    .iter()
                    .copied()
                    .take_while(|&step| step != consumer)
                    .collect::<Vec<_>>()
                    .into_iter();
                back.rfind(|&step| {
                    Some(step) == producer || self.effects(solution, step).contains(&(fact, !holds))
                }) == producer
            })
    }
}

#[test]
fn every_allowed_order_is_valid() {
    let mut orders = 0;
    for (seed, kind) in (0..450).zip([Kind::Plain, Kind::Rich, Kind::Guarded].into_iter().cycle()) {
        let mut premise = sample(seed, kind).premise;
        // A demand that asks for nothing has the narrative's search find the plan.
        premise.narrative.demands.extend(seed.is_multiple_of(2).then(Vec::new));
        let (solution, structure) = planned(&premise);
        for order in all_orders(STEPS, &closure(&structure)) {
            assert!(is_valid(&premise, &reordered(&solution, &order)), "seed {seed}: {order:?}");
            orders += 1;
        }
    }
    assert!(orders > 450 * 10, "{orders}");
}

#[test]
fn every_precondition_has_a_safe_link_and_no_added_ordering_can_go() {
    let mut added = 0;
    for seed in 0..300 {
        let sample = sample(seed, Kind::Plain);
        let (solution, structure) = planned(&sample.premise);
        let (pairs, needs) = (closure(&structure), sample.needs(&solution));
        let orders = all_orders(STEPS, &pairs);
        assert_eq!(structure.links.len(), needs.len(), "seed {seed}");
        for link in &structure.links {
            let consumer = if let Consumer::Step(step) = link.consumer { step } else { STEPS };
            let need = (consumer, (link.fact.arguments[0].index(), link.holds));
            assert!(
                needs.contains(&need) && sample.is_safe(&solution, &orders, link.producer, need),
                "seed {seed}"
            );
        }
        for ordering in structure.orderings.iter().filter(|own| own.reason != Reason::Method) {
            let mut looser = pairs.clone();
            looser.remove(&(ordering.before, ordering.after));
            let orders = all_orders(STEPS, &looser);
            let has_link = |&need: &(usize, Literal)| {
                (0..STEPS)
                    .map(Some)
                    .chain([None])
                    .any(|own| sample.is_safe(&solution, &orders, own, need))
            };
            assert!(!needs.iter().all(has_link), "seed {seed}: {ordering:?}");
            added += 1;
        }
    }
    assert!(added > 300, "{added}");
}

/// An ordering can be needed for a link and yet not for validity, if different steps would give a
/// fact in different orders. This holds that to be the exception.
#[test]
fn nearly_every_added_ordering_also_keeps_out_an_invalid_order() {
    for kind in [Kind::Plain, Kind::Rich, Kind::Guarded] {
        let (mut added, mut spare) = (0, 0);
        for seed in 0..150 {
            let premise = sample(seed, kind).premise;
            let (solution, structure) = planned(&premise);
            for ordering in structure.orderings.iter().filter(|own| own.reason != Reason::Method) {
                let mut pairs = closure(&structure);
                pairs.remove(&(ordering.before, ordering.after));
                pairs.insert((ordering.after, ordering.before));
                let orders = all_orders(STEPS, &pairs);
                added += 1;
                spare += usize::from(
                    orders.iter().all(|order| is_valid(&premise, &reordered(&solution, order))),
                );
            }
        }
        assert!(added > 150 && spare * 10 < added, "{spare} of {added}");
    }
}

#[test]
fn the_heists_three_thieves_start_at_once_and_any_order_works() {
    let premise = premise(&HEIST);
    let (solution, structure) = planned(&premise);
    let (count, pairs) = (solution.steps.len(), closure(&structure));
    assert!(count >= 30);
    assert_eq!((0..count).filter(|&step| pairs.iter().all(|pair| pair.1 != step)).count(), 3);
    let mut random = Rng::with_seed(1);
    for _ in 0..20 {
        assert!(is_valid(
            &premise,
            &reordered(&solution, &random_order(count, &pairs, &mut random))
        ));
    }
}

#[test]
fn a_long_plan_in_total_order_takes_work_in_proportion_to_its_length() {
    let domain = "(define (domain d) (:predicates (on) (seen))
        (:action flip :effect (and (when (on) (not (on))) (when (not (on)) (on))))
        (:action look :precondition (on) :effect (seen)))";
    let problem = format!(
        "(define (problem p) (:htn :ordered-tasks (and {})))",
        "(flip) (look) (flip)".repeat(33_334)
    );
    let mut premise = premise(&[domain, &problem]);
    let steps = [0, 1, 0].into_iter().cycle().take(100_002);
    let steps: Vec<_> =
        steps.map(|action| Step { action: ActionId(action), arguments: Vec::new() }).collect();
    let roots = (0..steps.len()).map(dramaturg_planning::Child::Step).collect();
    let mut plot =
        Plot { solution: Solution { steps, roots, ..Solution::default() }, ..Plot::default() };
    let structure = premise.structure(&plot, &work(20_000_000)).unwrap();
    assert_eq!(structure.orderings.len(), 100_001);
    assert!(structure.links.len() > 99_990);

    (premise.model.root, plot.solution.roots) = (None, Vec::new());
    let budget = Budget::new(Options::default(), &|| false);
    assert_eq!(premise.structure(&plot, &budget), Err(Halt::OutOfMemory));
}
