<agent name="Tool" template="y">
  <var name="room" value="office"/>
  <action signal="POCKET"><gfxcommand hold="n">hud subtitle "{@SELF}: pocketed."</gfxcommand></action>
  <action signal="HIDE" params="from, to"><gfxcommand hold="n">hud subtitle "{@SELF}: hidden in the {@to}."</gfxcommand></action>
  <action signal="SLIP"><gfxcommand hold="n">hud subtitle "{@SELF}: dropped with a clatter."</gfxcommand></action>
  <action signal="SNAG"><gfxcommand hold="n">hud subtitle "{@SELF}: caught on something."</gfxcommand></action>
</agent>
<agent name="Pliers" like="Tool"><var name="room" value="roof"/></agent>
<agent name="Code" like="Tool"/>
<agent name="Coffee" like="Tool"/>
<agent name="Badge" like="Tool"><var name="room" value="gallery"/></agent>
<agent name="Stethoscope" like="Tool"><var name="room" value="gallery"/></agent>
<agent name="Drill" like="Tool"><var name="room" value="cellar"/></agent>
<agent name="Replica" like="Tool">
  <var name="room" value="cellar"/>
  <action signal="SMASH"><gfxcommand hold="n">hud subtitle "The replica shatters."</gfxcommand></action>
  <action signal="BOUNCE"><gfxcommand hold="n">hud subtitle "The replica bounces."</gfxcommand></action>
</agent>

<agent name="Ride" template="y" group="rides">
  <var name="working" value="true"/>
  <action signal="LEAVE_FROM" params="room"><gfxcommand hold="n">hud subtitle "{@SELF}: gone from the {@room}."</gfxcommand></action>
  <action signal="SABOTAGE"><gfxcommand hold="n">hud subtitle "{@SELF}: wrecked."</gfxcommand></action>
  <action signal="BARK"><gfxcommand hold="n">hud subtitle "{@SELF}: guarded by a dog."</gfxcommand></action>
  <action signal="TORCH"><gfxcommand hold="n">hud subtitle "Your torch flickers."</gfxcommand></action>
</agent>
<agent name="Van" like="Ride"/>
<agent name="Boat" like="Ride"/>
<agent name="Glider" like="Ride"/>

<agent name="Panel" template="y">
  <var name="on" value="true"/>
  <action signal="GLITCH"><gfxcommand hold="n">hud subtitle "{@SELF}: a glitch."</gfxcommand></action>
</agent>
<agent name="Alarm" like="Panel"/>
<agent name="Camera" like="Panel"/>

<agent name="Guard">
  <var name="awake" value="true"/>
  <action signal="SNORE"><gfxcommand hold="n">hud subtitle "The guard snores on."</gfxcommand></action>
</agent>

<agent name="Safe">
  <var name="locked" value="true"/>
  <action signal="JAM"><gfxcommand hold="n">hud subtitle "The dial jams."</gfxcommand></action>
</agent>

<agent name="Doors">
  <action signal="BAR" params="room"><gfxcommand hold="n">hud subtitle "The {@room} is barred."</gfxcommand></action>
</agent>

<agent name="Lights">
  <var name="out" value="false"/>
  <reflex edge="y">
    <case><guard>out</guard><sfxcommand keep="house">house fade 0% 1s</sfxcommand></case>
    <case><guard>not out</guard><sfxcommand keep="house">house set 100%</sfxcommand></case>
  </reflex>
</agent>
