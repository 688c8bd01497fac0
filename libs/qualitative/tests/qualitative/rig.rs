//! Runs a show, and with it a twin that goes through a snapshot before every tick.

use std::sync::Arc;

use dramaturg_qualitative::{Envisionment, ProcessDialect, Processes, Supposition};
use dramaturg_script::{Program, Value};
use dramaturg_source::Bundle;
use dramaturg_world::{Event, Extension, Input, Snapshot, Tick, World};

/// From one tick a second, at which a whole scene can pass between two ticks, to more than any screen's.
pub const RATES: [f64; 4] = [1.0, 7.0, 60.0, 240.0];

/// The twin is slow, so it follows only shows with few ticks.
const TWIN_RATE: f64 = 10.0;

pub struct Rig {
    pub world: World,
    twin: Option<World>,
    program: Arc<Program>,
    fresh: Processes,
    /// Each signal but `START`, as `Agent SIGNAL args`, with the seconds at which it was acted on.
    pub signals: Vec<(f64, String)>,
    pub errors: Vec<String>,
}

impl Rig {
    pub fn new(rate: f64, contents: &str) -> Self {
        Self::from_bundle(&Bundle::single(format!("<show rate='{rate}'>{contents}</show>")))
    }

    pub fn from_bundle(bundle: &Bundle) -> Self {
        let mut dialect = ProcessDialect::default();
        let (program, report) = dramaturg_script::compile(bundle, "show.xml", &mut [&mut dialect]);
        let (program, fresh) =
            (Arc::new(program.unwrap_or_else(|| panic!("{report}"))), dialect.into_extension());
        let start = || {
            let mut world = World::new(program.clone(), vec![Box::new(fresh.clone())], 0, Tick(0));
            world.observe_signals(true);
            world
        };
        let (world, twin) = (start(), (program.rate <= TWIN_RATE).then(start));
        Rig { world, twin, program, fresh, signals: Vec::new(), errors: Vec::new() }
    }

    pub fn bundle(&self) -> &Bundle {
        &self.program.bundle
    }

    pub fn seconds(&self) -> f64 {
        self.world.next_tick().0 as f64 / self.program.rate
    }

    pub fn tick(&mut self, inputs: &[Input]) {
        let (now, output) = (self.seconds(), self.world.tick(inputs));
        if let Some(twin) = &mut self.twin {
            let snapshot = Snapshot::from_bytes(&twin.snapshot().to_bytes()).unwrap();
            let extensions: Vec<Box<dyn Extension>> = vec![Box::new(self.fresh.clone())];
            *twin = World::restore(self.program.clone(), extensions, &snapshot).unwrap();
            twin.observe_signals(true);
            assert_eq!(twin.tick(inputs), output);
            assert_eq!(twin.snapshot().hash(), self.world.snapshot().hash(), "at {now} s");
        }
        for it in output.signals.iter().filter(|it| *it.signal != *"START") {
            let args: String = it.args.iter().map(|arg| format!(" {arg}")).collect();
            self.signals.push((now, format!("{} {}{args}", it.to, it.signal)));
        }
        self.errors.extend(output.events.into_iter().filter_map(|event| match event {
            Event::Error { text, .. } => Some(text),
            _ => None,
        }));
    }

    /// Runs until so many seconds from the start, without an error, and checks after each tick.
    pub fn run_checking(&mut self, until: f64, mut check: impl FnMut(&Rig)) {
        while self.seconds() < until - 1e-9 {
            self.tick(&[]);
            assert_eq!(self.errors, [""; 0]);
            check(self);
        }
    }

    pub fn run(&mut self, until: f64) {
        self.run_checking(until, |_| {});
    }

    pub fn set(&mut self, agent: &str, variable: &str, value: impl Into<Value>) {
        self.tick(&[Input::Set {
            agent: agent.into(),
            variable: variable.into(),
            value: value.into(),
        }]);
    }

    pub fn send(&mut self, agent: &str, signal: &str) {
        self.tick(&[Input::Signal {
            to: Some(agent.into()),
            signal: signal.into(),
            args: Vec::new(),
        }]);
    }

    pub fn value(&self, path: &str) -> Value {
        let ((agent, variable), view) = (path.split_once('.').unwrap(), self.world.view());
        view.get(view.find(&agent.into()).unwrap(), variable).unwrap()
    }

    pub fn get(&self, path: &str) -> f64 {
        self.value(path).to_number().unwrap()
    }

    #[track_caller]
    pub fn assert_near(&self, path: &str, expected: f64) {
        let (found, rate, now) = (self.get(path), self.program.rate, self.seconds());
        let is_near = (found - expected).abs() <= 1e-5 * expected.abs().max(1.0);
        assert!(is_near, "at rate {rate}, after {now} s, {path} is {found} and not {expected}");
    }

    /// The signals are just these, each in the first tick that begins once its moment has passed.
    #[track_caller]
    pub fn assert_signals(&self, expected: &[(f64, &str)]) {
        let tick = 1.0 / self.program.rate;
        let agree = |((when, text), (moment, wanted)): (&(f64, String), &(f64, &str))| {
            text == wanted && (moment - 1e-4..=moment + tick + 1e-4).contains(when)
        };
        let is_right =
            self.signals.len() == expected.len() && self.signals.iter().zip(expected).all(agree);
        assert!(
            is_right,
            "at rate {}: {:?}\ninstead of {expected:?}",
            self.program.rate, self.signals
        );
    }

    pub fn heard(&self) -> Vec<&str> {
        self.signals.iter().map(|(_, text)| text.as_str()).collect()
    }

    fn processes(&self) -> &Processes {
        self.world.extension().unwrap()
    }

    /// The active instances of one process or view.
    pub fn active(&self, name: &str) -> Vec<String> {
        self.processes().active().filter(|it| *it.name == *name).map(ToString::to_string).collect()
    }

    pub fn envision(&self, supposition: &Supposition) -> Envisionment {
        self.processes().envision(self.world.view(), supposition, &|| false).unwrap()
    }

    pub fn is_skipping(&mut self) -> bool {
        let far = Tick(self.world.next_tick().0 + 1000);
        self.twin = None;
        self.world.skip_idle(far);
        self.world.next_tick() == far
    }
}

/// An agent, from its groups and its variables as in `amount=1 area=2`.
pub fn agent(name: &str, groups: &str, variables: &str) -> String {
    let variables = variables.split_whitespace().map(|it| it.split_once('=').unwrap());
    let variables: String =
        variables.map(|(name, value)| format!("<var name='{name}' value='{value}'/>")).collect();
    format!("<agent name='{name}' group='{groups}'>{variables}</agent>")
}

/// A show's contents, from parts of the library and agents.
pub fn scene(library: &str, agents: &[(&str, &str, &str)]) -> String {
    let parts = library.split_whitespace().map(|part| format!("<include library='{part}'/>"));
    parts
        .chain(agents.iter().map(|(name, groups, variables)| agent(name, groups, variables)))
        .collect()
}

/// A process of one agent, which is `it`. Each part is an element's name, a space and its text.
pub fn process(name: &str, of: &str, parts: &[&str]) -> String {
    let parts = parts.iter().map(|part| part.split_once(' ').unwrap());
    let parts: String =
        parts.map(|(element, text)| format!("<{element}>{text}</{element}>")).collect();
    let individual = format!("<individual name='it' of='{of}' starts='{name}' stops='un{name}'/>");
    format!("<process name='{name}'>{individual}{parts}</process>")
}
