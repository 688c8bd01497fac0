//! The patch, as a table or as JSON lines.

use std::io::{self, BufWriter, Write};

use dramaturg_devices::{Device, Devices, Kind, Outlet, Target};
use dramaturg_engine::{PlainJson, Value};
use serde_json::json;

use crate::printer::plain;

/// `faults` has, for each device, why it is offline.
pub fn print(devices: &Devices, faults: &[Option<String>], as_json: bool) -> io::Result<()> {
    let mut out = BufWriter::new(io::stdout().lock());
    let width = devices.names().map(|name| name.chars().count()).max().unwrap_or(0);
    for ((_, device), fault) in devices.iter().zip(faults) {
        if as_json {
            writeln!(out, "{}", line(device, fault))?;
            continue;
        }
        let Device { name, protocol_name, protocol, .. } = &**device;
        let state = if fault.is_some() { "OFFLINE" } else { "online" };
        let mut lines =
            vec![format!("{name:<width$}  {state:<7}  {protocol_name:<6}  {}", protocol.place())];
        lines.extend(fault.iter().map(|why| format!("  why  {why}")));
        for (at, inlet) in device.inlets.iter().enumerate() {
            lines.push(format!("  in   {} → {}", protocol.inlet(at), target(&inlet.target)));
        }
        for (at, outlet) in device.outlets.iter().enumerate() {
            let command = format!("{name} {}", outlet.name);
            lines.push(format!(
                "  out  {} → {} ({})",
                command.trim_end(),
                protocol.outlet(at),
                nature(outlet)
            ));
        }
        lines.iter().try_for_each(|line| writeln!(out, "{}", plain(line)))?;
    }
    out.flush()
}

fn line(device: &Device, fault: &Option<String>) -> serde_json::Value {
    let protocol = &device.protocol;
    let inputs = device.inlets.iter().enumerate();
    let inputs = inputs
        .map(|(at, inlet)| json!({"place": protocol.inlet(at), "becomes": target(&inlet.target)}));
    let outputs = device.outlets.iter().enumerate().map(|(at, outlet)| {
        json!({
            "name": outlet.name,
            "type": outlet.kind.name(),
            "place": protocol.outlet(at),
            "safe": outlet.safe.as_ref().map(PlainJson),
            "longest": outlet.longest.map(|longest| longest.as_secs_f64()),
        })
    });
    json!({
        "name": device.name,
        "protocol": device.protocol_name,
        "bridge": device.bridge,
        "place": protocol.place(),
        "online": fault.is_none(),
        "reason": fault,
        "inputs": inputs.collect::<Vec<_>>(),
        "outputs": outputs.collect::<Vec<_>>(),
    })
}

fn target(target: &Target) -> String {
    match target {
        Target::Signal { to, signal } => format!("{} {signal}", to.as_deref().unwrap_or("SYSTEM")),
        Target::Variable { agent, variable } => format!("{agent}.{variable}"),
        Target::Pose(tracking) => format!("the pose of {}", tracking.agent),
    }
}

fn nature(outlet: &Outlet) -> String {
    let mut parts = vec![match outlet.kind {
        Kind::Level { low, high, .. } => format!("{} to {}", Value::from(low), Value::from(high)),
        kind => kind.name().into(),
    }];
    parts.extend(outlet.safe.as_ref().map(|safe| match safe {
        Value::Bool(on) => format!("safe when {}", if *on { "on" } else { "off" }),
        _ => format!("safe at {safe}"),
    }));
    parts.extend(outlet.longest.map(|longest| format!("on for {longest:?} at most")));
    parts.join(", ")
}
