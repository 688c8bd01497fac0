<agent name="A">
  <init><asl>%log([7 mod 3, -7 mod 3, 7 mod -3, -7 mod -3, -6 mod 3, 5.5 mod 2, -0.5 mod 360]);</asl></init>
</agent>
<!-- expect
0 A log [1, 2, -2, -1, 0, 1.5, 359.5]
-->
