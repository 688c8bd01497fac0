<tests>
  <test name="it counts down, and says once that it has">
    <expect command="hud clock 00:05" within="0"/>
    <send to="Clock" signal="PLAY"/>
    <expect command="hud clock 00:04" after="1.1" within="1.1"/>
    <expect command="hud clock 00:00" after="4" within="4"/>
    <expect log="over" within="0.1"/>
    <send to="Clock" signal="ADD" args="10"/>
    <never log="over" for="20"/>
    <expect that="Clock.STATE eq 'stopped' and Clock.played eq 5 and Egg.left eq 2" within="0"/>
  </test>

  <test name="holds lose no time">
    <send to="Clock" signal="PLAY"/>
    <wait time="0.3"/>
    <send to="Clock" signal="HOLD"/>
    <never command="hud clock *" for="60"/>
    <send to="Clock" signal="RESUME"/>
    <wait time="0.3"/>
    <send to="Clock" signal="HOLD"/>
    <never command="hud clock *" for="60"/>
    <send to="Clock" signal="RESUME"/>
    <expect command="hud clock 00:04" after="0.5" within="0.5"/>
  </test>

  <test name="time is added and taken, and it is rewound">
    <send to="Clock" signal="PLAY"/>
    <send to="Clock" signal="ADD" args="120"/>
    <expect command="hud clock 02:05" within="0"/>
    <send to="Clock" signal="ADD" args="-999"/>
    <expect command="hud clock 00:01" within="0"/>
    <send to="Clock" signal="OVER"/>
    <never log="over" for="5"/>
    <send to="Clock" signal="REWIND"/>
    <expect command="hud clock 00:05"/>
    <send to="Clock" signal="PLAY"/>
    <expect log="over" after="5" within="5.2"/>
  </test>

  <test name="a second one has its own signals and display">
    <send to="*" signal="BOIL"/>
    <expect command="dial set 0" after="2.1" within="2.1"/>
    <expect signal="READY" to="Egg"/>
    <expect that="Clock.STATE eq 'ready'" within="0"/>
  </test>
</tests>
