<tests>
  <test name="the tap fills a glass that is put under it, and the glass overflows">
    <never that="%isActive('fluid-flow')" for="1"/>
    <send to="Glass" signal="LIFT" args="[3500, 1000, 3500]"/>
    <expect command="Stream play pouring.wav"/>
    <expect that="%activeProcesses('Glass') eq [['fluid-flow', 'Stream', 'Tap', 'Glass']]" within="0"/>
    <expect command="hud readout Glass overflowing" after="2.8" within="2.9"/>
    <never that="Glass.amount ne 0.3" for="10"/>
    <expect that="%abs(Tap.amount + Glass.amount + Glass.spilt - 1000000) lt 0.000001" within="0"/>
    <expect that="Glass.spilt gt 0.99" within="0"/>
    <send to="Glass" signal="LIFT" args="[3100, 1000, 3500]"/>
    <expect signal="OVERFLOW_STOPPED"/>
  </test>

  <test name="a bottomless glass fills for ever, and grows too heavy to lift">
    <send to="Sink" signal="BOTTOMLESS"/>
    <send to="Glass" signal="LIFT" args="[3500, 1000, 3500]"/>
    <never signal="OVERFLOW_STARTED">
      <expect command="Glass play creak.wav" after="47" within="49"/>
      <send to="Glass" signal="LIFT" args="[3100, 1000, 3500]"/>
      <expect command="hud text *budge*"/>
      <expect that="Glass.amount gt 10" within="60"/>
    </never>
    <send to="Sink" signal="ORDINARY"/>
    <expect that="Glass.amount eq 0.3 and Glass.spilt gt 9.7" within="0.1"/>
  </test>
</tests>
