<agent name="A">
  <init>
    <asl>
      var out = ''; // to the end of the line
      for (var i = 0; i lt 9; i++) { /* within; a line */
        if (i eq 1) continue;
        else if (i eq 5) break;
        else if (i mod 2 eq 0) out += 'e';
        else { out += i }
      }
      %log(out);
      var n = 3;
      while (n gt 0) { n--; if (n eq 1) continue; out += n; }
      while (false) out = 'never';
      for (;;) { ++n; if (n ge 4) break; }
      for (var a = 0, b = 3; a lt b; a++, --b) for (var c = 0; true; c++) { if (c eq 2) break; out += '.'; }
      if (true) if (false) out = 'never'; else out += '!';
      %log([out, n]);
    </asl>
  </init>
</agent>
<!-- expect
0 A log ee3e
0 A log ['ee3e20....!', 4]
-->
