<!-- Two roles change places only if each can play the other. -->
<include file="glasses.xml"/>
<law name="recoil" on="Smash"><swap role="target" with="by"/></law>
<!-- input
{"tick":3,"to":"A","signal":"HIT","args":["B"]}
{"tick":6,"to":"C","signal":"HIT","args":["stone"]}
-->
<!-- expect
4 A law by recoil, Smash(A) gives HIT to B, BREAK to B
4 B log hit by A
4 B log breaks
7 C log hit by stone
7 C log breaks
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
