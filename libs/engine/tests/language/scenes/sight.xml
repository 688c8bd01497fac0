<show>
  <scene file="room.obj" units="1000"/>
  <agent name="Door">
    <var name="open" value="false"/>
    <body object="door" solid="not open"/>
    <action signal="START"><result>open = true</result></action>
  </agent>
  <agent name="Thief" group="people"><var name="location" value="8000 0 5000"/><body radius="250" height="1800"/></agent>
  <agent name="Guard" group="people">
    <var name="location" value="2000 0 5000"/>
    <body radius="250" height="1800"/>
    <action signal="START"><los reply="SEEN" to="Thief"/></action>
    <trigger time="0.02">
      <los reply="SEEN" to="Thief"/>
      <los reply="SEEN" to="Thief" fov="90"/>
      <los reply="SEEN" to="Thief" range="5999"/>
      <los reply="SEEN" from="'people'" to="'people'"/>
      <los reply="SEEN" to="9000 900 5000"/>
      <los reply="SEEN" to="Thief" key="dropped"/>
      <cancel key="dropped"/>
      <syscommand>log {= %hasService('los')} {= %hasService('tide')}</syscommand>
    </trigger>
    <action signal="SEEN" params="status, sight"><asl>%log(%json(sight));</asl></action>
  </agent>
</show>
<!-- expect
1 Guard log [false,"Door","Guard","Thief"]
2 Guard log true false
3 Guard log [true,"","Guard","Thief"]
3 Guard log [false,"","Guard","Thief"]
3 Guard log [false,"","Guard","Thief"]
3 Guard log [[true,"","Thief","Guard"],[true,"","Guard","Thief"]]
3 Guard log [false,"Thief","Guard",[9000,900,5000]]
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
