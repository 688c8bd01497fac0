<agent name="A">
  <action signal="ROLL" params="v">
    <asl>
      %log([v * 2, 2 * v, v / 2, -v, v - v, v + location, %lerp(v, [5, 4, 2], 0.5), %normalize(v), v.y]);
      var known = [1, 2, 3];
      %log([known * 2, 2 * known, known / 2, -known, known - known, known - v, location + known]);
      location = v;
      %log([%length(v), %length(location), v + v]);
      %log(%slice(v, 1) * 2);
    </asl>
  </action>
</agent>
<!-- input
{"tick":0,"to":"A","signal":"ROLL","args":[[3,4,0]]}
-->
<!-- expect
0 A log [6 8 0, 6 8 0, 1.5 2 0, -3 -4 0, 0 0 0, 3 4 0, 4 4 1, 0.6 0.8 0, 4]
0 A log [2 4 6, 2 4 6, 0.5 1 1.5, -1 -2 -3, 0 0 0, -2 -2 3, 1 2 3]
0 A log [3, 5, [3, 4, 0, 3, 4, 0]]
0 A error «%slice(v, 1) * 2»: cannot multiply a list by a number
-->
