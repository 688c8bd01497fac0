<agent name="A">
  <var name="a" type="text" value="12"/>
  <var name="b" type="number" value="0451"/>
  <var name="c" type="bool" value="Y"/>
  <var name="d" type="text" value="1 2 3"/>
  <var name="n" type="number"/>
  <var name="t" type="text"/>
  <var name="f" type="bool"/>
  <var name="v" type="vector"/>
  <var name="l" type="list"/>
  <init><asl>%log([a, b, c, d]); %log([n, t, f, v, l]);</asl></init>
</agent>
<!-- expect
0 A log ['12', 451, true, '1 2 3']
0 A log [0, '', false, 0 0 0, []]
-->
