<tests>
  <test name="a shot goes through the open doorway, and stops at the shut door">
    <set agent="Trainee" variable="location" value="2000 0 6500"/>
    <send to="Trainee" signal="FIRE"/>
    <expect command="effect impact on walls at 20000 1600 6500"/>
    <send to="Door" signal="SHUT"/>
    <wait time="0.1"/>
    <send to="Trainee" signal="FIRE"/>
    <expect command="effect impact on Door at 9950 1600 6500"/>
  </test>

  <test name="a grenade falls short of the door">
    <send to="Trainee" signal="THROW"/>
    <expect command="effect smoke at 7* 0 6000 after 0.9*"/>
  </test>

  <test name="the guards find the trainee">
    <expect command="Guard* alert true" within="60"/>
  </test>

  <test name="with the door shut, no guard gets in or sees in">
    <send to="Door" signal="SHUT"/>
    <never command="Guard* alert true"/>
    <never that="Guard1.location.x lt 10000" for="30"/>
  </test>
</tests>
