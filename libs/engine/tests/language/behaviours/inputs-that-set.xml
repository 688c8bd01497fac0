<agent name="A">
  <var name="n" value="0"/>
  <action signal="START"><result>n = 1</result></action>
  <action signal="LOOK"><syscommand>log {@n} {@location}</syscommand></action>
</agent>
<agent name="B"><reflex edge="y"><guard>A.n gt 0</guard><syscommand>log {@A.n}</syscommand></reflex></agent>
<!-- input
{"tick":1,"to":"A","signal":"LOOK"}
{"tick":1,"to":"A","set":{"n":"7","location":[1,2,3]}}
-->
<!-- expect
1 A log 7 1 2 3
1 B log 7
-->
