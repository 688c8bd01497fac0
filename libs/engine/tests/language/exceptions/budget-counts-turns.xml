<!-- Neither the length of a loop's body nor the types in it change how many turns it gets. -->
<show budget="1000">
  <agent name="A">
    <var name="a" value="0"/>
    <var name="b" value="0"/>
    <var name="c" value="0"/>
    <action signal="START">
      <case><asl>while (true) a++;</asl></case>
      <case><asl>var x; for (;;) { b++; x = (x + 1) * 2 mod 7; if (x gt 3) x -= 1; }</asl></case>
      <case><asl>spin: c++; goto spin;</asl></case>
      <case><asl>%log([a, b, c]);</asl></case>
    </action>
  </agent>
</show>
<!-- expect
0 A error «true)»: this case has used up its budget of 1000 steps; is there an endless loop?
0 A error «for (»: this case has used up its budget of 1000 steps; is there an endless loop?
0 A error «spin;»: this case has used up its budget of 1000 steps; is there an endless loop?
0 A log [1001, 1001, 1001]
-->
