<agent name="A">
  <init>
    <asl>
      %log(['10' lt '9', '10' lt 9, 10 gt '9', 'a' lt 'b', 'b' le 'b', 'B' ge 'a']);
      %log(['1.0' eq '1', '1.0' eq 1, 'one' eq 1, 'one' ne 1, '0451' eq 451, '' eq 0]);
      %log([true eq true, true ne false, %vec(1, 2, 3) eq %vec(1, 2, 3), %vec(1, 2, 3) ne %vec(1, 2, 4)]);
      %log([[1, ['a']] eq [1, ['a']], [1] eq [1, 2], 0 eq -0]);
      %log('one' lt 1);
    </asl>
  </init>
</agent>
<!-- expect
0 A log [true, false, true, true, true, false]
0 A log [false, true, false, true, false, false]
0 A log [true, true, true, true]
0 A log [true, false, true]
0 A error «'one' lt 1»: expected a number, found the text 'one'
-->
