//! The competition's format, read back into steps and a tree.

use foldhash::HashMap;

use super::Flaw;
use crate::model::{ActionId, Callee, MethodId, Model, Network, ObjectId, TaskId, Term};
use crate::{Child, Decomposition, Solution, Step};

/// How many wrong guesses are allowed at which child is which of a method's subtasks. Children
/// that are listed as the planner lists them take none.
const MAX_GUESSES: usize = 100_000;

/// A value for each variable that has one so far.
pub(super) type Binding = Vec<Option<ObjectId>>;

#[derive(Default)]
pub(super) struct Listing {
    /// Its `at`s are all 0, and so is each argument that the text does not show.
    pub solution: Solution,
    pub step_lines: Vec<usize>,
    /// The line and binding of each decomposition, and then of the root.
    pub uses: Vec<(usize, Binding)>,
}

/// A line of a plan. The root's has no task.
struct Entry<'a> {
    line: usize,
    callee: Option<Callee>,
    arguments: Vec<ObjectId>,
    method: Option<MethodId>,
    children: Vec<&'a str>,
    /// Its place in the solution, once it has one.
    child: Option<Child>,
    has_parent: bool,
}

struct Names<T>(HashMap<String, T>);

impl<T: Copy> Names<T> {
    fn new<'a>(names: impl Iterator<Item = &'a String>, id: impl Fn(usize) -> T) -> Self {
        Names(names.enumerate().map(|(index, name)| (name.to_lowercase(), id(index))).collect())
    }

    fn get(&self, name: &str, kind: &str, line: usize) -> Result<T, Flaw> {
        let found = self.0.get(name).or_else(|| self.0.get(&name.to_lowercase()));
        found.copied().ok_or_else(|| Flaw::at(line, format!("unknown {kind} {name}")))
    }
}

impl Listing {
    pub fn read(model: &Model, text: &str) -> Result<Listing, Flaw> {
        let mut listing = Listing::default();
        let (mut entries, ids) = listing.entries(model, text)?;
        let root = *ids.get("root").ok_or_else(|| Flaw::whole("the plan has no root line"))?;
        let nothing = Network::default();
        let (count, network) = model
            .root
            .as_ref()
            .map_or((0, &nothing), |root| (root.parameters.len(), &root.network));
        let mut queue = Vec::new();
        let mut binding = vec![None; count];
        listing.solution.roots =
            adopt(&mut entries, &ids, root, network, &mut binding, &mut queue)?;
        listing.solution.root_arguments = values(&binding);
        let root = (entries[root].line, binding);

        while let Some(&(index, id)) = queue.get(listing.uses.len()) {
            let (method, entry) = (&model.methods[id.index()], &entries[index]);
            let (line, mut binding) = (entry.line, vec![None; method.parameters.len()]);
            if entry.callee != Some(Callee::Task(method.task))
                || !unify(&method.task_arguments, &entry.arguments, &mut binding)
            {
                return Err(Flaw::at(
                    line,
                    format!("{} is not a method of this task", method.name),
                ));
            }
            let children =
                adopt(&mut entries, &ids, index, &method.network, &mut binding, &mut queue)?;
            let arguments = values(&binding);
            listing.solution.decompositions.push(Decomposition {
                method: id,
                arguments,
                children,
                at: 0,
            });
            listing.uses.push((line, binding));
        }
        listing.uses.push(root);
        match entries.iter().find(|entry| entry.method.is_some() && !entry.has_parent) {
            Some(entry) => Err(Flaw::at(entry.line, "this task does not come from the root")),
            None => Ok(listing),
        }
    }

    /// Reads each line, and takes the steps. Gives the entries, and which has each id.
    fn entries<'a>(
        &mut self,
        model: &Model,
        text: &'a str,
    ) -> Result<(Vec<Entry<'a>>, HashMap<&'a str, usize>), Flaw> {
        let objects = Names::new(model.objects.iter().map(|own| &own.name), ObjectId::new);
        let actions = Names::new(model.actions.iter().map(|own| &own.name), ActionId::new);
        let tasks = Names::new(model.tasks.iter().map(|own| &own.name), TaskId::new);
        let methods = Names::new(model.methods.iter().map(|own| &own.name), MethodId::new);
        let (mut entries, mut ids) = (Vec::new(), HashMap::default());
        let mut lines = (1..).zip(text.lines());
        lines.find(|(_, text)| text.trim() == "==>").ok_or(Flaw::whole("no line is ==>"))?;
        for (line, text) in lines {
            let words = text.split(|c: char| c.is_whitespace() || c == '(' || c == ')');
            let words: Vec<_> = words.filter(|word| !word.is_empty()).collect();
            let arrow = words.iter().position(|&word| word == "->").unwrap_or(words.len());
            let (id, callee, arguments, method, children) = match words.split_at(arrow) {
                ([], []) => continue,
                (["<=="], []) => return Ok((entries, ids)),
                ([id, children @ ..], []) if id.eq_ignore_ascii_case("root") => {
                    ("root", None, &[][..], None, children)
                }
                ([id, name, arguments @ ..], []) => {
                    let action = Callee::Action(actions.get(name, "action", line)?);
                    (*id, Some(action), arguments, None, &[][..])
                }
                ([id, name, arguments @ ..], [_, method, children @ ..]) if *id != "root" => {
                    let task = Callee::Task(tasks.get(name, "task", line)?);
                    (
                        *id,
                        Some(task),
                        arguments,
                        Some(methods.get(method, "method", line)?),
                        children,
                    )
                }
                _ => return Err(Flaw::at(line, "expected a step, a task or the root")),
            };
            let wanted = callee.map_or(0, |callee| model.parameters(callee).len());
            if arguments.len() != wanted {
                return Err(Flaw::at(line, format!("the number of arguments should be {wanted}")));
            }
            let arguments = arguments.iter().map(|name| objects.get(name, "object", line));
            let arguments = arguments.collect::<Result<Vec<_>, _>>()?;
            if ids.insert(id, entries.len()).is_some() {
                return Err(Flaw::at(line, format!("there is another {id}")));
            }
            let mut child = None;
            if let Some(Callee::Action(action)) = callee {
                child = Some(Child::Step(self.step_lines.len()));
                self.solution.steps.push(Step { action, arguments: arguments.clone() });
                self.step_lines.push(line);
            }
            let children = children.to_vec();
            entries.push(Entry {
                line,
                callee,
                arguments,
                method,
                children,
                child,
                has_parent: false,
            });
        }
        Err(Flaw::whole("the plan is cut short: no line is <=="))
    }
}

fn values(binding: &Binding) -> Vec<ObjectId> {
    binding.iter().map(|value| value.unwrap_or_default()).collect()
}

/// Gives the children of `parent` in the order of the network's subtasks, and queues the tasks
/// among them, each with its method.
fn adopt(
    entries: &mut [Entry<'_>],
    ids: &HashMap<&str, usize>,
    parent: usize,
    network: &Network,
    binding: &mut Binding,
    queue: &mut Vec<(usize, MethodId)>,
) -> Result<Vec<Child>, Flaw> {
    let line = entries[parent].line;
    let mut listed = Vec::new();
    for id in std::mem::take(&mut entries[parent].children) {
        let found = ids.get(id).filter(|_| id != "root");
        let &index = found.ok_or_else(|| Flaw::at(line, format!("nothing has the id {id}")))?;
        let entry = &mut entries[index];
        if std::mem::replace(&mut entry.has_parent, true) {
            return Err(Flaw::at(line, format!("{id} is used twice")));
        }
        if let Some(method) = entry.method {
            entry.child = Some(Child::Decomposition(queue.len()));
            queue.push((index, method));
        }
        listed.push(index);
    }
    let listed: Vec<_> = listed.into_iter().map(|index| &entries[index]).collect();
    pair(network, &listed, binding)
        .ok_or_else(|| Flaw::at(line, "the children are not the subtasks, in an allowed order"))
}

/// The first way to take each listed child as a subtask whose predecessors are listed before it.
fn pair(network: &Network, listed: &[&Entry<'_>], binding: &mut Binding) -> Option<Vec<Child>> {
    if listed.len() != network.subtasks.len() {
        return None;
    }
    let order = network.sorted();
    let mut before = vec![Vec::new(); order.len()];
    network.orderings.iter().for_each(|&(earlier, later)| before[later].push(earlier));
    let mut children = vec![None; order.len()];
    // For each child so far, its subtask's place in `order` and the binding without it.
    let mut taken: Vec<(usize, Binding)> = Vec::new();
    let (mut from, mut guesses) = (0, 0);
    while let Some(entry) = listed.get(taken.len()) {
        let found = (from..order.len()).find_map(|place| {
            let (index, subtask) = (order[place], &network.subtasks[order[place]]);
            let may_be = children[index].is_none()
                && Some(subtask.callee) == entry.callee
                && before[index].iter().all(|&earlier| children[earlier].is_some());
            let mut wider = may_be.then(|| binding.clone())?;
            unify(&subtask.arguments, &entry.arguments, &mut wider).then_some((place, wider))
        });
        if let Some((place, wider)) = found {
            children[order[place]] = entry.child;
            taken.push((place, std::mem::replace(binding, wider)));
            from = 0;
        } else {
            guesses += 1;
            (from, *binding) = taken.pop().filter(|_| guesses <= MAX_GUESSES)?;
            children[order[from]] = None;
            from += 1;
        }
    }
    children.into_iter().collect()
}

pub(super) fn unify(terms: &[Term], objects: &[ObjectId], binding: &mut Binding) -> bool {
    terms.iter().zip(objects).all(|(term, &object)| match *term {
        Term::Object(own) => own == object,
        Term::Variable(variable) => *binding[variable.index()].get_or_insert(object) == object,
    })
}
