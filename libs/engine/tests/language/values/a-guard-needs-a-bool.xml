<agent name="A">
  <action signal="ASK" params="answer">
    <guard>answer</guard>
    <syscommand>log yes</syscommand>
  </action>
</agent>
<!-- input
{"tick":1,"to":"A","signal":"ASK","args":[true]}
{"tick":2,"to":"A","signal":"ASK","args":[false]}
{"tick":3,"to":"A","signal":"ASK","args":[1]}
-->
<!-- expect
1 A log yes
3 A error «answer<»: expected a bool, found the number 1
-->
