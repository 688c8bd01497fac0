<agent name="A">
  <var name="n" value="1"/>
  <var name="code" value="0451"/>
  <action signal="SET" params="value">
    <asl>n = value; code = n + 1;</asl>
    <syscommand>log {= n + 1} {= code + 1}</syscommand>
  </action>
</agent>
<!-- input
{"tick":1,"to":"A","signal":"SET","args":["2.5"]}
{"tick":2,"to":"A","signal":"SET","args":["0451"]}
-->
<!-- expect
1 A log 3.5 3.51
2 A error show.xml:5:14: expected a number, found the text '0451'
-->
