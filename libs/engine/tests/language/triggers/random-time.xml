<!-- If it were drawn in every tick, hardly any period would be a long one. -->
<show rate="1">
  <agent name="A">
    <var name="last" value="0"/>
    <var name="gaps" value="[]"/>
    <trigger time="%floor(%random(1, 21))" repeat="y">
      <asl>gaps = %append(gaps, TICK - last); last = TICK;</asl>
    </trigger>
    <trigger time="2000"><asl>%log([%min(gaps), %max(gaps), %abs(last / %length(gaps) - 10.5) lt 1.5]);</asl></trigger>
  </agent>
</show>
<!-- run ticks=2001 -->
<!-- expect
2000 A log [1, 20, true]
-->
