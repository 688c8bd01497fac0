//! Which services are there, as an extension: `%hasService`.

use dramaturg_script::vocabulary::{CallSpec, Param, Table};
use dramaturg_script::{Context, Dialect, Type, Value};
use dramaturg_world::{Extension, Fault, Input, Stage, View};
use serde::Deserialize;

static TABLE: Table = Table {
    elements: &[],
    calls: &[CallSpec::value(
        "hasService",
        &[Param::of("name", Type::Text)],
        Type::Bool,
        "Whether anyone offers a service, such as 'path'.",
    )],
};

/// Their names. They are of the world outside, so a restart of the show does not clear them.
#[derive(Default)]
pub(crate) struct Services(Vec<String>);

impl Dialect for Services {
    fn table(&self) -> &'static Table {
        &TABLE
    }

    fn compile(&mut self, _: &mut Context) {}
}

impl Extension for Services {
    fn name(&self) -> &'static str {
        "services"
    }

    fn version(&self) -> u32 {
        1
    }

    fn snapshot(&self, _: View) -> serde_json::Value {
        serde_json::json!(Some(&self.0).filter(|names| !names.is_empty()))
    }

    fn restore(&mut self, _: View, _: u32, state: &serde_json::Value) -> Result<(), String> {
        Vec::deserialize(state).map(|names| self.0 = names).map_err(|error| error.to_string())
    }

    fn restart(&mut self) {}

    fn admit(&mut self, input: &Input, _: &mut Stage) -> bool {
        if let Input::Services(names) = input {
            self.0.clone_from(names);
        }
        true
    }

    fn call(&self, _: u8, args: &[&Value], _: View) -> Result<Value, Fault> {
        Ok(Value::Bool(
            matches!(args[0], Value::Text(name) if self.0.iter().any(|it| it == &**name)),
        ))
    }

    fn is_idle(&self) -> bool {
        true
    }
}
