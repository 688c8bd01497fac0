<agent name="Fish" count="70">
  <var name="n" value="0"/>
  <var name="late" value="0"/>
  <reflex>
    <case>
      <guard>INDEX mod 2 eq 0 and INDEX le 60 or INDEX eq 69</guard>
      <asl>var step = INDEX mod 4 eq 0 ? 10 : 1; if (INDEX gt 30) step *= 2; n += step;</asl>
    </case>
    <case else="y"><result>late -= 1</result></case>
    <case><guard>n ge 20</guard><result>late += 100</result></case>
  </reflex>
</agent>
<agent name="Judge">
  <trigger time="3 * DT">
    <asl>for (var i in [1, 2, 4, 32, 34, 64, 65, 69]) %log([i, {@Fish{@i}.n}, {@Fish{@i}.late}]);</asl>
  </trigger>
</agent>
<!-- expect
3 Judge log [1, 0, -3]
3 Judge log [2, 3, 0]
3 Judge log [4, 30, 100]
3 Judge log [32, 60, 200]
3 Judge log [34, 6, 0]
3 Judge log [64, 0, -3]
3 Judge log [65, 0, -3]
3 Judge log [69, 6, 0]
-->
