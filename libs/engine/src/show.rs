//! A show, compiled with all the extensions.

use std::sync::Arc;

use dramaturg_ape::{Mover, Scenery};
use dramaturg_audio::{Room, SoundDialect};
use dramaturg_devices::{DeviceDialect, Devices, Venue, Wanted};
use dramaturg_discourse::{Discourse, DiscourseDialect, Treatment};
use dramaturg_qualitative::{ProcessDialect, Processes};
use dramaturg_script::limits::value_refusal;
use dramaturg_script::names::Form;
use dramaturg_script::vocabulary::{Table, Vocabulary};
use dramaturg_script::{Client, Context, Dialect, Program, Value};
use dramaturg_source::{Bundle, Diagnostic, Files, Report, did_you_mean};
use dramaturg_world::{Extension, Input};

use crate::Calendar;
use crate::backlot::Backlot;
use crate::crew::Company;
use crate::laws::{Book, LawDialect, Laws};
use crate::minds::{Designs, MindDialect, Minds};
use crate::operator::{Desk, DeskDialect};
use crate::regions::{RegionDialect, Regions};
use crate::scene::{Scene, SceneDialect, Set};
use crate::services::Services;
use crate::story::{Script, StoryDialect, Teller};

/// It never changes, and any number of engines can run it.
pub struct Show {
    pub(crate) program: Arc<Program>,
    pub(crate) regions: Regions,
    pub(crate) desk: Desk,
    processes: Processes,
    pub(crate) set: Arc<Set>,
    script: Option<Arc<Script>>,
    devices: Arc<Devices>,
    book: Arc<Book>,
    minds: Arc<Designs>,
    treatment: Arc<Treatment>,
    rooms: Vec<Arc<Room>>,
}

/// What compiling gives. There is a show unless the report has errors.
pub struct Compiled {
    pub show: Option<Arc<Show>>,
    pub report: Report,
}

impl Show {
    /// Compiles the show whose first file is `main`.
    pub fn compile(files: &dyn Files, main: &str) -> Compiled {
        Self::compile_with(files, main, &mut [])
    }

    /// The elements, calls and parts that any show is compiled with.
    pub fn vocabulary() -> Vocabulary {
        struct Witness(Option<Vocabulary>);
        impl Dialect for Witness {
            fn table(&self) -> &'static Table {
                &Table::EMPTY
            }

            fn compile(&mut self, context: &mut Context) {
                self.0 = Some(context.vocabulary().clone());
            }
        }
        let (empty, mut witness) = (Bundle::single("<show/>"), Witness(None));
        Self::compile_with(&empty, &empty.main, &mut [&mut witness]);
        witness.0.expect("every dialect is asked to compile")
    }

    /// Compiles a show with further dialects, which have nothing to run.
    pub(crate) fn compile_with(
        files: &dyn Files,
        main: &str,
        others: &mut [&mut dyn Dialect],
    ) -> Compiled {
        Self::assemble(files, main, DeviceDialect::default(), others)
    }

    fn assemble(
        files: &dyn Files,
        main: &str,
        mut devices: DeviceDialect,
        others: &mut [&mut dyn Dialect],
    ) -> Compiled {
        let (mut regions, mut zone) = (RegionDialect::default(), ZoneCheck);
        let (mut scene, mut services) = (SceneDialect::default(), Services::default());
        let mut story = StoryDialect::default();
        let mut discourse = DiscourseDialect::new(story.actions.clone());
        let mut desk = DeskDialect::default();
        let mut laws = LawDialect::default();
        let (mut minds, mut backlot) = (MindDialect::default(), Backlot);
        let mut processes = ProcessDialect::default();
        let mut sound = SoundDialect::default();
        // A call finds its extension by its dialect's place, so those that have one come first.
        let mut dialects: Vec<&mut dyn Dialect> = vec![
            &mut regions,
            &mut scene,
            &mut services,
            &mut story,
            &mut processes,
            &mut laws,
            &mut minds,
            &mut discourse,
            &mut zone,
        ];
        dialects.push(&mut backlot);
        dialects.push(&mut devices);
        dialects.push(&mut desk);
        dialects.push(&mut sound);
        dialects.extend(others.iter_mut().map(|other| &mut **other as &mut dyn Dialect));
        let (program, report) = dramaturg_script::compile(files, main, &mut dialects);
        let show = program.map(|program| {
            Arc::new(Show {
                regions: regions.finish(&program),
                desk: desk.desk,
                processes: processes.into_extension(),
                set: Arc::new(scene.into_set()),
                script: story.script,
                devices: Arc::new(devices.into_devices()),
                book: Arc::new(laws.into_book()),
                treatment: Arc::new(discourse.into_treatment()),
                minds: Arc::new(minds.into_designs()),
                rooms: sound.into_rooms(),
                program: Arc::new(program),
            })
        });
        Compiled { show, report }
    }

    /// Fresh extensions, in the order of their dialects.
    pub(crate) fn extensions(&self) -> Vec<Box<dyn Extension>> {
        let mut extensions: Vec<Box<dyn Extension>> = vec![
            Box::new(self.regions.clone()),
            Box::new(Scene::new(self.set.clone())),
            Box::new(Services::default()),
            Box::new(Teller::new(self.script.clone(), self.set.usual_mover())),
            Box::new(self.processes.clone()),
            Box::new(Laws::new(self.book.clone())),
            Box::new(Minds::new(self.minds.clone())),
            Box::new(Discourse::new(self.treatment.clone(), Box::new(Company(self.set.clone())))),
        ];
        // It has no calls, so it needs no place of its own.
        if !self.devices.is_empty() {
            extensions.push(Box::new(Wanted::new(self.devices.clone(), self.rate())));
        }
        extensions
    }

    pub fn name(&self) -> &str {
        &self.program.name
    }

    /// Ticks a second.
    pub fn rate(&self) -> f64 {
        self.program.rate
    }

    pub fn timezone(&self) -> Option<&str> {
        self.program.timezone.as_ref().map(|(zone, _)| zone.as_str())
    }

    /// The wall clock of virtual time: in the show's zone, or else in UTC.
    pub fn calendar(&self) -> Calendar {
        Calendar::new(self.timezone()).expect("a show whose zone is unknown does not compile")
    }

    pub fn clients(&self) -> &[Client] {
        &self.program.clients
    }

    /// Its scenes as one, with its bodies' meshes.
    pub fn scenery(&self) -> &Scenery {
        &self.set.scenery
    }

    /// Those that it declares.
    pub fn movers(&self) -> &[Mover] {
        &self.set.movers
    }

    pub fn devices(&self) -> &Arc<Devices> {
        &self.devices
    }

    /// Its devices as a venue has them. The show that this compiles on the way is dropped, so
    /// nothing of the venue can reach a bundle or a journal.
    pub fn devices_at(&self, venue: &Venue) -> (Option<Arc<Devices>>, Report) {
        let Compiled { show, report } =
            Self::assemble(venue, &self.bundle().main, DeviceDialect::at(venue), &mut []);
        (show.map(|show| show.devices.clone()), report)
    }

    /// Its `<sound>`s.
    pub fn rooms(&self) -> &[Arc<Room>] {
        &self.rooms
    }

    /// A warning for each model, picture, video or sound that it asks a stage for, and that is not
    /// among `files`.
    pub fn missing_media(
        &self,
        files: &dyn Files,
        exists: &dyn Fn(&str) -> bool,
    ) -> Vec<Diagnostic> {
        dramaturg_discourse::media::missing(&self.program, !self.rooms.is_empty(), files, exists)
    }

    /// Its `<story>`, if it has one.
    pub fn script(&self) -> Option<&Script> {
        self.script.as_deref()
    }

    /// All that the compiler read.
    pub fn bundle(&self) -> &Bundle {
        &self.program.bundle
    }

    /// Whether an agent, a template or a group has this name.
    pub fn has_name(&self, name: &str) -> bool {
        self.program.addresses().any(|known| known == name)
    }

    /// Says why an input could never apply to this show, if it could not.
    pub fn check_input(&self, input: &Input) -> Result<(), String> {
        check_input(&self.program, input)
    }
}

pub(crate) fn check_input(program: &Program, input: &Input) -> Result<(), String> {
    let unknown = |what: String, hint: Option<String>| {
        Err(hint.map_or(what.clone(), |hint| format!("{what}; {hint}")))
    };
    match input {
        _ if !input.is_within_limits() => Err(value_refusal()),
        Input::Signal { to: Some(to), .. } if !program.could_address(to) => {
            unknown(format!("no agent or group named {to}"), did_you_mean(to, program.addresses()))
        }
        Input::Set { agent, .. } | Input::Pose { agent, .. }
            if !program.could_have_agent(agent) =>
        {
            unknown(
                format!("no agent named {agent}"),
                did_you_mean(agent, program.template_names.iter()),
            )
        }
        Input::Command { kind, to, text } => {
            let mut names = std::iter::once(kind).chain(to);
            match names.find_map(|name| Form::Label.refusal(name)) {
                Some(refusal) => Err(refusal),
                None if text.trim().is_empty() => Err("the command is empty".into()),
                None if text.matches('"').count() % 2 == 1 => {
                    Err("a double quote in this command is never closed".into())
                }
                None => Ok(()),
            }
        }
        Input::Set { agent, variable, value } => {
            let Some(class) = program.class_of(agent) else { return Ok(()) };
            match program.variable(class, variable).map(|found| found.slot.ty) {
                Some(ty) if Value::converted(value, ty).is_some() => Ok(()),
                Some(ty) => {
                    Err(format!("{agent}.{variable} is {ty}, and cannot be {}", value.described()))
                }
                None => {
                    let names = program.class(class).visible().map(|variable| &*variable.name);
                    unknown(
                        format!("{agent} has no variable named {variable}"),
                        did_you_mean(variable, names),
                    )
                }
            }
        }
        _ => Ok(()),
    }
}

/// Checks `timezone=`, which the compiler cannot: it has no list of zones.
struct ZoneCheck;

impl Dialect for ZoneCheck {
    fn table(&self) -> &'static Table {
        &Table::EMPTY
    }

    fn compile(&mut self, context: &mut Context) {
        if let Some((zone, span)) = context.program().timezone.clone()
            && let Err(error) = Calendar::new(Some(&zone))
        {
            context
                .diagnostics()
                .push(Diagnostic::error(span, error.to_string()).hint(Calendar::zone_hint(&zone)));
        }
    }
}
