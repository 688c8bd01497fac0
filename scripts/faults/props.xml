<!-- A lock that must stay shut, a lamp that must stay lit, a level that must converge, and a bell
     that must never ring twice for one command. -->
<device name="prop" protocol="udp" host="127.0.0.1:9" end="none">
  <output name="lock" on="SHUT" off="OPEN"/>
  <output name="dial" range="0 1000000" step="1" line="DIAL {1}"/>
  <output name="bell" type="event" line="BELL {1}"/>
</device>
<device name="lamp" protocol="sacn" host="127.0.0.1" universe="7" channel="1"/>

<agent name="Stagehand">
  <var name="turns" value="0"/>
  <var name="resting" value="false"/>
  <action signal="START">
    <sfxcommand hold="n">prop lock on</sfxcommand>
    <sfxcommand hold="n">lamp set 100%</sfxcommand>
  </action>
  <trigger time="0.2" repeat="y">
    <guard>not resting</guard>
    <asl>turns++;</asl>
    <sfxcommand hold="n">prop dial set {@turns}</sfxcommand>
    <sfxcommand hold="n">prop bell {@turns}</sfxcommand>
  </trigger>
  <action signal="REST"><asl>resting = true;</asl></action>
</agent>
