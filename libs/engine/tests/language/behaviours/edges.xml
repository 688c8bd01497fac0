<agent name="A">
  <reflex edge="y">
    <case><guard>TICK mod 4 lt 2</guard><syscommand>log low</syscommand></case>
    <case else="y"><syscommand>log high</syscommand></case>
    <case><syscommand>log once</syscommand></case>
  </reflex>
</agent>
<!-- run ticks=7 -->
<!-- expect
0 A log low
0 A log once
2 A log high
4 A log low
6 A log high
-->
