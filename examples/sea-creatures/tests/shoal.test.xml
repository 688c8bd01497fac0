<tests>
  <!-- How many others a fish has within a distance, going by the first twenty. -->
  <function name="neighbours" params="distance">
    var count = 0;
    for (var fish in %slice(%members(Fish), 0, 20))
      for (var other in %members(Fish))
        if (other ne fish and %getDistance(fish, other) le distance) count++;
    return count / 20;
  </function>

  <!-- 1 if neighbours all swim the same way, and about 0 if they take no notice of each other. -->
  <function name="alignment">
    var sum = 0;
    var pairs = 0;
    for (var fish in %slice(%members(Fish), 0, 20))
      for (var other in %members(Fish))
        if (other ne fish and %getDistance(fish, other) le 700) {
          sum += %dot(%forward(fish.orientation), %forward(other.orientation));
          pairs++;
        }
    return sum / %max(pairs, 1);
  </function>

  <!-- How many fish are outside the tank, or do not face where they swim. -->
  <function name="strays">
    var count = 0;
    for (var fish in %members(Fish)) {
      var facing = %dot(%forward(fish.orientation), %normalize(fish.linearVelocity));
      if (inTank(fish.location, 0) ne fish.location or facing lt 0.99) count++;
    }
    return count;
  </function>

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
