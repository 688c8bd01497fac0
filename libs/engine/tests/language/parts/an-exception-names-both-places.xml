<agent name="A"><use part="risky" by="0"/></agent>
<agent name="B"><use part="risky" by="1 / INDEX"/></agent>
<!-- expect
0 A error «risky» (in backlot/risky.xml:3:36): division by zero
0 B error «1 / INDEX»: division by zero
-->
==> backlot/risky.xml
<part>
  <param name="by" type="number"/>
  <action signal="START"><asl>%log(TICK / by);</asl></action>
</part>
