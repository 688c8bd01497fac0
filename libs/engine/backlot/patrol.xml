<part>
  <doc>
    Walks from point to point in straight lines, and rests at each.

    It takes `HOLD`, which stops it where it is, and `RESUME`. `patrolPoint` is the number of the point
    that it is making for or resting at, from 1.
  </doc>
  <example><![CDATA[
    <agent name="Watchman">
      <use part="patrol" speed="1200">
        <point at="0 0 0" rest="3"/>
        <point at="6000 0 0"/>
        <point at="6000 0 4000" rest="5"/>
      </use>
    </agent>
  ]]></example>

  <param name="points" each="point" min="1">
    Its round.
    <param name="at" type="vector">Where it is.</param>
    <param name="rest" type="number" default="0" min="0">Seconds to stay there.</param>
  </param>
  <param name="speed" type="number" default="1000" min="0.001">Its mm a second.</param>
  <param name="order" type="text" default="loop" form="loop bounce once">
    After the last point: `loop` goes on to the first, `bounce` goes back the way that it came, and
    `once` stays.
  </param>
  <param name="start" type="signal" default="START">Sets it off, for the first point.</param>
  <param name="tell" type="agent" default="{@SELF}">Who hears of it.</param>
  <param name="arrived" type="signal" default="ARRIVED">Sent at each point, with its number.</param>

  <var name="patrolPoint" value="0"/>
  <var name="patrolStep" value="1"/>
  <var name="patrolPhase" value="idle"/> <!-- or walking, or resting -->
  <var name="isPatrolHeld" value="false"/>

  <function name="walkPatrol">
    patrolPhase = 'walking';
    patrolPoint = %min(patrolPoint, %length(points));
    %follow([points[patrolPoint - 1][0]], speed, done='PATROL_THERE');
  </function>

  <function name="advancePatrol">
    var count = %length(points);
    patrolPhase = 'idle';
    if (count eq 1 or order eq 'once' and patrolPoint ge count) return;
    if (order eq 'bounce' and patrolPoint eq (patrolStep gt 0 ? count : 1)) patrolStep = -patrolStep;
    patrolPoint = (patrolPoint - 1 + patrolStep) mod count + 1;
    walkPatrol();
  </function>

  <action signal="{@start}">
    <cancel key="patrol"/>
    <asl>
      patrolPoint = 1;
      patrolStep = 1;
      isPatrolHeld = false;
      walkPatrol();
    </asl>
  </action>

  <action signal="PATROL_THERE">
    <asl>
      patrolPhase = 'resting';
      %send(tell, arrived, patrolPoint);
      %wait(points[%min(patrolPoint, %length(points)) - 1][1], key='patrol');
      if (not isPatrolHeld) advancePatrol();
    </asl>
  </action>

  <action signal="HOLD">
    <asl>isPatrolHeld = true;</asl>
    <halt/>
  </action>

  <action signal="RESUME">
    <guard>isPatrolHeld</guard>
    <asl>
      isPatrolHeld = false;
      if (patrolPhase eq 'walking') walkPatrol();
      else if (patrolPhase eq 'resting' and %timeLeft('patrol') eq 0) {
        %cancel('patrol');
        advancePatrol();
      }
    </asl>
  </action>
</part>
