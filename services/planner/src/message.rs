//! A plot as the contract has it, which is also what `plan --json` prints.

use dramaturg_planning::model::ObjectId;
use dramaturg_planning::{Child, Solution};
use dramaturg_plot::{Consumer, Link, Ordering, Plot, Premise, Reason, Repair, Structure, Words};
use dramaturg_wire::v1::plot::link::Need;
use dramaturg_wire::v1::{self, plot};

pub fn message(premise: &Premise, plot: &Plot, structure: &Structure) -> v1::Plot {
    let (model, solution, words) = (&premise.model, &plot.solution, Words(&premise.model));
    let numbers =
        |children: &[Child]| children.iter().map(|&child| id(solution.number(child))).collect();
    let steps = solution.steps.iter().enumerate().map(|(index, step)| plot::Step {
        id: id(index),
        action: model.actions[step.action.index()].name.clone(),
        arguments: names(words, step.arguments.iter().copied()),
        done: index < plot.done,
    });
    let tasks = solution.decompositions.iter().enumerate().map(|(index, own)| {
        let method = &model.methods[own.method.index()];
        plot::Task {
            id: task_id(solution, index),
            task: model.tasks[method.task.index()].name.clone(),
            arguments: names(words, own.task_arguments(model)),
            method: method.name.clone(),
            children: numbers(&own.children),
        }
    });
    let intentions = plot.intentions.iter().map(|own| plot::Intention {
        character: words.object(own.character).into(),
        wants: words.wants(&premise.narrative, own),
        steps: ids(&own.steps),
        achieved_by: own.achieved_by.map(id),
    });
    v1::Plot {
        steps: steps.collect(),
        tasks: tasks.collect(),
        roots: numbers(&solution.roots),
        orderings: structure.orderings.iter().map(ordering).collect(),
        links: structure.links.iter().map(|own| link(words, solution, structure, own)).collect(),
        intentions: intentions.collect(),
        repair: plot.repair.as_ref().map(|own| repair(words, solution, own)),
        text: solution.display(model).to_string(),
    }
}

fn id(number: usize) -> u32 {
    number as u32
}

fn ids(numbers: &[usize]) -> Vec<u32> {
    numbers.iter().copied().map(id).collect()
}

fn task_id(solution: &Solution, index: usize) -> u32 {
    id(solution.number(Child::Decomposition(index)))
}

fn names(words: Words<'_>, objects: impl Iterator<Item = ObjectId>) -> Vec<String> {
    objects.map(|object| words.object(object).into()).collect()
}

fn ordering(ordering: &Ordering) -> plot::Ordering {
    let (reason, link) = match ordering.reason {
        Reason::Method => (plot::ordering::Reason::Method, None),
        Reason::Link(link) => (plot::ordering::Reason::Link, Some(id(link))),
        Reason::Threat(link) => (plot::ordering::Reason::Threat, Some(id(link))),
        Reason::Narrative => (plot::ordering::Reason::Narrative, None),
    };
    plot::Ordering {
        before: id(ordering.before),
        after: id(ordering.after),
        reason: reason.into(),
        link,
    }
}

fn link(words: Words<'_>, solution: &Solution, structure: &Structure, link: &Link) -> plot::Link {
    let (need, consumer) = match link.consumer {
        Consumer::Step(step) => (Need::Precondition, Some(id(step))),
        Consumer::Method(index) => (Need::Precondition, Some(task_id(solution, index))),
        Consumer::Motive(step) => (Need::Motive, Some(id(step))),
        Consumer::Effect(step) => (Need::Effect, Some(id(step))),
        Consumer::Intention(_) => (Need::Intention, None),
        Consumer::Demand(..) => (Need::Demand, None),
        Consumer::Goal => (Need::Goal, None),
    };
    plot::Link {
        producer: link.producer.map(id),
        consumer,
        need: need.into(),
        predicate: words.0.predicates[link.fact.predicate.index()].name.clone(),
        arguments: names(words, link.fact.arguments.iter().copied()),
        holds: link.holds,
        until: structure.moments.get(&link.consumer).map_or(Vec::new(), |steps| ids(steps)),
    }
}

fn repair(words: Words<'_>, solution: &Solution, repair: &Repair) -> plot::Repair {
    plot::Repair {
        kept: ids(&repair.kept),
        added: ids(&repair.added),
        dropped: repair.dropped.iter().map(|step| words.step(step)).collect(),
        overtaken: ids(&repair.overtaken),
        reopened: repair.reopened.iter().map(|&index| task_id(solution, index)).collect(),
    }
}
