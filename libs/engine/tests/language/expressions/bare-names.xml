<region name="reef" center="0 0 0" radius="1"/>
<agent name="Shark" group="hunters"><var name="size" value="5"/></agent>
<agent name="Crab"><var name="size" value="1"/></agent>
<agent name="A">
  <var name="Shark" value="Crab"/>
  <var name="x" value="own"/>
  <action signal="GO" params="x">
    <asl>
      %log([x, SELF.x, Shark, Shark.size, Crab, hunters, reef]);
      var Shark = 'local';
      %log(Shark);
    </asl>
  </action>
</agent>
<!-- input
{"tick":0,"to":"A","signal":"GO","args":["parameter"]}
-->
<!-- expect
0 A log ['parameter', 'own', 'Crab', 1, 'Crab', 'hunters', 'reef']
0 A log local
-->
