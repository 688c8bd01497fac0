<!-- A thing slides in its direction, and friction slows it until it stops. Lengths are mm. -->

<defaults of="sliding">
  <var name="direction" value="1 0 0"/>
  <var name="friction" value="0.3"/>
  <var name="drag" value="0"/>
  <var name="gravity" value="9810"/>
</defaults>

<process name="motion">
  <individual name="thing" of="sliding" starts="MOTION_STARTED" stops="MOTION_STOPPED"/>
  <condition>thing.speed gt 0</condition>
  <influence>thing.location.x += thing.speed * thing.direction.x</influence>
  <influence>thing.location.y += thing.speed * thing.direction.y</influence>
  <influence>thing.location.z += thing.speed * thing.direction.z</influence>
</process>

<process name="friction">
  <individual name="thing" of="sliding"/>
  <condition>thing.speed gt 0</condition>
  <influence>thing.speed -= thing.friction * thing.gravity + thing.drag * thing.speed</influence>
</process>
