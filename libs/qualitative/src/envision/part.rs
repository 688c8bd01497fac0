//! One island, as the terms and comparisons that an envisionment reasons about.

use dramaturg_script::Type;
use dramaturg_script::program::Slot;
use dramaturg_script::value::Shown;
use dramaturg_world::View;

use crate::island::{EQUAL, Gap, Island, Laws, Member, Side};
use crate::matching::Census;
use crate::model::{Effect, Kind, Model, Source};
use crate::term::{Binary, Term, Unary};

/// A qualitative state.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub(super) struct State {
    /// For each comparison, where its first term is beside its second.
    pub sides: Vec<Side>,
    pub switches: Vec<bool>,
}

pub(super) struct Comparison {
    pub terms: [Term; 2],
    pub labels: [String; 2],
}

/// A condition of an instance: that a comparison is on this side, or perhaps at the edge.
#[derive(Clone, Copy)]
pub(super) struct Need {
    pub comparison: usize,
    pub side: Side,
    pub allows_equal: bool,
    pub is_gentle: bool,
}

/// An instance. The slots of its terms are the island's cells.
#[derive(Default)]
pub(super) struct Actor {
    pub label: String,
    /// It is a process, or a view that comes and goes.
    pub is_listed: bool,
    pub is_instant: bool,
    pub preconditions: Vec<Term>,
    pub needs: Vec<Need>,
    pub relations: Vec<Effect>,
    pub influences: Vec<Effect>,
}

pub(super) struct Part<'a> {
    pub island: &'a Island,
    /// Each cell's, such as `Glass.amount`.
    pub names: Vec<String>,
    /// One for each member of the island. One that is disabled is empty.
    pub actors: Vec<Actor>,
    pub comparisons: Vec<Comparison>,
    /// The cells of the bools that preconditions read, which a visitor may change at any time.
    pub switches: Vec<u32>,
    pub start: State,
}

impl<'a> Part<'a> {
    /// The island's indirect quantities have been worked out.
    pub fn new(island: &'a Island, model: &Model, laws: Laws, census: &Census, view: View) -> Self {
        let names = island
            .cells
            .iter()
            .map(|it| format!("{}.{}", view.name(it.agent), model.variable(it.variable)));
        let (actors, comparisons, switches, start) = Default::default();
        let mut part =
            Part { island, names: names.collect(), actors, comparisons, switches, start };
        for member in &island.members {
            let label = census.instance(member.id, model).to_string();
            let actor = laws.enabled[member.rule as usize].then(|| part.actor(member, label, laws));
            part.actors.push(actor.unwrap_or_default());
        }
        part
    }

    fn actor(&mut self, member: &Member, label: String, laws: Laws) -> Actor {
        let (island, rule) = (self.island, &laws.rules[member.rule as usize]);
        let frame = island.frame(member);
        for precondition in &rule.preconditions {
            precondition.for_each_slot(&mut |slot| self.note_switch(frame.cells[slot as usize]));
        }
        let switches = self.switches.clone();
        let ground = |term: &Term| {
            term.with_slots(&|slot| match frame.cells[slot as usize] {
                cell if (cell as usize) < island.changing || switches.contains(&cell) => {
                    Term::Slot(cell)
                }
                cell => Term::Number(island.values[cell as usize]),
            })
        };
        let effects = |effects: &[Effect]| -> Vec<Effect> {
            let effect = |it: &Effect| Effect {
                slot: frame.cells[it.slot as usize],
                term: ground(&it.term),
                ..*it
            };
            effects.iter().map(effect).collect()
        };
        let needs = rule.conditions.iter().map(|it| {
            let name = |slot: u32| self.names[frame.cells[slot as usize] as usize].clone();
            let labels = [&it.greater, &it.lesser].map(|term| written(term, &name));
            let comparison = Comparison { terms: [&it.greater, &it.lesser].map(ground), labels };
            let (comparison, side) = self.number(comparison, Gap::of(it, &frame).side(EQUAL));
            Need { comparison, side, allows_equal: it.allows_equal, is_gentle: it.is_gentle }
        });
        Actor {
            needs: needs.collect(),
            label,
            is_listed: !rule.is_landmark()
                && (rule.kind != Kind::View || !rule.conditions.is_empty()),
            is_instant: rule.kind == Kind::Process { is_instant: true },
            preconditions: rule.preconditions.iter().map(ground).collect(),
            relations: effects(&rule.relations),
            influences: effects(&rule.influences),
        }
    }

    fn note_switch(&mut self, cell: u32) {
        let source = &self.island.cells[cell as usize].quantity.source;
        if matches!(source, Source::Slot(Slot { ty: Type::Bool, .. }))
            && !self.switches.contains(&cell)
        {
            self.switches.push(cell);
            self.start.switches.push(self.island.values[cell as usize] != 0.0);
        }
    }

    /// As `find`, but a new one is added, with any constant as its second term.
    fn number(&mut self, mut comparison: Comparison, now: Side) -> (usize, Side) {
        self.find(&comparison.terms[0], &comparison.terms[1]).unwrap_or_else(|| {
            let is_turned = matches!(comparison.terms[0], Term::Number(_));
            if is_turned {
                comparison.terms.reverse();
                comparison.labels.reverse();
            }
            self.comparisons.push(comparison);
            self.start.sides.push(if is_turned { now.opposite() } else { now });
            (self.comparisons.len() - 1, if is_turned { Side::Below } else { Side::Above })
        })
    }

    /// The comparison of two terms, and the side that it is on when `a` is the greater.
    pub fn find(&self, a: &Term, b: &Term) -> Option<(usize, Side)> {
        self.comparisons.iter().enumerate().find_map(|(at, Comparison { terms: [x, y], .. })| {
            let side = if (x, y) == (a, b) { Side::Above } else { Side::Below };
            (side == Side::Above || (y, x) == (a, b)).then_some((at, side))
        })
    }
}

/// A term of a condition, as an author would write it.
fn written(term: &Term, name: &impl Fn(u32) -> String) -> String {
    let bracketed = |term: &Term| match term {
        Term::Binary(op, _) if symbol(*op).is_some() => format!("({})", written(term, name)),
        _ => written(term, name),
    };
    match term {
        Term::Number(n) => Shown(*n).to_string(),
        Term::Slot(slot) => name(*slot),
        Term::Unary(op, a) => match Unary::CALLS.iter().find(|(_, known)| known == op) {
            Some((call, _)) => format!("%{call}({})", written(a, name)),
            None => format!("-{}", bracketed(a)),
        },
        Term::Binary(op, sides) => match Binary::CALLS.iter().find(|(_, known)| known == op) {
            Some((call, _)) => {
                format!("%{call}({}, {})", written(&sides[0], name), written(&sides[1], name))
            }
            None => sides.each_ref().map(bracketed).join(symbol(*op).unwrap_or_default()),
        },
    }
}

fn symbol(op: Binary) -> Option<&'static str> {
    match op {
        Binary::Add => Some(" + "),
        Binary::Subtract => Some(" - "),
        Binary::Multiply => Some(" * "),
        Binary::Divide => Some(" / "),
        _ => None,
    }
}
