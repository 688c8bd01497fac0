<agent name="A">
  <var name="n" value="1"/>
  <var name="t" value="a"/>
  <var name="l" value="[1]"/>
  <function name="change">n *= 10; t += 'b'; l[0]++; return 0;</function>
  <init>
    <asl>
      %log(n + change() + n);
      %log(t + change() + t);
      %log([l, change(), l]);
      %gfxcommand('{@t} {= change()} {@t}');
    </asl>
  </init>
</agent>
<!-- expect
0 A log 11
0 A log ab0abb
0 A log [[3], 0, [4]]
0 A gfx abbb 0 abbbb
-->
