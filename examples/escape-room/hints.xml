<!-- Hints go by the time played, so they wait while the countdown is held. The game master can send
     one too, as HINT. -->
<agent name="Hints">
  <use part="hint-ladder" every="900" clock="Countdown.played" stuck="Keypad.STATE eq 'on'" sound="chime.wav">
    <hint>One book on the shelf is not like the others.</hint>
    <hint>At what temperature does paper burn?</hint>
    <hint>The keypad wants four digits. Begin with nothing.</hint>
  </use>
</agent>
