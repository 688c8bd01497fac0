<show>
  <scene file="room.obj" units="M"/>
  <agent name="Ball"><var name="location" value="3000 1000 2000"/><body radius="500"/></agent>
  <agent name="Crate"><var name="location" value="8000 1000 2000"/><var name="orientation" value="90 0 0"/><body size="4000 1000 1000"/></agent>
  <agent name="Gun">
    <var name="location" value="1000 0 2000"/>
    <var name="orientation" value="90 0 0"/>
    <body radius="200" height="1800" eye="0 1000 0"/>
    <action signal="START">
      <trajectory reply="HIT"/>
      <trajectory reply="HIT" hits="1" ignore="Ball"/>
      <trajectory reply="HIT" direction="0 -1 0" range="999"/>
      <trajectory reply="HIT" to="Ball" radius="100"/>
      <trajectory reply="HIT" velocity="0 0 1000" gravity="2000" time="2"/>
      <trajectory reply="HIT" from="1 2 3" to="1 2 3"/>
      <trajectory reply="MANY" to="[Ball, %vec(1000, 2000, 2000)]"/>
      <request service="los" reply="HIT"/>
    </action>
    <action signal="HIT" params="status, hits">
      <asl>
        if (status ne 'ok') { %log(status); goto end; }
        var said = 'hit';
        for (var hit in hits) said += ' ' + hit[0] + ':' + %round(hit[3]) + ':' + %round(hit[4] * 100);
        %log(said);
        end: ;
      </asl>
    </action>
    <action signal="MANY" params="status, shots"><syscommand>log {= shots[0][0][1]}, {= shots[0][0][2]}, {= %length(shots[1])}</syscommand></action>
  </agent>
</show>
<!-- expect
1 Gun log hit Ball:1500:2 wall:4000:4 Crate:6500:7
1 Gun log hit wall:4000:4
1 Gun log hit
1 Gun log hit Ball:1400:70
1 Gun log hit floor:1479:100
1 Gun log failed
1 Gun log 2500 1000 2000, -1 0 0, 0
1 Gun log failed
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
