//! Shows that run in real time: `run`, `serve story`, `send` and `replay`.

mod journal;
mod lab;
mod laws;
mod run;
mod samples;
mod services;
mod web;

/// Counts `ADD`s, in this run and ever.
const COUNTER: &str = r#"<show name="Counter" rate="50" timezone="UTC"><agent name="A">
  <var name="n" value="0"/>
  <var name="ever" value="0" persist="y"/>
  <var name="linearVelocity" value="1000 0 0"/>
  <init><gfxcommand>make {@SELF}</gfxcommand></init>
  <action signal="START"><syscommand>log start {@ever}</syscommand></action>
  <action signal="RESUMED" params="down"><syscommand>log resumed</syscommand></action>
  <action signal="STOP"><gfxcommand>bye</gfxcommand></action>
  <action signal="ADD">
    <asl>n++; ever++;</asl>
    <gfxcommand>count {@n} of {@ever}</gfxcommand>
    <syscommand>record visits {@ever} =2+2</syscommand>
  </action>
  <action signal="SAY" params="a, b"><syscommand>log {= a + 1} {= b + 1}</syscommand></action>
  <action signal="PLAY"><audcommand done="DONE" timeout="600">play</audcommand></action>
  <action signal="DONE" params="how"><syscommand>log done {@how}</syscommand></action>
</agent></show>"#;

use crate::venue;
