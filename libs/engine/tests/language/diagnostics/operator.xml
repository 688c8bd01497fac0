<agent name="Game">
  <var name="score" value="0"/>
  <action signal="ADD" params="points"><asl>score += points;</asl></action>
</agent>
<operator>
  <section label="Game">
    <!-- error «scor»: Game has no variable named scor -->
    <readout label="Score" value="Game.scor"/>
    <!-- error «Gane»: no agent or group named Gane | did you mean Game? -->
    <button label="More" to="Gane" signal="ADD" args="1"/>
    <!-- warning «AD»: no action takes the signal AD -->
    <button label="Less" to="Game" signal="AD"/>
    <!-- warning «ADD»: Game takes ADD with 1 argument, not 2 -->
    <prompt label="Some" to="Game" signal="ADD" args="1"/>
  </section>
  <!-- error «allow»: <allow> needs signal="…" or client="…" -->
  <allow to="Game"/>
  <allow to="G*" signal="ADD"/>
</operator>
