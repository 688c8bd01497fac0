//! Behaviours and their cases.
//!
//! A behaviour is one run of code: each case's guards, leaving a bool, then each case's steps. An
//! exception goes on from the next `NextCase`, which is how it ends that case alone.

use dramaturg_source::Diagnostic;
use foldhash::{HashMap, HashSet};

use super::body::{Body, Label, Role};
use super::{Compiler, calls, functions};
use crate::program::{
    Action, Behaviour, Binary, Builtin, Case, ClassId, CodeId, Comparison, ContextWord, N, Op,
    POSE_COLUMNS, SignalId, State, StateId, Timing, Trigger,
};
use crate::syntax::{self, Statement};
use crate::value::Type;
use crate::vocabulary::is_core_signal;
use crate::xml::Element;

impl Compiler<'_> {
    pub(super) fn declare_states(&mut self, class: ClassId) {
        let state = |(name, _): &(String, _)| State {
            name: name.as_str().into(),
            enter: vec![],
            exit: vec![],
            edges: vec![],
        };
        self.program.classes[class.index()].states =
            self.sheets[class.index()].states.iter().map(state).collect();
    }

    pub(super) fn compile_class(&mut self, class: ClassId) {
        let mut counts: HashMap<String, usize> = HashMap::default();
        for (state, element) in self.sheets[class.index()].behaviours.clone() {
            let key = match element.get("id") {
                Some(id) => format!("#{}", id.trim()),
                None => {
                    let state = state
                        .map_or("", |state| &self.sheets[class.index()].states[state.index()].0);
                    let signal = element.get("signal").map_or("", |signal| signal.trim());
                    let stem = [state, &element.name, signal].join(" ").trim().to_owned();
                    let count = counts.entry(stem.clone()).or_default();
                    *count += 1;
                    format!("{stem} {count}")
                }
            };
            self.compile_behaviour(class, state, element, key);
        }
        self.program.classes[class.index()].actions.sort_by_key(|action| action.signal);
    }

    fn compile_behaviour(
        &mut self,
        id: ClassId,
        state: Option<StateId>,
        element: &Element,
        key: String,
    ) {
        let params = functions::params(element, &mut self.diagnostics);
        let (edge, repeat) = (
            element.flag("edge", &mut self.diagnostics),
            element.flag("repeat", &mut self.diagnostics),
        );
        let role = match &*element.name {
            "action" => Role::Action,
            "init" => Role::Init,
            _ => Role::Other,
        };
        let mut body = Body::new(self, id, role, element.span);
        body.code.key = key;
        let signal = element.get("signal").map_or("", |signal| signal.trim());
        body.from_engine = is_core_signal(signal);
        body.first_param_names = body
            .cx
            .vocabulary
            .signal(signal)
            .and_then(|it| it.names)
            .filter(|_| !params.is_empty());
        body.code.owner = state.filter(|_| element.name != "exit");
        params.iter().for_each(|param| _ = body.new_local(param, Type::Any, true));
        body.cases(element, state, edge);
        let code = body.finish();
        let behaviour = Behaviour { code: self.add_code(code), state };

        let time =
            element.get("time").map(|time| match self.lone_expression(id, time, Type::Number) {
                (_, Some(seconds)) => {
                    calls::check_seconds(seconds, time.span())
                        .into_iter()
                        .for_each(|e| self.diagnostics.push(e));
                    Timing::Fixed(seconds)
                }
                (code, None) => Timing::Live(code),
            });
        let first = element.get("first").map(|first| {
            if !repeat {
                self.diagnostics.error(first.span(), "first goes only with repeat=\"y\"");
            }
            self.lone_expression(id, first, Type::Number).0
        });
        let signal = self.program.signals.get(signal);
        let class = &mut self.program.classes[id.index()];
        match (&*element.name, state) {
            ("action", _) => {
                let params = params.len() as u16;
                class.actions.extend(signal.map(|signal| Action {
                    signal: SignalId(signal),
                    params,
                    behaviour,
                }));
            }
            ("trigger", _) => {
                class.triggers.extend(time.map(|time| Trigger { time, first, repeat, behaviour }))
            }
            ("reflex", _) => class.reflexes.push(behaviour),
            ("enter", Some(state)) => class.states[state.index()].enter.push(behaviour.code),
            ("exit", Some(state)) => class.states[state.index()].exit.push(behaviour.code),
            _ => class.init.push(behaviour.code),
        }
    }

    /// Finds how seldom each trigger's time can be worked out, now that all functions are there.
    pub(super) fn settle_timings(&mut self) {
        for class in 0..self.program.classes.len() {
            for trigger in 0..self.program.classes[class].triggers.len() {
                if let Timing::Live(code) = self.program.classes[class].triggers[trigger].time {
                    self.program.classes[class].triggers[trigger].time = self.timing(code);
                }
            }
        }
    }

    fn timing(&self, time: CodeId) -> Timing {
        let (mut timing, mut todo, mut seen) = (Timing::Own(time), vec![time], HashSet::default());
        while let Some(code) = todo.pop() {
            for op in &self.program.code(code).ops {
                match *op {
                    Op::Random { .. } => return Timing::Drawn(time),
                    Op::Call { code, .. } => todo.extend(seen.insert(code).then_some(code)),
                    Op::Own { column: ..POSE_COLUMNS, .. }
                    | Op::Store { .. }
                    | Op::Other { .. }
                    | Op::Clock { .. }
                    | Op::Word { word: ContextWord::Date | ContextWord::Time, .. }
                    | Op::Lookup { .. }
                    | Op::Field { .. }
                    | Op::FieldNumbers { .. }
                    | Op::Place { .. }
                    | Op::Change { .. }
                    | Op::Extension { .. }
                    | Op::Effect { .. } => timing = Timing::Live(time),
                    Op::Builtin {
                        f:
                            Builtin::Near
                            | Builtin::Members
                            | Builtin::Exists
                            | Builtin::Online
                            | Builtin::TimeLeft,
                        ..
                    } => {
                        timing = Timing::Live(time);
                    }
                    _ => {}
                }
            }
        }
        timing
    }
}

impl Body<'_, '_> {
    fn cases(&mut self, behaviour: &Element, state: Option<StateId>, edge: bool) {
        let mut cases: Vec<&Element> = behaviour.children_named("case").collect();
        // Guards beside the cases hold for them all.
        let shared = (!cases.is_empty()).then_some(behaviour);
        if cases.is_empty() {
            cases.push(behaviour);
        } else if let Some(stray) =
            behaviour.children.iter().find(|child| child.name != "case" && child.name != "guard")
        {
            let error =
                Diagnostic::error(stray.span, format!("<{}> is outside the cases", stray.name));
            self.report(error.hint("put it in a <case>; one with no guard always runs"));
        }
        let elses: Vec<bool> =
            cases.iter().map(|case| case.flag("else", &mut self.cx.diagnostics)).collect();
        if elses[0] {
            self.report(Diagnostic::warning(
                cases[0].span,
                "no case comes before this else, so it always holds",
            ));
        }

        if let ([case], false) = (&cases[..], edge) {
            let end = self.label();
            shared.into_iter().chain([*case]).for_each(|holder| self.guards(holder, end));
            self.mark_case(case, (behaviour, state), None);
            self.steps(case);
            return self.place(end);
        }

        let gate = shared.filter(|shared| shared.children_named("guard").next().is_some());
        let gate = gate.map(|shared| self.held(shared, &[]));
        let shared_reads = std::mem::take(&mut self.accesses.guarded);
        let any = elses.contains(&true).then(|| self.zero());
        let mut outcomes = Vec::new();
        for (i, case) in cases.iter().enumerate() {
            self.accesses.guarded.clone_from(&shared_reads);
            let needs =
                [gate.map(|gate| (gate, 1.0)), any.filter(|_| elses[i]).map(|any| (any, 0.0))];
            let held = self.held(case, &needs);
            if let Some(any) = any.filter(|_| elses[i + 1..].contains(&true)) {
                self.emit(Op::Binary { f: Binary::Max, d: any, a: any, b: held });
            }
            if edge {
                self.rising_edge(held, i);
            }
            outcomes.push((held, std::mem::take(&mut self.accesses.guarded)));
        }
        for (i, (case, (held, reads))) in cases.iter().zip(outcomes).enumerate() {
            let end = self.label();
            (self.flow.case, self.accesses.guarded) = ((i, 0), reads);
            self.jump(end, |to| Op::BranchK { test: Comparison::EQ, a: held, k: 0.0, to });
            self.mark_case(case, (behaviour, state), Some(i + 1));
            self.steps(case);
            self.place(end);
            self.emit(Op::NextCase);
        }
    }

    fn mark_case(
        &mut self,
        case: &Element,
        (behaviour, state): (&Element, Option<StateId>),
        number: Option<usize>,
    ) {
        if !self.cx.marked.contains(&case.span.file) {
            return;
        }
        let sheet = &self.cx.sheets[self.class.index()];
        let detail = behaviour.get("signal").or(behaviour.get("id")).map_or("", |it| it.trim());
        let parts = [
            Some(sheet.name.to_string()),
            state.map(|state| format!("state {}", sheet.states[state.index()].0)),
            Some(format!("{} {detail}", behaviour.name).trim_end().to_owned()),
            number.filter(|_| case.name == "case").map(|number| format!("case {number}")),
        ];
        let name = parts.into_iter().flatten().collect::<Vec<_>>().join(", ");
        self.emit(Op::Reach { case: self.cx.program.cases.len() as u32 });
        self.cx.program.cases.push(Case { span: case.span, name, is_reached: false.into() });
    }

    fn zero(&mut self) -> N {
        let d = self.new_numbers(1);
        self.emit(Op::Constant { d, k: 0.0 });
        d
    }

    /// A register that says whether each of `needs` has its value and an element's guards hold.
    fn held(&mut self, holder: &Element, needs: &[Option<(N, f64)>]) -> N {
        let (held, end) = (self.zero(), self.label());
        for &(a, k) in needs.iter().flatten() {
            self.jump(end, |to| Op::BranchK { test: Comparison::NE, a, k, to });
        }
        self.guards(holder, end);
        self.emit(Op::Constant { d: held, k: 1.0 });
        self.place(end);
        self.emit(Op::NextCase);
        held
    }

    fn guards(&mut self, holder: &Element, otherwise: Label) {
        self.accesses.in_guard = true;
        for guard in holder.children_named("guard") {
            let condition = syntax::expression(&guard.text, &mut self.cx.diagnostics);
            self.condition(&condition, false, otherwise);
        }
        self.accesses.in_guard = false;
    }

    /// Leaves `held` set only if the case did not hold on the tick before.
    fn rising_edge(&mut self, held: N, case: usize) {
        let class = &mut self.cx.program.classes[self.class.index()];
        let column = class
            .add(format!("{} case {case}", self.code.key).into(), None, Type::Bool, false)
            .column;
        if class.number_columns == u16::MAX {
            self.error(self.span, "this agent has too many cases with edge=\"y\"");
        } else if let Some(state) = self.code.owner {
            class.states[state.index()].edges.push(column);
        }
        let before = self.new_numbers(1);
        self.emit(Op::Own { d: before, column });
        self.emit(Op::Store { column, a: held });
        self.emit(Op::Compare { test: Comparison::GT, d: held, a: held, b: before });
    }

    fn steps(&mut self, case: &Element) {
        let mark = self.mark();
        for step in &case.children {
            match &*step.name {
                "guard" | "case" => {}
                "asl" => {
                    let statements = syntax::statements(&step.text, &mut self.cx.diagnostics);
                    self.statements(&statements);
                }
                "result" => self.results(step),
                _ => self.call_element(step),
            }
        }
        self.accesses.forget();
        self.release(mark);
    }

    fn results(&mut self, result: &Element) {
        if result.text.trim().is_empty() {
            self.error(result.span, "a result needs an assignment, such as n = 1");
        }
        for statement in syntax::statements(&result.text, &mut self.cx.diagnostics) {
            if let Statement::Assign(assign) = statement {
                self.assign(&assign, true);
            } else {
                let error = Diagnostic::error(result.text.span(), "a result can only assign");
                self.report(error.hint("other statements go in <asl>"));
            }
        }
    }
}
