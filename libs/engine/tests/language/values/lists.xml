<agent name="A">
  <var name="l" value="[10, 'b', [1, 2]]"/>
  <init>
    <asl>
      %log([l[0], l[1], l[2][1], l['0'], [4, 5][1]]);
      l[0] += '1'; l[1] += 1; l[2][0]++; %log(l);
      l[0] = 'any'; l += [true]; %log(l);
    </asl>
  </init>
</agent>
<!-- expect
0 A log [10, 'b', 2, 10, 5]
0 A log [11, 'b1', [2, 2]]
0 A log ['any', 'b1', [2, 2], true]
-->
