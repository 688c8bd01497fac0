<!-- A hostage rescue, for one trainee. Play it on the stage, or in a tracked room. -->
<show name="Training" rate="30">
  <scene file="models/building.obj" units="m"/>
  <mover name="person" radius="300" height="1800"/>
  <lines file="lines.csv" fallback="en"/>

  <include file="room.xml"/>
  <include file="building.xml"/>
  <include file="trainee.xml"/>
  <include file="rifle.xml"/>
  <include file="people.xml"/>
  <include file="guards.xml"/>
  <include file="smoke.xml"/>
  <include file="story.xml"/>
  <include file="exercise.xml"/>

  <!-- A row of the table that review.py reads. -->
  <function name="note" params="what, detail">
    %syscommand('record drill {@what} {@SELF} {@detail}');
  </function>

  <!-- The yaw that faces an agent or a place. -->
  <function name="bearing" params="place">
    return %facing(place - location).yaw;
  </function>
</show>
