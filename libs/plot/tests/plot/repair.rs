//! A repair is valid from the present, and changes as little as it can.

use dramaturg_planning::model::Fact;
use dramaturg_planning::{Solution, Step};
use dramaturg_plot::{Course, Halt, Happening, Plot, Premise, Words};

use crate::harness::*;

const VAULT_PLAN: &str = "==>\n0 cut-lights\n1 take ada key hall\n2 unlock ada vault\n3 go ada hall vault
4 take ada gem vault\nroot 5\n5 steal ada gem -> in-the-dark 0 6 4\n6 get-in ada vault -> quietly 1 2 3\n<==";

/// Whether the verifier accepts the steps to come as a plain plan from the present.
fn can_go_on(premise: &Premise, plot: &Plot) -> bool {
    let mut now = premise.clone();
    now.model.root = None;
    now.model.init.retain(|fact| !plot.changes.contains(&(fact.clone(), false)));
    now.model
        .init
        .extend(plot.changes.iter().filter(|change| change.1).map(|change| change.0.clone()));
    let steps = plot.solution.steps[plot.done..].to_vec();
    is_valid(&now, &Solution { steps, ..Solution::default() })
}

fn repaired(texts: &[&str], plan: &str, history: &str) -> Result<(Premise, Plot), Halt> {
    let (premise, course) =
        try_read(texts, Some([plan, history])).unwrap_or_else(|report| panic!("{report}"));
    let plot = premise.repair(&course.unwrap(), &ample())?;
    assert!(can_go_on(&premise, &plot));
    premise.structure(&plot, &ample()).unwrap();
    Ok((premise, plot))
}

/// What is reopened (~), added (+), dropped (-) and overtaken (=), and how many steps are kept.
fn changes(texts: &[&str], plan: &str, history: &str) -> String {
    let (premise, plot) = repaired(texts, plan, history).unwrap();
    let (repair, solution, model) = (plot.repair.unwrap(), plot.solution, &premise.model);
    let method = |&index: &usize| {
        format!("~{} ", model.methods[solution.decompositions[index].method.index()].name)
    };
    let step = |sign, step| format!("{sign}{} ", Words(model).step(step));
    let mut text: String = repair.reopened.iter().map(method).collect();
    text.extend(repair.added.iter().map(|&index| step('+', &solution.steps[index])));
    text.extend(repair.dropped.iter().map(|own| step('-', own)));
    text.extend(repair.overtaken.iter().map(|&index| step('=', &solution.steps[index])));
    format!("{text}{}", repair.kept.len())
}

fn first_plan(texts: &[&str]) -> (Premise, Plot, String) {
    let premise = premise(texts);
    let plot = premise.plot(&ample()).unwrap();
    let text = plot.solution.display(&premise.model).to_string();
    (premise, plot, text)
}

#[test]
fn each_kind_of_trouble_gets_its_smallest_repair() {
    let unlocked = "(do (take ada key hall)) (do (unlock ada vault))";
    for (history, expected) in [
        ("", "5"),
        ("(do (cut-lights)) (now (not (lies crowbar hall)))", "4"),
        ("(now (not (lit)))", "=(cut-lights) 4"),
        (&format!("{unlocked} (now (not (open vault)))"), "+(unlock ada vault) 3"),
        (
            "(now (not (lies key hall)))",
            "~by-force +(take ada crowbar hall) +(force ada vault) -(take ada key hall) -(unlock ada vault) 3",
        ),
        (
            &format!("{unlocked} (now (not (open vault)) (not (has ada key)))"),
            "~by-force +(take ada crowbar hall) +(force ada vault) 3",
        ),
    ] {
        assert_eq!(changes(&VAULT, VAULT_PLAN, history), expected, "{history}");
    }
    let gone = repaired(&VAULT, VAULT_PLAN, "(now (not (lies gem vault)))");
    assert!(matches!(gone, Err(Halt::Impossible(_))));
}

#[test]
fn a_repair_can_be_repaired() {
    let shut = "(do (take ada key hall)) (do (unlock ada vault)) (now (not (open vault)))";
    let (premise, plot) = repaired(&VAULT, VAULT_PLAN, shut).unwrap();
    let plan = plot.solution.display(&premise.model).to_string();
    assert_eq!(changes(&VAULT, &plan, shut), "4");
    assert_eq!(changes(&VAULT, &plan, &format!("{shut} (do (unlock ada vault))")), "3");
}

#[test]
fn a_task_that_has_begun_can_change_its_method_and_keep_what_was_done() {
    let domain = "(define (domain d) (:predicates (fresh) (dry) (home)) (:task trip)
        (:method on-foot :task (trip) :precondition (fresh) :ordered-subtasks (and (wake) (walk)))
        (:method by-bus :task (trip) :precondition (fresh) :ordered-subtasks (and (wake) (ride)))
        (:action wake :precondition (fresh) :effect (not (fresh)))
        (:action walk :precondition (dry) :effect (home)) (:action ride :effect (home)))";
    let problem = "(define (problem p) (:init (fresh) (dry)) (:htn :subtasks (trip)))";
    let plan = "==>\n0 wake\n1 walk\nroot 2\n2 trip -> on-foot 0 1\n<==";
    let (premise, plot) =
        repaired(&[domain, problem], plan, "(do (wake)) (now (not (dry)))").unwrap();
    assert_eq!(steps(&premise, &plot), ["(ride)"]);
    assert!(is_valid(&premise, &plot.solution));
}

#[test]
fn when_a_tool_is_gone_only_its_thiefs_part_of_the_heist_changes() {
    let (_, _, plan) = first_plan(&HEIST);
    let tool =
        if plan.contains("listen") { "(lies stethoscope office)" } else { "(lies drill workshop)" };
    let changes = changes(&HEIST, &plan, &format!("(now (not {tool}))"));
    assert!(
        changes.contains("cleo") && !changes.contains("ada") && !changes.contains("ben"),
        "{changes}"
    );
}

#[test]
fn a_plot_with_intentions_is_repaired_by_characters_who_have_reasons() {
    let (premise, plot, plan) = first_plan(&ALADDIN);
    assert_eq!(changes(&ALADDIN, &plan, ""), plot.solution.steps.len().to_string());
    let names = steps(&premise, &plot);
    let until = names.iter().position(|name| name.starts_with("(give")).unwrap();
    let done: String = names[..until].iter().map(|name| format!("(do {name})")).collect();
    let history = format!("{done} (now (not (has aladdin lamp)) (has wyrm lamp))");
    let (premise, plot) = repaired(&ALADDIN, &plan, &history).unwrap();
    let repair = plot.repair.unwrap();
    assert_eq!((repair.dropped, repair.kept.len()), (Vec::new(), names.len() - until));
    for index in repair.added {
        let is_free = !premise.narrative.consents.contains_key(&plot.solution.steps[index].action);
        assert!(is_free || plot.intentions.iter().any(|own| own.steps.contains(&index)));
    }
}

#[test]
fn a_character_who_is_handed_what_he_wants_does_not_go_to_fetch_it() {
    let (premise, plot, plan) = first_plan(&ALADDIN);
    assert!(steps(&premise, &plot).concat().contains("travel"));
    let (premise, plot) =
        repaired(&ALADDIN, &plan, "(now (not (has wyrm lamp)) (has aladdin lamp))").unwrap();
    assert!(!steps(&premise, &plot).concat().contains("travel"));
}

#[test]
fn a_plain_plan_keeps_the_steps_that_still_work() {
    let domain = "(define (domain d) (:predicates (at ?x) (road ?x ?y))
        (:action go :parameters (?x ?y) :precondition (and (at ?x) (road ?x ?y))
          :effect (and (not (at ?x)) (at ?y))))";
    let problem = "(define (problem p) (:objects a b c d e) (:goal (at d))
        (:init (at a) (road a b) (road b c) (road c d) (road b e) (road e c)))";
    let plan = "==>\n0 go a b\n1 go b c\n2 go c d\nroot\n<==";
    let changes = changes(&[domain, problem], plan, "(now (not (road b c)))");
    assert_eq!(changes, "+(go b e) +(go e c) -(go b c) 2");
}

/// A visitor leads a thief into another room, at any point of the heist.
#[test]
fn the_heist_survives_a_thief_being_led_astray_and_keeps_most_of_its_steps() {
    let (premise, plot, _) = first_plan(&HEIST);
    let (old, mut random) = (plot.solution, fastrand::Rng::with_seed(7));
    let walks: Vec<&Step> = old.steps.iter().filter(|step| step.action.index() == 0).collect();
    let (mut kept, mut left) = (0, 0);
    for _ in 0..25 {
        let done = random.usize(..old.steps.len());
        let mut history: Vec<_> = old.steps[..done].iter().cloned().map(Happening::Step).collect();
        let (who, room) = (
            random.choice(&walks).unwrap().arguments[0],
            random.choice(&walks).unwrap().arguments[1],
        );
        let at = |room| Fact { predicate: Default::default(), arguments: vec![who, room] };
        let left_behind = walks.iter().map(|walk| (at(walk.arguments[2]), false));
        history.push(Happening::Change(left_behind.chain([(at(room), true)]).collect()));
        let plot =
            premise.repair(&Course { plan: old.clone(), history }, &work(3_000_000)).unwrap();
        assert!(can_go_on(&premise, &plot));
        let repair = plot.repair.unwrap();
        assert!(repair.added.len() <= 6, "{repair:?}");
        (kept, left) = (kept + repair.kept.len(), left + repair.kept.len() + repair.dropped.len());
    }
    assert!(kept * 10 >= left * 9, "{kept} of {left}");
}

#[test]
fn a_mistake_in_the_plan_or_the_history_is_shown_on_its_line() {
    let plan = VAULT_PLAN.replace("unlock", "unlok");
    let report = try_read(&VAULT, Some([&plan, "(do (cut-lights))\n(now (litt))"])).unwrap_err();
    assert!(
        report.contains("4 | 2 unlok ada vault") && report.contains("did you mean lit?"),
        "{report}"
    );
}
