<!-- One group's game. The agents in the group Room are told PLAY when it begins, and OVER when it ends. -->
<agent name="Game">
  <var name="team" value="" type="text"/>

  <!-- Every agent goes back to its first state and values. Only what has persist="y" is kept. -->
  <action signal="RESET"><syscommand>reset *</syscommand></action>

  <state name="ready">
    <enter>
      <sfxcommand>lamp fade 100% 2s</sfxcommand>
      <gfxcommand keep="text">hud text "Welcome"</gfxcommand>
    </enter>
    <action signal="BEGIN" params="name">
      <asl>team = name;</asl>
      <become state="playing"/>
    </action>
  </state>

  <state name="playing">
    <enter>
      <sfxcommand>lamp fade 60% 2s</sfxcommand>
      <gfxcommand keep="text">hud text "Good luck, {@team}"</gfxcommand>
      <communique to="Room" signal="PLAY"/>
    </enter>

    <!-- Leaving before the chest has given up its key is no win. -->
    <action signal="DOOR">
      <guard>Reveal.STATE eq 'revealed'</guard>
      <become state="won"/>
    </action>
    <action signal="TIME_UP"><become state="lost"/></action>

    <exit><communique to="Room" signal="OVER"/></exit>
  </state>

  <state name="won">
    <enter>
      <sfxcommand>lamp fade 100% 2s</sfxcommand>
      <gfxcommand keep="text">hud text "{@team} escaped in {= mmss(Countdown.played)}"</gfxcommand>
      <audcommand hold="n">{@SELF} play fanfare.wav</audcommand>
      <communique to="Scores" signal="ESCAPE" args="team, Countdown.played"/>
    </enter>
  </state>

  <state name="lost">
    <enter>
      <sfxcommand>lamp fade 100% 2s</sfxcommand>
      <gfxcommand keep="text">hud text "Time is up"</gfxcommand>
      <audcommand hold="n">{@SELF} play gong.wav</audcommand>
    </enter>
  </state>

  <action signal="DIM" params="percent">
    <guard>STATE eq 'playing'</guard>
    <sfxcommand>lamp fade {@percent}% 2s</sfxcommand>
  </action>
</agent>
