<agent name="A">
  <trigger time="1"><syscommand>log {@TICK} {@CLOCK} {= 1 / DT}</syscommand></trigger>
</agent>
<!-- run ticks=61 -->
<!-- expect
60 A log 60 1 60
-->
