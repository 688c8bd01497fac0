<agent name="A">
  <init>
    <asl>
      var unit = [], ranged = [], sum = 0;
      for (var i = 0; i lt 2000; i++) {
        unit = %append(unit, %random());
        ranged = %append(ranged, %floor(%random(-2, 3)));
        sum += unit[i];
      }
      %log([%min(unit) ge 0, %max(unit) lt 1, %abs(sum / 2000 - 0.5) lt 0.03, %min(ranged), %max(ranged)]);
      %log(%random(5, 5) eq 5);
    </asl>
  </init>
</agent>
<!-- expect
0 A log [true, true, true, -2, 2]
0 A log true
-->
