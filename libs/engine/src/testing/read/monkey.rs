//! `<monkey>`.

use std::ops::RangeInclusive;

use dramaturg_script::Value;
use dramaturg_script::xml::Element;
use dramaturg_world::Input;
use wildmatch::WildMatch;

use super::{Reading, name_of};
use crate::lines::NEVER;
use crate::testing::happening::Pattern;
use crate::testing::monkey::{Draw, Monkey, Move};

impl Reading<'_, '_, '_, '_> {
    pub(super) fn monkey(&mut self, element: &Element, path: &str) -> Monkey {
        let usual = Monkey::idle(&name_of(element), (path, element.span), self.start_ms(element));
        let ignored = element.get("ignore").map(|text| {
            let (from, kind, to, args) = Default::default();
            Pattern { sort: "error", text: WildMatch::new(text.trim()), from, kind, to, args }
                .or_repeated()
        });
        let visits = element.children.iter().map(|child| {
            let moves =
                if child.name == "visit" { &child.children } else { std::slice::from_ref(child) };
            let moves = moves.iter().filter_map(|element| self.a_move(element)).collect();
            (self.setting(child, "weight", 0.001..=1000.0).unwrap_or(1.0), moves)
        });
        Monkey {
            visits: visits.collect(),
            runs: self.setting(element, "runs", 1.0..=1e6).map_or(usual.runs, |runs| runs as u64),
            start: element.get("start").map(|start| start.trim().into()),
            seconds: self.setting(element, "time", 1.0..=7.0 * NEVER).unwrap_or(usual.seconds),
            every: self.setting(element, "every", 0.001..=NEVER).unwrap_or(usual.every),
            delay: self.setting(element, "delay", 0.0..=NEVER).unwrap_or(usual.delay),
            loss: self.setting(element, "loss", 0.0..=1.0).unwrap_or(usual.loss),
            errors: ignored.into_iter().collect(),
            ..usual
        }
    }

    fn setting(
        &mut self,
        element: &Element,
        name: &str,
        range: RangeInclusive<f64>,
    ) -> Option<f64> {
        let written = element.get(name)?;
        let number = written.number(self.context.diagnostics())?;
        let (low, high) = (range.start(), range.end());
        match range.contains(&number) {
            true => Some(number),
            false => self.error(written.span(), format!("{name} must be from {low} to {high}")),
        }
    }

    fn a_move(&mut self, element: &Element) -> Option<Move> {
        if element.name == "wait" {
            return self.seconds(element, "time").map(Move::Pause);
        }
        let (input, draw) = (self.unchecked_input(element)?, self.draw(element)?);
        let Input::Set { agent, variable, value } = &input else {
            return Some(Move::Give(self.checked(input, element.span)?, draw));
        };
        let values = match (&draw, element.get("value")) {
            (None, Some(_)) => vec![value.clone()],
            (Some(Draw::Among(values)), None) => values.clone(),
            (Some(Draw::Number(ends)), None) => ends.map(Value::Number).into(),
            (Some(Draw::Vector(ends)), None) => ends.map(Value::Vector).into(),
            _ => {
                return self
                    .error(element.span, "<set> needs one of value, among, and min with max");
            }
        };
        for value in values {
            let set = Input::Set { agent: agent.clone(), variable: variable.clone(), value };
            self.checked(set, element.span)?;
        }
        Some(Move::Give(input, draw))
    }

    fn draw(&mut self, element: &Element) -> Option<Option<Draw>> {
        let end = |name| element.get(name).map(|end| Value::from_attribute(end));
        let draw = match (element.get("among"), end("min"), end("max")) {
            (None, None, None) => return Some(None),
            (Some(among), None, None) => {
                Some(self.context.constants(among)).filter(|it| !it.is_empty()).map(Draw::Among)
            }
            (None, Some(Value::Number(low)), Some(Value::Number(high))) => {
                (low <= high).then_some(Draw::Number([low, high]))
            }
            (None, Some(Value::Vector(low)), Some(Value::Vector(high))) => {
                (0..3).all(|i| low[i] <= high[i]).then_some(Draw::Vector([low, high]))
            }
            _ => None,
        };
        let message = "a value is drawn either among some, or from min up to max, which are both \
                       numbers or both vectors";
        draw.map(Some).or_else(|| self.error(element.span, message))
    }
}
