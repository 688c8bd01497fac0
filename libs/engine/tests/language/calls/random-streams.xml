<!-- A draw depends on the agent's name, the tick, the draw and the restarts. -->
<agent name="Die" count="2">
  <var name="seen" value="[]" persist="y"/>
  <reflex>
    <guard>TICK lt 2</guard>
    <asl>seen = %append(seen, %random(), %random());</asl>
  </reflex>
</agent>
<agent name="Judge">
  <trigger time="2 * DT">
    <asl>
      var all = %sort(Die1.seen + Die2.seen), repeats = 0;
      for (var i = 1; i lt %length(all); i++) if (all[i] eq all[i - 1]) repeats++;
      %log('{= %length(all)} draws, {@repeats} repeats');
    </asl>
  </trigger>
</agent>
<!-- run ticks=12 seed=7 -->
<!-- input
{"tick":3,"control":"restart"}
-->
<!-- expect
2 Judge log 8 draws, 0 repeats
10 Judge log 16 draws, 0 repeats
-->
