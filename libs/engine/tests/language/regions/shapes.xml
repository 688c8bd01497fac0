<region name="box" min="0 0 0" max="10 10 10"/>
<region name="ball" center="0 0 0" radius="5"/>
<region name="ell" points="0 0, 10 0, 10 4, 4 4, 4 10, 0 10"/>
<region name="shelf" points="0 0, 10 0, 0 10" bottom="5" top="6"/>
<agent name="A">
  <function name="where" params="p">
    var all = [];
    for (var name in ['box', 'ball', 'ell', 'shelf']) if (%inRegion(p, name)) all = %append(all, name);
    %log('{@p}: {= %join(all)}');
  </function>
  <init>
    <asl>
      for (var p in [%vec(3, 0, 4), %vec(10, 10, 10), %vec(7, 5, 7), %vec(2, 6, 2), %vec(2, -99, 9), %vec(-1, 0, 0), SELF]) where(p);
    </asl>
  </init>
</agent>
<!-- expect
0 A log 3 0 4: box ball ell
0 A log 10 10 10: box
0 A log 7 5 7: box
0 A log 2 6 2: box ell shelf
0 A log 2 -99 9: ell
0 A log -1 0 0: ball
0 A log A: box ball ell
-->
