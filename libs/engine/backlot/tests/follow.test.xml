<tests>
  <test name="it catches up at its speed, stops short, and faces its master">
    <never that="%length(Dog.linearVelocity) gt 1000.001 or Dog.location.x gt 2501 or Dog.location.y ne 0"/>
    <expect signal="REACHED" args="'Ada'" after="2.3" within="2.8"/>
    <never signal="REACHED" for="3"/>
    <expect that="Dog.location.x gt 2495 and Dog.orientation.yaw eq 90 and Dog.linearVelocity.x eq 0" within="0"/>
  </test>

  <test name="it keeps up with one who walks">
    <set agent="Ada" variable="linearVelocity" value="0 0 600"/>
    <wait time="20"/>
    <expect that="Ada.location.z - Dog.location.z lt 700" within="0"/>
  </test>

  <test name="it gives up out of range">
    <wait time="1"/>
    <set agent="Ada" variable="location" value="20000 0 0"/>
    <expect signal="LOST"/>
    <never that="Dog.linearVelocity.x ne 0" for="2"/>
  </test>

  <test name="it changes masters, and outlives one">
    <set agent="Dog" variable="master" value="Bo"/>
    <expect signal="REACHED" args="'Bo'" within="3"/>
    <send to="Bo" signal="GO_HOME"/>
    <expect signal="LOST"/>
  </test>
</tests>
