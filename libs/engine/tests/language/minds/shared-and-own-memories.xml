<!-- run ticks=8 -->
<agent name="Crab" count="2">
  <var name="size" value="0"/>
  <var name="flees" value="false"/>
  <mind name="own"><input name="size"/><output name="flees"/><categories/></mind>
  <mind name="lore" shared="y"><input name="size"/><output name="flees"/><categories/></mind>
  <action signal="BITE"><teach mind="own" outputs="true"/><teach mind="lore" outputs="true"/></action>
  <action signal="SAY"><asl>%log([%ask(own, 0.1), %ask(lore, 0.1)]);</asl></action>
  <action signal="RESET"><syscommand>reset Crab</syscommand></action>
  <action signal="WIPE"><forget mind="lore" all="y"/></action>
</agent>
<!-- input
{"tick":1,"to":"Crab1","signal":"BITE"}
{"tick":2,"to":"Crab","signal":"SAY"}
{"tick":3,"to":"Crab1","signal":"RESET"}
{"tick":4,"to":"Crab1","signal":"SAY"}
{"tick":5,"to":"Crab2","signal":"WIPE"}
{"tick":6,"to":"Crab1","signal":"SAY"}
-->
<!-- expect
2 Crab1 log [true, true]
2 Crab2 log [false, true]
4 Crab1 log [false, true]
6 Crab1 log [false, false]
-->
