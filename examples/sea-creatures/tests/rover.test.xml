<tests>
  <test name="the Rover is made as in Figure 2">
    <expect from="Rover" kind="gfx" command="system make Rover as character"/>
    <expect from="Rover" kind="gfx" command="Rover set character MRSC_rov.rov"/>
    <expect from="Rover" kind="gfx" command="world add agent Rover"/>
    <expect from="Rover" kind="gfx" command="world show Rover"/>
    <expect from="Rover" kind="aud" command="system make Rover as character"/>
    <expect from="Rover" kind="aud" command="Surround show Rover"/>
    <expect from="Rover" kind="aud" command="Rover loop MRSC_audio.rov"/>
  </test>

  <test name="the trackball turns and pushes the Rover, which coasts to a stop">
    <send to="Rover" signal="TRACKBALL" args="90, 50"/>
    <expect that="Rover.location.x lt -900 and %abs(Rover.location.z) lt 1" within="4"/>
    <expect that="%length(Rover.linearVelocity) eq 0" within="4"/>
  </test>

  <test name="inputs that name nobody reach the Rover">
    <send signal="UP"/>
    <expect that="Rover.location.y gt 2200"/>
    <send signal="DOWN"/>
    <expect that="Rover.location.y lt 2000"/>
    <send signal="TRACKBALL" args="0, 50"/>
    <expect that="Rover.location.z gt 300"/>
  </test>

  <test name="the Rover stops at the wall and at the surface">
    <never that="Rover.location.z gt 6000.001 or Rover.location.y gt 4000.001"/>
    <repeat times="14">
      <send to="Rover" signal="TRACKBALL" args="0, 100"/>
      <send to="Rover" signal="UP"/>
      <wait time="0.5"/>
    </repeat>
    <expect that="Rover.location.z gt 5999 and Rover.location.y gt 3999"/>
  </test>

  <test name="the radar turns with the Rover">
    <expect command='hud radar *"Clam",5,-3*'/>
    <send to="Rover" signal="TRACKBALL" args="180, 0"/>
    <expect command='hud radar *"Ammonite",0,-?]*'/>
  </test>

  <test name="the radar is not sent again while nothing moves">
    <set agent="Elasmosaur" variable="lap" value="1000000"/>
    <expect command="hud radar *"/>
    <never command="hud radar *" for="3"/>
  </test>

  <test name="a panel replaces the radar near an exhibit">
    <set agent="Rover" variable="location" value="0 1500 3000"/>
    <never command="hud panel *" for="1"/>
    <send to="Rover" signal="TRACKBALL" args="0, 30"/>
    <expect command="hud radar off" within="2"/>
    <expect command="hud panel *Ammonite*squid*"/>
    <send to="Rover" signal="TRACKBALL" args="0, -100"/>
    <expect command="hud panel off" within="3"/>
    <expect command="hud radar [*"/>
  </test>

  <test name="the attract mode begins after a quiet spell, and each input ends it">
    <set agent="Rover" variable="idleTime" value="2"/>
    <send to="Rover" signal="UP"/>
    <wait time="1"/>
    <send to="Rover" signal="UP"/>
    <expect command="hud text *Take the controls*" after="2"/>
    <expect that="Rover.speed gt 300"/>
    <send to="Rover" signal="UP"/>
    <expect command='hud text ""'/>
    <expect command="hud text *Take the controls*" within="3"/>
    <send to="Rover" signal="DOWN"/>
    <expect command='hud text ""'/>
    <expect command="hud text *Take the controls*" within="3"/>
    <send to="Rover" signal="TRACKBALL" args="1, 0"/>
    <expect command='hud text ""'/>
    <expect that="Rover.angularVelocity.yaw eq 0"/>
  </test>

  <test name="held keys drive the Rover until they are let go">
    <send signal="STEER" args="0, 1"/>
    <send signal="KEY_DOWN" args="'e'"/>
    <expect that="Rover.location.z gt 2000 and Rover.location.y gt 3000" within="3"/>
    <expect command="hud readout Depth *0.? m*" within="1"/>
    <send signal="STEER" args="1, 0"/>
    <send signal="KEY_UP" args="'e'"/>
    <expect that="Rover.orientation.yaw lt -60 and Rover.lift eq 0" within="2"/>
    <send signal="STEER" args="0, 0"/>
    <expect that="%length(Rover.linearVelocity) eq 0 and Rover.angularVelocity.yaw eq 0" within="8"/>
  </test>

  <test name="a turn that ends the attract mode is kept">
    <set agent="Rover" variable="idleTime" value="1"/>
    <send signal="UP"/>
    <expect that="Rover.STATE eq 'attract'" within="2"/>
    <send signal="STEER" args="-1, 0"/>
    <wait time="0.5"/>
    <expect that="Rover.angularVelocity.yaw eq 70" within="0"/>
  </test>

  <test name="the view goes aboard the Rover, and back behind it">
    <expect command="camera look Rover *"/>
    <send signal="KEY_DOWN" args="'v'"/>
    <expect command="camera follow Rover"/>
    <send signal="BUTTON_DOWN" args="'y'"/>
    <expect command="camera follow Rover offset *"/>
  </test>

  <test name="each exhibit is counted once">
    <repeat times="2">
      <set agent="Rover" variable="location" value="0 1500 4000"/>
      <expect command="hud panel *Ammonite*"/>
      <set agent="Rover" variable="location" value="0 1500 0"/>
      <expect command="hud panel off"/>
    </repeat>
    <set agent="Rover" variable="location" value="-4500 500 -3000"/>
    <expect command='hud readout Found "2 of 4"'/>
  </test>
</tests>
