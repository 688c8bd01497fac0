<!-- A bullet ends at the first thing that it hits. Only targets hear of it. -->
<function name="land" params="from, hits">
  if (%length(hits) eq 0) return 'nothing';
  var hit = hits[0];
  %gfxcommand('world line {= whole(from - %vec(0, 200, 0))} {= whole(hit[1])} colour amber for 150ms', hold=false);
  if (%contains(%members('targets'), hit[0])) %send(hit[0], 'BULLET', hit[1], hit[1] - from, hit[2]);
  return hit[0];
</function>

<function name="whole" params="v">return %vec(%round(v.x), %round(v.y), %round(v.z));</function>

<agent name="Rifle" group="props">
  <var name="shots" value="0"/>
  <var name="hits" value="0"/>
  <!-- The trainee aims at what the screen shows, which is a little out of date. -->
  <action signal="SHOOT" params="direction">
    <asl>shots++;</asl>
    <audcommand hold="n">Head play shot.wav overlap</audcommand>
    <trajectory reply="STRUCK" from="Head" direction="direction" hits="1" ignore="Trainee" ago="0.07"/>
  </action>
  <action signal="STRUCK" params="status, struck">
    <guard>status eq 'ok'</guard>
    <asl>note('shot', land(Head.location, struck));</asl>
  </action>
  <action signal="SCORE"><asl>hits++;</asl></action>
</agent>

<!-- Ordinarily a bullet wounds what it hits. Under this law the plate sends it on, round the corner. -->
<event name="BULLET" params="point, velocity, normal" to="targets"/>
<event name="WOUND" to="targets"/>

<context name="Strike">
  <role name="target" of="targets"/>
  <when event="BULLET" to="target" args="point, velocity, normal"/>
  <then event="WOUND" to="target"/>
</context>

<law name="ricochet" on="Strike">
  <guard>target eq Plate</guard>
  <move role="target" event="WOUND" from="point" along="velocity" mirror="normal"/>
</law>

<agent name="Plate" group="targets">
  <var name="location" value="19000 1300 5600"/>
  <var name="orientation" value="-45 0 0"/>
  <body size="1400 2000 40"/>
  <init><asl>dress('models/plate.obj');</asl></init>
  <action signal="BULLET"><audcommand hold="n">{@SELF} play clang.wav overlap</audcommand></action>
</agent>
