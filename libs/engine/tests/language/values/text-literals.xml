<agent name="A">
  <init>
    <asl>
      %log(%json(['it\'s', "it's", "say \"hi\"", 'a\tb\nc', 'a\\b', 'C:\dir', 'http://x /* y */']));
      %log('é🐟z'[1]);
    </asl>
  </init>
</agent>
<!-- expect
0 A log ["it's","it's","say \"hi\"","a\tb\nc","a\\b","C:\\dir","http://x /* y */"]
0 A log 🐟
-->
