<show rate="10">
  <agent name="Pad"><use part="sequence-lock" code="012" patience="5" penalty="3"/></agent>
  <agent name="Bells"><use part="sequence-lock" code="low low high" judge="each" sound="clang.wav"/></agent>
  <agent name="Knocks"><use part="sequence-lock" code="aab" judge="rolling" start="ARM"/></agent>
</show>
