<function name="greet" params="whom">return '{@SELF} {@mood} {= verb()} {@whom}';</function>
<function name="verb">return 'greets';</function>
<function name="unused">return mood;</function>
<agent name="A">
  <var name="mood" value="gladly"/>
  <init><asl>%log(greet('you'));</asl></init>
</agent>
<agent name="B">
  <var name="mood" value="0"/>
  <function name="verb">mood++; return 'bites';</function>
  <init><asl>%log(greet(1)); %log(mood);</asl></init>
</agent>
<!-- expect
0 A log A gladly greets you
0 B log B 0 bites 1
0 B log 1
-->
