<!-- A sample's context events are reordered, and stay as far apart as they were. -->
<include file="glasses.xml"/>
<causality rate="10"/>
<law name="backwards" on="Smash"><reorder/><delete event="HIT"/></law>
<!-- run ticks=15 -->
<!-- input
{"tick":1,"to":"A","signal":"HIT","args":["stone"]}
{"tick":4,"to":"B","signal":"HIT","args":["stone"]}
-->
<!-- expect
7 B law by backwards, Smash(B) gives BREAK to B
7 A law by backwards, Smash(A) gives BREAK to A after 0.05 s
7 B log breaks
10 A log breaks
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
