<!-- Of two stand-ins as near as each other, the one that is more alike is the more plausible. -->
<include file="glasses.xml"/>
<law name="stray" on="Smash"><swap role="target" among="Window Beaker"/></law>
<agent name="Window" like="Glass" group="fittings flat"><var name="location" value="0 900 0"/></agent>
<agent name="Beaker" like="Glass"><var name="location" value="0 0 900"/></agent>
<!-- input
{"tick":3,"to":"A","signal":"HIT","args":["stone"]}
-->
<!-- expect
4 A law by stray, Smash(A) gives HIT to Beaker, BREAK to Beaker
4 Beaker log hit by stone
4 Beaker log breaks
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
