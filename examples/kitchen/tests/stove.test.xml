<tests>
  <test name="the kettle warms the milk, until they are as their heat capacities say">
    <send to="Stove" signal="JOIN"/>
    <expect signal="HEAT_FLOW_STOPPED" after="60" within="120"/>
    <expect that="%round(Kettle.temperature, 5) eq 50 and %round(Milk.temperature, 5) eq 50" within="0"/>
  </test>

  <test name="heat flows from the milk to the kettle, and back when the law is ordinary again">
    <send to="Stove" signal="BACKWARDS"/>
    <send to="Stove" signal="JOIN"/>
    <expect command="Kettle play whistle.wav" after="2" within="2.1"/>
    <expect command="hud readout Milk frosted"/>
    <expect that="Milk.temperature eq -40 and %round(Kettle.temperature, 5) eq 80" within="10"/>
    <send to="Stove" signal="ORDINARY"/>
    <expect that="%round(Milk.temperature, 3) eq 50" within="120"/>
  </test>
</tests>
