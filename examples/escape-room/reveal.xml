<!-- What the right code sets off. The countdown runs on, so the game may end in the middle of it. -->
<agent name="Reveal" group="Room">
  <action signal="START"><sfxcommand>chest off</sfxcommand></action>

  <state name="waiting">
    <action signal="SOLVED">
      <guard>Game.STATE eq 'playing'</guard>
      <become state="revealing"/>
    </action>
  </state>

  <state name="revealing">
    <enter>
      <communique to="Game" signal="DIM" args="10"/>
      <wait time="2"/>
      <sfxcommand>fog on</sfxcommand>
      <wait time="3"/>
      <audcommand hold="n">{@SELF} play rumble.wav</audcommand>
      <wait time="3"/>
      <sfxcommand>chest on</sfxcommand>
      <communique to="Game" signal="DIM" args="60"/>
      <become state="revealed"/>
    </enter>

    <action signal="OVER"><become state="waiting"/></action>
    <action signal="STOP"><become state="waiting"/></action>

    <!-- However the state ends, by its last cue, by OVER or STOP above, or by a reset, the cues
         still to come are dropped and this runs. -->
    <exit><sfxcommand>fog off</sfxcommand></exit>
  </state>

  <state name="revealed"/>
</agent>
