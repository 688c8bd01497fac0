<agent name="A">
  <action signal="N" params="n">
    <case><guard>n mod 2 eq 0</guard><syscommand>log {@n} even</syscommand></case>
    <case><guard>n mod 3 eq 0</guard><syscommand>log {@n} triple</syscommand></case>
    <case else="y"><guard>n mod 5 eq 0</guard><syscommand>log {@n} five</syscommand></case>
    <case else="y"><syscommand>log {@n} other</syscommand></case>
    <case><guard>n gt 20</guard><syscommand>log {@n} large</syscommand></case>
  </action>
</agent>
<agent name="B"><init><asl>for (var n in [30, 3, 5, 23]) %send(A, 'N', n);</asl></init></agent>
<!-- expect
1 A log 30 even
1 A log 30 triple
1 A log 30 large
1 A log 3 triple
1 A log 5 five
1 A log 23 other
1 A log 23 large
-->
