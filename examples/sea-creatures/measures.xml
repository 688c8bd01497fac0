<!-- Measures of the shoal, which tests/shoal.test.xml reads. The show itself does not use them. -->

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
