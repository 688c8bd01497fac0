<!-- Nothing held while the state was not there, or before a reset. -->
<agent name="A">
  <action signal="GO" params="where"><become state="{@where}"/></action>
  <action signal="RESET"><syscommand>reset A</syscommand></action>
  <reflex edge="y"><syscommand>log always</syscommand></reflex>
  <state name="in"><reflex edge="y"><syscommand>log inside</syscommand></reflex></state>
  <state name="out"/>
</agent>
<!-- input
{"tick":1,"to":"A","signal":"GO","args":["out"]}
{"tick":2,"to":"A","signal":"GO","args":["in"]}
{"tick":4,"to":"A","signal":"GO","args":["in"]}
{"tick":6,"to":"A","signal":"RESET"}
-->
<!-- expect
0 A log always
0 A log inside
3 A log inside
7 A log always
7 A log inside
-->
