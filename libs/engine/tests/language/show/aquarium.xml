<show name="Aquarium" rate="60" timezone="America/New_York">
  <include file="fish.xml"/>
  <client name="dome" kind="gfx" group="screens" required="y"/>
  <region name="reef" min="0 0 0" max="4000 3000 4000"/>
  <device name="desk" protocol="osc" listen="127.0.0.1:9000">
    <input address="/dive" to="Rover" signal="DIVE"/>
  </device>
  <device name="lamp" protocol="sacn" host="127.0.0.1" universe="1" channel="5"/>

  <agent name="Rover" type="model">
    <var name="depth" value="0"/>
    <var name="dives" value="0" persist="y"/>
    <init>
      <gfxcommand>system make {@SELF} as character</gfxcommand>
    </init>
    <action signal="DIVE" params="metres">
      <case>
        <guard>depth + metres le 10</guard>
        <asl>depth += metres; dives++;</asl>
        <gfxcommand to="screens" hold="n" keep="depth">hud text {@depth} m</gfxcommand>
        <communique to="Shark" signal="WAKE" args="depth, 'hungry'"/>
      </case>
      <case else="y">
        <audcommand hold="n">{@SELF} play too-deep.wav</audcommand>
      </case>
    </action>
    <state name="calm">
      <reflex>
        <guard>%getDistance(location, Shark.location) lt 500</guard>
        <become state="alarmed"/>
      </reflex>
    </state>
    <state name="alarmed">
      <enter>
        <sfxcommand>lamp set 100%</sfxcommand>
        <wait time="2.5"/>
        <become state="calm"/>
      </enter>
      <exit><sfxcommand>lamp fade 0% 2s</sfxcommand></exit>
    </state>
  </agent>
</show>
<!-- run ticks=200 -->
<!-- input
{"tick":5,"to":"Rover","signal":"DIVE","args":[7]}
{"tick":5,"to":"Rover","signal":"DIVE","args":[7]}
-->
<!-- expect
0 Rover gfx system make Rover as character
5 Rover gfx hud text 7 m
5 Rover aud Rover play too-deep.wav
6 Shark log hungry at 7
8 Rover sfx lamp set 100%
159 Rover sfx lamp fade 0% 2s
-->
==> fish.xml
<agent name="Shark">
  <var name="location" value="9000 0 0"/>
  <action signal="WAKE" params="depth, mood">
    <syscommand>log {@mood} at {@depth}</syscommand>
    <result>location.x = 499</result>
    <wait time="1"/>
    <result>location.x = 500</result>
  </action>
</agent>
