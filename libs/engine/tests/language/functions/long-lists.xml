<!-- A call in the statement does not make each turn pay for a copy of the list. -->
<function name="twice" params="n">return 2 * n;</function>
<agent name="A">
  <var name="all" value="[]"/>
  <function name="grow">all = %append(all, 'inner'); return 'outer';</function>
  <function name="spoil">all[0] = 'spoilt'; return 0;</function>
  <action signal="START">
    <asl>
      var built = [], sum = 0;
      for (var i = 0; i lt 10000; i++) built = %append(built, twice(i));
      all = built;
      for (var i = 0; i lt 10000; i++) sum += twice(all[i]);
      %log(sum);
      all = ['first'];
      all = %append(all, grow());
      %log([all[spoil()], all[0] + grow(), all]);
    </asl>
  </action>
</agent>
<!-- expect
0 A log 199980000
0 A log ['first', 'spoiltouter', ['spoilt', 'outer', 'inner']]
-->
