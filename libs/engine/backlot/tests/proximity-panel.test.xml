<tests>
  <test name="a panel opens within reach, and closes only beyond the margin">
    <set agent="Guest" variable="location" value="1990 0 0"/>
    <never command="hud panel *" for="1"/>
    <set agent="Guest" variable="location" value="2010 0 0"/>
    <expect command='hud panel "Red vase" "It held oil."' within="0"/>
    <expect command="Vase play ping.wav" within="0"/>
    <expect signal="NEAR" args="'Vase'"/>
    <set agent="Guest" variable="location" value="1710 0 0"/>
    <never command="hud panel *" for="1"/>
    <set agent="Guest" variable="location" value="1690 0 0"/>
    <expect command="hud panel off" within="0"/>
    <expect signal="FAR" args="'Vase'"/>
  </test>

  <test name="a nearer exhibit takes the panel over, with no flicker between them">
    <set agent="Guest" variable="location" value="3400 0 0"/>
    <expect command="hud panel *vase*"/>
    <set agent="Guest" variable="location" value="3600 0 0"/>
    <never command="hud panel *" for="1"/>
    <never command="hud panel off"/>
    <set agent="Guest" variable="location" value="3700 0 0"/>
    <expect command="hud panel *Coin*"/>
  </test>

  <test name="it can be switched off">
    <set agent="Guest" variable="location" value="3000 0 0"/>
    <set agent="Labels" variable="isDay" value="false"/>
    <expect command="hud panel off" within="0"/>
  </test>
</tests>
