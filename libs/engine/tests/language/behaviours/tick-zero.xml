<agent name="A" count="2">
  <action signal="START"><gfxcommand>start</gfxcommand></action>
  <state name="first"><enter><gfxcommand>enter</gfxcommand></enter></state>
  <init><gfxcommand>init</gfxcommand></init>
  <init><gfxcommand>more</gfxcommand></init>
</agent>
<!-- expect
0 A1 gfx init
0 A1 gfx more
0 A2 gfx init
0 A2 gfx more
0 A1 gfx enter
0 A1 gfx start
0 A2 gfx enter
0 A2 gfx start
-->
