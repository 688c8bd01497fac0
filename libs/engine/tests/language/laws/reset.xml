<!-- A reset drops the effects that were waiting for an agent. -->
<include file="glasses.xml"/>
<law name="slow" on="Smash"><delay time="0.1"/></law>
<agent name="SYSTEM"><action signal="NEXT"><syscommand>reset A</syscommand></action></agent>
<!-- run ticks=15 -->
<!-- input
{"tick":3,"to":"A","signal":"HIT","args":["stone"]}
{"tick":3,"to":"B","signal":"HIT","args":["stone"]}
{"tick":6,"signal":"NEXT"}
-->
<!-- expect
4 A law by slow, Smash(A) gives HIT to A after 0.1 s, BREAK to A after 0.1 s
4 B law by slow, Smash(B) gives HIT to B after 0.1 s, BREAK to B after 0.1 s
10 B log hit by stone
10 B log breaks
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
