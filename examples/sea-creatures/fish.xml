<!-- A shoal with no leader: each fish steers by the few others that it can see. -->
<agent name="Fish" type="model" count="200">
  <var name="sight" value="700"/>   <!-- mm -->
  <var name="space" value="350"/>   <!-- mm that it likes to keep clear -->
  <var name="wary" value="1500"/>   <!-- mm from a threat at which it flees -->
  <var name="cruise" value="500"/>  <!-- mm/s -->
  <var name="dash" value="1200"/>   <!-- mm/s -->
  <var name="period" value="0.25"/> <!-- seconds between thoughts -->

  <init>
    <asl>
      location = %vec(%random(-5000, 5000), %random(1000, 3000), %random(-5000, 5000));
      orientation.yaw = %random(0, 360);
      linearVelocity = %forward(orientation) * cruise;
    </asl>
  </init>

  <!-- The engine moves a fish in every tick, so it need only think now and then. Each starts at
       its own moment, which spreads the work over the ticks. -->
  <trigger time="period" repeat="y" first="%random(0, period)">
    <asl>
      var fear = flee(Rover.location) + flee(Elasmosaur.location);
      var walls = (inTank(location, 900) - location) / 600;
      var heading = %normalize(%forward(orientation) + flock() + fear + walls);
      heading.y *= 0.8; // Fish like to swim level.

      // Whatever it wants, its next stroke ends inside the tank.
      var stroke = heading * (%length(fear) gt 0 ? dash : cruise) * period;
      linearVelocity = (inTank(location + stroke, 100) - location) / period;
      orientation = %facing(linearVelocity);
    </asl>
  </trigger>

  <function name="flock">
    var separation = %vec(0, 0, 0); // away from those that are too close
    var alignment = %vec(0, 0, 0);  // the way that the others swim
    var cohesion = %vec(0, 0, 0);   // towards their middle
    for (var other in %near(Fish, sight)) {
      var offset = other.location - location;
      separation -= %normalize(offset) * %max(0, 1 - %length(offset) / space);
      alignment += other.linearVelocity;
      cohesion += offset;
    }
    return separation * 0.8 + %normalize(alignment) * 0.4 + %normalize(cohesion) * 0.15;
  </function>

  <function name="flee" params="threat">
    var away = location - threat;
    return %normalize(away) * 3 * %max(0, 1 - %length(away) / wary);
  </function>
</agent>
