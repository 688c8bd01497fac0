<!-- Each file's agents stand where it is first included. -->
<show>
  <agent name="First"><init><asl>%log(twice(1));</asl></init></agent>
  <include file="parts/fish.xml"/>
  <include file="./parts/../common.xml"/>
  <agent name="Last"><init><asl>%log(twice(4));</asl></init></agent>
</show>
<!-- expect
0 First log 2
0 Common log 4
0 Weed error «1 / 0»: division by zero
0 Fish log 6
0 Last log 8
-->
==> parts/fish.xml
<show>
  <include file="../common.xml"/>
  <include file="weed.xml"/>
  <agent name="Fish"><init><asl>%log(twice(3));</asl></init></agent>
</show>
==> parts/weed.xml
<agent name="Weed"><init><asl>%log(1 / 0);</asl></init></agent>
==> common.xml
<function name="twice" params="n">return 2 * n;</function>
<agent name="Common"><init><asl>%log(twice(2));</asl></init></agent>
