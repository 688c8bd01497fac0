//! A plot as text to read.

use std::collections::BTreeMap;
use std::fmt::{self, Display, Formatter};

use dramaturg_planning::Child;

use crate::{Consumer, Link, Plot, Premise, Reason, Structure, Words};

/// Recursive methods nest without end, and an outline must not grow with the square of that.
const DEEPEST_INDENT: usize = 20;

struct Outline<'a> {
    premise: &'a Premise,
    plot: &'a Plot,
    structure: &'a Structure,
    words: Words<'a>,
    links: BTreeMap<Consumer, Vec<&'a Link>>,
}

impl Premise {
    /// The tasks, each step with what it waits for and needs, and what the characters are after.
    pub fn outline<'a>(&'a self, plot: &'a Plot, structure: &'a Structure) -> impl Display + 'a {
        let mut links: BTreeMap<_, Vec<_>> = BTreeMap::new();
        structure.links.iter().for_each(|link| links.entry(link.consumer).or_default().push(link));
        Outline { premise: self, plot, structure, words: Words(&self.model), links }
    }
}

fn numbers(numbers: &[usize]) -> String {
    numbers.iter().map(usize::to_string).collect::<Vec<_>>().join(", ")
}

impl Display for Outline<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        self.tasks(f)?;
        writeln!(f, "steps")?;
        (0..self.plot.solution.steps.len()).try_for_each(|index| self.step(f, index))?;
        if self.links.contains_key(&Consumer::Goal) {
            writeln!(f, "the goal")?;
            self.needs(f, 1, "needs", Consumer::Goal)?;
        }
        self.narrative(f)?;
        self.repair(f)
    }
}

impl Outline<'_> {
    fn tasks(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let (model, solution) = (&self.premise.model, &self.plot.solution);
        let Some(root) = &model.root else { return Ok(()) };
        writeln!(f, "tasks")?;
        let mut open: Vec<_> =
            root.network.sorted().iter().rev().map(|&index| (1, solution.roots[index])).collect();
        while let Some((depth, child)) = open.pop() {
            write!(f, "{:1$}", "", 2 * depth)?;
            match child {
                Child::Step(index) => {
                    writeln!(f, "{index} {}", self.words.step(&solution.steps[index]))?
                }
                Child::Decomposition(index) => {
                    let own = &solution.decompositions[index];
                    let method = &model.methods[own.method.index()];
                    writeln!(f, "{} by {}", self.words.task(own), method.name)?;
                    let depth = DEEPEST_INDENT.min(depth + 1);
                    self.needs(f, depth, "needs", Consumer::Method(index))?;
                    open.extend(
                        method
                            .network
                            .sorted()
                            .iter()
                            .rev()
                            .map(|&index| (depth, own.children[index])),
                    );
                }
            }
        }
        Ok(())
    }

    fn step(&self, f: &mut Formatter<'_>, index: usize) -> fmt::Result {
        write!(f, "  {index} {}", self.words.step(&self.plot.solution.steps[index]))?;
        if index < self.plot.done {
            return writeln!(f, " is done");
        }
        let orderings = &self.structure.orderings;
        let own = orderings[orderings.partition_point(|own| own.after < index)..].iter();
        let own: Vec<_> = own.take_while(|own| own.after == index).collect();
        match &own.iter().map(|own| own.before).collect::<Vec<_>>()[..] {
            [] => writeln!(f, " can start at once")?,
            before => writeln!(f, " after {}", numbers(before))?,
        }
        self.needs(f, 2, "needs", Consumer::Step(index))?;
        self.needs(f, 2, "its effects need", Consumer::Effect(index))?;
        for intention in self.plot.intentions.iter().filter(|own| own.steps.contains(&index)) {
            let wants = self.words.wants(&self.premise.narrative, intention);
            writeln!(f, "    because {} wants {wants}", self.words.object(intention.character))?;
        }
        for ordering in own {
            if let Reason::Threat(link) = ordering.reason {
                let link = &self.structure.links[link];
                let kept = self.words.literal(&link.fact, link.holds);
                writeln!(
                    f,
                    "    waits for {}, or {kept} could be undone while it is needed",
                    ordering.before
                )?;
            }
        }
        Ok(())
    }

    /// A line for each producer.
    fn needs(
        &self,
        f: &mut Formatter<'_>,
        depth: usize,
        verb: &str,
        consumer: Consumer,
    ) -> fmt::Result {
        let mut by_producer: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for link in self.links.get(&consumer).into_iter().flatten() {
            by_producer
                .entry(link.producer)
                .or_default()
                .push(self.words.literal(&link.fact, link.holds));
        }
        by_producer.into_iter().try_for_each(|(producer, literals)| {
            let start = if self.plot.repair.is_some() { "now" } else { "the start" };
            let producer = producer.map_or(start.into(), |step| step.to_string());
            writeln!(
                f,
                "{:indent$}{verb} {} from {producer}",
                "",
                literals.join(" "),
                indent = 2 * depth
            )
        })
    }

    fn narrative(&self, f: &mut Formatter<'_>) -> fmt::Result {
        if !self.plot.intentions.is_empty() {
            writeln!(f, "intentions")?;
        }
        for intention in &self.plot.intentions {
            let (who, wants) = (
                self.words.object(intention.character),
                self.words.wants(&self.premise.narrative, intention),
            );
            let end = intention
                .achieved_by
                .map_or("in vain".into(), |step| format!("and gets it at {step}"));
            writeln!(f, "  {who} wants {wants}, does {}, {end}", numbers(&intention.steps))?;
        }
        if !self.plot.milestones.is_empty() {
            writeln!(f, "demands")?;
        }
        let events = self.premise.narrative.demands.iter().flatten();
        events.zip(self.plot.milestones.iter().flatten()).try_for_each(|(event, at)| {
            let when = at.map_or("already".into(), |at| format!("at {}", at - 1));
            writeln!(f, "  {} is met {when}", self.words.event(event))
        })
    }

    fn repair(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let Some(repair) = &self.plot.repair else { return Ok(()) };
        writeln!(f, "repair")?;
        for &index in &repair.reopened {
            writeln!(
                f,
                "  reopens {}",
                self.words.task(&self.plot.solution.decompositions[index])
            )?;
        }
        for (verb, steps) in [
            ("counts as done", &repair.overtaken),
            ("keeps", &repair.kept),
            ("adds", &repair.added),
        ] {
            if !steps.is_empty() {
                writeln!(f, "  {verb} {}", numbers(steps))?;
            }
        }
        repair.dropped.iter().try_for_each(|step| writeln!(f, "  drops {}", self.words.step(step)))
    }
}
