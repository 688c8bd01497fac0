//! `<recording>`.

use dramaturg_script::xml::Element;
use dramaturg_world::{Input, Snapshot, Tick};

use super::{Reading, name_of};
use crate::testing::recording::VERSION;
use crate::testing::{Action, LONGEST_TEST, Start, Step, Test};

impl Reading<'_, '_, '_, '_> {
    pub(super) fn recording(&mut self, element: &Element, path: &str) -> Option<Test> {
        let version = element.get("version")?;
        if self.whole(version)? != VERSION {
            return self.error(version.span(), format!("this release reads version {VERSION}"));
        }
        let snapshot = element.children_named("snapshot").next();
        let start = match (snapshot, element.get("seed"), element.get("first")) {
            (None, Some(seed), Some(first)) => {
                Start::Fresh { seed: self.whole(seed)?, first: Tick(self.whole(first)?) }
            }
            (Some(stored), None, None) => match Snapshot::from_bytes(stored.text.as_bytes()) {
                Ok(snapshot) => Start::Restored(snapshot.into()),
                Err(why) => return self.error(stored.span, why.to_string()),
            },
            _ => {
                return self
                    .error(element.span, "a recording has either a <snapshot>, or seed and first");
            }
        };
        let mut next = match &start {
            Start::Restored(snapshot) => snapshot.next_tick(),
            Start::Fresh { first, .. } => *first,
            Start::Rehearsed { .. } => Tick(0),
        };
        let (mut steps, latest) = (Vec::new(), (LONGEST_TEST * self.context.program().rate) as u64);
        for tick in element.children_named("tick") {
            let (number, span) = (self.whole(tick.get("number")?)?, tick.span);
            if !(next.0..=latest).contains(&number) {
                return self
                    .error(span, format!("this tick's number must be from {next} to {latest}"));
            }
            next = Tick(number + 1);
            let (expected, given): (Vec<_>, Vec<_>) =
                tick.children.iter().partition(|it| it.name == "expect");
            let inputs = given.into_iter().filter_map(|it| self.recorded_input(it)).collect();
            steps.push(Step { span, action: Action::Approach(Tick(number)) });
            steps.push(Step { span, action: Action::Give(inputs) });
            steps.extend(expected.into_iter().filter_map(|expect| {
                let action = Action::Expect { check: self.check(expect)?, after: 0.0, within: 0.0 };
                Some(Step { span: expect.span, action })
            }));
            steps.push(Step { span, action: Action::Approach(next) });
        }
        let (name, errors) = (name_of(element), std::mem::take(&mut self.errors));
        Some(Test { name, file: path.to_owned(), span: element.span, start, steps, errors })
    }

    fn recorded_input(&mut self, element: &Element) -> Option<Input> {
        if element.name != "input" {
            return self.input(element);
        }
        match serde_json::from_str(&element.text) {
            Ok(Input::Reload(_)) => self.error(element.span, "a recording cannot edit its show"),
            Ok(input) => self.checked(input, element.span),
            Err(why) => self.error(element.span, format!("this is not an input: {why}")),
        }
    }
}
