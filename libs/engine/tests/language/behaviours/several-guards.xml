<agent name="A">
  <action signal="N" params="n">
    <guard>n ge 0</guard>
    <case>
      <guard>n ne 0</guard>
      <guard>6 / n eq 3</guard>
      <syscommand>log {@n} is two</syscommand>
    </case>
    <case else="y"><syscommand>log {@n} is not</syscommand></case>
  </action>
</agent>
<agent name="B"><init><asl>for (var n in [-1, 0, 1, 2]) %send(A, 'N', n);</asl></init></agent>
<!-- expect
1 A log 0 is not
1 A log 1 is not
1 A log 2 is two
-->
