<!-- run ticks=41 -->
<agent name="Bug" count="4">
  <var name="guess" value="0"/>
  <var name="way" value="" type="text"/>
  <var name="legs" value="2"/>
  <var name="size" value="0"/>
  <mind name="net">
    <input name="beat" value="TICK mod 2 eq 0"/><output name="guess" min="0" max="10"/>
    <network hidden="3" feedback="y" depth="2"/>
  </mind>
  <mind name="route" every="tick">
    <input name="at" value="'nest'"/><input name="options" value="['a', 'b']"/><output name="way"/>
    <ants halflife="0.02" floor="0.001"/>
  </mind>
  <mind name="body" every="tick">
    <input name="fitness" value="legs"/><output name="legs" min="2" max="6" whole="y"/><genetic/>
  </mind>
  <mind name="kind" every="15 ticks">
    <input name="fitness" value="size"/><output name="size" min="0" max="1"/>
    <genetic breed="0.25" scatter="y"/>
  </mind>
  <reflex><asl>%teach(net, 7); %reward(route, way eq 'b' ? 1 : 0);</asl></reflex>
</agent>
<agent name="SYSTEM">
  <reflex>
    <guard>TICK eq 40</guard>
    <asl>
      var all = %members(Bug);
      %log([%length(all), all[3], %round(all[0].guess), all[0].legs ge 5, all[3].way]);
    </asl>
  </reflex>
</agent>
<!-- expect
40 SYSTEM log [4, 'Bug6', 7, true, 'b']
-->
