<agent name="A">
  <init>
    <asl>
      %log([%forward(%vec(0, 0, 0)), %forward(%vec(90, 0, 0)), %forward(%vec(0, 90, 0)), %forward(%vec(180, 0, 45))]);
      %log([%facing(%vec(0, 0, 5)), %facing(%vec(-2, 0, 0)), %facing(%vec(0, 1, 1)), %facing(%vec(0, 0, 0))]);
    </asl>
  </init>
</agent>
<!-- expect
0 A log [0 0 1, 1 0 0, 0 -1 0, 0 0 -1]
0 A log [0 0 0, -90 0 0, 0 -45 0, 0 0 0]
-->
