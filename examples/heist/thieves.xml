<agent name="Thief" template="y">
  <var name="room" value="yard"/>
  <action signal="GO" params="from, to">
    <gfxcommand hold="n">hud readout {@SELF} "goes to the {@to}"</gfxcommand>
    <wait time="1.5" key="step"/>
    <finish/>
  </action>
  <action signal="TAKE" params="tool"><gfxcommand hold="n">hud readout {@SELF} "takes the {@tool}"</gfxcommand></action>
  <action signal="FORCE" params="door"><gfxcommand hold="n">hud readout {@SELF} "forces the {@door}"</gfxcommand></action>
  <action signal="WORK"><gfxcommand hold="n">hud readout {@SELF} "works in the {@room}"</gfxcommand></action>
  <action signal="INTERRUPTED">
    <cancel key="step"/>
    <gfxcommand hold="n">hud readout {@SELF} freezes</gfxcommand>
  </action>
</agent>

<agent name="Ann" like="Thief"/>
<agent name="Bo" like="Thief"/>
<agent name="Cy" like="Thief"/>
