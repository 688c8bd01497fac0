//! What `check` says where one feature meets another.

use dramaturg_engine::{Bundle, Show, lines};

use crate::harness::compiled;

const KNOCKING: &str = r#"
    <event name="KNOCK"/>
    <context name="Visit"><when event="KNOCK" to="Gate"/><then event="OPEN" to="Gate"/></context>
    <agent name="Gate"><action signal="OPEN"/></agent>
    <agent name="Cat"><action signal="PURR"/></agent>"#;

#[test]
fn a_device_may_send_what_only_a_context_takes() {
    let report = |signal: &str| {
        let input = format!("<input address='/a' to='Gate' signal='{signal}'/>");
        let xml =
            format!("{KNOCKING}<device name='d' protocol='osc' listen='9000'>{input}</device>");
        Show::compile(&Bundle::single(xml), "show.xml").report.to_string()
    };
    assert_eq!(report("KNOCK"), "");
    assert!(report("PURR").contains("no action of Gate takes the signal PURR"));
}

#[test]
fn a_trackers_signals_are_among_the_engines() {
    let vocabulary = Show::vocabulary();
    for name in ["TRACKING_FOUND", "TRACKING_LOST"] {
        assert!(vocabulary.signal(name).is_some_and(|it| it.doc.contains("tracker")), "{name}");
    }
}

#[test]
fn an_input_that_leaves_out_whom_it_is_for_is_warned_of() {
    let show = compiled(&format!("{KNOCKING}<agent name='SYSTEM'><action signal='GO'/></agent>"));
    let report = |fields: &str| {
        let line = format!(r#"{{"tick":1,{fields}}}"#);
        lines::read_inputs(&show, "inputs.jsonl", line.as_bytes()).1.to_string()
    };
    assert!(report(r#""signal":"OPEN""#).contains("no action of SYSTEM takes the signal OPEN"));
    for fields in [r#""signal":"GO""#, r#""signal":"KNOCK""#, r#""to":"Gate","signal":"OPEN""#] {
        assert_eq!(report(fields), "", "{fields}");
    }
}
