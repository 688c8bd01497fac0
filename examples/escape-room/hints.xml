<!-- Hints go by the time played, so they wait while the countdown is held. -->
<agent name="Hints">
  <var name="every" value="900"/> <!-- seconds -->
  <var name="given" value="0"/>
  <var name="hints" value="[
    'One book on the shelf is not like the others.',
    'At what temperature does paper burn?',
    'The keypad wants four digits. Begin with nothing.']"/>

  <reflex>
    <guard>Keypad.STATE eq 'on'</guard>
    <guard>given lt %length(hints)</guard>
    <guard>Countdown.played ge (given + 1) * every</guard>
    <communique to="{@SELF}" signal="HINT" args="hints[given]"/>
    <asl>given++;</asl>
  </reflex>

  <!-- The game master can send this too. A hint stays up for a minute. -->
  <action signal="HINT" params="text">
    <cancel key="clear"/>
    <audcommand hold="n">{@SELF} play chime.wav</audcommand>
    <gfxcommand keep="panel">hud panel Hint "{@text}"</gfxcommand>
    <wait time="60" key="clear"/>
    <gfxcommand keep="panel">hud panel off</gfxcommand>
  </action>

  <!-- START comes after a reset too, and clears what the last group left. -->
  <action signal="START"><gfxcommand keep="panel">hud panel off</gfxcommand></action>
</agent>
