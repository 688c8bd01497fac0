<!-- A speed that drag takes a tenth off in each tick is this small after a minute. -->
<agent name="A">
  <init>
    <asl>for (var size in [1e-100, 1e-161, 1e-200, 1e-307]) %log(%normalize(%vec(3, 0, 4) * size));</asl>
  </init>
</agent>
<!-- expect
0 A log 0.6 0 0.8
0 A log 0.6 0 0.8
0 A log 0.6 0 0.8
0 A log 0.6 0 0.8
-->
