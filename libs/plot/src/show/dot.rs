//! A plot as a graph for Graphviz.

use std::collections::BTreeMap;
use std::fmt::{self, Display, Formatter};

use dramaturg_planning::Child;

use crate::{Consumer, Plot, Premise, Structure, Words};

impl Premise {
    /// Steps are boxes and tasks are ovals. Causal links are solid, other orderings dashed, and the
    /// tree dotted. Links from the start are left out, as they would hide all else.
    pub fn dot<'a>(&'a self, plot: &'a Plot, structure: &'a Structure) -> impl Display + 'a {
        fmt::from_fn(move |f| {
            writeln!(f, "digraph plot {{\n  rankdir=LR\n  node [shape=box]")?;
            self.nodes(f, plot)?;
            edges(f, Words(&self.model), plot, structure)?;
            writeln!(f, "}}")
        })
    }

    fn nodes(&self, f: &mut Formatter<'_>, plot: &Plot) -> fmt::Result {
        let (words, solution) = (Words(&self.model), &plot.solution);
        for (index, step) in solution.steps.iter().enumerate() {
            let intentions = plot.intentions.iter().filter(|own| own.steps.contains(&index));
            let reasons = intentions.map(|own| {
                format!(
                    "{} wants {}",
                    words.object(own.character),
                    words.wants(&self.narrative, own)
                )
            });
            let lines: Vec<_> =
                [format!("{index} {}", words.step(step))].into_iter().chain(reasons).collect();
            let style = if index < plot.done { " style=filled" } else { "" };
            writeln!(f, "  {index} [label={}{style}]", quoted(&lines))?;
        }
        for (number, own) in (solution.steps.len()..).zip(&solution.decompositions) {
            let lines =
                [words.task(own), format!("by {}", self.model.methods[own.method.index()].name)];
            writeln!(f, "  {number} [label={} shape=oval]", quoted(&lines))?;
            for &child in &own.children {
                writeln!(
                    f,
                    "  {number} -> {} [style=dotted arrowhead=none]",
                    solution.number(child)
                )?;
            }
        }
        Ok(())
    }
}

fn edges(
    f: &mut Formatter<'_>,
    words: Words<'_>,
    plot: &Plot,
    structure: &Structure,
) -> fmt::Result {
    // By the numbers of their ends. The goal has none.
    let mut labels: BTreeMap<(usize, Option<usize>), Vec<String>> = BTreeMap::new();
    for link in &structure.links {
        let consumer = match link.consumer {
            Consumer::Step(step) | Consumer::Motive(step) | Consumer::Effect(step) => Some(step),
            Consumer::Method(index) => Some(plot.solution.number(Child::Decomposition(index))),
            Consumer::Goal => None,
            Consumer::Intention(_) | Consumer::Demand(..) => continue,
        };
        if let Some(producer) = link.producer {
            labels
                .entry((producer, consumer))
                .or_default()
                .push(words.literal(&link.fact, link.holds));
        }
    }
    for ((producer, consumer), lines) in &labels {
        let consumer = consumer.map_or("goal".into(), |number| number.to_string());
        writeln!(f, "  {producer} -> {consumer} [label={}]", quoted(lines))?;
    }
    let mut others = structure
        .orderings
        .iter()
        .filter(|own| !labels.contains_key(&(own.before, Some(own.after))));
    others.try_for_each(|own| writeln!(f, "  {} -> {} [style=dashed]", own.before, own.after))
}

fn quoted(lines: &[String]) -> String {
    let lines = lines.iter().map(|line| line.replace('\\', "\\\\").replace('"', "\\\""));
    format!("\"{}\"", lines.collect::<Vec<_>>().join("\\n"))
}
