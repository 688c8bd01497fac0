<agent name="A">
  <var name="n" value="1"/>
  <var name="t" value="a"/>
  <var name="b" value="false"/>
  <var name="l" value="[]"/>
  <action signal="SET" params="number, text, list">
    <case><asl>t = number; n = text; location = list; %log([t, n, location]);</asl></case>
    <case><asl>b = number /* 1 */;</asl></case>
    <case><asl>t = list /* 2 */;</asl></case>
    <case><asl>l = text /* 3 */;</asl></case>
    <case><asl>n = list /* 4 */;</asl></case>
    <case><asl>location = number /* 5 */;</asl></case>
    <case><asl>var local = number; local = text; %log([local, t, n, b, l]);</asl></case>
  </action>
</agent>
<!-- input
{"tick":1,"to":"A","signal":"SET","args":[0.5,"-7",[1,2,3]]}
-->
<!-- expect
1 A log ['0.5', -7, 1 2 3]
1 A error «number /* 1»: expected a bool, found the number 0.5
1 A error «list /* 2»: expected text, found the list [1, 2, 3]
1 A error «text /* 3»: expected a list, found the text '-7'
1 A error «list /* 4»: expected a number, found the list [1, 2, 3]
1 A error «number /* 5»: expected a vector, found the number 0.5
1 A log [-7, '0.5', -7, false, []]
-->
