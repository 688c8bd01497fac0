<agent name="A">
  <var name="a" value="1"/>
  <var name="b" value="2"/>
  <reflex>
    <guard>TICK lt 3</guard>
    <syscommand>log {@a} {@b}</syscommand>
    <result>a = b</result>
    <result>b = a</result>
  </reflex>
</agent>
<!-- expect
0 A log 1 2
1 A log 2 1
2 A log 1 2
-->
