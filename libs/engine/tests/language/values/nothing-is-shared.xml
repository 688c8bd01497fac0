<agent name="A">
  <var name="grid" value="[[1, 2], [3]]"/>
  <var name="word" value="sea"/>
  <function name="spoil" params="list">list[0] = 0; return list;</function>
  <action signal="START">
    <asl>
      var copy = grid, row = grid[0], said = word, here = location;
      %send(B, 'TAKE', grid);
      grid[0][1] = 9; word += 'l'; location.x = 5;
      %log([grid, copy, row, spoil(copy), copy]);
      %log([word, said, location, here]);
      grid = %append(grid, grid);
      %log(grid);
    </asl>
  </action>
</agent>
<agent name="B" like="A">
  <action signal="TAKE" params="list"><asl>%log(list);</asl></action>
</agent>
<!-- expect
0 A log [[[1, 9], [3]], [[1, 2], [3]], [1, 2], [0, [3]], [[1, 2], [3]]]
0 A log ['seal', 'sea', 5 0 0, 0 0 0]
0 A log [[1, 9], [3], [[1, 9], [3]]]
0 B log [[[1, 9], [3]], [[1, 2], [3]], [1, 2], [0, [3]], [[1, 2], [3]]]
0 B log ['seal', 'sea', 5 0 0, 0 0 0]
0 B log [[1, 9], [3], [[1, 9], [3]]]
1 B log [[1, 2], [3]]
1 B log [[1, 2], [3]]
-->
