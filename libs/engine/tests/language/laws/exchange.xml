<!-- Context events of one sample give each other a parameter. One with no partner is ordinary. -->
<include file="glasses.xml"/>
<law name="crossed" on="Smash"><exchange role="by"/></law>
<!-- input
{"tick":1,"to":"A","signal":"HIT","args":["stone"]}
{"tick":2,"to":"B","signal":"HIT","args":["hammer"]}
{"tick":3,"to":"C","signal":"HIT","args":["feather"]}
-->
<!-- expect
4 A law by crossed, Smash(A) gives HIT to A, BREAK to A
4 B law by crossed, Smash(B) gives HIT to B, BREAK to B
4 A log hit by hammer
4 A log breaks
4 B log hit by stone
4 B log breaks
4 C log hit by feather
4 C log breaks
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
