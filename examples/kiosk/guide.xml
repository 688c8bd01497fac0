<!-- A visit lasts from the first touch until the screen has been left alone for idleTime. -->
<agent name="Guide">
  <var name="visits" value="0" persist="y"/>
  <var name="idleTime" value="45"/> <!-- seconds -->
  <var name="topics" value="['ammonites', 'mosasaurs', 'chalk']"/>

  <action signal="CLOSE"><become state="asleep"/></action>

  <action signal="CHOOSE" params="topic">
    <guard>(STATE eq 'menu' or STATE eq 'narrating') and %contains(topics, topic)</guard>
    <gfxcommand keep="text">hud text "The story of {@topic}"</gfxcommand>
    <audcommand hold="n" done="NARRATED" key="story" timeout="300">{@SELF} play {@topic}.wav</audcommand>
    <become state="narrating"/>
  </action>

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
    <action signal="IDLE"><become state="attract"/></action>
  </state>

  <!-- NARRATED comes when the sound ends, fails or times out, so a dead player cannot hang the kiosk.
       With the key, only the last story that was chosen counts. -->
  <state name="narrating">
    <action signal="NARRATED"><become state="menu"/></action>
  </state>
</agent>
