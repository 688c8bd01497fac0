<show rate="1">
  <agent name="A"><reflex><asl>%log(1 / 0);</asl></reflex></agent>
  <agent name="SYSTEM">
    <var name="told" value="0"/>
    <action signal="ERROR"><asl>told++;</asl></action>
    <trigger time="100"><asl>%log(told);</asl></trigger>
  </agent>
</show>
<!-- run ticks=121 -->
<!-- expect
0 A error «1 / 0»: division by zero
60 A error «1 / 0»: division by zero (and 59 more since the last report)
100 SYSTEM log 100
120 A error «1 / 0»: division by zero (and 59 more since the last report)
-->
