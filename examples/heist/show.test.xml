<tests>
  <test name="left alone, the thieves get away, after hints and the fallback">
    <never signal="STRANDED"/>
    <expect command="hud subtitle *Hint 1*" within="30"/>
    <expect command="hud subtitle *owl*" within="10"/>
    <expect command="house fade 0% 1s"/>
    <expect command="hud text *got away*" within="30"/>
  </test>

  <test name="the replica cannot be done without, so it bounces">
    <never command="hud subtitle *shatters*"/>
    <wait time="1"/>
    <send to="Replica" signal="SMASH"/>
    <expect command="hud subtitle *bounces*" within="0"/>
    <expect command="hud text *got away*" within="60"/>
  </test>

  <test name="with two rides wrecked they take the third, which cannot be wrecked">
    <wait time="1"/>
    <send to="Van" signal="SABOTAGE"/>
    <wait time="1"/>
    <send to="Boat" signal="SABOTAGE"/>
    <wait time="1"/>
    <send to="Glider" signal="SABOTAGE"/>
    <expect command="hud subtitle *Glider*dog*" within="0"/>
    <expect command="hud text *by Glider*" within="60"/>
  </test>

  <test name="a real bar cannot be stopped, so the door is forced">
    <wait time="1"/>
    <send to="Doors" signal="BAR" args="'vault'"/>
    <expect command="hud readout Cy *forces the vault*" within="20"/>
    <expect command="hud text *got away*" within="60"/>
  </test>
</tests>
