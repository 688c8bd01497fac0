<tests>
  <test name="the dial jams, since no plan outlives an overload">
    <never command="Reactor play siren.wav"/>
    <wait time="1"/>
    <send to="Reactor" signal="TURN"/>
    <expect command="Reactor play grind.wav" within="0"/>
    <expect command="hud text *safe*" within="10"/>
  </test>

  <test name="a door that shuts in the engineer's face stops the walk, and is opened">
    <wait time="1"/>
    <send to="Hatch" signal="SHUT"/>
    <expect signal="INTERRUPTED" to="Engineer" within="0.05"/>
    <expect command="hud text *opens Hatch*"/>
    <expect that="Engineer.location.x lt 2600 and Engineer.linearVelocity.x eq 0" within="0"/>
    <expect that="Hatch.open" within="1.1"/>
    <expect command="hud text *safe*" within="10"/>
  </test>

  <test name="an overload that nothing could stop strands the story, until it has passed">
    <wait time="1"/>
    <set agent="Reactor" variable="overloaded" value="true"/>
    <expect command="hud text *Evacuate*"/>
    <set agent="Reactor" variable="overloaded" value="false"/>
    <expect command="hud text *safe*" within="10"/>
  </test>

  <test name="once the story has ended, the dial turns">
    <expect signal="ENDED" within="10"/>
    <send to="Reactor" signal="TURN"/>
    <expect command="Reactor play siren.wav" within="0"/>
  </test>
</tests>
