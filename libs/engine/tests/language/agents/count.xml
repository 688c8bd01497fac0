<agent name="Fish" count="3">
  <init><syscommand>log {@SELF} is {@INDEX}</syscommand></init>
</agent>
<agent name="None" count="0"><init><syscommand>log never</syscommand></init></agent>
<agent name="Mould" template="y"><init><syscommand>log never</syscommand></init></agent>
<agent name="Diver">
  <init><syscommand>log {@INDEX} {@Fish2.INDEX} {= %members(Fish)} {= %members(Mould)}</syscommand></init>
</agent>
<!-- expect
0 Fish1 log Fish1 is 1
0 Fish2 log Fish2 is 2
0 Fish3 log Fish3 is 3
0 Diver log 0 2 ['Fish1', 'Fish2', 'Fish3'] []
-->
