<!-- What no law in force can match passes at once, as does what is not intercepted. -->
<include file="glasses.xml"/>
<causality intercept="A B C"/>
<law name="tough" on="Smash" enacted="n"><delete event="BREAK"/></law>
<agent name="SYSTEM">
  <action signal="ON"><enact law="tough"/></action>
  <action signal="OFF"><syscommand>log {= %inForce('tough')}</syscommand><repeal law="tough"/></action>
</agent>
<!-- run ticks=15 -->
<!-- input
{"tick":1,"to":"A","signal":"HIT","args":["stone"]}
{"tick":2,"signal":"ON"}
{"tick":4,"to":"glasses","signal":"HIT","args":["stone"]}
{"tick":9,"signal":"OFF"}
{"tick":10,"to":"B","signal":"HIT","args":["stone"]}
-->
<!-- expect
1 A log hit by stone
1 A log breaks
4 D log hit by stone
4 D log breaks
7 A law by tough, Smash(A) gives HIT to A
7 B law by tough, Smash(B) gives HIT to B
7 C law by tough, Smash(C) gives HIT to C
7 A log hit by stone
7 B log hit by stone
7 C log hit by stone
9 SYSTEM log true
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
