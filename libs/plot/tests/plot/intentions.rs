//! On small random stories, the search agrees with the definition of a step that serves a goal.

use dramaturg_plot::Halt;
use fastrand::Rng;

use crate::harness::*;

const ACTIONS: usize = 6;
const LONGEST: u32 = 4;

struct Action {
    /// One of two characters, or nobody.
    by: Option<usize>,
    needs: Vec<Literal>,
    effects: Vec<Literal>,
}

struct Story {
    actions: Vec<Action>,
    /// Each character's motive, and what it wants.
    goals: [[Vec<Literal>; 2]; 2],
    end: Vec<Literal>,
}

fn all_hold(literals: &[Literal], state: [bool; FACTS]) -> bool {
    literals.iter().all(|&(fact, holds)| state[fact] == holds)
}

impl Story {
    fn random(random: &mut Rng) -> Story {
        let one = |random: &mut Rng| vec![(random.usize(..FACTS), true)];
        let action = |_| {
            let by = random.choice([None, Some(0), Some(0), Some(1), Some(1)]).unwrap();
            Action { by, needs: some(random, None), effects: some(random, None) }
        };
        let actions = (0..ACTIONS).map(action).collect();
        let goals = [Vec::new(), one(random)].map(|motive| [motive, one(random)]);
        Story { actions, goals, end: [one(random), one(random)].concat() }
    }

    fn texts(&self) -> [String; 3] {
        let (mut actions, mut narrative) = (String::new(), String::new());
        for (index, Action { by, needs, effects }) in self.actions.iter().enumerate() {
            actions += &format!(
                "(:action a{index} :precondition (and {}) :effect (and {}))",
                text(needs),
                text(effects)
            );
            narrative.extend(by.map(|who| format!("(:consent a{index} o{who})")));
        }
        for (who, [motive, wants]) in self.goals.iter().enumerate() {
            narrative += &format!(
                "(:goal :character o{who} :while (and {}) :wants {})",
                text(motive),
                text(wants)
            );
        }
        [
            domain(&actions),
            format!("(define (problem p) (:goal (and {})))", text(&self.end)),
            format!("(define (narrative n) {narrative} (:demand))"),
        ]
    }

    fn is_plot(&self, steps: &[usize]) -> bool {
        let steps: Vec<_> = steps.iter().map(|&index| &self.actions[index]).collect();
        let mut states = vec![[false; FACTS]];
        for (index, step) in steps.iter().enumerate() {
            states.push(states[index]);
            step.effects.iter().for_each(|&(fact, holds)| states[index + 1][fact] = holds);
        }
        all_hold(&self.end, states[steps.len()])
            && steps.iter().zip(&states).all(|(step, &state)| all_hold(&step.needs, state))
            && (0..steps.len()).all(|first| {
                steps[first]
                    .by
                    .is_none_or(|who| self.serves(who, &steps[first..], &states[first..]))
            })
    }

    /// Whether the first of `steps` leads to the goal of `who`.
    fn serves(&self, who: usize, steps: &[&Action], states: &[[bool; FACTS]]) -> bool {
        let [motive, wants] = &self.goals[who];
        // For each fact, whether a step of the chain gave it the value that it has.
        let mut is_owed = [false; FACTS];
        for (index, step) in steps.iter().enumerate() {
            let (before, after) = (states[index], states[index + 1]);
            if !all_hold(motive, before) || all_hold(wants, before) {
                return false;
            }
            let uses = step.by.map(|by| if by == who { &step.needs } else { &self.goals[by][0] });
            let is_link =
                index == 0 || uses.is_some_and(|uses| uses.iter().any(|own| is_owed[own.0]));
            (0..FACTS)
                .filter(|&fact| before[fact] != after[fact])
                .for_each(|fact| is_owed[fact] = is_link);
            if all_hold(wants, after) {
                return wants.iter().any(|own| is_owed[own.0]);
            }
        }
        false
    }
}

#[test]
fn a_plot_is_found_if_there_is_one_and_each_of_its_steps_serves_a_goal() {
    let (mut found, mut refused) = (0, 0);
    for seed in 0..1000 {
        let story = Story::random(&mut Rng::with_seed(seed));
        let texts = story.texts();
        match premise(&texts.each_ref().map(String::as_str)).plot(&ample()) {
            Ok(plot) => {
                let steps: Vec<_> =
                    plot.solution.steps.iter().map(|step| step.action.index()).collect();
                assert!(story.is_plot(&steps), "seed {seed}: {steps:?}");
                found += usize::from(!plot.intentions.is_empty());
            }
            Err(Halt::Impossible(reason)) if reason.contains("no reason") => {
                for length in 1..=LONGEST {
                    for code in 0..ACTIONS.pow(length) {
                        let steps: Vec<_> =
                            (0..length).map(|place| code / ACTIONS.pow(place) % ACTIONS).collect();
                        assert!(!story.is_plot(&steps), "seed {seed}: {steps:?}");
                    }
                }
                refused += 1;
            }
            Err(halt) => assert!(matches!(halt, Halt::Impossible(_)), "seed {seed}"),
        }
    }
    assert!(found > 30 && refused > 30, "{found} and {refused}");
}
