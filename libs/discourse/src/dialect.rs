//! Reads a show's lines, listeners, cameras and beats.

use std::cell::OnceCell;
use std::collections::BTreeSet;
use std::rc::Rc;

use dramaturg_script::program::TemplateId;
use dramaturg_script::vocabulary::Table;
use dramaturg_script::{Context, Dialect, Program};
use dramaturg_source::{Diagnostic, Span};

use crate::Action;
use crate::beat::Beat;
use crate::camera::Idiom;
use crate::limits::MAX_SAID_CHARS;
use crate::lines::Lines;
use crate::listeners::Listeners;
use crate::table::{IDIOM, LINE, TABLE};

/// How a show is told. It does not change as the show runs.
#[derive(Default)]
pub struct Treatment {
    pub(crate) lines: Lines,
    pub(crate) listeners: Listeners,
    pub(crate) cameras: BTreeSet<TemplateId>,
    pub(crate) beats: Vec<Beat>,
}

pub struct DiscourseDialect {
    /// The story's, once its own dialect has read them.
    actions: Rc<OnceCell<Vec<Action>>>,
    treatment: Treatment,
}

impl DiscourseDialect {
    pub fn new(actions: Rc<OnceCell<Vec<Action>>>) -> Self {
        DiscourseDialect { actions, treatment: Treatment::default() }
    }

    pub fn into_treatment(self) -> Treatment {
        self.treatment
    }
}

/// Whether a blank has a value in any line that is said.
pub(crate) fn is_always_given(blank: &str, program: &Program) -> bool {
    let (head, variable) = blank.split_once('.').map_or((blank, None), |(a, b)| (a, Some(b)));
    let is_known = |variable| match program.class_of(head) {
        Some(class) => program.variable(class, variable).is_some(),
        None => program.could_have_agent(head),
    };
    ["speaker", "listener"].contains(&head) || variable.is_some_and(is_known)
}

impl Dialect for DiscourseDialect {
    fn table(&self) -> &'static Table {
        &TABLE
    }

    fn compile(&mut self, context: &mut Context) {
        Idiom::ALL.iter().for_each(|idiom| context.declare(IDIOM, idiom.name(), Span::default()));
        let (lines, listeners) = (Lines::read(context), Listeners::read(context));
        let cameras: BTreeSet<_> = context.in_agents("camera").iter().map(|it| it.0).collect();
        let elements =
            context.in_show("story").into_iter().flat_map(|it| it.children_named("beat"));
        // A story that could not be read has been reported.
        let beats: Vec<_> = elements
            .filter_map(|it| Beat::read(it, self.actions.get()?, &lines, context))
            .collect();
        if let Some(beat) = beats.iter().find(|beat| beat.filming.is_some() && cameras.is_empty()) {
            let error =
                Diagnostic::error(beat.span, "this beat has a shot, and the show has no camera");
            context.diagnostics().push(error.hint("add <agent name=\"Camera\"><camera/></agent>"));
        }
        self.treatment = Treatment { lines, listeners, cameras, beats };
    }

    fn finish(&mut self, context: &mut Context) {
        let Treatment { lines, beats, .. } = &self.treatment;
        let is_parameter =
            |name: &str| beats.iter().flat_map(|it| &it.parameters).any(|it| it == name);
        for wording in lines.all() {
            let unknown = wording.blanks().find(|blank| {
                blank.parse::<usize>().is_err()
                    && !is_parameter(blank.split('.').next().unwrap_or_default())
                    && !is_always_given(blank, context.program())
            });
            if let Some(blank) = unknown {
                let warning =
                    Diagnostic::warning(wording.span, format!("nothing fills {{{blank}}}"));
                let hint = "a blank is a value's number, Agent.variable, or a beat's parameter";
                context.diagnostics().push(warning.hint(hint));
            }
        }
        // A line that is only translated may be of any length.
        let mentions = context.mentions(LINE);
        let said = mentions.iter().filter(|it| it.call == "say").map(|it| (&*it.name, it.span));
        let narrated = beats.iter().filter_map(|it| Some((&*it.narration.as_ref()?.line, it.span)));
        for (key, span) in said.chain(narrated) {
            if let Some(wording) = lines.wordings(key).iter().find(|it| it.is_too_long_to_say()) {
                let message =
                    format!("the line {key} is over the limit of {MAX_SAID_CHARS} characters");
                let error = Diagnostic::error(span, message);
                context.diagnostics().push(error.related(wording.span, "this is too long to say"));
            }
        }
    }
}
