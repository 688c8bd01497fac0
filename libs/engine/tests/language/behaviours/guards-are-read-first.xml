<agent name="Lamp">
  <var name="on" value="false"/>
  <action signal="FLIP">
    <case><guard>not on</guard><asl>on = true;</asl><syscommand>log on</syscommand></case>
    <case><asl>%log('between: {@on}');</asl></case>
    <case><asl>on = false;</asl><syscommand>log off</syscommand><guard>on</guard></case>
  </action>
</agent>
<!-- input
{"tick":1,"to":"Lamp","signal":"FLIP"}
{"tick":1,"to":"Lamp","signal":"FLIP"}
-->
<!-- expect
1 Lamp log on
1 Lamp log between: true
1 Lamp log between: true
1 Lamp log off
-->
