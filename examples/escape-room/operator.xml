<!-- The game master's tablet, at /operator/. -->
<operator title="Game master">
  <section label="Clock">
    <readout label="Time left" value="mmss(Countdown.left)" alert="Countdown.left lt 300"/>
    <button label="Hold" to="Countdown" signal="HOLD" when="Countdown.STATE eq 'running'"/>
    <button label="Go on" to="Countdown" signal="RESUME" when="Countdown.STATE eq 'held'"/>
    <button label="Add 5 min" to="Countdown" signal="ADD" args="300" when="Game.STATE eq 'playing'"/>
    <button label="Take 1 min" to="Countdown" signal="ADD" args="-60" when="Game.STATE eq 'playing'"
            confirm="Take a minute from this team?"/>
  </section>

  <section label="Hints">
    <prompt label="Show a hint" to="Hints" signal="HINT" when="Game.STATE eq 'playing'">
      <preset>One book on the shelf is not like the others.</preset>
      <preset>Please do not force anything.</preset>
    </prompt>
  </section>

  <section label="Game">
    <readout label="Team" value="Game.team"/>
    <readout label="State" value="Game.STATE"/>
    <readout label="Timed hints" value="Hints.given"/>
    <prompt label="Begin a game, for the team named" to="Game" signal="BEGIN" when="Game.STATE eq 'ready'"/>
  </section>

  <section label="Puzzles">
    <puzzle label="The keypad" solved="Reveal.STATE ne 'waiting'" to="Reveal" signal="SOLVED"
            when="Game.STATE eq 'playing'"/>
    <puzzle label="The door" solved="Game.STATE eq 'won'" to="Game" signal="DOOR"
            when="Game.STATE eq 'playing' and Reveal.STATE eq 'revealed'"/>
  </section>

  <section label="Props"><health of="keypad door chest fog lamp"/></section>

  <section label="Between groups">
    <reset label="Reset the room" to="Game" signal="RESET">
      <check that="Game.STATE ne 'playing'">The game is over</check>
      <check>The key is back in the chest, and the lid is shut</check>
      <check>The books are back on the shelf</check>
    </reset>
  </section>
</operator>
