<tests>
  <test name="a cup that is left alone stays on the table">
    <never signal="BUMP" to="Cup"/>
    <wait time="60"/>
    <expect that="%getDistance(Cup, %vec(2700, 845, 1500)) lt 1"/>
  </test>

  <test name="a broken cup mends itself, last thing first">
    <send to="Cup" signal="PUSH"/>
    <expect command="Cup hide"/>
    <expect command="hud readout Cup spilt" after="0.15" within="0.25"/>
    <expect that="%length(%members(shards)) eq 3"/>
    <expect command="hud readout Cup full" after="1.9" within="2.1"/>
    <expect command="Cup show" after="0.15" within="0.25"/>
    <expect that="Cup.full and not Cup.broken and %length(%members(shards)) eq 0"/>
    <never command="Cup hide" for="3"/>
  </test>

  <test name="its fragments raise events of their own">
    <send to="Cup" signal="PUSH"/>
    <expect command="Cup hide"/>
    <expect command="Piece? play tinkle.wav"/>
  </test>

  <test name="with the law repealed, it stays broken">
    <send to="Visitor" signal="REPEAL" args="'mending'"/>
    <send to="Cup" signal="PUSH"/>
    <expect that="Cup.broken and not Cup.full" within="2"/>
    <never command="Cup show" for="4"/>
  </test>
</tests>
