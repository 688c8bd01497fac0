<!-- The water: 12 m by 12 m, and 4 m deep. Lengths are in mm, and +Y is up. -->
<agent name="Tank">
  <var name="low" value="-6000 0 -6000"/>
  <var name="high" value="6000 4000 6000"/>

  <init>
    <gfxcommand>world background #58c8dc #06324e</gfxcommand>
    <gfxcommand>world fog #0e7098 24000</gfxcommand>
    <gfxcommand>world ambient 60%</gfxcommand>
    <gfxcommand>world sun 90%</gfxcommand>
    <gfxcommand>world water on</gfxcommand>
    <gfxcommand>system make {@SELF} as character</gfxcommand>
    <gfxcommand>{@SELF} set character seabed</gfxcommand>
    <gfxcommand>world add agent {@SELF}</gfxcommand>
    <gfxcommand hold="n">world show {@SELF}</gfxcommand>
    <audcommand hold="n">{@SELF} loop sea fade 2s</audcommand>

    <!-- One set of commands for the whole group, since all the fish share a model. -->
    <gfxcommand>system make Fish as group</gfxcommand>
    <gfxcommand>Fish set character fish</gfxcommand>
    <gfxcommand>world add agent Fish</gfxcommand>
    <gfxcommand hold="n">world show Fish</gfxcommand>
  </init>
</agent>

<!-- The nearest point to p that is at least `margin` inside the tank. -->
<function name="inTank" params="p margin">
  return %vec(%clamp(p.x, Tank.low.x + margin, Tank.high.x - margin),
              %clamp(p.y, Tank.low.y + margin, Tank.high.y - margin),
              %clamp(p.z, Tank.low.z + margin, Tank.high.z - margin));
</function>
