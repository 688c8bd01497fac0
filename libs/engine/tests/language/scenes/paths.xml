<show>
  <scene file="room.obj" units="m"/>
  <mover name="person"/>
  <mover name="bird" flies="y" radius="100" min="0 0 0" max="10000 5000 10000"/>
  <agent name="Door"><body object="door"/></agent>
  <agent name="Guide">
    <var name="location" value="2000 0 5000"/>
    <body radius="250" height="1800"/>
    <action signal="START">
      <path reply="WAY" to="8000 0 5000"/>
      <path reply="WAY" to="8000 0 5000" avoid="n"/>
      <path reply="WAY" to="8000 0 5000" ignore="Door"/>
      <path reply="WAY" from="2000 1000 5000" to="8000 1000 5000" mover="bird"/>
      <path reply="WAY" from="90000 0 0" to="8000 0 5000"/>
    </action>
    <action signal="WAY" params="status, way">
      <asl>%log(status eq 'ok' ? way[0] + ' ' + %round(way[1] / 1000) : status);</asl>
    </action>
  </agent>
</show>
<!-- expect
1 Guide log false 3
1 Guide log true 6
1 Guide log true 6
1 Guide log true 7
1 Guide log failed
-->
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
