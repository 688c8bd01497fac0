<!-- The dial runs from the nearest stand-in to the furthest. None is chosen that cannot break. -->
<include file="glasses.xml"/>
<law name="stray" on="Smash"><swap role="target" event="BREAK"/></law>
<agent name="SYSTEM">
  <action signal="DIAL" params="level"><asl>%surprise(level);</asl></action>
</agent>
<!-- run ticks=20 -->
<!-- input
{"tick":1,"to":"A","signal":"HIT","args":["stone"]}
{"tick":5,"signal":"DIAL","args":[1]}
{"tick":7,"to":"A","signal":"HIT","args":["stone"]}
{"tick":10,"to":"A","signal":"HIT","args":["stone"]}
{"tick":13,"to":"A","signal":"HIT","args":["stone"]}
-->
<!-- expect
4 A law by stray, Smash(A) gives HIT to A, BREAK to B
4 A log hit by stone
4 B log breaks
10 A law by stray, Smash(A) gives HIT to A, BREAK to D
10 A log hit by stone
10 D log breaks
13 A law by stray, Smash(A) gives HIT to A, BREAK to C
13 A log hit by stone
13 C log breaks
16 A log hit by stone
16 A log breaks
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
