<agent name="A">
  <var name="n" value="10"/>
  <var name="m" value="0"/>
  <var name="t" value="a"/>
  <var name="l" value="[1]"/>
  <action signal="START">
    <case><result>n += 2</result><result>n *= 3</result><result>n -= 6</result><result>n /= 2</result></case>
    <case><result>m = n</result></case>
    <case><result>m += n</result><result>t += 'b'; t += 'c'</result><result>l += [2]; l[1] += 1</result></case>
    <case><result>l[0] = t</result></case>
  </action>
  <reflex><guard>TICK lt 2</guard><asl>%log([n, m, t, l]);</asl></reflex>
</agent>
<!-- expect
0 A log [10, 0, 'a', [1]]
1 A log [15, 20, 'abc', ['a', 3]]
-->
