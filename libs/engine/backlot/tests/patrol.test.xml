<tests>
  <test name="it goes round, and rests">
    <expect signal="ARRIVED" to="Guard" args="1" after="1" within="1.2"/>
    <expect that="Guard.location eq %vec(1000, 0, 0)" within="0"/>
    <expect signal="ARRIVED" to="Guard" args="2" after="4" within="4.2"/>
    <expect signal="ARRIVED" to="Guard" args="3" after="1" within="1.3"/>
    <expect signal="ARRIVED" to="Guard" args="1" within="3"/>
  </test>

  <test name="it is held on its way, and at rest">
    <wait time="0.5"/>
    <send to="Guard" signal="HOLD"/>
    <never that="Guard.location.x gt 700" for="10"/>
    <send to="Guard" signal="RESUME"/>
    <expect signal="ARRIVED" to="Guard" args="1"/>
    <send to="Guard" signal="HOLD"/>
    <never that="Guard.location.z gt 0" for="10"/>
    <send to="Guard" signal="RESUME"/>
    <expect signal="ARRIVED" to="Guard" args="2" after="2" within="2.2"/>
  </test>

  <test name="one goes there and back">
    <never signal="ARRIVED" to="Tram" for="2"/>
    <send to="Tram" signal="DEPART"/>
    <expect signal="ARRIVED" to="Tram" args="3" within="2"/>
    <never signal="ARRIVED" to="Tram" args="1">
      <expect signal="ARRIVED" to="Tram" args="2"/>
    </never>
    <expect signal="ARRIVED" to="Tram" args="1"/>
    <expect signal="ARRIVED" to="Tram" args="2"/>
  </test>

  <test name="one stays at its last point">
    <expect signal="ARRIVED" to="Usher" args="2" within="2"/>
    <never that="Usher.location ne %vec(0, 0, 0)" for="5"/>
  </test>
</tests>
