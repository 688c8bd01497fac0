<part>
  <doc>
    Goes after another agent in a straight line, and stops a little short.

    It stands still while its target is not there. `isFollowing` says whether it has one, and
    `isBeside` whether it has caught up.
  </doc>
  <example><![CDATA[
    <agent name="Walker"><var name="linearVelocity" value="300 0 0"/></agent>
    <agent name="Dog">
      <use part="follow" target="Walker" speed="1500" distance="800"/>
    </agent>
  ]]></example>

  <param name="target" type="agent">Whom it follows. With `{@name}`, a variable says.</param>
  <param name="speed" type="number" default="1000" min="0">The most mm a second.</param>
  <param name="distance" type="number" default="500" min="0">The mm that it keeps.</param>
  <param name="range" type="number" default="0" min="0">The mm beyond which it gives up; 0 for never.</param>
  <param name="keen" type="bool" default="true">It follows only while this holds.</param>
  <param name="level" type="bool" default="false">It keeps its own height, and does not pitch.</param>
  <param name="period" type="number" default="0.1" min="0.001">Seconds between its thoughts.</param>
  <param name="tell" type="agent" default="{@SELF}">Who hears of it.</param>
  <param name="reached" type="signal" default="REACHED">Sent when it has caught up, with the target.</param>
  <param name="lost" type="signal" default="LOST">Sent when the target has gone, or is out of range.</param>

  <var name="isFollowing" value="false"/>
  <var name="isBeside" value="false"/>

  <trigger id="follow" time="period" repeat="y">
    <asl>
      var whom = target;
      var isThere = keen and whom ne '' and %exists(whom);
      if (not isThere or range gt 0 and %getDistance(SELF, whom) gt range) {
        // It lets go once, so that something else can move the agent meanwhile.
        if (isFollowing) linearVelocity = %vec(0, 0, 0);
        if (isFollowing and keen) %send(tell, lost);
        isFollowing = false;
        isBeside = false;
      } else {
        var offset = whom.location - location;
        if (level) offset.y = 0;
        var gap = %length(offset) - distance;
        isFollowing = true;
        linearVelocity = %normalize(offset) * (gap lt 1 ? 0 : %min(speed, gap / (period + DT)));
        if (%length(offset) gt 0) orientation = %facing(offset);

        // It falls behind further out than it catches up, so that it does not say so again and again.
        var slack = speed * (period + DT);
        if (not isBeside and gap le slack) %send(tell, reached, whom);
        isBeside = gap le (isBeside ? 2 * slack + distance / 2 : slack);
      }
    </asl>
  </trigger>
</part>
