<agent name="Keypad" group="Room">
  <use part="sequence-lock" code="0451" start="PLAY" stop="OVER" tell="Reveal" done="SOLVED" sound="wrong.wav"/>
</agent>
