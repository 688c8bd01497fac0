<agent name="A">
  <var name="l" value="[3, 1, 2]"/>
  <init>
    <asl>
      %log([%length(l), %append(l, 4, [5]), %remove(l, 0), %reverse(l), %slice(l, 1), %slice(l, 0, -2), l]);
      %log([%sort([10, 9, -1]), %sort(['b', '10', '9']), %sort([[2, 'a'], [1, 'z'], [1, 'b'], [1]]), %sort([])]);
      %log([%contains(l, 2), %contains(l, '2'), %contains(l, 4), %find(l, 1), %find(l, 'x')]);
    </asl>
  </init>
</agent>
<!-- expect
0 A log [3, [3, 1, 2, 4, [5]], [1, 2], [2, 1, 3], [1, 2], [3], [3, 1, 2]]
0 A log [[-1, 9, 10], ['10', '9', 'b'], [[1], [1, 'b'], [1, 'z'], [2, 'a']], []]
0 A log [true, true, false, 1, -1]
-->
