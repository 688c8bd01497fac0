<client name="dome" kind="gfx"/>
<agent name="B"><var name="size" value="1"/></agent>
<agent name="A">
  <var name="mine" value="1"/>
  <action signal="ONLINE" params="client"><syscommand>log {@client} came</syscommand></action>
  <action signal="START">
    <asl>
      var local = 1;
      %log([%exists(B), %exists('mine'), %exists('B.size'), %exists('B.mine'), %exists('local'), %exists('Nobody')]);
      %log([%online('dome'), %online('other')]);
      %syscommand('destroy B'); %wait(0);
      %log([%exists(B), %exists('B.size')]);
    </asl>
  </action>
</agent>
<!-- expect
0 A log [true, true, true, false, false, false]
0 A log [true, false]
0 A log dome came
1 A log [false, false]
-->
