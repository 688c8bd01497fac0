<tests>
  <test name="a shot goes through the open doorway, and stops at the shut door">
    <set agent="Trainee" variable="location" value="2000 0 6500"/>
    <send to="Trainee" signal="FIRE"/>
    <expect command="hud readout impact ?walls at 20000 1600 6500?"/>
    <send to="Door" signal="SHUT"/>
    <wait time="0.1"/>
    <send to="Trainee" signal="FIRE"/>
    <expect command="hud readout impact ?Door at 9950 1600 6500?"/>
  </test>

  <test name="a grenade falls short of the door">
    <send to="Trainee" signal="THROW"/>
    <expect command="Smoke at 7* 0 6000" after="0.9" within="1.1"/>
  </test>

  <test name="the guards find the trainee">
    <expect command="Guard* set colour red" within="60"/>
  </test>

  <test name="with the door shut, no guard gets in or sees in">
    <send to="Door" signal="SHUT"/>
    <never command="Guard* set colour red"/>
    <never that="Guard1.location.x lt 10000" for="30"/>
  </test>
</tests>
