<!-- Two effects of one sample do not break the same glass, and a stand-in stays within its range. -->
<include file="glasses.xml"/>
<law name="stray" on="Smash"><swap role="target" within="2000"/><otherwise><delete/></otherwise></law>
<!-- input
{"tick":1,"to":"A","signal":"HIT","args":["one"]}
{"tick":2,"to":"A","signal":"HIT","args":["two"]}
{"tick":3,"to":"A","signal":"HIT","args":["three"]}
-->
<!-- expect
4 A law by stray, Smash(A) gives HIT to B, BREAK to B
4 A law by stray, Smash(A) gives HIT to C, BREAK to C
4 A law by stray, Smash(A) gives nothing
4 B log hit by one
4 B log breaks
4 C log hit by two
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
