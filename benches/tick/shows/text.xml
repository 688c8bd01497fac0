<!-- Lines that are made, joined, split and searched. text.lua is its twin. -->
<agent name="Worker">
  <var name="sum" value="0"/>
  <reflex>
    <asl>
      var lines = [];
      for (var i = 0; i lt 3000; i++) lines = %append(lines, 'visitor {@i} scored {= i * 37 + TICK}');
      var total = 0;
      for (var line in %split(%join(lines, ';'), ';')) {
        if (%contains(line, '77')) total += %length(%upper(line));
        var code = %slice(line, 8, 12) + '-' + %slice(line, -2);
        for (var at = 0; at lt %length(code); at++) if (code[at] eq '1') total++;
      }
      sum += total;
    </asl>
  </reflex>
</agent>
