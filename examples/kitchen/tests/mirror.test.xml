<tests>
  <test name="a stone breaks the vase whose reflection it hits, and the mirror stays whole">
    <never command="Mirror *"/>
    <never command="Bottle *"/>
    <send to="Visitor" signal="THROW" args="[20, 1400, 1500]"/>
    <expect command="Vase play clink.wav"/>
    <expect command="Vase hide" within="0"/>
    <wait time="1"/>
    <expect that="Vase.broken and not Mirror.broken and not Bottle.broken"/>
  </test>

  <test name="at another spot it breaks the bottle">
    <never command="Mirror *"/>
    <send to="Visitor" signal="THROW" args="[20, 1400, 1200]"/>
    <expect that="Bottle.broken and not Vase.broken"/>
  </test>

  <test name="a visitor who stands elsewhere sees something else at the same spot">
    <set agent="Visitor" variable="location" value="2000 1500 3300"/>
    <wait time="0.1"/>
    <send to="Visitor" signal="THROW" args="[20, 1400, 1500]"/>
    <expect that="Bottle.broken and not Vase.broken and not Mirror.broken"/>
  </test>

  <test name="where the mirror shows only the wall, nothing breaks">
    <never command="* hide"/>
    <send to="Visitor" signal="THROW" args="[20, 1800, 2000]"/>
    <expect command="Mirror play clink.wav"/>
    <wait time="1"/>
  </test>

  <test name="the stone bounces off the mirror at once, and falls">
    <send to="Visitor" signal="THROW" args="[20, 1400, 1500]"/>
    <expect that="Stone.linearVelocity.x gt 0 and not Vase.broken"/>
    <expect signal="TOUCH" to="Stone" args="'floor'"/>
  </test>

  <test name="with the law repealed, the mirror breaks">
    <send to="Visitor" signal="REPEAL" args="'mirror'"/>
    <send to="Visitor" signal="THROW" args="[20, 1400, 1500]"/>
    <expect that="Mirror.broken and not Vase.broken"/>
  </test>

  <test name="with no answer from the causal engine, the mirror breaks">
    <answer request="causal" outcome="timeout"/>
    <send to="Visitor" signal="THROW" args="[20, 1400, 1500]"/>
    <expect that="Mirror.broken and not Vase.broken"/>
  </test>

  <test name="a stone that is thrown at the vase itself breaks it">
    <send to="Visitor" signal="THROW" args="[2000, 1300, 600]"/>
    <expect that="Vase.broken"/>
  </test>
</tests>
