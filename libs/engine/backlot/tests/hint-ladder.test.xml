<tests>
  <test name="each hint comes in its time, and then no more">
    <expect command="hud panel Hint *It's on the shelf, Owls.*" after="100" within="100"/>
    <expect command="Hints play chime.wav" within="0"/>
    <expect command="hud panel off" after="10" within="10"/>
    <expect command="*Fahrenheit*" after="20" within="20"/>
    <expect command="*0451*" after="100" within="100"/>
    <send to="Hints" signal="NEXT_HINT"/>
    <never command="hud panel Hint *" for="300"/>
  </test>

  <test name="asking brings one forward, and progress puts one off">
    <send to="Hints" signal="NEXT_HINT"/>
    <expect command="*shelf*" within="0"/>
    <wait time="25"/>
    <send to="Hints" signal="PROGRESS"/>
    <expect command="*Fahrenheit*" after="30" within="30"/>
  </test>

  <test name="those who are not stuck get only the game master's">
    <set agent="Hints" variable="isSolved" value="true"/>
    <send to="Hints" signal="NEXT_HINT"/>
    <never command="hud panel Hint *" for="500"/>
    <send to="Hints" signal="HINT" args="'Well done'"/>
    <expect command='hud panel Hint "Well done"' within="0"/>
    <set agent="Hints" variable="isSolved" value="false"/>
    <expect command="*shelf*" after="100" within="100"/>
  </test>
</tests>
