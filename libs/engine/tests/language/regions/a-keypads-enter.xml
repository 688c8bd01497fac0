<agent name="Keypad">
  <action signal="ENTER" params="code"><guard>code eq '0451'</guard><asl>%log('open');</asl></action>
</agent>
<!-- input
{"tick":1,"to":"Keypad","signal":"ENTER","args":["0451"]}
-->
<!-- expect
1 Keypad log open
-->
