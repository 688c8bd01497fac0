<!-- It takes HOLD, RESUME and ADD. `played` leaves added time out, so that does not flatter a score. -->
<agent name="Countdown" group="Room">
  <use part="countdown" seconds="3600" start="PLAY" stop="OVER" tell="Game" done="TIME_UP"/>
</agent>
