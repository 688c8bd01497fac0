//! An extension written from outside, with nothing but the public hooks: thermostats, which read an
//! expression in every tick, can be locked against signals, and ask a service for their target.

use std::collections::BTreeMap;
use std::sync::Arc;

use dramaturg_script::program::{AgentId, CodeId, TemplateId};
use dramaturg_script::vocabulary::{CallSpec, ElementSpec, Param, Table};
use dramaturg_script::{Context, Dialect, Text, Type, Value};
use dramaturg_source::Bundle;
use dramaturg_world::{
    Event, Extension, Fault, Input, Outcome, RequestId, Snapshot, Stage, Tick, View, World,
};

static TABLE: Table = Table {
    elements: &[ElementSpec {
        name: "thermostat",
        within: &["agent"],
        attributes: "reads",
        holds_text: false,
        doc: "",
    }],
    calls: &[
        CallSpec {
            name: "target",
            params: &[Param::of("plus", Type::Number)],
            gives: Some(Type::Number),
            element: None,
            doc: "",
        },
        CallSpec {
            name: "lock",
            params: &[Param::of("signal", Type::Text).optional()],
            gives: None,
            element: Some("lock"),
            doc: "",
        },
    ],
};

#[derive(Clone, Default)]
struct Thermostats {
    reads: BTreeMap<TemplateId, CodeId>,
    target: f64,
    /// The signal that each agent is locked against.
    locks: BTreeMap<AgentId, Text>,
}

impl Dialect for Thermostats {
    fn table(&self) -> &'static Table {
        &TABLE
    }

    fn compile(&mut self, context: &mut Context) {
        for (template, element) in context.in_agents("thermostat") {
            self.reads.insert(
                template,
                context.expression(template, element.get("reads").unwrap(), Type::Number),
            );
        }
    }
}

impl Extension for Thermostats {
    fn name(&self) -> &'static str {
        "thermostats"
    }

    fn version(&self) -> u32 {
        1
    }

    fn snapshot(&self, view: View) -> serde_json::Value {
        let locks: BTreeMap<_, _> =
            self.locks.iter().map(|(&agent, signal)| (view.name(agent), signal)).collect();
        serde_json::json!([self.target, locks])
    }

    fn restore(&mut self, view: View, _: u32, state: &serde_json::Value) -> Result<(), String> {
        let (target, locks): (f64, BTreeMap<Text, Text>) =
            serde_json::from_value(state.clone()).unwrap();
        self.target = target;
        self.locks = locks
            .into_iter()
            .filter_map(|(agent, signal)| Some((view.find(&agent)?, signal)))
            .collect();
        Ok(())
    }

    fn restart(&mut self) {
        self.locks.clear();
    }

    fn admit(&mut self, input: &Input, stage: &mut Stage) -> bool {
        let Input::Signal { to: Some(to), signal, .. } = input else { return true };
        let agent = stage.view().find(&to.as_str().into()).unwrap();
        let is_locked = self.locks.get(&agent).is_some_and(|locked| **locked == **signal);
        is_locked.then(|| stage.note(agent, "locked", signal.clone())).is_none()
    }

    fn replied(&mut self, _: RequestId, outcome: &Outcome, _: &mut Stage) {
        if let Outcome::Ok(Some(Value::Number(target))) = outcome {
            self.target = *target;
        }
    }

    fn call(&self, _: u8, args: &[&Value], _: View) -> Result<Value, Fault> {
        Ok((self.target + args[0].to_number().unwrap()).into())
    }

    fn operate(&mut self, stage: &mut Stage) {
        for agent in stage.view().living().to_vec() {
            let Some(&code) = self.reads.get(&stage.view().template(agent)) else { continue };
            let reading = stage.evaluate(agent, code).and_then(|value| value.to_number()).unwrap();
            stage.set(agent, "heating", &Value::Bool(reading < self.target)).unwrap();
        }
    }

    fn after_physics(&mut self, stage: &mut Stage) {
        let room = stage.view().living()[0];
        if stage.view().location(room)[1] > 25.0 {
            stage.set(room, "location", &Value::Vector([0.0; 3])).unwrap();
            stage.signal(room, "CEILING".into(), vec![]);
        }
    }

    fn act(&mut self, _: u8, agent: AgentId, args: &[Value], _: &mut Stage) -> Result<(), Fault> {
        let Value::List(given) = &args[0] else { panic!("an optional argument comes as a list") };
        self.locks
            .insert(agent, given.first().map_or("TURN".into(), |signal| signal.to_string().into()));
        Ok(())
    }

    fn merge(&mut self, stage: &mut Stage) {
        if stage.tick() == Tick(0) {
            stage.request("weather", vec![], 1.0).unwrap();
        }
    }

    fn forget(&mut self, agent: AgentId) {
        self.locks.remove(&agent);
    }

    fn is_idle(&self) -> bool {
        false
    }
}

const SHOW: &str = r#"
<show rate="1"><agent name="Room">
  <var name="warmth" value="8"/><var name="heating" value="false"/>
  <var name="linearVelocity" value="0 10 0"/>
  <thermostat reads="warmth * 2"/>
  <action signal="TURN"><asl>%log('turned, to {= %target(0.5)}');</asl><lock/></action>
  <action signal="CEILING"><asl>%log('back at {@location.y}');</asl><syscommand>reset Room</syscommand></action>
  <reflex edge="y"><guard>heating</guard><asl>%log('heating');</asl></reflex>
</agent></show>"#;

#[test]
fn an_extension_adds_elements_calls_state_and_requests() {
    let mut thermostats = Thermostats::default();
    let (program, report) =
        dramaturg_script::compile(&Bundle::single(SHOW), "show.xml", &mut [&mut thermostats]);
    assert_eq!(report.to_string(), "");
    let program = Arc::new(program.unwrap());
    let fresh = || vec![Box::new(thermostats.clone()) as Box<dyn Extension>];
    let mut world = World::new(program.clone(), fresh(), 0, Tick(0));
    let request = world.tick(&[]).requests[0].id;
    let turn = Input::Signal { to: Some("Room".into()), signal: "TURN".into(), args: vec![] };
    let reply = Input::Reply { request, outcome: Outcome::Ok(Some(20.0.into())) };
    let mut notes = Vec::new();
    for inputs in [vec![reply, turn.clone()], vec![turn.clone()], vec![], vec![turn]] {
        let snapshot = Snapshot::from_bytes(&world.snapshot().to_bytes()).unwrap();
        world = World::restore(program.clone(), fresh(), &snapshot).unwrap();
        let output = world.tick(&inputs);
        notes.extend(output.events.iter().map(|event| match event {
            Event::Note { kind, text, .. } => format!("{} {kind} {text}", output.tick),
            other => panic!("{other:?}"),
        }));
    }
    assert_eq!(
        notes,
        [
            "1 log turned, to 20.5",
            "2 locked TURN",
            "2 log heating",
            "3 log back at 0",
            "4 log turned, to 20.5"
        ]
    );
}

#[test]
fn its_elements_and_expressions_are_checked_like_the_cores() {
    let show = SHOW
        .replace("warmth * 2", "wramth")
        .replace("<lock/>", "<lock signl='X'/>")
        .replace("(0.5)", "(true)");
    let (_, report) = dramaturg_script::compile(
        &Bundle::single(show),
        "show.xml",
        &mut [&mut Thermostats::default()],
    );
    let messages: Vec<&str> =
        report.diagnostics.iter().map(|diagnostic| &*diagnostic.message).collect();
    assert_eq!(
        messages,
        [
            "no variable named wramth",
            "expected a number, found a bool",
            "<lock> has no attribute signl"
        ]
    );
}
