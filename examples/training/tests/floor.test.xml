<tests>
  <test name="a wall stops a bullet">
    <send to="Guard" signal="STAND_DOWN"/>
    <set agent="Head" variable="location" value="0 1650 10600"/>
    <set agent="Head" variable="orientation" value="90 0 0"/>
    <wait time="0.5"/>
    <send to="Exercise" signal="KEY_DOWN" args="'Space'"/>
    <expect record="drill shot Rifle walls"/>
    <never command="* play fall" for="1"/>
  </test>

  <test name="a wall stops the trainee, who slides along it and in at the door">
    <send to="Guard" signal="STAND_DOWN"/>
    <set agent="Head" variable="location" value="2000 1650 9000"/>
    <set agent="Head" variable="orientation" value="90 0 0"/>
    <send to="Exercise" signal="STEER" args="0, 1"/>
    <expect that="Trainee.location.x gt 3000" within="2"/>
    <never that="Trainee.location.x gt 3700" for="2"/>
    <set agent="Head" variable="orientation" value="115 0 0"/>
    <expect record="drill enter Trainee hall" within="6"/>
  </test>

  <test name="the guards walk their rounds, and do not see through walls">
    <never record="drill spotted *"/>
    <expect that="%inRegion(Guard1, store)" within="15"/>
    <expect that="%inRegion(Guard1, hall)" within="15"/>
  </test>

  <test name="a trainee who stands in the hall is seen, and shot">
    <set agent="Head" variable="location" value="12000 1650 5600"/>
    <expect command="Guard? say Halt!*" within="30"/>
    <expect record="drill wounded *" within="10"/>
    <expect record="drill end Exercise down" within="40"/>
  </test>

  <test name="a guard who loses the trainee goes to look">
    <set agent="Head" variable="location" value="10000 1650 2200"/>
    <expect that="Guard1.STATE eq 'engaged'" within="3"/>
    <set agent="Head" variable="location" value="0 1650 12000"/>
    <expect that="Guard1.STATE eq 'searching'"/>
    <expect that="%getDistance(Guard1, %vec(10000, 0, 2200)) lt 100" within="5"/>
    <expect that="Guard1.STATE eq 'patrolling'" within="3"/>
  </test>

  <test name="a guard who is hit falls">
    <set agent="Head" variable="location" value="10000 1650 2200"/>
    <set agent="Head" variable="orientation" value="-90 5 0"/>
    <wait time="0.3"/>
    <send to="Trainee" signal="FIRE"/>
    <expect command="Guard1 play fall"/>
    <never command="Guard1 play shot.wav*" for="4"/>
  </test>

  <test name="smoke hides the trainee until it clears">
    <send to="Exercise" signal="KEY_DOWN" args="'g'"/>
    <expect command="hazer pulse 6s" within="2"/>
    <expect record="drill smoke Air thick" within="3"/>
    <set agent="Head" variable="location" value="4600 1650 3900"/>
    <never record="drill spotted *" for="5"/>
    <expect record="drill smoke Air thin" within="20"/>
  </test>

  <test name="a stage that opens late gets the briefing, unless someone is playing">
    <wait time="3"/>
    <client name="stage-1" online="y"/>
    <expect command="hud subtitle *The envoy is held*"/>
    <send to="Exercise" signal="STEER" args="0, 1"/>
    <wait time="1.5"/>
    <client name="stage-2" online="y"/>
    <never record="drill begin *" for="1"/>
  </test>

  <test name="it speaks German">
    <send to="Exercise" signal="KEY_DOWN" args="'l'"/>
    <expect command="hud title Geiselbefreiung *"/>
    <expect command="Instructor say *Geh zur blauen Tür* language de" within="26"/>
  </test>
</tests>
