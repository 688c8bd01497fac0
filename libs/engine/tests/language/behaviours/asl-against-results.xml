<agent name="Before"><reflex><guard>TICK lt 2</guard><asl>%log([A.n, A.m, A.t]);</asl></reflex></agent>
<agent name="A">
  <var name="n" value="1"/>
  <var name="m" value="1"/>
  <var name="t" value="a"/>
  <action signal="START">
    <result>n += 100; t += 'lost'</result>
    <asl>n += 1; t += 'b'; m = 5; %log([n, A.n, SELF.t, {@{@SELF}.m}]);</asl>
    <result>m *= 2; t += 'c'</result>
  </action>
</agent>
<agent name="After" like="Before"/>
<!-- expect
0 Before log [1, 1, 'a']
0 A log [2, 2, 'ab', 5]
0 After log [1, 1, 'a']
1 Before log [2, 10, 'abc']
1 After log [2, 10, 'abc']
-->
