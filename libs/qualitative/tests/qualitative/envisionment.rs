//! Envisionments of the textbook's scenes.

use dramaturg_qualitative::{Outlook, Supposition};

use crate::rig::{Rig, agent, process};
use crate::textbook::{heated_pot, joined_containers};

fn outlook(show: &str, supposition: &Supposition) -> Outlook {
    let envisionment = Rig::new(1.0, show).envision(supposition);
    let [part] = envisionment.parts.try_into().unwrap();
    part
}

/// What is active in each state that lasts, with the number of ways out of it.
fn lasting(part: &Outlook) -> Vec<(String, usize)> {
    let states = part.states.iter().filter(|state| !state.is_momentary);
    states.map(|state| (state.active.join(" "), state.next.len())).collect()
}

#[test]
fn a_heated_pot_can_only_warm_boil_and_run_dry() {
    let part = outlook(&heated_pot(), &Supposition::default());
    let (heating, boiling) = ("heating(Hob, Pot)", "heating(Hob, Pot) boiling(Pot)");
    assert_eq!(lasting(&part), [(heating.into(), 1), (boiling.into(), 1), (heating.into(), 0)]);
    assert_eq!(part.states[1].changes, ["Pot.amount falls", "Pot.steam rises"]);
    assert!(part.is_complete);
}

#[test]
fn joined_containers_end_level_and_never_flow_back() {
    let part = outlook(&joined_containers(), &Supposition::default());
    for state in &part.states {
        assert!(!state.active.iter().any(|it| it.contains("Right, Left")));
        assert_eq!(
            state.next.is_empty(),
            state.facts.iter().any(|it| it == "Left.pressure = Right.pressure")
        );
    }
    assert!(part.states.iter().any(|state| state.next.is_empty() && state.changes.is_empty()));
}

fn bath(drain: &str) -> String {
    [
        agent("A", "", "x=1 plugged=true"),
        process("tap", "A", &["condition it.x lt 5", "influence it.x += 2"]),
        process(
            "drain",
            "A",
            &[
                "precondition not it.plugged",
                "condition it.x gt 0",
                &format!("influence it.x -= {drain}"),
            ],
        ),
    ]
    .concat()
}

#[test]
fn whether_a_bath_can_empty_depends_on_its_drain() {
    let can_empty = |drain, disable: &[&str]| {
        let disable = disable.iter().map(ToString::to_string).collect();
        let part = outlook(&bath(drain), &Supposition { disable, ..Supposition::default() });
        part.states.iter().any(|state| state.facts.iter().any(|it| it == "A.x = 0"))
    };
    assert_eq!(
        [can_empty("3", &[]), can_empty("1", &[]), can_empty("1", &["tap"])],
        [true, false, true]
    );
}

#[test]
fn a_limit_cuts_the_list_short_and_says_so() {
    let part = outlook(&bath("3"), &Supposition { limit: Some(2), ..Supposition::default() });
    assert_eq!((part.states.len(), part.is_complete), (2, false));
    assert!(part.states.iter().flat_map(|state| &state.next).all(|next| next.to <= 2));
}
