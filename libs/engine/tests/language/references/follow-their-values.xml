<agent name="P"><var name="a" value="P's"/></agent>
<agent name="Q"><var name="pad" value="x"/><var name="a" value="2"/></agent>
<agent name="A">
  <var name="P1" value="variable"/>
  <init>
    <asl>for (var who in ['P', 'Q', 'P']) %log([who.a, {@{@who}.a}]);</asl>
    <asl>for (var i in [1, '1', 2]) %log({@P{@i}});</asl>
  </init>
</agent>
<!-- expect
0 A log ['P's', 'P's']
0 A log [2, 2]
0 A log ['P's', 'P's']
0 A log variable
0 A log variable
0 A error «P{@i}»: no variable named P2
-->
