<agent name="A">
  <var name="n" value="10"/>
  <init>
    <asl>
      n += 5; n -= 1; n *= 2; n /= 4; n %= 4; n++; ++n; n--; %log(n);
      var m = 10;
      m += 5; m -= 1; m *= 2; m /= 4; m %= 4; m++; ++m; --m; m = m * m - m; %log(m)
    </asl>
  </init>
</agent>
<!-- expect
0 A log 4
0 A log 12
-->
