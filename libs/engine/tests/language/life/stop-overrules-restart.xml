<agent name="A">
  <action signal="START"><syscommand>log start</syscommand></action>
  <action signal="STOP"><syscommand>log stop</syscommand><syscommand>restart</syscommand></action>
</agent>
<!-- run ticks=30 -->
<!-- input
{"tick":2,"control":"restart"}
{"tick":9,"control":"stop"}
-->
<!-- expect
0 A log start
2 A log stop
7 A log start
9 A log stop
-->
