<show rate="10">
  <const name="ROUND" value="5"/>
  <agent name="Game"><action signal="TIME_UP"><asl>%log('over');</asl></action></agent>
  <agent name="Clock"><use part="countdown" seconds="ROUND" tell="Game"/></agent>
  <agent name="Egg">
    <use part="countdown" seconds="2" start="BOIL" done="READY"/>
    <function name="showClock">%sfxcommand('dial set {@left}');</function>
    <action signal="READY"/>
  </agent>
</show>
