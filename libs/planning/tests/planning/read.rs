//! The reader takes every spelling, and says what is wrong with the rest.

use dramaturg_planning::model::{Condition, Model};
use dramaturg_planning::read::{File, MAX_NESTING, MAX_TYPES, MAX_VARIABLES, read};

pub const DOMAIN: &str = include_str!("../../../../docs/plots/vault/domain.hddl");
pub const PROBLEM: &str = include_str!("../../../../docs/plots/vault/problem.hddl");

/// The model, and a line for each diagnostic.
fn read_bytes(domain: &[u8], problem: &[u8]) -> (Option<Model>, Vec<String>) {
    let (model, report) =
        read(File { path: "d", bytes: domain }, File { path: "p", bytes: problem });
    assert_eq!(report.to_string().is_empty(), report.diagnostics.is_empty());
    let lines = report.diagnostics.iter().map(|diagnostic| {
        let at = report.sources.locate(diagnostic.span);
        let hints: String = diagnostic.hints.iter().map(|hint| format!(" [{hint}]")).collect();
        format!("{}:{} {}{hints}", at.path, at.line, diagnostic.message)
    });
    (model, lines.collect())
}

pub fn clean(domain: &str, problem: &str) -> Model {
    let (model, said) = read_bytes(domain.as_bytes(), problem.as_bytes());
    assert_eq!(said, [""; 0]);
    model.unwrap()
}

/// What is said of the vault, with each text replaced once in whichever file has it.
fn said_after(edits: &[(&str, &str)]) -> Vec<String> {
    let mut files = [DOMAIN.to_owned(), PROBLEM.to_owned()];
    for (old, new) in edits {
        let file = files.iter_mut().find(|file| file.contains(old)).expect(old);
        *file = file.replacen(old, new, 1);
    }
    let (model, said) = read_bytes(files[0].as_bytes(), files[1].as_bytes());
    assert!(model.is_none(), "{edits:?}");
    said
}

#[test]
fn other_spellings_give_the_same_model() {
    let expected = clean(DOMAIN, PROBLEM);
    for (old, new) in [
        (":subtasks", ":TASKS"),
        (":ordered-subtasks", ":ordered-tasks"),
        (":ordering", ":order"),
        ("(< dark grab)", "(Dark < GRAB)"),
        ("(and", "( AND"),
        ("(has ?who key)", "(HAS ?Who Key)"),
        ("- room", "-ROOM"),
        ("(at ?who ?room)", "(at?who?room);why\n"),
        ("\n", "\r\n\u{a0}"),
        ("(:action cut-lights", "(:action cut-lights :parameters ()"),
        ("(:init", "(:init (not (open vault)) (and)"),
    ] {
        let model = clean(&DOMAIN.replace(old, new), &PROBLEM.replace(old, new));
        assert_eq!(model, expected, "{new}");
    }
    let wide: Vec<u8> = DOMAIN.encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_eq!(read_bytes(&wide, format!("\u{feff}{PROBLEM}").as_bytes()).0, Some(expected));
}

#[test]
fn types_can_have_several_parents_and_objects_several_types() {
    let model = clean(
        "(define (domain d) (:predicates (p ?x - (either a c)) (q ?x - b))
           (:types a - b a - d c) (:constants k - c))",
        "(define (problem p) (:objects x - a k - b y) (:init (p x) (q k)) (:goal ()))",
    );
    let members = model.members();
    let names = |ty: &str| {
        let index = model.types.iter().position(|own| own.name == ty).unwrap();
        members[index].iter().map(|id| &*model.objects[id.index()].name).collect::<String>()
    };
    assert_eq!(["object", "b", "d", "(either a c)"].map(names), ["kxy", "kx", "x", "kx"]);
}

#[test]
fn object_can_be_an_ordinary_type_and_a_predicate_can_repeat_a_name() {
    let model = clean(
        "(define (domain d) (:types object agent - entity) (:predicates (in ?x ?x - object)))",
        "(define (problem p) (:objects box - object ann - agent) (:goal (in box box)))",
    );
    assert_eq!(model.members()[model.predicates[0].parameters[1].ty.index()].len(), 1);
}

#[test]
fn a_forall_inside_a_when_does_not_share_an_id_with_its_condition() {
    let model = clean(
        "(define (domain d) (:predicates (p ?x))
           (:action a :effect (when (exists (?x) (p ?x)) (forall (?y) (p ?y)))))",
        "(define (problem p) (:goal ()))",
    );
    assert_eq!(model.actions[0].effects[0].variables[0].variable.index(), 1);
}

#[test]
fn nested_effects_are_flattened() {
    let model = clean(
        "(define (domain d) (:predicates (p ?x) (q ?x ?y))
           (:action a :parameters (?x)
             :effect (and (p ?x) (when (p ?x) (forall (?x) (when (p ?x) (not (q ?x ?x))))))))",
        "(define (problem p) (:goal ()))",
    );
    let [plain, nested] = &model.actions[0].effects[..] else { panic!() };
    assert!(plain.adds && plain.condition == Condition::default());
    assert!(!nested.adds && nested.variables[0].variable.index() == 1);
    assert!(matches!(&nested.condition, Condition::And(both) if both[0] != both[1]));
}

#[test]
fn every_mistake_is_reported_at_once_with_a_suggestion() {
    let said = said_after(&[
        ("(get-in ?who ?room)) (grab", "(getin ?who ?room)) (grab"),
        ("(< in grab)", "(< in grap)"),
        ("(lies key ?from)", "(lies ?from key)"),
        (":effect (not (lit))", ":efect (not (lit))"),
        ("(has ?who crowbar)", "(has ?who)"),
        ("(open ?to)", "(open ?too)"),
        ("gem - thing", "gem - thnig"),
        ("(at ada hall)", "(at ada hal)"),
    ]);
    let expected = [
        "d:13 unknown task or action getin [did you mean get-in?]",
        "d:14 unknown subtask grap [did you mean grab?]",
        "d:19 ?from is of type room, but ?what of lies is of type thing",
        "d:19 key is of type thing, but ?room of lies is of type room",
        "d:28 unknown field :efect [did you mean :effect?]",
        "d:36 has takes 2 arguments, not 1 [it is declared as (has ?who - person ?what - thing)]",
        "d:39 unknown variable ?too [did you mean ?to?]",
        "p:2 unknown type thnig [did you mean thing?]",
        "p:4 unknown object hal [did you mean hall?]",
    ];
    assert_eq!(said, expected);
}

#[test]
fn one_mistake_gets_one_message() {
    for (old, new, expected) in [
        ("(not (lit)))", "(not (lit))", "d:28 this ( is never closed"),
        ("(not (lit)))", "(not (lit))))", "d:28 this ) ends the definition too early"),
        ("(lies gem vault)))", "(lies gem vault))))", "p:4 this ) closes nothing"),
        ("(< in grab)", "(< in grab) (< grab dark)", "d:14 these orderings go round in a circle"),
        ("person room", "person - room room - person", "d:2 the type room is its own ancestor"),
        ("(:method by-force", "(:method QUIETLY", "d:22 QUIETLY is declared twice"),
        (":task (steal ?who ?what)", ":task (cut-lights)", "d:12 this is an action"),
        (":precondition (lit)", ":precondition lit", "d:28 expected a condition, found lit"),
        ("(not (lit))", "(or (lit))", "d:28 or cannot be used here"),
        ("(not (lit))", "(not (lit) (lit))", "d:28 not takes 1 part, not 2"),
        (":precondition (lit)", ":effect (lit)", "d:28 :effect is given twice"),
        (":precondition (lies key ?from)", ":constraints (lit)", "d:19 a constraint can only"),
        ("(:init (lit)", "(:init (lit) (not (lit))", "p:4 this fact is also said to hold"),
        ("(:htn :subtasks (steal ada gem))", "", "p:1 the problem asks for nothing"),
        ("(problem one-night)", "(domain vault)", "p:1 expected a problem, found a domain"),
        (PROBLEM, "", "p:1 the file is empty"),
    ] {
        let said = said_after(&[(old, new)]);
        assert!(said.len() == 1 && said[0].starts_with(expected), "{new}: {said:?}");
    }
}

#[test]
fn what_is_not_supported_is_refused_by_name() {
    for (old, new, feature) in [
        ("(:types", "(:requirements :durative-actions) (:types", "durative actions"),
        ("(:types", "(:functions (total-cost)) (:types", "numeric fluents (:functions)"),
        ("(:types", "(:derived (lit) (and)) (:types", "derived predicates"),
        ("(not (lit))", "(increase (total-cost) 1)", "numeric fluents (increase)"),
        ("(not (lit))", "(oneof (lit) (and))", "uncertain effects"),
        (":precondition (lit)", ":precondition (= (fuel) 1)", "numeric fluents (=)"),
        (":ordering", ":effect (lit) :ordering", "effects of methods"),
        (":ordering", ":causallinks (dark (lit) in) :ordering", "declared causal links"),
        ("(:init", "(:init (at 10 (lit))", "timed initial literals"),
        ("(:init", "(:metric minimize (total-time)) (:init", "action costs and metrics"),
        ("(:init", "(:constraints (always (lit))) (:init", "trajectory constraints"),
    ] {
        let said = said_after(&[(old, new)]);
        assert!(said.len() == 1 && said[0].contains(feature), "{new}: {said:?}");
    }
}

#[test]
fn each_limit_holds_on_both_sides() {
    let list =
        |prefix: &str, count| (0..count).map(|n| format!("{prefix}{n} ")).collect::<String>();
    let nested = |count: usize| {
        format!("(:action a :precondition {}{})", "(and ".repeat(count - 2), ")".repeat(count - 2))
    };
    let types = |count: usize| format!("(:types {})", list("t", count - 1));
    let variables = |count| format!("(:action a :parameters ({}))", list("?v", count));
    let copies = |count: usize| {
        let many = "(p)".repeat(count);
        format!("(:predicates (p)) (:action a :effect (when (and {many}) (and {many})))")
    };
    let cases: [(&dyn Fn(usize) -> String, _); 4] =
        [(&nested, MAX_NESTING), (&types, MAX_TYPES), (&variables, MAX_VARIABLES), (&copies, 1447)];
    for (section, limit) in cases {
        for (count, errors) in [(limit, 0), (limit + 1, 1)] {
            let domain = format!("(define (domain d) {})", section(count));
            let (_, said) = read_bytes(domain.as_bytes(), b"(define (problem p) (:goal ()))");
            assert_eq!(said.len(), errors, "{count}: {said:?}");
        }
    }
}

#[test]
fn no_damage_to_a_file_causes_a_panic() {
    let mut random = fastrand::Rng::with_seed(1);
    let pieces = ["(", ")", "-", "?", "()", "é", ":task", "(either", "(not", "(forall", "(:", ""];
    let mut refused = 0;
    for _ in 0..1500 {
        let mut files = [DOMAIN.to_owned(), PROBLEM.to_owned()];
        let file = &mut files[random.usize(..2)];
        let start = random.usize(..file.len());
        let end = file.len().min(start + random.usize(..12));
        file.replace_range(start..end, pieces[random.usize(..pieces.len())]);
        refused += usize::from(read_bytes(files[0].as_bytes(), files[1].as_bytes()).0.is_none());
    }
    assert!(refused > 1000, "{refused}");
}
