<part>
  <doc>
    Swims, flies or walks with others of its kind, with no leader.

    Each steers by the few that it can see, keeps inside a box, and flees from what it avoids.
    `flockUrge()` gives nothing; the agent's own can give a direction to add, such as towards food.
  </doc>
  <example><![CDATA[
    <agent name="Sprat" count="40">
      <use part="flock" group="Sprat" low="-3000 0 -3000" high="3000 2000 3000"/>
    </agent>
  ]]></example>

  <param name="group" type="agent">Those that it flocks with.</param>
  <param name="low" type="vector">The box's least corner. With the same y as `high`, they keep to a floor.</param>
  <param name="high" type="vector">Its greatest.</param>
  <param name="speed" type="number" default="500" min="0">Its mm a second.</param>
  <param name="sight" type="number" default="700" min="0">How many mm it can see.</param>
  <param name="space" type="number" default="350" min="1">The mm that it likes to keep clear.</param>
  <param name="separation" type="number" default="0.8">How much it steers away from those that are too close.</param>
  <param name="alignment" type="number" default="0.4">How much it steers as the others do.</param>
  <param name="cohesion" type="number" default="0.15">How much it steers to their middle.</param>
  <param name="avoid" type="list" default="[]">Agents and groups that it flees from.</param>
  <param name="wary" type="number" default="1500" min="1">The mm from them at which it does.</param>
  <param name="dash" type="number" default="1200" min="0">Its mm a second then.</param>
  <param name="period" type="number" default="0.25" min="0.001">Seconds between its thoughts.</param>
  <param name="scatter" type="bool" default="true">It starts anywhere in the box.</param>

  <!-- The nearest point to p that is a margin inside the box, or as far inside as there is room for. -->
  <function name="inFlockBox" params="p margin">
    var a = low;
    var b = high;
    var m = %vec(%min(margin, (b.x - a.x) / 4), %min(margin, (b.y - a.y) / 4), %min(margin, (b.z - a.z) / 4));
    return %vec(%clamp(p.x, a.x + m.x, b.x - m.x), %clamp(p.y, a.y + m.y, b.y - m.y), %clamp(p.z, a.z + m.z, b.z - m.z));
  </function>

  <function name="flockUrge">return %vec(0, 0, 0);</function>

  <function name="flockPull">
    var apart = %vec(0, 0, 0);
    var along = %vec(0, 0, 0);
    var together = %vec(0, 0, 0);
    for (var other in %near(group, sight)) {
      var offset = other.location - location;
      apart -= %normalize(offset) * %max(0, 1 - %length(offset) / space);
      along += other.linearVelocity;
      together += offset;
    }
    return apart * separation + %normalize(along) * alignment + %normalize(together) * cohesion;
  </function>

  <function name="flockFear">
    var fear = %vec(0, 0, 0);
    for (var whom in avoid) {
      for (var threat in %near(whom, wary)) {
        var away = location - threat.location;
        fear += %normalize(away) * 3 * (1 - %length(away) / wary);
      }
    }
    return fear;
  </function>

  <action signal="START">
    <guard>scatter</guard>
    <asl>
      var a = inFlockBox(low, 1000);
      var size = inFlockBox(high, 1000) - a;
      location = a + %vec(size.x * %random(), size.y * %random(), size.z * %random());
      orientation.yaw = %random(0, 360);
      linearVelocity = (inFlockBox(location + %forward(orientation) * speed * period, 100) - location) / period;
    </asl>
  </action>

  <!-- The engine moves it in every tick, so it need only think now and then. Each starts at its own
       moment, which spreads the work over the ticks. -->
  <trigger id="flock" time="period" repeat="y" first="%random(0, period)">
    <asl>
      var fear = flockFear();
      var walls = (inFlockBox(location, 900) - location) / 600;
      var heading = %normalize(%forward(orientation) + flockPull() + flockUrge() + fear + walls);
      heading.y *= 0.8; // They like to keep level.

      // Whatever it wants, its next stroke ends inside the box.
      var stroke = heading * (%length(fear) gt 0 ? dash : speed) * period;
      linearVelocity = (inFlockBox(location + stroke, 100) - location) / period;
      if (%length(linearVelocity) gt 0) orientation = %facing(linearVelocity);
    </asl>
  </trigger>
</part>
