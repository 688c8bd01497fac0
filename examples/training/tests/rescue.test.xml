<tests>
  <test name="by the book: the envoy is moved, found, talked free, and walks out">
    <never signal="STRANDED"/>
    <send to="Guard" signal="STAND_DOWN"/>
    <expect command="Instructor say *The envoy is held*"/>
    <expect command="Trainee say Understood.*" within="6"/>
    <expect command="camera follow Head hiding Trainee" within="8"/>
    <set agent="Head" variable="location" value="3000 1650 6000"/>
    <expect record="drill breach *"/>
    <expect command="beacon set red"/>
    <expect command="hud subtitle *Look for her in the store*"/>
    <expect command="hazer pulse 6s" within="20"/>
    <expect that="%inRegion(Envoy, store)" within="0"/>
    <set agent="Head" variable="location" value="14800 1650 3000"/>
    <expect command="Leader say *Stay back*" within="4"/>
    <expect that="%filming() eq ['shot-reverse-shot', Leader, Trainee]"/>
    <expect command="Leader say *Take her*" within="8"/>
    <expect that="%filming() eq ['tracking', Envoy]" within="8"/>
    <expect command="hud panel Passed *" within="15"/>
    <expect that="%inRegion(Envoy, yard)" within="0"/>
  </test>

  <test name="the door's contact lights the beacon, amber if the alarm cannot see the trainee">
    <set agent="Head" variable="location" value="0 1650 12000"/>
    <wait time="1"/>
    <send to="Door" signal="PUSH"/>
    <expect command="beacon set amber"/>
  </test>

  <test name="with the fuse box shot out there is no alarm, so the leader shouts">
    <never command="beacon set red"/>
    <set agent="Head" variable="location" value="0 1650 3600"/>
    <set agent="Head" variable="orientation" value="90 0 0"/>
    <wait time="1"/>
    <send to="Trainee" signal="FIRE"/>
    <expect command="house fade 10% 300ms"/>
    <send to="Door" signal="PUSH"/>
    <expect command="Leader say *Someone is at the door*" within="3"/>
    <expect signal="MARCH" within="4"/>
  </test>

  <test name="the envoy cannot be done without, so she ducks">
    <send to="Guard" signal="STAND_DOWN"/>
    <set agent="Head" variable="location" value="17200 1650 8500"/>
    <set agent="Head" variable="orientation" value="0 10 0"/>
    <wait time="1"/>
    <send to="Trainee" signal="FIRE"/>
    <expect record="drill shot Rifle Envoy"/>
    <expect command="Envoy say *shoot*"/>
    <never that="not Envoy.standing" for="2"/>
  </test>

  <test name="a ricochet fells the leader round the corner, and the envoy is untied where she is">
    <never signal="MARCH"/>
    <send to="Guard" signal="STAND_DOWN"/>
    <set agent="Head" variable="location" value="14000 1650 5600"/>
    <set agent="Head" variable="orientation" value="90 2 0"/>
    <wait time="1"/>
    <send to="Trainee" signal="FIRE"/>
    <expect record="drill shot Rifle Plate"/>
    <expect command="Leader play fall"/>
    <send to="Door" signal="PUSH"/>
    <wait time="2"/>
    <set agent="Head" variable="location" value="18500 1650 8600"/>
    <expect command="Envoy say *Thank you*" within="8"/>
    <expect command="hud panel Passed *" within="20"/>
  </test>

  <test name="if the leader falls on the way, the envoy is found wherever she has got to">
    <send to="Guard" signal="STAND_DOWN"/>
    <wait time="1"/>
    <send to="Door" signal="PUSH"/>
    <expect that="%inRegion(Envoy, hall)" within="8"/>
    <send to="Leader" signal="HIT"/>
    <expect command="Leader play fall"/>
    <wait time="8"/>
    <set agent="Head" variable="location" value="14800 1650 3000"/>
    <expect command="hud panel Passed *" within="25"/>
  </test>

  <test name="left alone, it gives hints, runs out of time, and begins again">
    <never signal="STRANDED"/>
    <expect command="Instructor say *Walk up to the blue door*" within="26"/>
    <expect record="drill breach *" within="36"/>
    <expect command="Instructor say *She is in the store*" within="45"/>
    <expect record="drill end Exercise late" within="75"/>
    <expect command="Instructor say *The envoy is held*" within="17"/>
    <expect that="%inRegion(Envoy, archive) and Door.orientation.yaw eq 0" within="0"/>
  </test>
</tests>
