<agent name="A">
  <var name="t" value="x"/>
  <action signal="START">
    <case><asl>while (true) t += t;</asl></case>
    <case><asl>%log(%length(t));</asl></case>
  </action>
</agent>
<!-- expect
0 A error «t += t»: this text would be over the limit of 524288 bytes
0 A log 524288
-->
