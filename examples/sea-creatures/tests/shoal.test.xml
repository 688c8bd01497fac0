<tests>
  <test name="scattered fish gather, line up and keep their distance">
    <expect that="neighbours(700) lt 3 and alignment() lt 0.4"/>
    <wait time="20"/>
    <expect that="neighbours(700) gt 10" within="0"/>
    <expect that="alignment() gt 0.8" within="0"/>
    <expect that="neighbours(150) lt 0.2" within="0"/>
  </test>

  <test name="fish stay in the tank and face where they swim">
    <repeat times="20">
      <wait time="1"/>
      <expect that="strays() eq 0" within="0"/>
    </repeat>
  </test>

  <test name="a fish flees from the Rover">
    <wait time="1"/>
    <set agent="Fish1" variable="location" value="300 2000 0"/>
    <expect that="Fish1.linearVelocity.x gt 700" within="0.3"/>
  </test>

  <test name="a fish flees from the elasmosaur">
    <set agent="Fish1" variable="location" value="-3700 2800 -200"/>
    <expect that="Fish1.linearVelocity.x gt 700" within="0.5"/>
  </test>

  <test name="the elasmosaur swims round the tank">
    <set agent="Elasmosaur" variable="lap" value="20"/>
    <expect that="Elasmosaur.location.z lt -3500" within="7"/>
    <expect that="Elasmosaur.location.x gt 3500" within="7"/>
  </test>
</tests>
