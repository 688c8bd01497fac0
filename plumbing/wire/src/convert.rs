//! Between messages and the engine's types.

use dramaturg_engine::{AgentState, Command, CommandId, Input, Outcome, PartialPose, Tick, Value};

use crate::v1;
use crate::v1::value::Kind;

/// A message that decoded, but makes no sense.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Malformed {
    #[error("{0} is missing")]
    Missing(&'static str),
    #[error("a value has a number that is not finite, too long a text, or lists too deep")]
    OverLimit,
    #[error("a pose's {0} must be three finite numbers, or none")]
    Vector(&'static str),
    #[error("{0} is not an outcome")]
    Outcome(i32),
}

impl From<&Value> for v1::Value {
    fn from(value: &Value) -> Self {
        let kind = match value {
            Value::Number(n) => Kind::Number(*n),
            Value::Bool(b) => Kind::Bool(*b),
            Value::Vector([x, y, z]) => Kind::Vector(v1::Vector { x: *x, y: *y, z: *z }),
            Value::Text(text) => Kind::Text(text.to_string()),
            Value::List(list) => {
                Kind::List(v1::List { items: list.iter().map(Into::into).collect() })
            }
        };
        v1::Value { kind: Some(kind) }
    }
}

impl TryFrom<v1::Value> for Value {
    type Error = Malformed;

    fn try_from(value: v1::Value) -> Result<Self, Malformed> {
        // Both decoders bound the nesting, so this recursion is shallow.
        fn unchecked(value: v1::Value) -> Result<Value, Malformed> {
            Ok(match value.kind.ok_or(Malformed::Missing("a value's kind"))? {
                Kind::Number(n) => Value::Number(n),
                Kind::Bool(b) => Value::Bool(b),
                Kind::Vector(v) => Value::Vector([v.x, v.y, v.z]),
                Kind::Text(text) => text.into(),
                Kind::List(list) => {
                    list.items.into_iter().map(unchecked).collect::<Result<_, _>>()?
                }
            })
        }
        Some(unchecked(value)?).filter(Value::is_within_limits).ok_or(Malformed::OverLimit)
    }
}

fn required(name: String, what: &'static str) -> Result<String, Malformed> {
    if name.is_empty() { Err(Malformed::Missing(what)) } else { Ok(name) }
}

impl TryFrom<v1::Signal> for Input {
    type Error = Malformed;

    fn try_from(signal: v1::Signal) -> Result<Self, Malformed> {
        Ok(Input::Signal {
            to: Some(signal.to).filter(|to| !to.is_empty()),
            signal: required(signal.name, "the signal's name")?,
            args: signal.args.into_iter().map(Value::try_from).collect::<Result<_, _>>()?,
        })
    }
}

impl From<v1::ManualCommand> for Input {
    fn from(v1::ManualCommand { kind, to, text }: v1::ManualCommand) -> Self {
        Input::Command { kind, to: Some(to).filter(|to| !to.is_empty() && to != "*"), text }
    }
}

impl TryFrom<v1::SetVariable> for Input {
    type Error = Malformed;

    fn try_from(set: v1::SetVariable) -> Result<Self, Malformed> {
        Ok(Input::Set {
            agent: required(set.agent, "the agent's name")?,
            variable: required(set.variable, "the variable's name")?,
            value: set.value.ok_or(Malformed::Missing("the value"))?.try_into()?,
        })
    }
}

impl TryFrom<v1::Pose> for Input {
    type Error = Malformed;

    fn try_from(pose: v1::Pose) -> Result<Self, Malformed> {
        let vector = |numbers: &[f64], name| match *numbers {
            [] => Ok(None),
            [x, y, z] if numbers.iter().all(|n| n.is_finite()) => Ok(Some([x, y, z])),
            _ => Err(Malformed::Vector(name)),
        };
        let parts = PartialPose {
            location: vector(&pose.location, "location")?,
            linear_velocity: vector(&pose.linear_velocity, "linear velocity")?,
            linear_acceleration: vector(&pose.linear_acceleration, "linear acceleration")?,
            orientation: vector(&pose.orientation, "orientation")?,
            angular_velocity: vector(&pose.angular_velocity, "angular velocity")?,
            angular_acceleration: vector(&pose.angular_acceleration, "angular acceleration")?,
        };
        Ok(Input::Pose { agent: required(pose.agent, "the agent's name")?, pose: Box::new(parts) })
    }
}

impl v1::Pose {
    /// A pose as an input carries it.
    pub fn partial(agent: String, pose: &PartialPose) -> Self {
        let given = |vector: Option<[f64; 3]>| vector.map(Vec::from).unwrap_or_default();
        v1::Pose {
            agent,
            location: given(pose.location),
            linear_velocity: given(pose.linear_velocity),
            linear_acceleration: given(pose.linear_acceleration),
            orientation: given(pose.orientation),
            angular_velocity: given(pose.angular_velocity),
            angular_acceleration: given(pose.angular_acceleration),
            key: 0,
        }
    }
}

impl TryFrom<v1::Finish> for (CommandId, Outcome) {
    type Error = Malformed;

    fn try_from(finish: v1::Finish) -> Result<Self, Malformed> {
        let command = finish.command.ok_or(Malformed::Missing("the command's id"))?;
        let outcome = match v1::Outcome::try_from(finish.outcome) {
            Ok(v1::Outcome::Unspecified | v1::Outcome::Ok) => Outcome::Ok(None),
            Ok(v1::Outcome::Failed) => Outcome::Failed(finish.reason.chars().take(1024).collect()),
            Ok(v1::Outcome::Timeout) => Outcome::Timeout,
            Err(_) => return Err(Malformed::Outcome(finish.outcome)),
        };
        Ok((command.into(), outcome))
    }
}

impl From<v1::CommandId> for CommandId {
    fn from(id: v1::CommandId) -> Self {
        CommandId { tick: Tick(id.tick), index: id.index }
    }
}

impl From<&Command> for v1::Command {
    fn from(command: &Command) -> Self {
        v1::Command {
            id: Some(v1::CommandId { tick: command.id.tick.0, index: command.id.index }),
            agent: command.agent.to_string(),
            kind: command.kind.to_string(),
            to: command.to.as_deref().unwrap_or_default().into(),
            text: command.text.clone(),
            words: command.words.clone(),
            hold: command.hold,
            init: command.init,
            timeout: command.timeout,
            report: command.done.is_some(),
            traceparent: String::new(),
        }
    }
}

impl From<AgentState> for v1::Agent {
    fn from(agent: AgentState) -> Self {
        let variables = agent.variables.iter();
        v1::Agent {
            name: agent.name.to_string(),
            r#type: agent.label.to_string(),
            state: agent.state.as_deref().unwrap_or_default().into(),
            variables: variables.map(|(name, value)| (name.to_string(), value.into())).collect(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn signal(args: &str) -> Result<Input, Malformed> {
        let json = format!(r#"{{"name":"DIVE","args":{args}}}"#);
        serde_json::from_str::<v1::Signal>(&json).unwrap().try_into()
    }

    #[test]
    fn values_come_back_as_they_went() {
        let value: Value =
            [0.1.into(), "é".into(), Value::Bool(false), Value::Vector([1.0, 0.0, -2.0])]
                .into_iter()
                .collect();
        let json = serde_json::to_string(&[v1::Value::from(&value)]).unwrap();
        let sent = Input::Signal { to: None, signal: "DIVE".into(), args: vec![value] };
        assert_eq!(signal(&json), Ok(sent));
    }

    #[test]
    fn what_no_script_could_make_is_refused() {
        assert_eq!(signal(r#"[{"number":"NaN"}]"#), Err(Malformed::OverLimit));
        assert_eq!(signal("[{}]"), Err(Malformed::Missing("a value's kind")));
        let nested = |depth| {
            let (open, close) = (r#"{"list":{"items":["#.repeat(depth), "]}}".repeat(depth));
            signal(&format!("[{open}{close}]"))
        };
        assert!(nested(32).is_ok());
        assert_eq!(nested(33), Err(Malformed::OverLimit));
        let flat = v1::Pose { agent: "A".into(), location: vec![1.0, 2.0], ..Default::default() };
        assert_eq!(Input::try_from(flat), Err(Malformed::Vector("location")));
    }
}
