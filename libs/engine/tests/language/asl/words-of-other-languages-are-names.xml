<agent name="A">
  <var name="do" value="1"/>
  <function name="switch" params="to">do = to;</function>
  <init><asl>switch((2)); do++; var function = do; function *= 2; %log(function);</asl></init>
</agent>
<!-- expect
0 A log 6
-->
