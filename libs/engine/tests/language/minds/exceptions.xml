<!-- run ticks=4 -->
<show budget="1000">
  <agent name="A">
    <var name="x" value="0"/>
    <var name="y" value="false"/>
    <var name="way" value="" type="text"/>
    <mind name="net"><input name="x"/><output name="y"/><network/></mind>
    <mind name="route"><input name="at" value="0"/><input name="options" value="[]"/><output name="way"/><ants/></mind>
    <mind name="far"><output name="x"/><service name="nobody"/></mind>
    <action signal="START">
      <asl>%correct(net, true); %think(net, 'much'); %think(route); %think(way); %think(far);</asl>
    </action>
    <reflex><guard>TICK eq 2</guard><asl>for (var i = 0; i lt 40; i++) %teach(net, y);</asl></reflex>
  </agent>
</show>
<!-- expect
0 A error «%correct»: the mind net: it has had no thought yet
0 A error «%think(net»: the mind net: expected a number or a bool for x, found the text 'much'
0 A error «%think(route»: the mind route: expected a list of options, found the list []
0 A error «%think(way»: no mind of this agent's named ''
1 A error «mind name="far"»: the mind far: nobody failed: no service offers nobody
2 A error «%teach»: minds have spent their 5 budgets for this tick; think less often, or give the show a greater budget
-->
