<agent name="A">
  <var name="v" value="1 2 3"/>
  <init>
    <asl>
      var w = %vec(10, 20, 30);
      %log([v + w, w - v, v * 2, 2 * v, w / 4, -v, v * '2']);
      %log([v.x, v.y, v.z, v.yaw, v.pitch, v.roll, (v + w).z]);
      v += w; v.y -= 2; v *= 2; w /= 10; w.z++;
      %log([v, w]);
      w = %vec(w.z, w.x, w.y); v = %cross(v, %vec(0, 0, 1));
      %log([v, w]);
      var path = [w]; path[0].x = 7; path[0] += w;
      %log(path);
    </asl>
  </init>
</agent>
<!-- expect
0 A log [11 22 33, 9 18 27, 2 4 6, 2 4 6, 2.5 5 7.5, -1 -2 -3, 2 4 6]
0 A log [1, 2, 3, 1, 2, 3, 33]
0 A log [22 40 66, 1 2 4]
0 A log [40 -22 0, 4 1 2]
0 A log [11 2 4]
-->
