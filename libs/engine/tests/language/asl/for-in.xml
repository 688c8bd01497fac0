<agent name="A">
  <var name="l" value="[1, 'b', [3], 4, 5]"/>
  <init>
    <asl>
      for (var item in l) {
        l = [];
        if (item eq 'b') continue;
        if (item eq 5) break;
        %log(item);
      }
      for (var item in l) %log('never');
      for (var word in %split('ab c')) for (var word in %split(word, '')) %log(word);
    </asl>
  </init>
</agent>
<!-- expect
0 A log 1
0 A log [3]
0 A log 4
0 A log a
0 A log b
0 A log c
-->
