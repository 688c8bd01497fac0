<!-- A local whose declaration is jumped over has the blank value of its type. -->
<agent name="A">
  <action signal="START">
    <asl>
      { var old = 9, stale = 'stale'; }
      goto past;
      var n = 1, t = 'a', l = [1], b = true, v = %vec(1, 2, 3);
      past:
      %log([n, t, l, b, v]);
      %wait(0);
      t += 'x'; l = %append(l, 2);
      %log([t, l]);
    </asl>
  </action>
</agent>
<!-- expect
0 A log [0, '', [], false, 0 0 0]
1 A log ['x', [2]]
-->
