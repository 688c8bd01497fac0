<agent name="A">
  <init>
    <asl>
      %log([%sin(0), %sin(30), %sin(90), %sin(180), %sin(-90), %sin(3630), %cos(60), %cos(90), %cos(180)]);
      %log([%tan(45), %tan(-135), %asin(0.5), %acos(0.5), %acos(-1)]);
      %log([%atan2(1, 1), %atan2(1, 0), %atan2(0, -1), %atan2(-0, -1), %atan2(-1, -1), %atan2(0, 0)]);
    </asl>
  </init>
</agent>
<!-- expect
0 A log [0, 0.5, 1, 0, -1, 0.5, 0.5, 0, -1]
0 A log [1, 1, 30, 60, 180]
0 A log [45, 90, 180, 180, -135, 0]
-->
