<agent name="Far"><var name="location" value="3 4 12"/></agent>
<agent name="A">
  <var name="who" value="Far"/>
  <init>
    <asl>
      %log([%length(%vec(3, 0, 4)), %normalize(%vec(3, 0, -4)), %normalize(%vec(0, 0, 0))]);
      %log([%dot(%vec(1, 2, 3), [4, 5, 6]), %cross(%vec(1, 0, 0), %vec(0, 1, 0)), %cross(%vec(1, 2, 3), %vec(4, 5, 6))]);
      %log([%getDistance(SELF, Far), %getDistance(who, location), %getDistance('Far', %vec(3, 4, 0)), %getDistance([0, 0, 1], A)]);
    </asl>
  </init>
</agent>
<!-- expect
0 A log [5, 0.6 0 -0.8, 0 0 0]
0 A log [32, 0 0 1, -3 6 -3]
0 A log [13, 13, 12, 1]
-->
