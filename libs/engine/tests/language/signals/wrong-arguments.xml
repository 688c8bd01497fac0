<agent name="A">
  <action signal="PAIR" params="a, b" id="two"><syscommand>log {@a} {@b}</syscommand></action>
  <action signal="PAIR"><syscommand>log any</syscommand></action>
</agent>
<agent name="B" like="A"><action signal="PAIR" params="a, b" id="two"/></agent>
<!-- input
{"tick":1,"to":"A","signal":"PAIR","args":[1]}
{"tick":2,"to":"A","signal":"PAIR","args":[1,2]}
{"tick":3,"to":"B","signal":"PAIR","args":[1,2,3]}
-->
<!-- expect
1 A error «action signal="PAIR" params»: PAIR came with 1 argument, and this action takes 2
1 A log any
2 A log 1 2
2 A log any
3 B error «action signal="PAIR" params="a, b" id="two"/»: PAIR came with 3 arguments, and this action takes 2
3 B log any
-->
