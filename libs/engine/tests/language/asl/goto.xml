<agent name="A">
  <init>
    <asl>
      var n = 0;
      again: n++;
      if (n lt 3) goto again;
      for (var i = 0; i lt 9; i++) for (var j in [1, 2]) if (i * j eq 4) { n += i; goto out; }
      %log('never');
      out:
      %log(n);
    </asl>
  </init>
</agent>
<!-- expect
0 A log 5
-->
