<agent name="SYSTEM">
  <var name="keys" value=""/>
  <action signal="KEY" params="key"><asl>keys += key;</asl></action>
</agent>
<agent name="A">
  <action signal="KEY"><syscommand>log never</syscommand></action>
  <reflex edge="y">
    <guard>SYSTEM.keys eq '0451'</guard>
    <syscommand>log open</syscommand>
  </reflex>
</agent>
<!-- input
{"tick":1,"signal":"KEY","args":[0]}
{"tick":1,"signal":"KEY","args":[4]}
{"tick":2,"signal":"KEY","args":[5]}
{"tick":2,"signal":"KEY","args":["1"]}
-->
<!-- expect
3 A log open
-->
