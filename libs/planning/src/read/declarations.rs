//! Types, objects and predicates.

use std::collections::BTreeSet;

use dramaturg_source::{Diagnostic, Span};

use super::{Definition, Form, Items, Reader, Scope};
use crate::model::{Object, ObjectId, Predicate, PredicateId, Type, TypeId};

/// Each type keeps all its ancestors. The largest domain of the competitions has about a hundred.
pub const MAX_TYPES: usize = 1000;

/// The type of everything.
pub(super) const OBJECT: TypeId = TypeId(0);

/// Some names, and their type if they have one.
type Group<'a> = (Vec<Form<'a>>, Option<Form<'a>>);

impl Reader {
    pub(super) fn declarations(
        &mut self,
        domain: &Definition<'_>,
        problem: Option<&Definition<'_>>,
    ) {
        let both = || [Some(domain), problem].into_iter().flatten();
        for (_, words) in both().flat_map(|file| file.all(":requirements")) {
            self.requirements(words);
        }
        let groups: Vec<_> =
            domain.all(":types").flat_map(|(_, items)| self.groups(items)).collect();
        // HDDL lets a domain make `object` a type like any other, by giving it a parent.
        let is_ordinary = groups.iter().any(|(names, parent)| {
            parent.is_some_and(|parent| !parent.is("object"))
                && names.iter().any(|name| name.is("object"))
        });
        self.add_type(if is_ordinary { "(anything)" } else { "object" }, domain.name.span());
        self.declare_types(groups);
        for (_, items) in both().flat_map(|file| file.all(":constants").chain(file.all(":objects")))
        {
            self.declare_objects(items);
        }
        for form in domain.all(":predicates").flat_map(|(_, items)| items) {
            self.declare_predicate(form);
        }
    }

    /// `a b - t c` is two groups.
    pub(super) fn groups<'a>(&mut self, mut items: Items<'a>) -> Vec<Group<'a>> {
        let (mut groups, mut names) = (Vec::new(), Vec::new());
        while let Some(item) = items.next() {
            if !item.is("-") {
                names.push(item);
            } else if let Some(ty) = items.next() {
                groups.push((std::mem::take(&mut names), Some(ty)));
            } else {
                self.diagnostics.error(item.span(), "a type must follow this dash");
            }
        }
        groups.push((names, None));
        groups
    }

    /// Naming a type as a parent declares it too.
    fn declare_types(&mut self, groups: Vec<Group<'_>>) {
        for (names, parent) in groups {
            let parent = parent.and_then(|form| match form.is_list() {
                true => self.ty(form),
                false => self.declare_type(form),
            });
            for name in names {
                match (self.declare_type(name), parent) {
                    (Some(child), Some(parent)) if child == parent => {}
                    (Some(child), Some(parent)) if self.is_a(parent, child) => {
                        let message = format!("the type {} is its own ancestor", name.text());
                        self.diagnostics.error(name.span(), message);
                    }
                    (Some(child), Some(parent)) => self.add_parent(child, parent),
                    _ => {}
                }
            }
        }
    }

    fn declare_type(&mut self, name: Form<'_>) -> Option<TypeId> {
        let name = self.name(name)?;
        self.types.get(name.text()).or_else(|| self.add_type(name.text(), name.span()))
    }

    fn add_type(&mut self, name: &str, span: Span) -> Option<TypeId> {
        let id = TypeId::new(self.model.types.len());
        if id.index() == MAX_TYPES {
            if !std::mem::replace(&mut self.types.is_incomplete, true) {
                self.diagnostics.error(span, format!("there are over {MAX_TYPES} types"));
            }
            return None;
        }
        self.types.insert(name, id, span);
        let parents = if id == OBJECT { Vec::new() } else { vec![OBJECT] };
        self.model.types.push(Type { name: name.into(), parents });
        self.ancestors.push(BTreeSet::from([id, OBJECT]));
        Some(id)
    }

    fn add_parent(&mut self, child: TypeId, parent: TypeId) {
        if self.is_a(child, parent) {
            return;
        }
        let parents = &mut self.model.types[child.index()].parents;
        parents.retain(|&old| old != OBJECT);
        parents.push(parent);
        let above = self.ancestors[parent.index()].clone();
        for below in self.ancestors.iter_mut().filter(|below| below.contains(&child)) {
            below.extend(&above);
        }
    }

    /// A type's name, or `(either TYPE…)`.
    pub(super) fn ty(&mut self, form: Form<'_>) -> Option<TypeId> {
        let Some((_, names)) = form.split().filter(|(head, _)| head.is("either")) else {
            return self.type_named(form);
        };
        let parts: BTreeSet<_> = names.filter_map(|name| self.type_named(name)).collect();
        if parts.contains(&OBJECT) {
            return Some(OBJECT);
        }
        let names: Vec<_> =
            parts.iter().map(|part| &*self.model.types[part.index()].name).collect();
        let name = format!("(either {})", names.join(" "));
        let either = self.types.get(&name).or_else(|| self.add_type(&name, form.span()))?;
        parts.into_iter().for_each(|part| self.add_parent(part, either));
        Some(either)
    }

    pub(super) fn is_a(&self, ty: TypeId, ancestor: TypeId) -> bool {
        self.ancestors[ty.index()].contains(&ancestor)
    }

    pub(super) fn is_member(&self, object: ObjectId, ty: TypeId) -> bool {
        self.model.objects[object.index()].types.iter().any(|&own| self.is_a(own, ty))
    }

    /// Whether anything could be of both types.
    pub(super) fn overlap(&self, a: TypeId, b: TypeId) -> bool {
        let mut objects = (0..self.model.objects.len()).map(ObjectId::new);
        self.is_a(a, b)
            || self.ancestors.iter().any(|above| above.contains(&a) && above.contains(&b))
            || objects.any(|object| self.is_member(object, a) && self.is_member(object, b))
    }

    /// Problems often declare a constant again. One that is given another type has both.
    fn declare_objects(&mut self, items: Items<'_>) {
        for (names, ty) in self.groups(items) {
            let ty = ty.map_or(Some(OBJECT), |ty| self.ty(ty));
            for name in names {
                let Some(name) = self.name(name) else { continue };
                let id = self.objects.get(name.text()).unwrap_or_else(|| {
                    let id = ObjectId::new(self.model.objects.len());
                    self.objects.insert(name.text(), id, name.span());
                    self.model.objects.push(Object { name: name.text().into(), types: Vec::new() });
                    id
                });
                let object = &mut self.model.objects[id.index()];
                object.types.extend(ty.filter(|ty| !object.types.contains(ty)));
                if object.name != name.text() {
                    let message = format!("{} is the same object as {}", name.text(), object.name);
                    let warning = Diagnostic::warning(name.span(), message);
                    self.report(warning.hint("letter case does not tell names apart"));
                }
            }
        }
    }

    fn declare_predicate(&mut self, form: Form<'_>) -> Option<()> {
        let Some((name, rest)) = form.split() else {
            return self.expected("a predicate, such as (at ?who ?where)", form);
        };
        let name = self.name(name)?;
        // Nothing refers to these names, and well-known domains have (in ?obj ?obj).
        let parameters = self.variables(rest, &mut Scope::default(), true);
        let declared = self.predicates.declare(name, PredicateId::new(self.model.predicates.len()));
        let predicate = Predicate { name: name.text().into(), parameters };
        self.is_new(declared).then(|| self.model.predicates.push(predicate))
    }
}
