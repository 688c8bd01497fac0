<agent name="Tool" template="y">
  <var name="room" value="office"/>
  <action signal="POCKET"><gfxcommand hold="n">{@SELF} vanish</gfxcommand></action>
  <action signal="HIDE" params="from, to"><gfxcommand hold="n">{@SELF} move {@to}</gfxcommand></action>
  <action signal="SLIP"><audcommand hold="n">{@SELF} play clatter.wav</audcommand></action>
  <action signal="SNAG"><audcommand hold="n">{@SELF} play snag.wav</audcommand></action>
</agent>
<agent name="Pliers" like="Tool"><var name="room" value="roof"/></agent>
<agent name="Code" like="Tool"/>
<agent name="Coffee" like="Tool"/>
<agent name="Badge" like="Tool"><var name="room" value="gallery"/></agent>
<agent name="Stethoscope" like="Tool"><var name="room" value="gallery"/></agent>
<agent name="Drill" like="Tool"><var name="room" value="cellar"/></agent>
<agent name="Replica" like="Tool">
  <var name="room" value="cellar"/>
  <action signal="SMASH"><gfxcommand hold="n">Replica shatter</gfxcommand></action>
  <action signal="BOUNCE"><gfxcommand hold="n">Replica bounce</gfxcommand></action>
</agent>

<agent name="Ride" template="y" group="rides">
  <var name="working" value="true"/>
  <action signal="LEAVE_FROM" params="room"><gfxcommand hold="n">{@SELF} leave {@room}</gfxcommand></action>
  <action signal="SABOTAGE"><gfxcommand hold="n">{@SELF} wreck</gfxcommand></action>
  <action signal="BARK"><audcommand hold="n">{@SELF} play dog.wav</audcommand></action>
  <action signal="TORCH"><gfxcommand hold="n">torch flicker</gfxcommand></action>
</agent>
<agent name="Van" like="Ride"/>
<agent name="Boat" like="Ride"/>
<agent name="Glider" like="Ride"/>

<agent name="Panel" template="y">
  <var name="on" value="true"/>
  <action signal="GLITCH"><gfxcommand hold="n">{@SELF} glitch</gfxcommand></action>
</agent>
<agent name="Alarm" like="Panel"/>
<agent name="Camera" like="Panel"/>

<agent name="Guard">
  <var name="awake" value="true"/>
  <action signal="SNORE"><audcommand hold="n">Guard play snore.wav</audcommand></action>
</agent>

<agent name="Safe">
  <var name="locked" value="true"/>
  <action signal="JAM"><audcommand hold="n">Safe play jam.wav</audcommand></action>
</agent>

<agent name="Doors">
  <action signal="BAR" params="room"><audcommand hold="n">Doors play {@room}-bar.wav</audcommand></action>
</agent>

<agent name="Lights">
  <var name="out" value="false"/>
  <reflex edge="y">
    <case><guard>out</guard><sfxcommand keep="house">house fade 0% 1s</sfxcommand></case>
    <case><guard>not out</guard><sfxcommand keep="house">house set 100%</sfxcommand></case>
  </reflex>
</agent>
