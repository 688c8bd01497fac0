<tests>
  <function name="shrimpsBy" params="way">
    var count = 0;
    for (var shrimp in %members(Shrimp)) if (shrimp.side eq way) count++;
    return count;
  </function>

  <function name="hiddenSnails">
    var count = 0;
    for (var snail in %members(Snail)) if (%abs(snail.shade - Sand.shade) le 15) count++;
    return count;
  </function>

  <test name="the crab bolts from a sudden hand">
    <never that="Crab.location.x ne 600" for="1"/>
    <send to="Hand" signal="REACH" args="500, 0, 1500"/>
    <expect that="Crab.linearVelocity.x gt 400" within="2"/>
  </test>

  <test name="and only sidles from a slow one">
    <never that="Crab.hurry gt 150"/>
    <send to="Hand" signal="REACH" args="500, 0, 200"/>
    <expect that="Crab.linearVelocity.x gt 50" within="10"/>
    <wait time="3"/>
  </test>

  <test name="the octopus fears a fast hand, and comes to a slow one">
    <send to="Hand" signal="REACH" args="-600, -600, 1800"/>
    <expect command="hud readout Octopus afraid" within="2"/>
    <send to="Hand" signal="REACH" args="-400, -600, 100"/>
    <expect command="hud readout Octopus curious" within="3"/>
    <expect that="Octopus.isBeside" within="5"/>
  </test>

  <test name="the keeper can put the octopus right">
    <send to="Hand" signal="REACH" args="-600, -600, 1800"/>
    <expect command="hud readout Octopus afraid" within="2"/>
    <send to="Octopus" signal="SHOULD_BE" args="'calm'"/>
    <expect that="Octopus.mood eq 'calm'"/>
  </test>

  <test name="the anemone answers a new touch as it would the most like it">
    <send to="Hand" signal="REACH" args="1000, 1000, 1200"/>
    <expect command="hud readout Anemone sway" within="3"/>
    <send to="Anemone" signal="POKED"/>
    <send to="Hand" signal="REACH" args="1000, 900, 100"/>
    <expect command="hud readout Anemone close" within="3"/>
    <send to="Anemone" signal="FED"/>
    <send to="Hand" signal="REACH" args="1000, 1100, 300"/>
    <expect command="hud readout Anemone open" within="3"/>
    <send to="Hand" signal="REACH" args="1000, 1000, 2000"/>
    <expect command="hud readout Anemone close" within="3"/>
  </test>

  <test name="the shrimps take the short way, until a pebble shuts it">
    <wait time="60"/>
    <expect that="shrimpsBy('front') ge 14" within="5"/>
    <send to="Rock" signal="PEBBLE" args="'front'"/>
    <expect that="shrimpsBy('back') ge 14" after="5" within="90"/>
  </test>

  <test name="snails and the cuttlefish come to match the sand, and follow it">
    <expect that="hiddenSnails() lt 8" within="0"/>
    <expect that="hiddenSnails() ge 14 and %abs(Cuttlefish.shade - 200) lt 10" within="60"/>
    <send to="Sand" signal="SHADE" args="90"/>
    <expect that="hiddenSnails() ge 14 and %abs(Cuttlefish.shade - 90) lt 10" within="90"/>
    <expect that="%length(%members(Snail)) eq 20" within="0"/>
  </test>
</tests>
