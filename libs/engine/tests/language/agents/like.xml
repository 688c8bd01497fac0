<agent name="Shark" like="Fish">
  <var name="speed" value="9"/>
  <var name="teeth" value="300"/>
  <action signal="START"><syscommand>log shows {@teeth} teeth</syscommand></action>
  <action signal="START" id="greet"><syscommand>log growls</syscommand></action>
</agent>
<agent name="Fish" count="2">
  <var name="speed" value="1"/>
  <var name="colour" value="grey"/>
  <action signal="START" id="greet"><syscommand>log bubbles</syscommand></action>
  <action signal="START"><syscommand>log {@colour} at {@speed}</syscommand></action>
</agent>
<!-- expect
0 Shark log growls
0 Shark log grey at 9
0 Shark log shows 300 teeth
0 Fish1 log bubbles
0 Fish1 log grey at 1
0 Fish2 log bubbles
0 Fish2 log grey at 1
-->
