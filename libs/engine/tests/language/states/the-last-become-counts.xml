<agent name="A">
  <action signal="GO" params="first, last"><become state="{@first}"/><become state="{@last}"/></action>
  <state name="a"><enter><syscommand>log a</syscommand></enter></state>
  <state name="b"><enter><syscommand>log b</syscommand></enter></state>
  <state name="c"><enter><syscommand>log c</syscommand></enter></state>
</agent>
<!-- input
{"tick":1,"to":"A","signal":"GO","args":["b","c"]}
{"tick":3,"to":"A","signal":"GO","args":["a","c"]}
{"tick":5,"to":"A","signal":"GO","args":["a","z"]}
-->
<!-- expect
0 A log a
2 A log c
5 A error «become state="{@last}"»: no state named z
6 A log a
-->
