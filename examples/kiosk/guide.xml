<!-- A visit lasts from the first touch until the screen has been left alone for idleTime. -->
<agent name="Guide">
  <var name="visits" value="0" persist="y"/>
  <var name="idleTime" value="45"/> <!-- seconds -->
  <var name="topics" value="['ammonites', 'mosasaurs', 'chalk']"/>
  <var name="topic" value="" type="text"/>

  <action signal="CLOSE"><become state="asleep"/></action>

  <state name="asleep">
    <enter><gfxcommand keep="text">hud text ""</gfxcommand></enter>
    <action signal="OPEN"><become state="attract"/></action>
  </state>

  <state name="attract">
    <enter><gfxcommand keep="text">hud text "Touch to begin"</gfxcommand></enter>
    <action signal="TOUCH"><become state="welcome"/></action>
  </state>

  <!-- Counting here, and not in TOUCH, makes one visit of two fingers that land in the same tick. -->
  <state name="welcome">
    <enter>
      <asl>visits++;</asl>
      <syscommand>record visits {@visits}</syscommand>
      <become state="menu"/>
    </enter>
  </state>

  <!-- The idle timer belongs to this state, so it is cancelled when a narration begins, and starts
       afresh when one ends. -->
  <state name="menu">
    <enter>
      <gfxcommand keep="text">hud text "Choose a story"</gfxcommand>
      <communique to="{@SELF}" signal="IDLE" after="idleTime" key="idle"/>
    </enter>
    <action signal="TOUCH">
      <communique to="{@SELF}" signal="IDLE" after="idleTime" key="idle"/>
    </action>
    <action signal="CHOOSE" params="choice">
      <guard>%contains(topics, choice)</guard>
      <asl>topic = choice;</asl>
      <become state="narrating"/>
    </action>
    <action signal="IDLE"><become state="attract"/></action>
  </state>

  <!-- NARRATED comes when the sound ends, fails or times out, so a dead player cannot hang the kiosk. -->
  <state name="narrating">
    <enter>
      <gfxcommand keep="text">hud text "The story of {@topic}"</gfxcommand>
      <audcommand done="NARRATED" timeout="300">{@SELF} play {@topic}.wav</audcommand>
    </enter>
    <action signal="NARRATED"><become state="menu"/></action>
  </state>
</agent>
