<!-- Mixed reality, for /stage/?name=dome&camera=Dome&hud=off: the creatures swim in a camera's picture
     of the hall. Put this agent where that camera is, and a Pillar wherever the hall has one. -->
<agent name="Dome">
  <var name="location" value="0 1700 -6500"/>
  <init>
    <gfxcommand to="dome">world hide Tank</gfxcommand>
    <gfxcommand to="dome">system make Pillar as occluder</gfxcommand>
    <gfxcommand to="dome">Pillar set character cylinder</gfxcommand>
    <gfxcommand to="dome">Pillar set size 400 4000 400</gfxcommand>
    <gfxcommand to="dome">Pillar at 1500 2000 -2000</gfxcommand>
    <gfxcommand to="dome">world add agent Pillar</gfxcommand>
    <gfxcommand to="dome">world show Pillar</gfxcommand>
    <gfxcommand to="dome" hold="n">world background camera</gfxcommand>
  </init>
</agent>
