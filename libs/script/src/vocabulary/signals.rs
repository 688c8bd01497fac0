//! The signals that the engine sends by names of its own.

#[derive(Debug)]
pub struct SignalSpec {
    pub name: &'static str,
    /// The kind of declared name that its first argument is, if it is one.
    pub names: Option<&'static str>,
    pub doc: &'static str,
}

impl SignalSpec {
    pub const fn new(name: &'static str, doc: &'static str) -> Self {
        SignalSpec { name, names: None, doc }
    }

    pub const fn naming(self, kind: &'static str) -> Self {
        SignalSpec { names: Some(kind), ..self }
    }
}

pub(super) static SIGNALS: &[SignalSpec] = &[
    SignalSpec::new("START", "The agent has started, been spawned or been reset."),
    SignalSpec::new("STOP", "The show is stopping."),
    SignalSpec::new("RESUMED", "The show is back after a crash, with the seconds it was down."),
    SignalSpec::new("ERROR", "A machine exception, with its code, agent and message."),
    SignalSpec::new("ONLINE", "A client or a device has come, with its name."),
    SignalSpec::new("OFFLINE", "A client or a device has gone, with its name."),
];

/// Whether it is one of those that are about the whole show, and that no extension adds.
pub fn is_core_signal(name: &str) -> bool {
    SIGNALS.iter().any(|signal| signal.name == name)
}
