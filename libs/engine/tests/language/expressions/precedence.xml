<agent name="A">
  <var name="two" value="2"/>
  <init>
    <asl><![CDATA[
      %log([1 + two * 3, (1 + two) * 3, 10 - 3 - two, 24 / 4 / two, -two * -3, 7 mod 4 * two, 1 - -two]);
      %log([1 << two + 1, 64 >> two >> 1, 6 & 3 | 8, 6 ^ 3 & two, 1 | 3 ^ 1, ~two, -8 >> 1]);
      %log([1 + 1 eq two, 1 lt two eq true, true or true and false, not true or true, not (1 eq two), (not true) eq false]);
      %log([1 < two, two <= 2, two > 2, two >= 2, two == 2, two != 2, !false && true, false || true, 7 % 4]);
      %log([two gt 1 ? 'a' : 'b', false ? 1 : two eq 2 ? 'x' : 3, true ? false ? 1 : 2 : 3]);
    ]]></asl>
  </init>
</agent>
<!-- expect
0 A log [7, 9, 5, 3, 6, 6, 3]
0 A log [8, 8, 10, 4, 3, -3, -4]
0 A log [true, true, true, true, true, true]
0 A log [true, true, false, true, true, false, true, true, 3]
0 A log ['a', 'x', 2]
-->
