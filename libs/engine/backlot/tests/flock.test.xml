<tests>
  <!-- How many others a sprat has near it, and how far they swim its way, from -1 to 1. -->
  <function name="company" params="distance">
    var count = 0;
    var agreement = 0;
    for (var a in %members(Sprat))
      for (var b in %members(Sprat))
        if (a ne b and %getDistance(a, b) le distance) {
          count++;
          agreement += %dot(%forward(a.orientation), %forward(b.orientation));
        }
    return [count / 40, agreement / %max(count, 1)];
  </function>

  <function name="strays">
    var count = 0;
    for (var it in %members(Sprat)) {
      if (%max(%abs(it.location.x), %abs(it.location.z), 3 * %abs(it.location.y - 1000)) gt 3000) count++;
    }
    for (var it in %members(Sheep)) if (it.location.y ne 0) count++;
    return count;
  </function>

  <test name="they gather, line up, keep their distance and stay in their box">
    <expect that="company(700)[0] lt 4 and company(700)[1] lt 0.4" within="0"/>
    <never that="strays() gt 0" for="20"/>
    <expect that="company(700)[0] gt 6 and company(700)[1] gt 0.7" within="0"/>
    <expect that="company(150)[0] lt 0.3" within="0"/>
  </test>

  <test name="they flee">
    <set agent="Pike" variable="location" value="0 1000 0"/>
    <set agent="Sprat1" variable="location" value="200 1000 0"/>
    <expect that="Sprat1.linearVelocity.x gt 700" within="0.5"/>
  </test>

  <test name="an urge leads them, at a speed that a variable holds">
    <set agent="Sheep1" variable="pace" value="1000"/>
    <expect that="%abs(%length(Sheep1.linearVelocity) - 1000) lt 1"/>
    <expect that="%getDistance(Sheep1, %vec(18000, 0, 8000)) lt 500" within="15"/>
  </test>
</tests>
