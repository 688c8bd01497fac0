<show>
  <scene file="room.obj" units="m"/>
  <!-- error «2000»: only a mover that flies has bounds -->
  <mover name="cart" min="2000"/>
  <!-- error «dor»: the scene has no object named dor | did you mean door? -->
  <agent name="Door"><body object="dor"/></agent>
  <!-- error «100»: a capsule's height is at least twice its radius -->
  <agent name="Squat"><body radius="250" height="100"/></agent>
  <!-- error «furlong»: "furlong" is not a unit | write m, cm, mm, in, ft, or the millimetres in one -->
  <agent name="Model"><body file="room.obj" units="furlong"/></agent>
  <agent name="Guide">
    <action signal="START">
      <!-- error «carts»: no mover named carts | did you mean cart? -->
      <path reply="START" to="Door" mover="carts"/>
      <!-- error «3»: expected an agent, a group, a vector or a list, found a number -->
      <los reply="START" to="3"/>
    </action>
  </agent>
</show>
==> room.obj
o floor
v 0 0 0
v 0 0 10
v 10 0 10
v 10 0 0
f 1 2 3 4
o wall
v 5 0 0
v 5 0 4
v 5 3 4
v 5 3 0
f 5 6 7 8
v 5 0 6
v 5 0 10
v 5 3 10
v 5 3 6
f 9 10 11 12
o door
f 6 9 12 7
