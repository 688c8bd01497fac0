<!-- The dial chooses among the options that are possible. A delayed effect is checked in its turn. -->
<include file="glasses.xml"/>
<causality surprise="1"/>
<law name="either" on="Smash">
  <guard>by eq 'stone'</guard>
  <choice>
    <option><delay time="0.05" event="BREAK"/></option>
    <option><move role="target" to="D" event="BREAK"/></option>
  </choice>
</law>
<!-- run ticks=15 -->
<!-- input
{"tick":3,"to":"A","signal":"HIT","args":["stone"]}
{"tick":6,"to":"A","signal":"HIT","args":["stone"]}
{"tick":8,"to":"A","signal":"HIT","args":["hammer"]}
-->
<!-- expect
4 A law by either, Smash(A) gives HIT to A, BREAK to D
4 A log hit by stone
4 D log breaks
7 A law by either, Smash(A) gives HIT to A, BREAK to A after 0.05 s
7 A log hit by stone
8 A log hit by hammer
8 A log breaks
10 A law BREAK cannot happen to it now, and is dropped
-->
==> glasses.xml
<event name="HIT" params="by"/>
<event name="BREAK" to="glasses" opposite="MEND"><guard>not broken</guard></event>
<context name="Smash">
  <role name="target" of="glasses"/>
  <when event="HIT" to="target" args="by"/>
  <then event="BREAK" to="target"/>
</context>
<agent name="Glass" template="y" group="glasses">
  <var name="broken" value="false"/>
  <action signal="HIT" params="by"><syscommand>log hit by {@by}</syscommand></action>
  <action signal="BREAK"><asl>broken = true; %log('breaks');</asl></action>
  <action signal="MEND"><asl>broken = false; %log('mends');</asl></action>
</agent>
<agent name="A" like="Glass"/>
<agent name="B" like="Glass"><var name="location" value="500 0 0"/></agent>
<agent name="C" like="Glass"><var name="location" value="1500 0 0"/></agent>
<agent name="D" like="Glass"><var name="location" value="4000 0 0"/></agent>
