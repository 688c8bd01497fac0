<!-- A doorbell and a lamp. While it runs, try: dramaturg send Door RING Ada -->
<show name="Starter">
  <agent name="Door">
    <var name="visitors" value="0" persist="y"/>

    <action signal="RING" params="name">
      <asl>visitors++;</asl>
      <audcommand hold="n">{@SELF} play bell.wav</audcommand>
      <gfxcommand keep="greeting">hud text "Welcome, {@name}. You are visitor {@visitors}."</gfxcommand>
      <communique to="Lamp" signal="WAKE"/>
    </action>
  </agent>

  <agent name="Lamp">
    <action signal="WAKE">
      <become state="on"/>
      <!-- A second one with the same key replaces the first, so each ring starts the time again. -->
      <communique to="{@SELF}" signal="SLEEP" after="5" key="idle"/>
    </action>

    <state name="off">
      <enter><sfxcommand>lamp fade 0% 2s</sfxcommand></enter>
    </state>

    <state name="on">
      <enter><sfxcommand>lamp set 100%</sfxcommand></enter>
      <action signal="SLEEP"><become state="off"/></action>
    </state>
  </agent>
</show>
