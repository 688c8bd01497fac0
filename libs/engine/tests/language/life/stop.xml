<agent name="A">
  <trigger time="2 * DT"><syscommand>stop</syscommand></trigger>
  <action signal="STOP"><syscommand>log stop</syscommand><syscommand>stop</syscommand></action>
  <reflex><guard>TICK ge 6</guard><syscommand>log tick</syscommand></reflex>
</agent>
<!-- run ticks=20 -->
<!-- expect
3 A log stop
6 A log tick
7 A log tick
-->
