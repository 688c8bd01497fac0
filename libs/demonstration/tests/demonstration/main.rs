//! What is written is compiled, with no warning, and run.

mod paths;
mod takes;

use dramaturg_engine::{Bundle, Engine, Input, Show, Value};

/// An engine that has run its first tick, in which the agent `A` has `written` in it.
fn engine(rate: f64, written: &str) -> Engine {
    let xml = format!(
        r#"<show rate="{rate}">
             <region name="porch" min="1000 0 0" max="2000 10 10"/>
             <agent name="A"><var name="value" value="0"/><var name="lit" value="false"/>{written}</agent>
             <agent name="Clock"><var name="count" value="0"/><reflex><asl>count++;</asl></reflex></agent>
             <agent name="Door">
               <state name="shut"><action signal="OPEN"><become state="open"/></action></state>
               <state name="open"><action signal="SHUT"><become state="shut"/></action></state>
             </agent>
           </show>"#
    );
    let compiled = Show::compile(&Bundle::single(xml), "show.xml");
    assert_eq!(compiled.report.to_string(), "", "{written}");
    let mut engine = Engine::new(compiled.show.unwrap(), 0);
    engine.tick(&[]);
    engine
}

fn signal(to: &str, signal: &str, args: &[Value]) -> Input {
    Input::Signal { to: Some(to.into()), signal: signal.into(), args: args.to_vec() }
}
