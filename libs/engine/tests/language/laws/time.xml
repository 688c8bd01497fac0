<!-- Delays, reversal, reordering and undoing. A macro's parameter renames a role. -->
<include file="glasses.xml"/>
<macro name="heal" params="victim">
  <undo after="victim.location.x / 10000"/>
</macro>
<law name="late" on="Smash"><guard>target eq A</guard><delay time="0.05" event="BREAK"/><reverse/></law>
<law name="early" on="Smash"><guard>target eq B</guard><reorder events="BREAK HIT"/></law>
<law name="healing" on="Smash"><guard>target ne A</guard><use macro="heal" args="target"/></law>
<!-- run ticks=20 -->
<!-- input
{"tick":3,"to":"A","signal":"HIT","args":["stone"]}
{"tick":9,"to":"B","signal":"HIT","args":["stone"]}
-->
<!-- expect
4 A law by late, Smash(A) gives BREAK to A, HIT to A after 0.05 s
4 A log breaks
7 A log hit by stone
10 B law by early and healing, Smash(B) gives BREAK to B, HIT to B, MEND to B after 0.05 s
10 B log breaks
10 B log hit by stone
13 B log mends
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
